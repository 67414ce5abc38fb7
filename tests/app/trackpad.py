"""The events that wheels and trackpads send."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

PLAIN = Qt.KeyboardModifier.NoModifier
Phase, Native = Qt.ScrollPhase, Qt.NativeGestureType
TOUCHPAD = QPointingDevice(
    "pad",
    7,
    QInputDevice.DeviceType.TouchPad,
    QPointingDevice.PointerType.Finger,
    QInputDevice.Capability.Scroll,
    2,
    0,
)


def scroll(widget, angle, pixels=(0, 0), phase=Phase.NoScrollPhase, keys=PLAIN, device=None, at=None):
    """Whether the widget took the event."""
    at = QPointF(at or widget.rect().center())
    event = QWheelEvent(
        *(
            at,
            widget.mapToGlobal(at),
            QPoint(*pixels),
            QPoint(*angle),
            Qt.MouseButton.NoButton,
            keys,
            phase,
            False,
        ),
        *(Qt.MouseEventSource.MouseEventNotSynthesized, device or QPointingDevice.primaryPointingDevice()),
    )
    return QApplication.sendEvent(widget, event) and event.isAccepted()


def swipe(widget, *moves, inertia=(), keys=PLAIN):
    phases = [
        (Phase.ScrollBegin, (0, 0)),
        *((Phase.ScrollUpdate, each) for each in moves),
        *((Phase.ScrollMomentum, each) for each in inertia),
        (Phase.ScrollEnd, (0, 0)),
    ]
    return [scroll(widget, (2 * x, 2 * y), (x, y), phase, keys) for phase, (x, y) in phases]


def pinch(widget, at, *values):
    on_screen = widget.mapToGlobal(at)
    in_window = widget.window().mapFromGlobal(on_screen)
    zooms = [(Native.ZoomNativeGesture, each) for each in values]
    for kind, value in [
        (Native.BeginNativeGesture, 0),
        *zooms,
        (Native.RotateNativeGesture, 3),
        (Native.EndNativeGesture, 0),
    ]:
        event = QNativeGestureEvent(kind, TOUCHPAD, 2, in_window, in_window, on_screen, value, QPointF())
        QApplication.sendEvent(widget, event)
