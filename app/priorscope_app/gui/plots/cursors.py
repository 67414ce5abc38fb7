"""The pointer's shape for each tool."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor, QPainter, QPen, QPixmap

from priorscope_app.document.gesture import Stage
from priorscope_app.gui.look import Look


def tool_cursor(stage: Stage, look: Look) -> QCursor:
    if stage.panel != "prior":
        return QCursor(Qt.CursorShape.PointingHandCursor)
    tool = stage.toolbox.tool
    if tool == "spike" or (tool == "pen" and stage.scene.mode == "1-D"):
        return QCursor(Qt.CursorShape.CrossCursor)
    return _ring(round(stage.toolbox.brush), look)


@lru_cache(maxsize=8)
def _ring(radius: int, look: Look) -> QCursor:
    picture = QPixmap(2 * radius + 4, 2 * radius + 4)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for role, width in (("paper", 3), ("ink", 1.2)):
            painter.setPen(QPen(look.colour(role), width))
            painter.drawEllipse(QPointF(radius + 2, radius + 2), radius, radius)
    return QCursor(picture)
