"""A few sentences beside the thing that they are about."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from priorscope_app.gui.look import Look
from priorscope_app.gui.widgets import plain_label

_GAP = 8


class Card(QFrame):
    def __init__(self, parent: QWidget, flags: Qt.WindowType = Qt.WindowType.Widget) -> None:
        super().__init__(parent, flags)
        self.setObjectName("card")
        self.title, self.text, self.footnote = (plain_label("", name) for name in ("minor", "", "note"))
        self.text.setWordWrap(True)
        self._column, self._foot = QVBoxLayout(self), QHBoxLayout()
        self._column.setContentsMargins(14, 12, 14, 10)
        self._column.addWidget(self.title)
        self._column.addWidget(self.text)
        self._column.addLayout(self._foot)
        self._foot.addWidget(self.footnote, 1)
        self.hide()

    def add_button(self, text: str, act: Callable[[], object]) -> QPushButton:
        button = QPushButton(text, autoDefault=True)
        button.clicked.connect(lambda: act())
        self._foot.addWidget(button)
        return button

    def write(self, title: str, text: str, look: Look) -> None:
        """The longer the text, the wider the card."""
        look = Look(look.theme, max(look.em, 13))
        self.title.setText(title)
        self.title.setFont(look.font(1.15, bold=True))
        self.text.setText(text)
        self.text.setFont(look.font())
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self.ensurePolished()
        width = look.em * (26 if len(text) < 400 else 36)
        self.setFixedSize(width, self._column.totalHeightForWidth(width))

    def stand_beside(self, target: QRect, room: QRect) -> None:
        """Below, to the right, above or to the left: the first that covers least of the target."""

        def within_room(x: int, y: int) -> QRect:
            x = max(min(x, room.right() - self.width() - _GAP), room.left())
            y = max(min(y, room.bottom() - self.height() - _GAP), room.top())
            return QRect(QPoint(x, y), self.size())

        def covered(place: QRect) -> int:
            return (place & target).width() * (place & target).height()

        places = [
            within_room(target.left(), target.bottom() + _GAP),
            within_room(target.right() + _GAP, target.top()),
            within_room(target.left(), target.top() - _GAP - self.height()),
            within_room(target.left() - _GAP - self.width(), target.top()),
        ]
        self.move(min(places, key=covered).topLeft())
        self.show()
        self.raise_()
