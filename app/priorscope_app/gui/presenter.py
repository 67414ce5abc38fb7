"""Presenting: the whole display for the panels, large type, and one slim slider."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from priorscope_app.gui.editors.slider import SliderRow
from priorscope_app.gui.look import Look
from priorscope_app.gui.player import Player
from priorscope_app.gui.session import Session
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.registry import sliders
from priorscope_app.scene.controls import Slider

_MAGNIFICATION = 1.3


class Presenter(QWidget):
    """The strip that holds the noise slider. It is visible exactly while presenting."""

    changed = Signal()

    def __init__(self, window: QMainWindow, session: Session, player: Player) -> None:
        super().__init__()
        self._window, self._session, self._player = window, session, player
        self._tucked: list[QWidget] = []
        self._geometry = window.saveGeometry()
        self._scale = {False: 1.0, True: _MAGNIFICATION}
        self.is_on = False
        self.display: QScreen | None = None
        self.row: SliderRow | None = None
        self._line = QHBoxLayout(self)
        self._line.setContentsMargins(24, 0, 24, 2)
        self.hide()
        player.changed.connect(lambda: self.row and self.row.show_playing(player.slider is not None))

    @property
    def scale(self) -> float:
        return self._scale[self.is_on]

    def rescale(self, factor: float) -> None:
        self._scale[self.is_on] = min(max(self.scale * factor, 0.7), 2.4)
        self.changed.emit()

    def start(self, controls: Sequence[QWidget]) -> None:
        window = self._window
        self.is_on, self._geometry = True, window.saveGeometry()
        self._tucked = [each for each in controls if each.isVisible()]
        for each in self._tucked:
            each.hide()
        self.show()
        if self.display is not None and self.display in QGuiApplication.screens():
            window.showNormal()
            window.setScreen(self.display)
            window.move(self.display.geometry().topLeft())
        window.showFullScreen()
        self.changed.emit()

    def stop(self) -> None:
        if self.is_on:
            self.is_on = False
            self.hide()
            for each in self._tucked:
                each.show()
            self._window.setWindowState(Qt.WindowState.WindowNoState)
            self._window.restoreGeometry(self._geometry)
            self.changed.emit()

    def refresh(self, look: Look) -> None:
        if not self.is_on:
            return
        control: Slider = sliders(self._session.scene)["noise"]
        if self.row is None or (self.row.control.label, self.row.look) != (control.label, look):
            if self.row:
                self.row.hide()
                self.row.deleteLater()
            self.row = SliderRow(control, self._session, look, is_wide=True)
            self.row.play_requested.connect(self._player.toggle)
            self._line.addWidget(self.row)
        self.row.refresh(control)

    def present(self, picture: Picture) -> None:
        assert self.row
        self.row.show_marks(picture.slider_marks.get("noise", {}))
