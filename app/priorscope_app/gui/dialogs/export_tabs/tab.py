"""What the tabs have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFormLayout, QLineEdit, QWidget

from priorscope_app.export.page import Page
from priorscope_app.gui.number_box import NumberBox
from priorscope_app.gui.widgets import DropDown
from priorscope_app.marks.marks import Panel
from priorscope_app.scene.figure import LIMITS, FigureSettings


class Tab(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.form = QFormLayout(self)

    def choices(self) -> dict[str, Any]:
        """Its part of the figure's settings."""
        raise NotImplementedError

    def show_look(self, settings: FigureSettings) -> None:
        """Takes on what a preset decides."""

    def show_figure(self, page: Page, panels: Sequence[Panel]) -> None:
        """Offers what the latest preview turned out to hold."""

    def add(self, label: str, widget: QWidget) -> None:
        self.watch(widget, label)
        self.form.addRow("" if isinstance(widget, QAbstractButton) else label, widget)

    def watch(self, widget: QWidget, name: str) -> None:
        widget.setAccessibleName(name)
        match widget:
            case QComboBox():
                widget.currentIndexChanged.connect(self.changed)
            case QLineEdit():
                widget.textChanged.connect(self.changed)
            case QAbstractButton():
                widget.toggled.connect(self.changed)
            case NumberBox():
                widget.valueChanged.connect(self.changed)


def choice_box(entries: Mapping[Any, str], chosen: str = "") -> QComboBox:
    box = DropDown()
    for key, text in entries.items():
        box.addItem(text, key)
    choose(box, chosen)
    return box


def choose(box: QComboBox, key: str) -> None:
    box.setCurrentIndex(max(box.findData(key), 0))


def setting_box(name: str, decimals: int = 0) -> NumberBox:
    """For the setting of that name. Where that may be left to us, zero reads "automatic"."""
    box, is_optional = NumberBox(decimals), getattr(FigureSettings, name) is None
    box.setRange(0 if is_optional else LIMITS[name][0], LIMITS[name][1])
    box.setSpecialValueText("automatic" if is_optional else "")
    return box
