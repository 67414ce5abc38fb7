"""The range of each axis, and whether it is logarithmic."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QWidget

from priorscope.arrays import Interval
from priorscope_app.export.axis_ranges import axes_of
from priorscope_app.export.page import Page
from priorscope_app.gui.dialogs.export_tabs.tab import Tab
from priorscope_app.io.numerals import typed_number
from priorscope_app.marks.log_axes import can_be_logarithmic
from priorscope_app.marks.marks import Panel
from priorscope_app.scene.figure import FigureSettings


class AxisRow(QWidget):
    """An end that is left empty stays where it is, which the field shows faintly."""

    def __init__(self, span: Interval | None, is_log: bool) -> None:
        super().__init__()
        self.ends = [QLineEdit(f"{span[k]:.15g}" if span else "") for k in (0, 1)]
        self.log = QCheckBox("log")
        self.log.setChecked(is_log)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (*self.ends, self.log):
            row.addWidget(widget)

    def span(self) -> Interval | None:
        if not any(end.text().strip() for end in self.ends):
            return None
        low, high = (typed_number(end.text().strip() or end.placeholderText()) for end in self.ends)
        return low, high


class AxesTab(Tab):
    def __init__(self, settings: FigureSettings) -> None:
        super().__init__()
        self.rows: dict[str, AxisRow] = {}
        for name in dict.fromkeys([*settings.ranges, *settings.log]):
            self._add_row(name, AxisRow(settings.ranges.get(name), name in settings.log))

    def choices(self) -> dict[str, Any]:
        return {
            "ranges": {name: span for name, row in self.rows.items() if (span := row.span())},
            "log": tuple(name for name, row in self.rows.items() if row.log.isChecked()),
        }

    def show_figure(self, page: Page, panels: Sequence[Panel]) -> None:
        shown = axes_of(panels)
        for name, (_, axis) in shown.items():
            if name not in self.rows:
                self._add_row(name, AxisRow(None, is_log=False))
            row = self.rows[name]
            for end, value in zip(row.ends, axis.span, strict=True):
                end.setPlaceholderText(f"{axis.read(value):.6g}")
            row.log.setEnabled(row.log.isChecked() or can_be_logarithmic(*shown[name]))
        for name, row in self.rows.items():
            self.form.setRowVisible(row, name in shown)

    def _add_row(self, name: str, row: AxisRow) -> None:
        self.rows[name] = row
        self.form.addRow(name.replace("_", " "), row)
        for widget, what in zip((*row.ends, row.log), ("from", "to", "logarithmic"), strict=True):
            self.watch(widget, f"{name} {what}")
