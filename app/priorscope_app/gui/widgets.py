"""Small helpers for building widgets."""

from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

Made = TypeVar("Made", bound=QObject)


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
