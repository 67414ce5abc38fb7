"""The panels, the size of the page, and what depends on the file's format."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from priorscope_app.gui.dialogs.export_tabs.tab import Tab, choice_box, setting_box
from priorscope_app.modes.registry import MODES, sliders
from priorscope_app.scene.figure import LIMITS, MM_PER_UNIT, FigureSettings
from priorscope_app.scene.scene import Scene

_KEY = Qt.ItemDataRole.UserRole
_UNITS = {"mm": "mm", "in": "inches", "pt": "TeX points"}
_TEX_FORMS = {"document": "A whole document", "picture": r"A picture to \input"}
_LENGTHS = ("width_mm", "height_mm")


class PaperTab(Tab):
    def __init__(self, scene: Scene, settings: FigureSettings, unit: str) -> None:
        super().__init__()
        self.panels, self.unit = QListWidget(), choice_box(_UNITS, unit)
        self.numbers = {name: setting_box(name, 2) for name in _LENGTHS}
        self.numbers |= {name: setting_box(name) for name in ("columns", "dpi", "frames")}
        self.tex = choice_box(_TEX_FORMS, settings.tex)
        self.sweep = choice_box({key: each.label for key, each in sliders(scene).items()}, settings.sweep)
        self.transparent, self.with_data = (
            QCheckBox("Transparent background"),
            QCheckBox("Keep my data inside"),
        )
        self.transparent.setChecked(settings.transparent)
        self.with_data.setChecked(settings.with_data)
        self.with_data.setToolTip(
            "A figure carries its scene, so that it opens again. Your data stay out unless you tick this."
        )
        self._list_panels(scene, settings.panels)
        fields: dict[str, QWidget] = {
            "Panels": self.panels,
            "Columns": self.numbers["columns"],
            "Width": self.numbers["width_mm"],
            "Height": self.numbers["height_mm"],
            "Sizes in": self.unit,
            "Dots an inch": self.numbers["dpi"],
            "TeX as": self.tex,
            "Sweep": self.sweep,
            "Frames": self.numbers["frames"],
        }
        for label, widget in (
            fields | {each.text(): each for each in (self.transparent, self.with_data)}
        ).items():
            self.add(label, widget)
        self.numbers["columns"].setValue(settings.columns or 0)
        self.numbers["frames"].setValue(settings.frames)
        # A length is kept as it was given, so that another unit does not round it.
        self._millimetres: dict[str, float | None] = {}
        for name in _LENGTHS:
            self.numbers[name].valueChanged.connect(lambda value, name=name: self._measure(name, value))
        self.unit.currentIndexChanged.connect(lambda: self._show_lengths(dict(self._millimetres)))
        self.show_look(settings)

    def choices(self) -> dict[str, Any]:
        items = (self.panels.item(row) for row in range(self.panels.count()))
        return self._millimetres | {
            "panels": tuple(each.data(_KEY) for each in items if each.checkState() == Qt.CheckState.Checked),
            "columns": int(self.numbers["columns"].value()) or None,
            "dpi": self.numbers["dpi"].value(),
            "tex": self.tex.currentData(),
            "sweep": self.sweep.currentData(),
            "frames": int(self.numbers["frames"].value()),
            "transparent": self.transparent.isChecked(),
            "with_data": self.with_data.isChecked(),
        }

    def show_look(self, settings: FigureSettings) -> None:
        self.numbers["dpi"].setValue(settings.dpi)
        self._show_lengths({name: getattr(settings, name) for name in _LENGTHS})

    def show_format(self, kind: str) -> None:
        self.form.setRowVisible(self.tex, kind == "tex")
        self.form.setRowVisible(self.numbers["dpi"], kind in ("png", "gif"))
        for widget in (self.sweep, self.numbers["frames"]):
            self.form.setRowVisible(widget, kind == "gif")

    def _measure(self, name: str, value: float) -> None:
        self._millimetres[name] = value * MM_PER_UNIT[self.unit.currentData()] or None

    def _show_lengths(self, millimetres: dict[str, float | None]) -> None:
        unit = MM_PER_UNIT[self.unit.currentData()]
        for name, length in millimetres.items():
            self.numbers[name].setMaximum(LIMITS[name][1] / unit)
            self.numbers[name].setValue((length or 0) / unit)
        self._millimetres = millimetres

    def _list_panels(self, scene: Scene, chosen: tuple[str, ...]) -> None:
        for key in dict.fromkeys([*chosen, *scene.view.panels, *MODES[scene.mode].panels]):
            item = QListWidgetItem(MODES[scene.mode].panels[key].title, self.panels)
            item.setData(_KEY, key)
            item.setCheckState(Qt.CheckState.Checked if key in chosen else Qt.CheckState.Unchecked)
        self.panels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.panels.setToolTip("Drag to reorder, or press Ctrl with the up and down keys")
        for keys, by in (("Ctrl+Up", -1), ("Ctrl+Down", 1)):
            self.panels.addAction("Move", keys).triggered.connect(lambda _=False, by=by: self._move_panel(by))
        self.panels.itemChanged.connect(self.changed)
        self.panels.model().rowsMoved.connect(self.changed)

    def _move_panel(self, by: int) -> None:
        row = self.panels.currentRow()
        if row >= 0 and 0 <= row + by < self.panels.count():
            self.panels.insertItem(row + by, self.panels.takeItem(row))
            self.panels.setCurrentRow(row + by)
            self.changed.emit()
