"""The theme and the size of type, as Qt objects."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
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
    family, codes = _phosphor()
    icon, font = QIcon(), QFont(family)
    for mode, role in ((QIcon.Mode.Normal, "ink"), (QIcon.Mode.Disabled, "guide")):
        for side in (12, 18, 24, 36):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            font.setPixelSize(round(0.875 * side))
            with QPainter(pixmap) as painter:
                painter.setFont(font)
                painter.setPen(_colour(theme[role]))
                painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
            icon.addPixmap(pixmap, mode)
    return icon


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """QtAwesome's font and its code for each name. Importing the package would slow the start by a tenth."""
    fonts = Path(str(distribution("QtAwesome").locate_file("qtawesome/fonts")))
    number = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    codes = json.loads(next(fonts.glob("phosphor*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


@cache
def _colour(name: str) -> QColor:
    return QColor(name)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font
