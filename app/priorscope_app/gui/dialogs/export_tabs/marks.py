"""Which marks appear, and where the legend goes."""

from typing import Any, get_args

from PySide6.QtWidgets import QCheckBox

from priorscope_app.gui.dialogs.export_tabs.tab import Tab, choice_box, choose
from priorscope_app.scene.figure import PARTS, FigureSettings, LegendPlace


class MarksTab(Tab):
    def __init__(self, settings: FigureSettings) -> None:
        super().__init__()
        self.legend = choice_box({place: place.capitalize() for place in get_args(LegendPlace)})
        self.add("Legend", self.legend)
        self.parts = {part: QCheckBox(text) for part, text in PARTS.items()}
        for box in self.parts.values():
            self.add(box.text(), box)
        self.show_look(settings)

    def choices(self) -> dict[str, Any]:
        marks = tuple(part for part, box in self.parts.items() if box.isChecked())
        return {"marks": marks, "legend": self.legend.currentData()}

    def show_look(self, settings: FigureSettings) -> None:
        choose(self.legend, settings.legend)
        for part, box in self.parts.items():
            box.setChecked(part in settings.marks)
