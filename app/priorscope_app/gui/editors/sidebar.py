"""Keeps one row of widgets for each control that the scene has."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from priorscope_app.gui.editors import rows
from priorscope_app.gui.editors.gallery import GalleryRow
from priorscope_app.gui.editors.slider import SliderRow
from priorscope_app.gui.editors.vectors import VectorsRow
from priorscope_app.gui.look import Look
from priorscope_app.gui.player import Player
from priorscope_app.gui.session import Session
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.registry import MODES
from priorscope_app.scene import controls

_WIDTH = 284
_ROWS: dict[type[controls.Control], type[rows.Row[Any]]] = {
    controls.Choice: rows.ChoiceRow,
    controls.Gallery: GalleryRow,
    controls.Ask: rows.AskRow,
    controls.Button: rows.ButtonRow,
    controls.Component: rows.ComponentRow,
    controls.Heading: rows.SectionRow,
    controls.TextField: rows.TextRow,
    controls.Menu: rows.MenuRow,
    controls.Note: rows.NoteRow,
    controls.Readout: rows.ReadoutRow,
    controls.Slider: SliderRow,
    controls.Toggle: rows.ToggleRow,
    controls.Vectors: VectorsRow,
}


class Sidebar(QScrollArea):
    asked = Signal(str)
    """The key of a command."""

    def __init__(self, session: Session, player: Player, look: Look) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self._session, self._player, self._look = session, player, look
        self._folded: set[str] = set()
        self._shown: object = None
        player.changed.connect(self._show_playing)
        self.rows: dict[str, rows.Row[Any]] = {}
        self.setFixedWidth(_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(12, 2, 12, 12)
        self._column.setSpacing(4)
        self._column.addStretch()
        self.setWidget(content)
        self.refresh()

    def set_look(self, look: Look) -> None:
        self._look = look
        self._rebuild([])
        self.refresh()

    def refresh(self) -> None:
        scene = self._session.scene
        if (scene, self._session.gesture) == self._shown and self.rows:
            return
        self._shown = (scene, self._session.gesture)
        wanted = list(MODES[scene.mode].controls(scene))
        if list(map(_identity, wanted)) != [_identity(row.control) for row in self.rows.values()]:
            self._rebuild(wanted)
        for control in wanted:
            self.rows[control.key].refresh(control)

    def present(self, picture: Picture) -> None:
        for key, row in self.rows.items():
            if isinstance(row, rows.ReadoutRow | rows.NoteRow | rows.TextRow):
                row.show_rows(picture.readouts.get(key, []))
            elif isinstance(row, SliderRow) and key in picture.slider_marks:
                row.show_marks(picture.slider_marks[key])

    def _rebuild(self, wanted: list[controls.Control]) -> None:
        """Rows that stay keep their widgets, and with them the focus and any drag."""
        old = {_identity(row.control): row for row in self.rows.values()}
        self.rows = {}
        for index, control in enumerate(wanted):
            row = old.pop(_identity(control), None) or self._make(control)
            if self._column.indexOf(row) != index:
                self._column.removeWidget(row)
                self._column.insertWidget(index, row)
            self.rows[control.key] = row
        for row in old.values():
            self._column.removeWidget(row)
            row.hide()
            row.deleteLater()
        self._show_folds()
        children = (child for row in self.rows.values() for child in row.findChildren(QWidget))
        stops = (each for each in children if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
        for first, second in pairwise(each for each in stops if each.window() is self.window()):
            QWidget.setTabOrder(first, second)

    def _make(self, control: controls.Control) -> rows.Row[Any]:
        row = _ROWS[type(control)](control, self._session, self._look)
        if isinstance(row, rows.SectionRow):
            row.button.setChecked(control.key in self._folded)
            row.button.clicked.connect(partial(self._fold, control.key))
        elif isinstance(row, SliderRow):
            row.play_requested.connect(self._player.toggle)
        elif isinstance(row, rows.AskRow):
            row.asked.connect(self.asked)
        return row

    def _fold(self, key: str) -> None:
        self._folded ^= {key}
        self._show_folds()

    def _show_folds(self) -> None:
        section = ""
        for key, row in self.rows.items():
            section = key if isinstance(row, rows.SectionRow) else section
            row.setVisible(section == key or section not in self._folded)

    def _show_playing(self) -> None:
        playing = self._player.slider
        for key, row in self.rows.items():
            if isinstance(row, SliderRow):
                row.show_playing(playing is not None and playing.key == key)


def _identity(control: controls.Control) -> tuple[type, str, str]:
    return type(control), control.key, control.label
