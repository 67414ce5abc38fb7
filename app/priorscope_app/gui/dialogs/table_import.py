"""A preview of a table, and the choice of what to make of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from priorscope import InputError
from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.io import importing
from priorscope_app.io.importing import Imported
from priorscope_app.io.numerals import typed_number
from priorscope_app.io.tables.table import Table
from priorscope_app.modes.regression.importing import regression_from
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.scene import Scene

REGRESSION, CLEAN, NOISY = "A regression", "A prior, from clean samples", "A prior, from noisy samples"
DENSITY, RULE = "A prior, from z and density", "A rule y, f(y): is it an MMSE rule?"
_NONE = "(none)"
_MOST_PREVIEWED = 60
# The labels of the first and second column, for each use.
_COLUMNS = {
    REGRESSION: ("Target", ""),
    CLEAN: ("z₁", "z₂"),
    NOISY: ("y", ""),
    DENSITY: ("z", "Density"),
    RULE: ("y", "f(y)"),
}


class TableDialog(FormDialog):
    def __init__(
        self, parent: QWidget, table: Table, line_scene: Scene, use: str, done: Callable[[Imported], object]
    ) -> None:
        super().__init__(parent, "Import a table", done, "Import")
        self._table, self._line_scene = table, line_scene
        self.column.insertWidget(0, self._preview(), 1)
        names = table.numeric
        self.use, self.first, self.second = QComboBox(), QComboBox(), QComboBox()
        self.noise, self.features = QLineEdit("1"), QListWidget()
        self.use.addItems(list(_COLUMNS))
        self.first.addItems(names)
        self.second.addItems([*names, _NONE])
        for name in names:
            QListWidgetItem(name, self.features).setCheckState(Qt.CheckState.Checked)
        self.features.setMaximumHeight(130)
        for label, widget in {
            "Make": self.use,
            "First": self.first,
            "Second": self.second,
            "Noise σ": self.noise,
            "Features": self.features,
        }.items():
            self.form.addRow(label, widget)
        self.use.setCurrentText(use)
        self._show_use()
        self.use.currentTextChanged.connect(self._show_use)
        for signal in (
            self.first.currentTextChanged,
            self.second.currentTextChanged,
            self.features.itemChanged,
        ):
            signal.connect(self._show_notes)
        self.resize(760, 620)

    def _preview(self) -> QTableWidget:
        columns = self._table.columns[:_MOST_PREVIEWED]
        preview = QTableWidget(len(self._table.preview), len(columns))
        preview.setAccessibleName("Preview")
        preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        preview.setHorizontalHeaderLabels([column.name for column in columns])
        for row, cells in enumerate(self._table.preview):
            for k, column in enumerate(columns):
                preview.setItem(row, k, item := QTableWidgetItem(cells[k]))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled if column.is_numeric else Qt.ItemFlag.NoItemFlags)
        preview.resizeColumnsToContents()
        return preview

    def _show_use(self) -> None:
        use, count = self.use.currentText(), self.first.count()
        for box, label in zip((self.first, self.second), _COLUMNS[use], strict=True):
            self.form.setRowVisible(box, bool(label))
            self.form.labelForField(box).setProperty("text", label)
        self.form.setRowVisible(self.noise, use == NOISY)
        self.form.setRowVisible(self.features, use == REGRESSION)
        self.first.setCurrentIndex(count - 1 if use == REGRESSION else 0)
        self.second.setCurrentIndex(count if use == CLEAN and count != 2 else 1)
        if use in (DENSITY, RULE):
            names = importing.argument_first(self._table, _COLUMNS[use][0])
            for box, name in zip((self.first, self.second), names, strict=False):
                box.setCurrentText(name)
        self._show_notes()

    def _names(self) -> list[str]:
        first, use = self.first.currentText(), self.use.currentText()
        if use == REGRESSION:
            items = (self.features.item(k) for k in range(self.features.count()))
            return [
                first,
                *(
                    each.text()
                    for each in items
                    if each.checkState() == Qt.CheckState.Checked and each.text() != first
                ),
            ]
        return (
            [first, self.second.currentText()]
            if _COLUMNS[use][1] and self.second.currentIndex() < self.first.count()
            else [first]
        )

    def _show_notes(self) -> None:
        for k in range(self.features.count()):
            self.features.setRowHidden(k, k == self.first.currentIndex())
        try:
            values, notes = self._table.complete_rows(self._names())
        except InputError as error:
            self.explain(str(error))
        else:
            self.message.setText(" ".join([f"{counted(len(values), 'row')} will be used.", *notes]))

    def work(self) -> Callable[[], Imported]:
        table, names, use = self._table, self._names(), self.use.currentText()
        if use == REGRESSION:
            if len(names) == 1:
                raise InputError("choose at least one feature")
            return partial(regression_from, table, names[0], names[1:])
        if use in (CLEAN, NOISY):
            return partial(
                importing.from_samples,
                table,
                names,
                typed_number(self.noise.text()) if use == NOISY else None,
            )
        return (
            partial(importing.from_density, table, names)
            if use == DENSITY
            else partial(importing.from_rule, table, names, self._line_scene)
        )
