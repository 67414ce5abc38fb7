"""A slider for the back row, whose number box gives the keyboard back at the first chance."""

import dataclasses

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QSizePolicy

from priorscope_app.gui.editors.slider import SliderRow
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.session import Session
from priorscope_app.scene.controls import Slider

LARGE_TYPE = 1.25
"""In units of the plots' text."""
_IN_A_NUMBER = frozenset("0123456789.,+-−eE\b\x7f")
_ENDINGS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_NUDGES_A_PASS = 50


@guarded
class LargeSliderRow(SliderRow):
    typing_ended = Signal()

    def __init__(self, control: Slider, session: Session, look: Look) -> None:
        super().__init__(dataclasses.replace(control, is_compact=True), session, look)
        self.label.setFont(look.font(LARGE_TYPE))
        self.label.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.label.setMinimumWidth(1)
        self.track.setFont(look.font())
        self.track.setMinimumWidth(6 * look.em)
        self.grid.setHorizontalSpacing(look.em // 2)
        self.play.setIconSize(QSize(look.em, look.em))
        self.field.setFont(look.font(LARGE_TYPE, bold=True))
        self.field.setFixedWidth(self.field.fontMetrics().horizontalAdvance("0.00888") + 12)
        self.field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for part in (self.track, self.play):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self) -> None:
        """The filter that was installed last sees a key first, and the window installs its own on focus."""
        if self.field.hasFocus():
            self.field.installEventFilter(self)

    def show_current(self, is_current: bool) -> None:
        font = self.label.font()
        font.setUnderline(is_current)
        self.label.setFont(font)

    def nudge(self, by: int) -> None:
        track = self.track
        track.setValue(track.value() + by * max(track.singleStep(), track.maximum() // _NUDGES_A_PASS))

    def start_typing(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """A key that spells no number ends the typing, and then does what it always does."""
        if (
            not isinstance(event, QKeyEvent)
            or event.text() in _IN_A_NUMBER
            or event.key() == Qt.Key.Key_Shift
        ):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in _ENDINGS)
            if event.isAccepted():
                return True
        elif event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.field.setModified(False)
            self.refresh(self.control)
        self.field.deselect()
        self.typing_ended.emit()
        return True
