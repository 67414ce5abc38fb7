"""The legend, in a strip under the panels, where it covers no curve."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from priorscope_app.export.typeset import with_maths
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.text import measuring, write
from priorscope_app.marks.legend import Legend, entries_of, legend
from priorscope_app.marks.marks import DASHES, LINE_WIDTH, Entry, Maths, Panel

# In units of the text's height.
_MARGIN = 2.0
_PADDING = 0.35


@guarded
class LegendStrip(QWidget):
    def __init__(self, parent: QWidget, look: Look) -> None:
        super().__init__(parent)
        self.look = look
        self.entries: list[Entry] = []
        self.setAccessibleName("Legend")

    def present(self, panels: Sequence[Panel]) -> bool:
        """Whether the entries have changed."""
        entries = entries_of(panels, _on_screen)
        if entries == self.entries:
            return False
        self.entries = entries
        self.setAccessibleDescription("; ".join(entry.text for entry in entries))
        self.update()
        return True

    def heightForWidth(self, width: int) -> int:
        return round((self._laid_out(width).height + 2 * _PADDING) * self.look.em) if self.entries else 0

    def _laid_out(self, width: int) -> Legend:
        room = width / self.look.em - 2 * _MARGIN
        return legend(self.entries, room, measuring(self.look)).at(_MARGIN, _PADDING)

    def paintEvent(self, _: QPaintEvent) -> None:
        look, laid_out = self.look, self._laid_out(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, right, y, role, weight, dash in laid_out.strokes:
                width = LINE_WIDTH * look.em * look.theme.line_weight * weight
                pen = QPen(look.colour(role), width, c=Qt.PenCapStyle.FlatCap)
                if DASHES[dash]:
                    pen.setDashPattern(DASHES[dash])
                painter.setPen(pen)
                painter.drawLine(QLineF(left * look.em, y * look.em, right * look.em, y * look.em))
            for text in laid_out.texts:
                write(painter, text, look)


@lru_cache(maxsize=128, typed=True)
def _on_screen(name: str) -> str:
    """A default name changes with every step of a drag, which leaves no time to set its symbols as maths."""
    return name.replace("$", "") if isinstance(name, Maths) else with_maths(name)
