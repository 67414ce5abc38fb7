"""The fields for an export's options."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from priorscope import InputError
from priorscope_app.export.files import FORMATS
from priorscope_app.export.options import LIMITS, MM_PER_INCH, PRESETS, Options
from priorscope_app.gui.number_box import NumberBox
from priorscope_app.marks.theme import THEMES, load_theme
from priorscope_app.modes.registry import MODES, sliders
from priorscope_app.scene.scene import Scene

_KEY = Qt.ItemDataRole.UserRole
_NUMBERS = {
    "columns": "Columns",
    "width_mm": "Width",
    "height_mm": "Height",
    "dpi": "Dots an inch",
    "font_size": "Font size, pt",
    "frames": "Frames",
}
_LENGTHS = ("width_mm", "height_mm")


def _box(entries: dict[str, str]) -> QComboBox:
    box = QComboBox()
    for key, text in entries.items():
        box.addItem(text, key)
    return box


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self, scene: Scene, options: Options, kind: str, unit: str) -> None:
        super().__init__()
        self.preset = _box({"": "Custom"} | {name: name.replace("-", " ").capitalize() for name in PRESETS})
        self.kind, self.unit = _box(FORMATS), _box({"mm": "mm", "in": "inches"})
        self.theme = _box({name: load_theme(name).title for name in THEMES})
        self.sweep = _box({key: slider.label for key, slider in sliders(scene).items()})
        self.panels, self.title = QListWidget(), QLineEdit()
        self.transparent, self.with_data = (
            QCheckBox("Transparent background"),
            QCheckBox("Keep my rows and samples inside"),
        )
        self.numbers = {name: NumberBox(decimals=int(name == "font_size")) for name in _NUMBERS}
        self._millimetres = 1.0
        self._list_panels(scene, options.panels)
        self._lay_out()
        for box, key in ((self.kind, kind), (self.unit, unit), (self.sweep, options.sweep)):
            box.setCurrentIndex(max(box.findData(key), 0))
        self.title.setText(options.title)
        self.transparent.setChecked(options.transparent)
        self._show(options)
        self._connect()

    def options(self) -> Options:
        items = (self.panels.item(row) for row in range(self.panels.count()))
        values = {
            name: box.value() * (self._millimetres if name in _LENGTHS else 1) or None
            for name, box in self.numbers.items()
        }
        return Options(
            tuple(each.data(_KEY) for each in items if each.checkState() == Qt.CheckState.Checked),
            int(values["columns"] or 0) or None,
            values["width_mm"],
            values["height_mm"],
            values["dpi"] or Options.dpi,
            values["font_size"],
            self.theme.currentData(),
            self.transparent.isChecked(),
            self.title.text(),
            self.with_data.isChecked(),
            self.sweep.currentData(),
            frames=int(values["frames"] or Options.frames),
        )

    def _list_panels(self, scene: Scene, chosen: tuple[str, ...]) -> None:
        for key in dict.fromkeys([*chosen, *scene.view.panels, *MODES[scene.mode].panels]):
            item = QListWidgetItem(MODES[scene.mode].panels[key].title, self.panels)
            item.setData(_KEY, key)
            item.setCheckState(Qt.CheckState.Checked if key in chosen else Qt.CheckState.Unchecked)
        self.panels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.panels.setToolTip("Drag to reorder, or press Ctrl with the up and down keys")
        for keys, by in (("Ctrl+Up", -1), ("Ctrl+Down", 1)):
            self.panels.addAction("Move", keys).triggered.connect(lambda _=False, by=by: self._move_panel(by))

    def _move_panel(self, by: int) -> None:
        row = self.panels.currentRow()
        if row >= 0 and 0 <= row + by < self.panels.count():
            self.panels.insertItem(row + by, self.panels.takeItem(row))
            self.panels.setCurrentRow(row + by)
            self.changed.emit()

    def _lay_out(self) -> None:
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        numbers: dict[str, QWidget] = {_NUMBERS[name]: box for name, box in self.numbers.items()}
        fields = {
            "Preset": self.preset,
            "Format": self.kind,
            "Panels": self.panels,
            "Sizes in": self.unit,
        } | numbers
        for label, widget in (
            fields | {"Sweep": self.sweep, "Theme": self.theme, "Title": self.title}
        ).items():
            widget.setAccessibleName(label)
            self._form.addRow(label, widget)
        self._form.addRow(self.transparent)
        self._form.addRow(self.with_data)
        self.with_data.setToolTip(
            "A figure carries its scene, so that it opens again. Your data stay out unless you tick this."
        )

    def _show(self, options: Options) -> None:
        self._millimetres = MM_PER_INCH if self.unit.currentData() == "in" else 1.0
        with QSignalBlocker(self):
            for name, box in self.numbers.items():
                unit, is_optional = (
                    self._millimetres if name in _LENGTHS else 1,
                    getattr(Options, name) is None,
                )
                if name in _LENGTHS:
                    box.setDecimals(2 if unit > 1 else 1)
                box.setRange(0 if is_optional else LIMITS[name][0], LIMITS[name][1] / unit)
                box.setSpecialValueText("automatic" if is_optional else "")
                box.setValue((getattr(options, name) or 0) / unit)
            self.theme.setCurrentIndex(self.theme.findData(options.theme))
        self._show_format()

    def _show_format(self) -> None:
        for widget in (self.sweep, self.numbers["frames"]):
            self._form.setRowVisible(widget, self.kind.currentData() == "gif")
        self.changed.emit()

    def _change_unit(self) -> None:
        with suppress(InputError):
            self._show(self.options())

    def _connect(self) -> None:
        self.preset.currentIndexChanged.connect(
            lambda: self._show(PRESETS.get(self.preset.currentData(), Options()))
        )
        self.unit.currentIndexChanged.connect(self._change_unit)
        self.kind.currentIndexChanged.connect(self._show_format)
        edits = [
            self.theme.currentIndexChanged,
            self.title.textChanged,
            self.transparent.toggled,
            self.panels.itemChanged,
            self.panels.model().rowsMoved,
        ]
        for signal in (*edits, *(box.valueChanged for box in self.numbers.values())):
            signal.connect(lambda *_: self.changed.emit())
