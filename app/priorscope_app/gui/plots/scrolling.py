"""What a wheel or a trackpad asks of a panel, and the gesture that its many small events make."""

import sys
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QInputDevice, QWheelEvent

from priorscope_app.gui.frames import Frames
from priorscope_app.gui.session import Session

_NOTCH = 120
_ZOOM_A_NOTCH = 1.2
_PIXELS_A_NOTCH = 60
# Fine wheels report an eighth, a quarter, a third or a half of a notch.
_PARTS_OF_A_NOTCH = (15, 40)
_TREMOR_PIXELS = 4
_PAUSE_MS = 350
_Modifier = Qt.KeyboardModifier


class Zoom(NamedTuple):
    factor: float


class Slide(NamedTuple):
    pixels: QPointF


class Scrolling:
    """Events with no pause between them make one undo step, whichever panels they fall on."""

    def __init__(self, session: Session, frames: Frames) -> None:
        self._session, self._frames = session, frames
        self._gesture = -1
        self._travel = QPointF()
        self._has_seen_fingers = False
        self._pause = QTimer(session, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._end)

    @property
    def must_wait(self) -> bool:
        """While a stroke, a handle or a slider is held. A sweep gives way, as it does to any edit."""
        return self._session.gesture not in (None, self._gesture) and not self._frames.is_playing

    def gesture(self) -> int:
        if self._gesture != self._session.gesture:
            self._gesture = self._session.begin_gesture()
        self._pause.start()
        return self._gesture

    def read(self, event: QWheelEvent) -> Zoom | Slide | None:
        """Inertia asks for nothing: a flick would carry the curves several panels away."""
        turn, keys = event.angleDelta(), event.modifiers()
        pixels = QPointF(event.pixelDelta())
        if pixels.isNull():
            pixels = QPointF(turn) * _PIXELS_A_NOTCH / _NOTCH
        if event.phase() == Qt.ScrollPhase.ScrollMomentum or pixels.isNull():
            return None
        self._pause.start()
        self._has_seen_fingers |= _betrays_fingers(event)
        if self._has_seen_fingers or _is_from_a_trackpad(event):
            # Windows sends a pinch as a scroll with Ctrl held.
            if not keys & _Modifier.ControlModifier:
                return self._slide(pixels)
            notches = turn.y() / _NOTCH
        elif keys & (_Modifier.ShiftModifier | _Modifier.AltModifier):
            notches = (turn.y() or turn.x()) / _NOTCH  # with these, systems turn the wheel on its side
        elif abs(turn.x()) > abs(turn.y()):
            return self._slide(pixels)
        else:
            notches = turn.y() / _NOTCH
        return Zoom(_ZOOM_A_NOTCH**-notches) if notches else None

    def _slide(self, pixels: QPointF) -> Slide | None:
        """Resting fingers tremble, and that must neither move the view nor stop a sweep."""
        self._travel += pixels
        if self._gesture != self._session.gesture and self._travel.manhattanLength() < _TREMOR_PIXELS:
            return None
        slide, self._travel = Slide(self._travel), QPointF()
        return slide

    def _end(self) -> None:
        self._travel, self._has_seen_fingers = QPointF(), False
        self._session.end_gesture(self._gesture)


def _is_from_a_trackpad(event: QWheelEvent) -> bool:
    """macOS and Wayland give fingers a phase. X11 names the device, which Wayland does wrongly for mice."""
    is_named = event.deviceType() == QInputDevice.DeviceType.TouchPad
    is_wayland = QGuiApplication.platformName().startswith("wayland")
    return event.phase() != Qt.ScrollPhase.NoScrollPhase or (is_named and not is_wayland)


def _betrays_fingers(event: QWheelEvent) -> bool:
    """Windows calls everything a wheel, but only fingers move by odd amounts."""
    return sys.platform == "win32" and any(
        all(turn % part for part in _PARTS_OF_A_NOTCH)
        for turn in (event.angleDelta().x(), event.angleDelta().y())
    )
