"""The preset and the format, and under them the tabs, which one need not open."""

import dataclasses
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QTabWidget, QWidget

from priorscope import InputError
from priorscope_app.export.files import FORMATS
from priorscope_app.export.page import Page
from priorscope_app.gui.dialogs.export_tabs.axes import AxesTab
from priorscope_app.gui.dialogs.export_tabs.lines import LinesTab
from priorscope_app.gui.dialogs.export_tabs.marks import MarksTab
from priorscope_app.gui.dialogs.export_tabs.paper import PaperTab
from priorscope_app.gui.dialogs.export_tabs.tab import choice_box, choose
from priorscope_app.gui.dialogs.export_tabs.words import WordsTab
from priorscope_app.marks.marks import Panel
from priorscope_app.scene.figure import PRESETS, FigureSettings, look_of
from priorscope_app.scene.scene import Scene


class ExportFields(QWidget):
    changed = Signal()

    def __init__(self, scene: Scene, settings: FigureSettings, kind: str, unit: str) -> None:
        super().__init__()
        self._start = settings
        self.preset = choice_box(
            {"": "Custom"} | {name: name.replace("-", " ").capitalize() for name in PRESETS}
        )
        self.kind = choice_box(FORMATS, kind)
        self.paper, self.marks = PaperTab(scene, settings, unit), MarksTab(settings)
        self.axes, self.words, self.lines = AxesTab(settings), WordsTab(settings), LinesTab(settings)
        self._tabs = (self.paper, self.marks, self.axes, self.words, self.lines)
        self.book = QTabWidget()
        for tab, title in zip(self._tabs, ("&Page", "&Marks", "&Axes", "&Words", "&Lines"), strict=True):
            area = QScrollArea(widgetResizable=True)
            area.setFrameShape(QFrame.Shape.NoFrame)
            area.setWidget(tab)
            self.book.addTab(area, title)
            tab.changed.connect(self.changed)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for label, box in (("Preset", self.preset), ("Format", self.kind)):
            box.setAccessibleName(label)
            form.addRow(label, box)
        form.addRow(self.book)
        self.preset.currentIndexChanged.connect(self._apply_preset)
        self.kind.currentIndexChanged.connect(self._show_format)
        self._show_format()

    def settings(self) -> FigureSettings:
        choices = {key: value for tab in self._tabs for key, value in tab.choices().items()}
        if not choices["panels"]:
            raise InputError("choose at least one panel")
        return dataclasses.replace(self._start, **choices)

    def show_figure(self, page: Page, panels: Sequence[Panel]) -> None:
        for tab in self._tabs:
            tab.show_figure(page, panels)

    def name_preset(self, settings: FigureSettings) -> None:
        """The one that these settings have the look of, if any."""
        with QSignalBlocker(self.preset):
            choose(
                self.preset,
                next((name for name, each in PRESETS.items() if look_of(each) == look_of(settings)), ""),
            )

    def _apply_preset(self) -> None:
        if preset := PRESETS.get(self.preset.currentData()):
            for tab in self._tabs:
                tab.show_look(preset)

    def _show_format(self) -> None:
        self.paper.show_format(self.kind.currentData())
