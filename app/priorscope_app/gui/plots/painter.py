"""Marks on a QPainter."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from priorscope.arrays import Array
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.text import draw_text, text_width
from priorscope_app.marks.geometry import clipped, thinned
from priorscope_app.marks.layout import SMALL_SIZE
from priorscope_app.marks.marks import (
    DASHES,
    DOT_RADIUS,
    LINE_WIDTH,
    Area,
    Bands,
    Curve,
    Dots,
    Label,
    Panel,
    Region,
    Shade,
    Shape,
)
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
        for mark in self._panel.marks:
            match mark:
                case Curve():
                    self._curve(mark)
                case Area():
                    self._fill(mark)
                case Bands():
                    self._bands(mark)
                case Shade():
                    self._shade(mark)
                case Region():
                    self._region(mark)
        painter.restore()
        # These may overhang the axes.
        for mark in self._panel.marks:
            match mark:
                case Dots():
                    self._dots(mark)
                case Label():
                    self._label(mark)
        if self._panel.is_missing:
            painter.fillRect(self._area, _translucent(self._look.colour("paper"), 0.6))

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
        if width * self._ratio < (_WIDEST_STAMPED if self._quick else 1.6):
            self._stamp(_path(x, y), colour, width, pattern)
            return
        cap = Qt.PenCapStyle.FlatCap if pattern else Qt.PenCapStyle.RoundCap
        pen = QPen(colour, width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
        if pattern:
            pen.setDashPattern([each / width for each in pattern])
        painter.strokePath(_path(*thinned(x, y, 0.1 / self._ratio)), pen)

    def _stamp(self, path: QPainterPath, colour: QColor, width: float, pattern: list[float]) -> None:
        """Qt draws a one-pixel line 25 times faster than a wider one, so lay several side by side."""
        pen = QPen(colour, 0)
        if pattern:
            pen.setDashPattern([each * self._ratio for each in pattern])
        for dx, dy in _nib(round(width * self._ratio, 1)):
            self._painter.strokePath(path.translated(dx / self._ratio, dy / self._ratio), pen)

    def _fill(self, area: Area) -> None:
        colour = _translucent(self._look.colour(area.role), area.opacity)
        x = np.concatenate([area.x[:1], area.x, area.x[-1:]])
        y = np.clip(np.concatenate([[0], area.y, [0]]), self._panel.y.at(-1), self._panel.y.at(2))
        self._painter.setRenderHint(_SMOOTH, False)
        self._painter.fillPath(_path(self._x(x), self._y(y)), colour)

    def _bands(self, bands: Bands) -> None:
        painter, look, area = self._painter, self._look, self._area
        ends = self._x(np.clip(bands.intervals, self._panel.x.at(-0.1), self._panel.x.at(1.1)))
        fails = bands.role == "failure"
        brush = hatching(look, self._ratio, opaque=True) if fails else QBrush(look.colour("wall_field"))
        painter.setRenderHint(_SMOOTH, False)
        for left, right in ends.tolist():
            painter.fillRect(QRectF(left, area.top(), right - left, area.height()), brush)
            is_sliver = fails and right - left < 2
            painter.setPen(QPen(look.colour("failure" if is_sliver else "hatch" if fails else "guide"), 1))
            painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in (left, right)])

    def _shade(self, shade: Shade) -> None:
        assert self._panel.bar
        shares = (shade.values[::-1] - self._panel.bar.span[0]) / self._panel.bar.size
        paint_shades(self._painter, self._area, 1 - shares if shade.dark_is_low else shares, self._look)

    def _region(self, region: Region) -> None:
        painter, look = self._painter, self._look
        path = _path(self._x(region.x), self._y(region.y))
        painter.setRenderHint(_SMOOTH, False)
        if region.role == "wall":
            painter.fillPath(path, look.colour("wall_field"))
        else:
            painter.fillPath(
                path, hatching(look, self._ratio, opaque=False, crossed=region.role != "failure")
            )
        painter.setRenderHint(_SMOOTH)
        self._stamp(path, look.colour("wall" if region.role == "wall" else "failure"), self._line * 0.55, [])

    def _dots(self, dots: Dots) -> None:
        painter = self._painter
        radius = DOT_RADIUS * self._look.em * dots.size
        inside, outline = self._look.colour(dots.role), self._look.colour("paper")
        if dots.shape == "ring":
            inside, outline = outline, inside
        painter.setRenderHint(_SMOOTH)
        painter.setBrush(inside)
        painter.setPen(
            QPen(outline, self._line / 2)
            if dots.size > 0.6 or dots.shape == "ring"
            else QPen(Qt.PenStyle.NoPen)
        )
        seen = self._panel.holds(dots.x, dots.y)
        across, up = self._x(dots.x[seen]), self._y(dots.y[seen])
        if len(across) > _MOST_ROUND_DOTS and dots.shape == "dot":
            painter.setRenderHint(_SMOOTH, False)
            painter.setPen(QPen(inside, 1.6 * radius))
            painter.drawPoints(pg.functions.arrayToQPolygonF(across, up))
            return
        for x, y in zip(across.tolist(), up.tolist(), strict=True):
            if dots.shape in _CORNERS:
                painter.drawPolygon(
                    QPolygonF([QPointF(x + radius * a, y + radius * b) for a, b in _CORNERS[dots.shape]])
                )
            else:
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def _label(self, label: Label) -> None:
        look = self._look
        width, height = text_width(label.text, look, SMALL_SIZE), 1.2 * SMALL_SIZE * look.em
        left = float(self._x(np.array(label.x))) - label.anchor[0] * width
        bottom = float(self._y(np.array(label.y))) + label.anchor[1] * height
        if label.backed:
            backing = _translucent(look.colour("paper"), 0.85)
            self._painter.fillRect(QRectF(left - 2, bottom - height, width + 4, height), backing)
        baseline = QPointF(left, bottom - 0.23 * height)
        draw_text(self._painter, label.text, baseline, look, SMALL_SIZE, look.colour(label.role))


def _translucent(colour: QColor, opacity: float) -> QColor:
    copy = QColor(colour)
    copy.setAlphaF(opacity)
    return copy


def paint_shades(painter: QPainter, area: QRectF, shares: Array, look: Look) -> None:
    """The outermost values sit on the edges of `area`."""
    rows, columns = shares.shape
    pixels = _palette(look.theme).take((np.clip(shares, 0, 1) * 255.5).astype(np.uint8))
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area, image, QRectF(0.5, 0.5, columns - 1, rows - 1))


@lru_cache(maxsize=8)
def _palette(theme: Theme) -> NDArray[np.uint32]:
    return (theme.shades @ [1 << 16, 1 << 8, 1] + (255 << 24)).astype(np.uint32)


def _path(x: Array, y: Array) -> QPainterPath:
    present = ~np.isnan(x + y)
    gaps = np.flatnonzero(~present).tolist()
    path = QPainterPath()
    if len(gaps) > _MOST_POLYGONS and present.any():
        return QPainterPath(
            pg.arrayToQPath(x[present], y[present], np.append(present[1:], False)[present], finiteCheck=False)
        )
    for start, end in zip([0, *(gap + 1 for gap in gaps)], [*gaps, len(x)], strict=True):
        if end - start > 1:
            polygon = pg.functions.create_qpolygonf(end - start)
            points = pg.functions.ndarray_from_qpolygonf(polygon)
            points[:, 0], points[:, 1] = x[start:end], y[start:end]
            path.addPolygon(polygon)
    return path


@lru_cache(maxsize=64)
def _nib(width: float) -> list[tuple[float, float]]:
    """Offsets at which one-pixel lines add up to a line of this width."""
    offsets = [(0.0, 0.0)] if width < 1.3 or width > 2.2 else []
    for radius in np.arange((width - 1.2) / 2, 0.04, -1.1):
        count = 4 if radius < 0.5 else 6 if radius < 1.1 else 8
        offsets += [
            (radius * np.cos(a), radius * np.sin(a)) for a in 2 * np.pi * (np.arange(count) + 0.25) / count
        ]
    return offsets


@lru_cache(maxsize=16)
def hatching(look: Look, ratio: float, opaque: bool, crossed: bool = False) -> QBrush:
    side = round(0.75 * look.em * ratio)
    tile = QImage(
        8 * side, side, QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
    )
    tile.fill(_translucent(look.colour("failure_field"), 1 if opaque else 0 if crossed else 0.5))
    with QPainter(tile) as painter:
        painter.setRenderHint(_SMOOTH)
        # Over a map the lines need the stronger colour.
        colour = look.colour("hatch") if opaque else _translucent(look.colour("failure"), 0.55)
        painter.setPen(QPen(colour, look.em * ratio / 12))
        for k in range(-2, 9):
            painter.drawLine(QLineF((k - 1) * side, 2 * side, (k + 2) * side, -side))
    tile = tile.flipped() if crossed else tile
    tile.setDevicePixelRatio(ratio)
    return QBrush(tile)
