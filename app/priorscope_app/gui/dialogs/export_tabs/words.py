"""The type, the titles, the axis labels and the symbols."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from priorscope_app.export.page import Page
from priorscope_app.gui.dialogs.export_tabs.tab import Tab, choice_box, choose, setting_box
from priorscope_app.gui.widgets import DropDown, plain_label
from priorscope_app.marks.marks import Panel
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.figure import FigureSettings

_TYPEFACES = {"screen": "As on screen", "serif": "Serif", "sans": "Sans serif"}
_OF_A_PANEL = {"titles": "Its title", "xlabels": "Its label across", "ylabels": "Its label up"}


class WordsTab(Tab):
    def __init__(self, settings: FigureSettings) -> None:
        super().__init__()
        self.typeface, self.font_size = choice_box(_TYPEFACES), setting_box("font_size", 2)
        self.title, self.panel = QLineEdit(settings.title), DropDown()
        self.symbols = {
            each: QLineEdit(settings.symbols.get(each, ""), placeholderText=each) for each in "zy"
        }
        self.texts = {key: QLineEdit(placeholderText="automatic") for key in _OF_A_PANEL}
        self._typed: dict[str, dict[str, str]] = {key: dict(getattr(settings, key)) for key in _OF_A_PANEL}
        self.add("Type", self.typeface)
        self.add("Font size, pt", self.font_size)
        for letter, field in self.symbols.items():
            self.add(f"Symbol for {letter}", field)
        self.add("Title", self.title)
        self.form.addRow("Panel", self.panel)
        self.panel.setAccessibleName("Panel")
        self.panel.currentIndexChanged.connect(self._show_panel)
        for key, field in self.texts.items():
            field.textChanged.connect(partial(self._keep, key))
            self.add(_OF_A_PANEL[key], field)
        self.form.addRow(plain_label("Maths goes between dollar signs.\nType a space to leave a text blank."))
        self.show_look(settings)

    def choices(self) -> dict[str, Any]:
        typed = {
            key: {name: text for name, text in each.items() if text} for key, each in self._typed.items()
        }
        return typed | {
            "typeface": self.typeface.currentData(),
            "font_size": self.font_size.value() or None,
            "title": self.title.text(),
            "symbols": {
                letter: field.text() for letter, field in self.symbols.items() if field.text().strip()
            },
        }

    def show_look(self, settings: FigureSettings) -> None:
        choose(self.typeface, settings.typeface)
        self.font_size.setValue(settings.font_size or 0)

    def show_figure(self, page: Page, panels: Sequence[Panel]) -> None:
        keys, chosen = [each.key for each in panels], self.panel.currentData()
        if keys != [self.panel.itemData(k) for k in range(self.panel.count())]:
            with QSignalBlocker(self.panel):
                self.panel.clear()
                for key in keys:
                    self.panel.addItem(MODES[page.scene.mode].panels[key].title, key)
                choose(self.panel, chosen)
            self._show_panel()

    def _show_panel(self) -> None:
        for key, field in self.texts.items():
            with QSignalBlocker(field):
                field.setText(self._typed[key].get(self.panel.currentData(), ""))

    def _keep(self, key: str, text: str) -> None:
        if panel := self.panel.currentData():
            self._typed[key][panel] = text
