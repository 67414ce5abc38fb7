"""Plain text and maths on a QPainter."""

import hashlib
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QDataStream, QDir, QFile, QPointF, QSaveFile, QStandardPaths, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from priorscope_app.export.typeset import MATHS_FONT, outline
from priorscope_app.gui.look import Look
from priorscope_app.marks.marks import Maths, is_maths


@lru_cache(maxsize=512)
def _glyphs(text: Maths) -> QPainterPath:
    """Kept on disk, because loading matplotlib would double the time to the first picture."""
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
    file = QFile(f"{folder}/{hashlib.sha256(f'{MATHS_FONT} {text}'.encode()).hexdigest()[:24]}.glyphs")
    path = QPainterPath()
    if file.open(QFile.OpenModeFlag.ReadOnly):
        stream = QDataStream(file)
        stream >> path
        file.close()
        if stream.status() == QDataStream.Status.Ok:
            return path
    path, draft = _traced(text), QSaveFile(file.fileName())
    if QDir().mkpath(folder) and draft.open(QFile.OpenModeFlag.WriteOnly):
        QDataStream(draft) << path
        draft.commit()
    return path


def _traced(text: Maths) -> QPainterPath:
    shape, path = outline(text), QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    draw: dict[int, Callable[..., None]] = {
        int(shape.MOVETO): path.moveTo,
        int(shape.LINETO): path.lineTo,
        int(shape.CURVE3): path.quadTo,
        int(shape.CURVE4): path.cubicTo,
        int(shape.CLOSEPOLY): lambda *_: path.closeSubpath(),
    }
    for points, code in shape.iter_segments(simplify=False):
        draw[int(code)](*points)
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
