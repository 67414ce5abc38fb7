"""The pointer's shape for each tool."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPixmap

from priorscope_app.gui.look import Look
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.gesture import Stage


def cursor(stage: Stage, look: Look, on_plot: bool, on_handle: bool, turns: bool) -> QCursor:
    tool = stage.toolbox.tool
    if stage.toolbox.highlight:
        return _halo(look)
    if stage.toolbox.inks and on_plot:
        return _nib(look)
    if on_handle or not on_plot:
        return QCursor(Qt.CursorShape.OpenHandCursor if on_handle else Qt.CursorShape.ArrowCursor)
    if turns:
        return QCursor(Qt.CursorShape.SizeAllCursor)
    if stage.panel != "prior":
        return QCursor(Qt.CursorShape.PointingHandCursor)
    if tool not in MODES[stage.scene.mode].brushes:
        return QCursor(Qt.CursorShape.CrossCursor)
    return _ring(round(stage.toolbox.brush), look)


@lru_cache(maxsize=4)
def _halo(look: Look) -> QCursor:
    """As a cursor, the highlight costs no repainting."""
    radius = min(2 * look.em, 48)
    picture = QPixmap(2 * radius + 4, 2 * radius + 4)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(look.colour("ink"), 2))
        for size, colour in ((radius, QColor(255, 225, 0, 100)), (2, look.colour("ink"))):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(radius + 2, radius + 2), size, size)
    return QCursor(picture)


@lru_cache(maxsize=4)
def _nib(look: Look) -> QCursor:
    return QCursor(look.icon("pencil-simple").pixmap(36, 36), 5, 31)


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
