"""The theme and the size of type, as Qt objects."""

from dataclasses import dataclass
from functools import cache
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from priorscope_app.marks.theme import Theme
from priorscope_resources import resource


@dataclass(frozen=True)
class Look:
    theme: Theme
    em: int = 14
    """The height of the plots' text, in pixels. Lines and margins follow it."""

    def colour(self, role: str) -> QColor:
        return _colour(self.theme[role])

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        return _font(round(size * self.em), bold)

    def icon(self, name: str) -> QIcon:
        return _icon(name, self.theme)

    def style_sheet(self) -> str:
        return Template(resource("style.qss").read_text(encoding="utf-8")).substitute(self.theme.colours)

    def palette(self) -> QPalette:
        palette = QPalette(self.colour("chrome"), self.colour("chrome"))
        role = QPalette.ColorRole
        for name, roles in {
            "paper": (role.Base, role.HighlightedText, role.ToolTipBase),
            "ink": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
            "estimate": (role.Highlight, role.Accent, role.Link),
            "muted": (role.PlaceholderText,),
            "chrome": (role.AlternateBase,),
        }.items():
            for each in roles:
                palette.setColor(each, self.colour(name))
        for each in (role.Text, role.WindowText, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, self.colour("guide"))
        return palette


@cache
def _icon(name: str, theme: Theme) -> QIcon:
    """Rendered once: QtAwesome's own icons call back into Python each time that they are painted."""
    live = qtawesome.icon(f"ph.{name}", color=theme["ink"], color_disabled=theme["guide"])
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Disabled):
        for side in (12, 18, 36):
            icon.addPixmap(live.pixmap(side, side, mode), mode)
    return icon


@cache
def _colour(name: str) -> QColor:
    return QColor(name)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font
