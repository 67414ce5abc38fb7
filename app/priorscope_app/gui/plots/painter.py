"""Marks on a QPainter."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from priorscope.arrays import Array
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.text import translucent, write
from priorscope_app.marks.drawing import Markers, Paint, Patch, Raster, drawn, markers
from priorscope_app.marks.geometry import clipped, thinned
from priorscope_app.marks.layout import Box
from priorscope_app.marks.lettering import Lettering, labels
from priorscope_app.marks.marks import DASHES, LINE_WIDTH, Curve, Panel, Relief, Shape
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.marks.theme import Theme

_SMOOTH = QPainter.RenderHint.Antialiasing
_FARTHEST_PIXEL = 8000
_MOST_POLYGONS = 8
_MOST_ROUND_DOTS = 400
_WIDEST_STAMPED = 5.5
_CORNERS: dict[Shape, list[tuple[float, float]]] = {
    "up": [(0, -1.1), (1, 0.8), (-1, 0.8)],
    "left": [(-1.1, 0), (0.8, 1), (0.8, -1)],
    "right": [(1.1, 0), (-0.8, 1), (-0.8, -1)],
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "diamond": [(0, -1.3), (1, 0), (0, 1.3), (-1, 0)],
}


class MarkPainter:
    """Paints one panel's marks into `area`. With `quick`, lines are drawn by a faster, rougher method."""

    def __init__(
        self, painter: QPainter, area: QRectF, panel: Panel, look: Look, quick: bool = False
    ) -> None:
        self._painter, self._area, self._panel, self._look, self._quick = painter, area, panel, look, quick
        self._ratio = painter.device().devicePixelRatioF()
        self._line = LINE_WIDTH * look.em * look.theme.line_weight
        self._scale = (area.width() / panel.x.size, -area.height() / panel.y.size)
        self._corner = (area.left(), area.bottom())

    def paint(self) -> None:
        painter = self._painter
        painter.save()
        painter.setClipRect(self._area.toRect(), Qt.ClipOperation.IntersectClip)
        for each in drawn(self._panel):
            match each:
                case Curve():
                    self._curve(each)
                case Patch():
                    self._patch(each)
                case Raster():
                    _paint_shades(painter, self._area, each.shares, self._look)
                case Relief():
                    self._relief(each)
        painter.restore()
        for dots in markers(self._panel, with_handles=True):
            self._markers(dots)
        for label in labels(self._panel, box_of(self._area, self._look)):
            write(painter, label, self._look)
        if self._panel.is_missing:
            painter.fillRect(self._area, translucent(self._look.colour("paper"), 0.6))

    def _x(self, x: Array) -> Array:
        return self._corner[0] + (x - self._panel.x.span[0]) * self._scale[0]

    def _y(self, y: Array) -> Array:
        return self._corner[1] + (y - self._panel.y.span[0]) * self._scale[1]

    def _curve(self, curve: Curve) -> None:
        if len(curve.x) < 2:
            return
        x, y = self._x(curve.x), self._y(curve.y)
        if not np.fmax.reduce(np.abs(x) + np.abs(y)) < _FARTHEST_PIXEL:
            x, y = clipped(curve.x, curve.y, self._panel.x.span, self._panel.y.span)
            x, y = self._x(x), self._y(y)
        painter, colour = self._painter, self._look.colour(curve.role)
        painter.setRenderHint(_SMOOTH)
        width = max(self._line * curve.weight, 1 / self._ratio)
        pattern = [each * max(width, 1.5) for each in DASHES[curve.dash]]
        # Steps do not show in a moving line if its pixels are very small, or if it is very pale.
        is_stepped = self._quick and (self._ratio >= 2 or curve.role == "halo")
        if width * self._ratio < (_WIDEST_STAMPED if self._quick and not is_stepped else 1.6):
            self._stamp(_path(x, y), colour, width, pattern, is_rough=self._quick and curve.weight < 1)
            return
        cap = Qt.PenCapStyle.FlatCap if pattern else Qt.PenCapStyle.RoundCap
        pen = QPen(colour, width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
        if pattern:
            pen.setDashPattern([each / width for each in pattern])
        tolerance = 0.1
        if is_stepped:
            painter.setRenderHint(_SMOOTH, False)
            pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
            tolerance = 0.8
        painter.strokePath(_path(*thinned(x, y, tolerance / self._ratio)), pen)

    def _stamp(
        self, path: QPainterPath, colour: QColor, width: float, pattern: list[float], is_rough: bool = False
    ) -> None:
        """Qt draws a one-pixel line 25 times faster than a wider one, so lay several side by side."""
        pen = QPen(colour, 0)
        if pattern:
            pen.setDashPattern([each * self._ratio for each in pattern])
        for dx, dy in _nib(round(width * self._ratio, 1), is_rough):
            self._painter.strokePath(path.translated(dx / self._ratio, dy / self._ratio), pen)

    def _patch(self, patch: Patch) -> None:
        path, paint = _path(self._x(patch.x), self._y(patch.y)), patch.paint
        self._painter.setRenderHint(_SMOOTH, False)
        self._painter.fillPath(path, _brush(paint, self._look, self._ratio))
        if paint.edge:
            self._painter.setRenderHint(_SMOOTH)
            self._stamp(path, self._look.colour(paint.edge), self._line * paint.edge_weight, [])

    def _relief(self, relief: Relief) -> None:
        pixels = pixels_of(relief, self._look.theme)
        rows, columns, _ = pixels.shape
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGBA8888_Premultiplied)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._painter.drawImage(self._area, image.flipped())

    def _markers(self, dots: Markers) -> None:
        painter, look, paint = self._painter, self._look, dots.paint
        across, up, radius = self._x(dots.x), self._y(dots.y), dots.radius * look.em
        painter.setRenderHint(_SMOOTH)
        painter.setBrush(look.colour(paint.fill))
        painter.setPen(
            QPen(look.colour(paint.edge), self._line * paint.edge_weight) if paint.edge else Qt.PenStyle.NoPen
        )
        if len(across) > _MOST_ROUND_DOTS and dots.shape == "dot":
            painter.setRenderHint(_SMOOTH, False)
            painter.setPen(QPen(look.colour(paint.fill), 1.6 * radius))
            painter.drawPoints(pg.functions.arrayToQPolygonF(across, up))
            return
        for x, y in zip(across.tolist(), up.tolist(), strict=True):
            if dots.shape in _CORNERS:
                painter.drawPolygon(
                    QPolygonF([QPointF(x + radius * a, y + radius * b) for a, b in _CORNERS[dots.shape]])
                )
            else:
                painter.drawEllipse(QPointF(x, y), radius, radius)


