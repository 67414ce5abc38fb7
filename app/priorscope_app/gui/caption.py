"""The title and sentences of a lesson's step, above the panels."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from priorscope_app.export.paragraphs import paragraph
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.text import measuring, write
from priorscope_app.marks.lettering import Text
from priorscope_app.marks.marks import is_maths

# In units of the text's height.
_MARGIN = 1.1
_TOP = 0.7
_TITLE_SIZE, _TEXT_SIZE, _PLACE_SIZE = 1.35, 1.05, 0.9
_LARGEST_SHARE = 0.33
"""Of the window's height. A longer caption is set in smaller type."""


@guarded
class Caption(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.title = self.text = self.place = ""
        self.heading: list[Text] = []
        self.body: list[Text] = []
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_look(self, look: Look) -> None:
        self._look = look
        self._flow()

    def present(self, title: str, text: str, place: str) -> None:
        if (title, text, place) != (self.title, self.text, self.place) or self.isHidden():
            self.title, self.text, self.place = title, text, place
            self.setAccessibleDescription(f"{title}. {text}")
            self.show()
            self._flow()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        em, measure = self._look.em, measuring(self._look)
        room = max(self.width() / em - 2 * _MARGIN, 20)
        beside_place = room - measure(self.place, _PLACE_SIZE) - _MARGIN
        tallest = _LARGEST_SHARE * self.window().height() / em
        title = paragraph(self.title, beside_place, _TITLE_SIZE, self._measure_bold, "estimate", tallest / 3)
        below_title = _TOP + max(title.height, 1.4 * _PLACE_SIZE)
        text = paragraph(self.text, room, _TEXT_SIZE, measure, tallest=tallest - below_title)
        self.heading, self.body = title.at(_MARGIN, _TOP), text.at(_MARGIN, below_title)
        self.setFixedHeight(round((below_title + text.height) * em))
        self.update()

    def _measure_bold(self, text: str, size: float) -> float:
        if is_maths(text):
            return measuring(self._look)(text, size)
        return QFontMetricsF(self._look.font(size, bold=True)).horizontalAdvance(text) / self._look.em

    def paintEvent(self, _: QPaintEvent) -> None:
        look, em = self._look, self._look.em
        place = Text(self.place, self.width() / em - _MARGIN, _TOP + 1.2, _PLACE_SIZE, "muted", anchor=1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.colour("paper"))
            for text in (place, *self.body, *(each for each in self.heading if is_maths(each.text))):
                write(painter, text, look)
            for text in (each for each in self.heading if not is_maths(each.text)):
                painter.setFont(look.font(text.size, bold=True))
                painter.setPen(look.colour(text.role))
                painter.drawText(QPointF(text.x * em, text.y * em), text.text)
