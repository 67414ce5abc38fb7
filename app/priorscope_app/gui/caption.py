"""The title and sentences of a lesson's step, above the panels."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from priorscope_app.export.typeset import Word, flowed, words
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.text import text_width, write
from priorscope_app.marks.lettering import Text
from priorscope_app.marks.marks import is_maths

# In units of the text's height.
_MARGIN = 1.1
_FIRST_LINE = 3.7
_LINE = 1.5


@guarded
class Caption(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.title = self.text = self._place = ""
        self._lines: list[list[tuple[float, Word]]] = []
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_look(self, look: Look) -> None:
        self._look = look
        self._flow()

    def present(self, title: str, text: str, place: str) -> None:
        self.title, self.text, self._place = title, text, place
        self.setAccessibleDescription(f"{title}. {text}")
        self.show()
        self._flow()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        look = self._look
        room = self.width() - 2 * _MARGIN * look.em
        self._lines = flowed(
            words(self.text), lambda word: text_width(word.text, look, _size(word)), 0.36 * look.em, room
        )
        self.setFixedHeight(round((_FIRST_LINE + _LINE * (len(self._lines) - 1) + 0.5) * look.em))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        look, em = self._look, self._look.em
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.colour("paper"))
            write(painter, Text(self._place, self.width() / em - _MARGIN, 2, 0.9, "muted", anchor=1), look)
            painter.setFont(look.font(1.35, bold=True))
            painter.setPen(look.colour("estimate"))
            room = int(self.width() - 3 * _MARGIN * em - text_width(self._place, look, 0.9))
            painter.drawText(
                QPointF(_MARGIN * em, 2 * em),
                painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, room),
            )
            for row, line in enumerate(self._lines):
                for left, word in line:
                    text = Text(word.text, _MARGIN + left / em, _FIRST_LINE + row * _LINE, _size(word))
                    write(painter, text, look)


def _size(word: Word) -> float:
    return 1.25 if is_maths(word.text) else 1.05
