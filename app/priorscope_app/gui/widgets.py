"""Small helpers for building widgets."""

from typing import TypeVar

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QSizePolicy, QWidget

Made = TypeVar("Made", bound=QObject)

# A window's size leaves out its frame and title bar, which are unknown until it is shown.
_ROOM_FOR_FRAME = QSize(16, 48)


class DropDown(QComboBox):
    """Scrolling past it neither changes it nor gives it the focus."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def fit_on_screen(window: QWidget, width: int, height: int) -> None:
    """At most this large, and centred in what the taskbar or the Dock leaves free."""
    free = window.screen().availableGeometry()
    window.resize(QSize(width, height).boundedTo(free.size() - _ROOM_FOR_FRAME))
    spare = (free.size() - window.size() - _ROOM_FOR_FRAME) / 2
    window.move(free.topLeft() + QPoint(spare.width(), spare.height()))


def configured(made: Made, **properties: object) -> Made:
    """Qt's constructors take these keywords too, but their type stubs omit the inherited ones."""
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise AttributeError(name)
    return made


def outline(parent: QWidget) -> QFrame:
    """A border to lay over another widget, which still gets the pointer. It starts hidden."""
    frame = configured(QFrame(parent), objectName="outline", visible=False)
    frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return frame


def plain_label(text: str, name: str = "") -> QLabel:
    """A label that never parses HTML, and never widens its parent."""
    label = configured(QLabel(text, textFormat=Qt.TextFormat.PlainText), objectName=name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label
