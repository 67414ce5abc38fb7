"""A preview of a table, where its header is, and the choice of what to make of it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from priorscope import InputError
from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.gui.dialogs.table_preview import TablePreview
from priorscope_app.gui.dialogs.table_uses import (
    CleanUse,
    DensityUse,
    NoisyUse,
    RegressionUse,
    RuleUse,
    Use,
    Work,
)
from priorscope_app.gui.tasks import Task
from priorscope_app.gui.widgets import DropDown, fit_on_screen
from priorscope_app.io.importing import Imported
from priorscope_app.io.samples import noise_column
from priorscope_app.io.tables.cells import Row
from priorscope_app.io.tables.sheets import Arrays, Sheet, read_sheet
from priorscope_app.io.tables.table import Table, table_of
from priorscope_app.modes.regression.importing import usual_features
from priorscope_app.scene.phrases import counted, without_options
from priorscope_app.scene.scene import Scene

REGRESSION, CLEAN, NOISY = "A regression", "A prior, from clean samples", "A prior, from noisy samples"
DENSITY, RULE = "A prior, from z and density", "A rule y, f(y): is it an MMSE rule?"
_PREVIEWED_ROWS = 100


class Reading(NamedTuple):
    path: Path
    sheet: Sheet
    rows: list[Row]
    table: Table | None
    trouble: str = ""
    """Why there is no table. Another sheet or header line may mend it."""


def read(path: Path, sheet_name: str | None = None, header_line: int | None = None) -> Reading:
    sheet, rows = read_sheet(path, sheet_name), list[Row]()
    try:
        rows.extend(islice(sheet.content.rows(), _PREVIEWED_ROWS))
        return Reading(path, sheet, rows, table_of(sheet, header_line))
    except InputError as error:
        return Reading(path, sheet, rows, None, str(error))


def _likely_use(table: Table | None) -> str:
    if table is None:
        return CLEAN
    with suppress(InputError):
        if noise_column(table):
            return NOISY
    return REGRESSION if len(usual_features(table)) > 2 and len(table.lines) > 1 else CLEAN


class TableDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        reading: Reading,
        line_scene: Scene,
        is_regression: bool,
        done: Callable[[Imported], object],
    ) -> None:
        super().__init__(parent, "Import a table", done, "Import")
        self._uses: dict[str, Callable[[Table], Use]] = {
            REGRESSION: RegressionUse,
            CLEAN: CleanUse,
            NOISY: NoisyUse,
            DENSITY: DensityUse,
            RULE: partial(RuleUse, line_scene=line_scene),
        }
        self.page: Use | None = None
        self._rereading: Task | None = None
        self.preview, self.sheet, self.use = TablePreview(), DropDown(), DropDown()
        self.header_line = QSpinBox(minimum=-1, maximum=99_999, value=-1)
        self.header_line.setKeyboardTracking(False)
        self.header_line.setSpecialValueText("Automatic")
        self.header_line.setToolTip("The line that names the columns, or 0 if none does")
        self.sheet.addItems(reading.sheet.choices)
        self.sheet.setPlaceholderText("All of one length")
        self.sheet.setCurrentIndex(self.sheet.findText(reading.sheet.name))
        self.use.addItems(list(self._uses))
        self.use.setCurrentText(REGRESSION if is_regression else _likely_use(reading.table))
        self.column.insertWidget(0, self.preview, 1)
        for label, widget in {"Sheet": self.sheet, "Header line": self.header_line, "Make": self.use}.items():
            self.form.addRow(label, widget)
        self.form.setRowVisible(self.sheet, self.sheet.count() > 1)
        self.form.setRowVisible(self.header_line, not isinstance(reading.sheet.content, Arrays))
        self.sheet.currentIndexChanged.connect(self._reread)
        self.header_line.valueChanged.connect(self._reread)
        self.use.currentIndexChanged.connect(self._show_use)
        self._show(reading)
        fit_on_screen(self, 760, 660)

    def work(self) -> Work:
        if self._rereading:
            raise InputError("the table is still being read")
        if self.page is None:
            raise InputError(self._reading.trouble)
        work = self.page.work()

        def imported() -> Imported:
            scene, notes = work()
            return Imported(scene, [without_options(note) for note in notes])

        return imported

    def explain(self, cause: str) -> None:
        super().explain(without_options(cause))

    def _reread(self) -> None:
        if self._rereading:
            self._rereading.cancel()
        line, reading = self.header_line.value(), self._reading

        def failed(cause: str) -> None:
            self._show(reading._replace(rows=[], table=None, trouble=cause))

        work = partial(read, reading.path, self.sheet.currentText() or None, None if line < 0 else line)
        self._rereading = Task(self, "Reading the table…", work, self._show, failed)

    def _show(self, reading: Reading) -> None:
        self._reading, self._rereading = reading, None
        self.preview.display(reading.rows, reading.table)
        self._show_use()

    def _show_use(self) -> None:
        if self.page:
            self.column.removeWidget(self.page)
            self.page.hide()
            self.page.deleteLater()
        table = self._reading.table
        self.page = self._uses[self.use.currentText()](table) if table else None
        if self.page is None:
            self.explain(self._reading.trouble)
            return
        self.column.insertWidget(self.column.indexOf(self.message), self.page)
        self.page.changed.connect(self._show_notes)
        _align(self.form, self.page.form)
        self._show_notes()

    def _show_notes(self) -> None:
        assert self.page
        try:
            count, notes = self.page.outlook()
        except InputError as error:
            self.explain(str(error))
        else:
            self.explain(" ".join([f"{counted(count, 'row')} will be used.", *notes]))


def _align(*forms: QFormLayout) -> None:
    """So that their fields start at one margin."""
    items = (
        form.itemAt(row, QFormLayout.ItemRole.LabelRole) for form in forms for row in range(form.rowCount())
    )
    labels = [label for item in items if item and (label := item.widget())]
    width = max(label.fontMetrics().horizontalAdvance(label.property("text")) for label in labels)
    for label in labels:
        label.setMinimumWidth(width + 2)
