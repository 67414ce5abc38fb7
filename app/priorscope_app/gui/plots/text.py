"""Plain text and maths on a QPainter."""

import hashlib
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QDataStream, QDir, QFile, QPointF, QRectF, QSaveFile, QStandardPaths, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from priorscope_app.export.typeset import MATHS_FONT, outline
from priorscope_app.gui.look import Look
from priorscope_app.marks.lettering import BACKING_OPACITY, Measure, Text, backing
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
    path, draft = traced(text), QSaveFile(file.fileName())
    if QDir().mkpath(folder) and draft.open(QFile.OpenModeFlag.WriteOnly):
        QDataStream(draft) << path
        draft.commit()
    return path


def traced(text: Maths) -> QPainterPath:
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


def measuring(look: Look) -> Measure:
    return lambda text, size: text_width(text, look, size) / look.em


@lru_cache(maxsize=512, typed=True)
def text_width(text: str, look: Look, size: float) -> float:
    """In pixels."""
    if is_maths(text):
        return _glyphs(Maths(text)).boundingRect().right() * size * look.em
    return QFontMetricsF(look.font(size)).horizontalAdvance(text)


def write(painter: QPainter, text: Text, look: Look) -> None:
    em, colour = look.em, look.colour(text.role)
    if text.backed:
        patch = QRectF(*(each * em for each in backing(text, measuring(look))))
        painter.fillRect(patch, translucent(look.colour("paper"), BACKING_OPACITY))
    painter.save()
    painter.translate(text.x * em, text.y * em)
    painter.rotate(-text.angle)
    if text.anchor:
        painter.translate(-text.anchor * text_width(text.text, look, text.size), 0)
    if is_maths(text.text):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(text.size * em, -text.size * em)
        painter.fillPath(_glyphs(Maths(text.text)), colour)
    else:
        painter.setFont(look.font(text.size))
        painter.setPen(colour)
        painter.drawText(QPointF(), text.text)
    painter.restore()


def translucent(colour: QColor, opacity: float) -> QColor:
    copy = QColor(colour)
    copy.setAlphaF(opacity)
    return copy
