"""One formula, typeset as large as the line has room for."""

from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from priorscope_app.gui.guard import guarded
from priorscope_app.gui.plots.text import traced
from priorscope_app.marks.marks import Maths

_HEIGHT_IN_LINES = 4
_LARGEST_IN_LINES = 1.35


@guarded
class TypesetLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyphs = QPainterPath()
        self.setMinimumHeight(_HEIGHT_IN_LINES * self.fontMetrics().height())

    def show_maths(self, latex: str) -> None:
        try:
            self._glyphs = traced(Maths(f"${latex}$")) if latex else QPainterPath()
        except (ValueError, RecursionError):  # a letter or a depth of nesting that matplotlib lacks
            self._glyphs = QPainterPath()
        self.setAccessibleDescription(latex)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if (box := self._glyphs.boundingRect()).isEmpty():
            return
        largest = _LARGEST_IN_LINES * self.fontMetrics().height()
        size = min(largest, 0.96 * self.width() / box.width(), 0.96 * self.height() / box.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.rect().center())
            painter.scale(size, -size)
            painter.translate(-box.center())
            painter.fillPath(self._glyphs, self.palette().windowText())
