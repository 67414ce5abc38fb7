"""Plain text and maths on a QPainter."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from priorscope_app.export.typeset import outline
from priorscope_app.figures.marks import Maths, is_maths
from priorscope_app.gui.look import Look

# matplotlib's path codes.
_MOVE, _LINE, _QUADRATIC, _CUBIC = 1, 2, 3, 4


@lru_cache(maxsize=512)
def _glyphs(text: Maths) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    draw: dict[int, Callable[..., None]] = {
        _MOVE: path.moveTo,
        _LINE: path.lineTo,
        _QUADRATIC: path.quadTo,
        _CUBIC: path.cubicTo,
    }
    for points, code in outline(text).iter_segments(simplify=False):
        if code in draw:
            draw[int(code)](*points)
        else:
            path.closeSubpath()
    return path


def text_width(text: str, look: Look, size: float) -> float:
    if is_maths(text):
        return _glyphs(Maths(text)).boundingRect().right() * size * look.em
    return QFontMetricsF(look.font(size)).horizontalAdvance(text)


def draw_text(
    painter: QPainter,
    text: str,
    baseline: QPointF,
    look: Look,
    size: float,
    colour: QColor,
    anchor: float = 0,
) -> None:
    """`anchor` is the share of the text's width that lies left of the point."""
    start = baseline - QPointF(anchor * text_width(text, look, size), 0) if anchor else baseline
    if is_maths(text):
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(start)
        painter.scale(size * look.em, -size * look.em)
        painter.fillPath(_glyphs(Maths(text)), colour)
        painter.restore()
    else:
        painter.setFont(look.font(size))
        painter.setPen(colour)
        painter.drawText(start, text)
