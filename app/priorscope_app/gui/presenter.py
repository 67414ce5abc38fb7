"""Presenting: the whole display for the panels, large type, and a slim strip of controls."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QScreen, QShortcut
from PySide6.QtWidgets import QMainWindow, QWidget

from priorscope_app.gui.actions import Actions
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.session import Session
from priorscope_app.gui.strip import Strip

_MAGNIFICATION = 1.3
_TURNS = {"Space": 1, "Right": 1, "Down": 1, "Shift+Space": -1, "Left": -1, "Up": -1}
_BUTTONS = (
    "ink",
    "clear_ink",
    "keep_ink",
    "choose_prior",
    "reset_step",
    "previous_step",
    "next_step",
    "stop",
)


class Presenter(QObject):
    changed = Signal()

    def __init__(
        self, window: QMainWindow, session: Session, lessons: Lessons, panels: QWidget, strip: Strip
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._lessons, self._panels = window, session, lessons, panels
        self.strip = strip
        self._tucked: list[QWidget] = []
        self._geometry = window.saveGeometry()
        self._was_full_screen = False
        self._scale = {False: 1.0, True: _MAGNIFICATION}
        self._opening_scene = session.scene
        self._slider_keys: list[QAction] = []
        self._ink: QAction | None = None
        self.is_on = False
        self.display: QScreen | None = None
        self._turns = [QShortcut(QKeySequence(key), panels) for key in _TURNS]
        for shortcut, by in zip(self._turns, _TURNS.values(), strict=True):
            shortcut.activated.connect(lambda by=by: lessons.turn(by))
        strip.typing_ended.connect(panels.setFocus)

    @property
    def scale(self) -> float:
        return self._scale[self.is_on]

    def adopt(self, commands: Actions) -> None:
        self.strip.offer([commands[key] for key in _BUTTONS])
        self._ink = commands["ink"]
        self._slider_keys = commands.menus["&Present/Move a slider"].actions()
        self._show_state()

    def rescale(self, factor: float) -> None:
        self._scale[self.is_on] = min(max(self.scale * factor, 0.7), 2.4)
        self.changed.emit()

    def start(self, controls: Sequence[QWidget]) -> None:
        window = self._window
        self._panels.setFocus()  # a field keeps what was typed in it, and takes no more keys
        self._geometry, self._was_full_screen = window.saveGeometry(), window.isFullScreen()
        if self.display and self.display in QGuiApplication.screens() and self.display is not window.screen():
            window.showNormal()
            window.setScreen(self.display)
            window.move(self.display.geometry().topLeft())
        self.is_on, self._opening_scene = True, self._session.scene
        self._tucked = [each for each in controls if each.isVisible()]
        for each in self._tucked:
            each.hide()
        self._show_state()
        window.showFullScreen()
        self.changed.emit()

    def stop(self, restore: bool = True) -> None:
        if self._ink and self._ink.isChecked():
            self._ink.trigger()
        if self.is_on:
            self.is_on = False
            self._show_state()
            for each in self._tucked:
                each.show()
            if restore:
                self._window.setWindowState(Qt.WindowState.WindowNoState)
                self._window.restoreGeometry(self._geometry)
            self.changed.emit()

    def follow_window(self, before: Qt.WindowState) -> None:
        """Leaving full screen by the system's own button or key stops presenting. Minimising does not."""
        window = self._window
        has_left = before & Qt.WindowState.WindowFullScreen and not window.isFullScreen()
        if self.is_on and has_left and not window.isMinimized():
            self.stop(restore=not self._was_full_screen)

    def reset(self) -> None:
        """Without a lesson, the step is the scene with which presenting began."""
        if self._lessons.lesson.steps:
            self._lessons.reset()
        elif self.is_on:
            self._session.edit("Reset", lambda _: self._opening_scene, refit=True)

    def _show_state(self) -> None:
        """Away from class, the sidebar and the editor need the arrows and the space bar for themselves."""
        contexts = Qt.ShortcutContext
        for shortcut in self._turns:
            shortcut.setContext(
                contexts.WindowShortcut if self.is_on else contexts.WidgetWithChildrenShortcut
            )
        for action in self._slider_keys:
            action.setEnabled(self.is_on)
        self.strip.setVisible(self.is_on)
