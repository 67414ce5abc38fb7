"""What can be made of a table. Each use is a page of choices."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from priorscope import InputError
from priorscope_app.gui.widgets import DropDown
from priorscope_app.io import curves, samples
from priorscope_app.io.importing import Imported
from priorscope_app.io.numerals import typed_number
from priorscope_app.io.tables.table import Table
from priorscope_app.modes.line.question import with_rule_error
from priorscope_app.modes.regression.coding import is_split, parts
from priorscope_app.modes.regression.edits import study_of
from priorscope_app.modes.regression.importing import regression_from, usual_features
from priorscope_app.scene.scene import Scene

Work = Callable[[], Imported]


class Use(QWidget):
    changed = Signal()

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.form = table, QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)

    def outlook(self) -> tuple[int, Sequence[str]]:
        """How many rows the present choices use, and the notes on them."""
        raise NotImplementedError

    def work(self) -> Work:
        raise NotImplementedError

    def _choice(self, label: str, names: Sequence[str], chosen: str | None, otherwise: str = "") -> QComboBox:
        """Its data is the chosen name, or None for `otherwise`."""
        box = DropDown()
        if otherwise:
            box.addItem(otherwise)
        for name in names:
            box.addItem(name, name)
        box.setCurrentIndex(max(box.findData(chosen), 0))
        box.currentIndexChanged.connect(self.changed)
        self.form.addRow(label, box)
        return box


def _chosen(*boxes: QComboBox) -> list[str]:
    return [box.currentData() for box in boxes if box.currentData() is not None]


class RegressionUse(Use):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        targets = [each.name for each in table.columns if each.is_numeric or each.is_logical]
        self.target = self._choice("Target", targets, [None, *table.measured][-1])
        self.features = QListWidget()
        self.features.setMaximumHeight(130)
        usual = set(usual_features(table))
        for name in (each.name for each in table.columns if not each.is_empty):
            state = Qt.CheckState.Checked if name in usual else Qt.CheckState.Unchecked
            QListWidgetItem(name, self.features).setCheckState(state)
        self.features.itemChanged.connect(self.changed)
        self.form.addRow("Features", self.features)
        splits_first = sorted(table.columns, key=is_split, reverse=True)
        self._splitters = {label: each.name for each in splits_first[:200] for label in parts(each)}
        self.hold_out = self._choice("Hold out", list(self._splitters), None, "No rows")
        self.form.setRowVisible(self.hold_out, bool(self._splitters))

    def outlook(self) -> tuple[int, Sequence[str]]:
        scene, notes = self.work()()
        return int(study_of(scene).design.columns()[1].sum()), notes

    def work(self) -> Work:
        target, hold_out = self.target.currentText(), self.hold_out.currentData()
        items = [self.features.item(k) for k in range(self.features.count())]
        for item in items:
            item.setHidden(item.text() in (target, self._splitters.get(hold_out)))
        names = [x.text() for x in items if x.checkState() == Qt.CheckState.Checked and not x.isHidden()]
        if not names:
            raise InputError("choose at least one feature")
        return partial(regression_from, self.table, target, names, hold_out)


class CleanUse(Use):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._usual = usual = samples.sample_columns(table)
        self.first = self._choice("z₁", table.numeric, usual[0] if usual else None)
        self.second = self._choice("z₂", table.numeric, usual[1] if len(usual) == 2 else None, "(none)")
        self.exact = QCheckBox("Keep exact values, as counts and levels need")
        self.exact.toggled.connect(self.changed)
        self.form.addRow("", self.exact)

    def outlook(self) -> tuple[int, Sequence[str]]:
        values, notes = samples.clean_samples(self.table, self._names(), self.exact.isChecked())
        return len(values), notes

    def work(self) -> Work:
        return partial(samples.from_samples, self.table, self._names(), self.exact.isChecked())

    def _names(self) -> list[str]:
        """None while the choice is the usual one, so that the notes say what it leaves out."""
        names = _chosen(self.first, self.second)
        return [] if names == self._usual or len(self.table.lines) == 1 else names


class NoisyUse(Use):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        errors = samples.noise_column(table)
        first = next((name for name in samples.sample_columns(table) if name != errors), None)
        self.first = self._choice("y", table.numeric, first)
        self.errors = self._choice("Standard error", table.numeric, errors, "The same in every row")
        self.noise, self.posteriors = QLineEdit("1"), QLineEdit(placeholderText="Not saved")
        self.noise.textChanged.connect(self.changed)
        self.posteriors.setAccessibleName("File for each row's posterior")
        browse, row = QPushButton("Save as…", autoDefault=False), QHBoxLayout()
        browse.clicked.connect(self._browse)
        row.addWidget(self.posteriors)
        row.addWidget(browse)
        self.form.addRow("Noise σ", self.noise)
        self.form.addRow("Each row's posterior", row)

    def outlook(self) -> tuple[int, Sequence[str]]:
        self.form.setRowVisible(self.noise, not _chosen(self.errors))
        noisy = self._samples()
        return len(noisy.values), noisy.notes

    def work(self) -> Work:
        noisy, name = self._samples(), self.posteriors.text().strip()

        def fitted() -> Imported:
            imported = samples.from_noisy_samples(noisy)
            if not name:
                return imported
            path = Path(name).expanduser().absolute()
            samples.save_posteriors(samples.posteriors(noisy, imported.scene), path)
            return imported._replace(notes=[*imported.notes, f"Saved each row's posterior in {path}."])

        return fitted

    def _samples(self) -> samples.Noisy:
        noise = self.errors.currentData() or typed_number(self.noise.text())
        return samples.noisy_samples(self.table, _chosen(self.first), noise)

    def _browse(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Save each row's posterior", "posteriors.csv", "*.csv")
        self.posteriors.setText(name or self.posteriors.text())


class _CurveUse(Use):
    def __init__(self, table: Table, argument: str, value: str) -> None:
        super().__init__(table)
        found: list[str] = []
        with suppress(InputError):  # a flawed column is named once it is chosen
            found = list(curves.curves_in(table, argument))
        first, second, *_ = [*curves.argument_first(table, argument), None, None]
        self.curve = self._choice("Curve", found, found[0] if found else None, "Two columns")
        self.first = self._choice(argument, table.numeric, first)
        self.second = self._choice(value, table.numeric, second)
        self.form.setRowVisible(self.curve, bool(found))

    def _names(self) -> list[str]:
        for box in (self.first, self.second):
            self.form.setRowVisible(box, not _chosen(self.curve))
        return _chosen(self.curve) or _chosen(self.first, self.second)


class DensityUse(_CurveUse):
    def __init__(self, table: Table) -> None:
        super().__init__(table, "z", "Density")

    def outlook(self) -> tuple[int, Sequence[str]]:
        values, notes = curves.density_points(self.table, self._names())
        return len(values), notes

    def work(self) -> Work:
        return partial(curves.from_density, self.table, self._names())


class RuleUse(_CurveUse):
    def __init__(self, table: Table, line_scene: Scene) -> None:
        super().__init__(table, "y", "f(y)")
        self._line_scene = line_scene
        self.error = QLineEdit(placeholderText="None: the values are exact")
        self.error.setToolTip("The standard error of each value, if the rule was measured or rounded")
        self.error.textChanged.connect(self.changed)
        self.form.addRow("Error in f(y)", self.error)

    def outlook(self) -> tuple[int, Sequence[str]]:
        values, _, notes = curves.points(self.table, self._names(), "y")
        return len(values), notes

    def work(self) -> Work:
        names, error = self._names(), typed_number(self.error.text().strip() or "0")

        def asked() -> Imported:
            imported = curves.from_rule(self.table, names, self._line_scene)
            return imported._replace(scene=with_rule_error(imported.scene, error))

        return asked
