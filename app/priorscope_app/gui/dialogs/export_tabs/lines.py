"""The theme, and each curve's colour and width."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QHBoxLayout, QLineEdit, QWidget

from priorscope_app.export.page import Page
from priorscope_app.export.styling import recolourable
from priorscope_app.gui.dialogs.export_tabs.tab import Tab, choice_box, choose, setting_box
from priorscope_app.gui.widgets import plain_label
from priorscope_app.marks.marks import Panel
from priorscope_app.marks.theme import THEMES, load_theme
from priorscope_app.scene.figure import FigureSettings

_NAME_WIDTH = 110


class CurveRow(QWidget):
    """A colour is typed, or picked through the swatch in its field."""

    def __init__(self, colour: str, width: float) -> None:
        super().__init__()
        self.colour, self.line_width = QLineEdit(colour), setting_box("line_width", 2)
        self.line_width.setSingleStep(0.1)
        self.line_width.setValue(width)
        self._swatch = self.colour.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        self._swatch.triggered.connect(self._pick)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.colour)
        row.addWidget(self.line_width)

    def show_colour(self, code: str) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(code))
        self._swatch.setIcon(QIcon(swatch))
        self.colour.setPlaceholderText(code)

    def _pick(self) -> None:
        if (picked := QColorDialog.getColor(QColor(self.colour.placeholderText()), self)).isValid():
            self.colour.setText(picked.name())


class LinesTab(Tab):
    def __init__(self, settings: FigureSettings) -> None:
        super().__init__()
        self.theme = choice_box({name: load_theme(name).title for name in THEMES})
        self.line_width = setting_box("line_width", 2)
        self.line_width.setSingleStep(0.1)
        self.add("Theme", self.theme)
        self.add("Line width, pt", self.line_width)
        self.rows: dict[str, CurveRow] = {}
        for name in dict.fromkeys([*settings.colours, *settings.line_widths]):
            self._add_row(name, CurveRow(settings.colours.get(name, ""), settings.line_widths.get(name, 0)))
        self.show_look(settings)

    def choices(self) -> dict[str, Any]:
        rows = self.rows.items()
        return {
            "theme": self.theme.currentData(),
            "line_width": self.line_width.value() or None,
            "colours": {name: colour for name, row in rows if (colour := row.colour.text().strip())},
            "line_widths": {name: width for name, row in rows if (width := row.line_width.value())},
        }

    def show_look(self, settings: FigureSettings) -> None:
        choose(self.theme, settings.theme)
        self.line_width.setValue(settings.line_width or 0)

    def show_figure(self, page: Page, panels: Sequence[Panel]) -> None:
        shown = recolourable(panels)
        for name, role in shown.items():
            if name not in self.rows:
                self._add_row(name, CurveRow("", 0))
            self.rows[name].show_colour(page.theme[role])
        for name, row in self.rows.items():
            self.form.setRowVisible(row, name in shown or bool(row.colour.text() or row.line_width.value()))

    def _add_row(self, name: str, row: CurveRow) -> None:
        self.rows[name], label = row, plain_label(name)
        label.setSizePolicy(self.sizePolicy())
        label.setMaximumWidth(_NAME_WIDTH)
        self.form.addRow(label, row)
        self.watch(row.colour, f"Colour of {name}")
        self.watch(row.line_width, f"Width of {name}")