def box_of(area: QRectF, look: Look) -> Box:
    return Box(area.x() / look.em, area.y() / look.em, area.width() / look.em, area.height() / look.em)


def paint_lettering(painter: QPainter, around: Lettering, look: Look) -> None:
    for text in around.texts:
        write(painter, text, look)
    if around.bar:
        place = QRectF(*(each * look.em for each in around.bar.box))
        _paint_shades(painter, place, np.tile(around.bar.shares()[:, None], 2), look)
        painter.setPen(look.colour("guide"))
        painter.drawRect(place)


def _paint_shades(painter: QPainter, area: QRectF, shares: Array, look: Look) -> None:
    rows, columns = shares.shape
    pixels = _palette(look.theme).take((shares[::-1] * 255.5).astype(np.uint8))
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area, image, QRectF(0.5, 0.5, columns - 1, rows - 1))


@lru_cache(maxsize=8)
def _palette(theme: Theme) -> NDArray[np.uint32]:
    return (theme.shades @ [1 << 16, 1 << 8, 1] + (255 << 24)).astype(np.uint32)


def _path(x: Array, y: Array) -> QPainterPath:
    missing, path = np.isnan(x + y), QPainterPath()
    gaps = missing.nonzero()[0].tolist()
    if _MOST_POLYGONS < len(gaps) < len(x):
        present = ~missing
        joined = np.append(present[1:], False)[present]
        return QPainterPath(pg.arrayToQPath(x[present], y[present], joined, finiteCheck=False))
    for start, end in zip([0, *(gap + 1 for gap in gaps)], [*gaps, len(x)], strict=True):
        if end - start > 1:
            polygon = pg.functions.create_qpolygonf(end - start)
            points = pg.functions.ndarray_from_qpolygonf(polygon)
            points[:, 0], points[:, 1] = x[start:end], y[start:end]
            path.addPolygon(polygon)
    return path


@lru_cache(maxsize=64)
def _nib(width: float, is_rough: bool) -> list[tuple[float, float]]:
    """Offsets at which one-pixel lines add up to a line of this width. Three do for a rough one."""
    if is_rough and 1.6 < width < 3:
        return [(width * dx, width * dy) for dx, dy in ((0.25, 0.07), (-0.18, 0.18), (-0.07, -0.25))]
    offsets = [(0.0, 0.0)] if width < 1.3 or width > 2.2 else []
    for radius in np.arange((width - 1.2) / 2, 0.04, -1.1):
        count = 4 if radius < 0.5 else 6 if radius < 1.1 else 8
        offsets += [
            (radius * np.cos(a), radius * np.sin(a)) for a in 2 * np.pi * (np.arange(count) + 0.25) / count
        ]
    return [(float(dx), float(dy)) for dx, dy in offsets]  # Qt converts NumPy's scalars slowly


@lru_cache(maxsize=64)
def _brush(paint: Paint, look: Look, ratio: float) -> QBrush:
    fill = translucent(look.colour(paint.fill), paint.opacity)
    if not paint.hatch:
        return QBrush(fill)
    side, formats = round(0.75 * look.em * ratio), QImage.Format
    tile = QImage(
        8 * side, side, formats.Format_RGB32 if paint.opacity == 1 else formats.Format_ARGB32_Premultiplied
    )
    tile.fill(fill)
    with QPainter(tile) as painter:
        painter.setRenderHint(_SMOOTH)
        painter.setPen(QPen(translucent(look.colour(paint.edge), paint.hatch_opacity), look.em * ratio / 12))
        for k in range(-2, 9):
            painter.drawLine(QLineF((k - 1) * side, 2 * side, (k + 2) * side, -side))
    tile = tile if paint.hatch == "/" else tile.flipped()
    tile.setDevicePixelRatio(ratio)
    return QBrush(tile)
