"""One panel, drawn with pyqtgraph."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from priorscope_app.gui.guard import guarded, reporting_errors
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.painter import MarkPainter, box_of, paint_lettering
from priorscope_app.gui.plots.playback import Playback
from priorscope_app.gui.plots.text import measuring
from priorscope_app.marks import layout
from priorscope_app.marks.lettering import Lettering, lettering
from priorscope_app.marks.marks import DOT_RADIUS, Axis, Panel
from priorscope_app.marks.numerals import Ticks
from priorscope_app.marks.surface.projection import Projection

_QUICK_PIXELS = 420
_LEAST_SHARPNESS = 1.5


@contextmanager
def _painting(painter: QPainter) -> Iterator[None]:
    painter.save()
    with reporting_errors():
        yield
    painter.restore()


class _MarksItem(pg.GraphicsObject):  # type: ignore[misc]
    """All of a panel's marks as one item, because each item costs more than its painting."""

    def __init__(self) -> None:
        super().__init__()
        self._bounds = QRectF()
        self._content: tuple[QRectF, Panel, Look, bool] | None = None

    def present(self, area: QRectF, panel: Panel, look: Look, quick: bool) -> None:
        overhang = round(1.6 * DOT_RADIUS * look.em)
        if (bounds := area.adjusted(-overhang, -overhang, overhang, overhang)) != self._bounds:
            self.prepareGeometryChange()
            self._bounds = bounds
        self._content = (area, panel, look, quick)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        with _painting(painter):
            if self._content:
                MarkPainter(painter, *self._content).paint()


@guarded
class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Ranges belong to the scene, so there is no ViewBox: the marks are laid straight onto pixels."""

    def __init__(self, look: Look) -> None:
        self.panel: Panel | None = None
        self.lettering: Lettering | None = None
        self.projection: Projection | None = None
        self.area = QRectF()
        self.look = look
        super().__init__(background=look.colour("paper"))
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        self._marks, self._is_quick = _MarksItem(), False
        self._axes = (pg.AxisItem("bottom"), pg.AxisItem("left"))
        self._frame: object = None
        for axis in self._axes:
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        for item in (*self._axes, self._marks):
            self.addItem(item)
        self._marks.setZValue(1)
        self.playback = Playback(self)
        self.playback.advanced.connect(self._lay_out)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setBackground(look.colour("paper"))
        self._lay_out()

    def present(self, panel: Panel, quick: bool = False) -> None:
        last = self.panel
        if panel is last and (quick or not self._is_quick):
            return
        if (
            panel.is_missing
            and last
            and (last.key, last.x.name, last.is_square) == (panel.key, panel.x.name, panel.is_square)
        ):
            panel = dataclasses.replace(last, is_missing=True)
        self.panel = panel
        self._is_quick = quick
        self._lay_out()

    def to_pixel(self, x: float, y: float) -> QPointF:
        assert self.panel
        across, up = self.panel.x.share(x), self.panel.y.share(y)
        if self.projection:
            across, up = self.projection.place_of(x, y)
        return QPointF(
            self.area.left() + across * self.area.width(), self.area.bottom() - up * self.area.height()
        )

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        """Qt caches this, so a frame costs one opaque copy."""
        with _painting(painter):
            painter.fillRect(exposed, self.look.colour("paper"))
            if self.lettering:
                paint_lettering(painter, self.lettering, self.look)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        panel, look = self.panel, self.look
        if panel is None:
            return
        box = layout.plot_box(panel, self.width() / look.em, self.height() / look.em)
        self.area = area = QRectF(*(round(each * look.em) for each in box))
        # A surface's edges are drawn as lines, so in a drag its shading can do with few pixels.
        sharpness = max(self.devicePixelRatioF(), _LEAST_SHARPNESS)
        pixels = min(area.width(), _QUICK_PIXELS) if self._is_quick else area.width() * sharpness
        self.projection = Projection(panel, box_of(area, look), pixels) if panel.surface else None
        panel = self.projection.flat if self.projection else panel
        frame = (panel.title, panel.caption, panel.x, panel.y, panel.shade and panel.bar, look, self.size())
        if frame != self._frame:
            self._frame = frame
            self.resetCachedContent()
            self.viewport().update()
            self.lettering = lettering(panel, box_of(area, look), measuring(look))
            across, up = self.lettering.ticks
            below = QRectF(area.left(), area.bottom(), area.width(), 2 * look.em)
            beside = QRectF(area.left() - 4 * look.em, area.top(), 4 * look.em, area.height())
            for axis in self._axes:
                axis.setVisible(not panel.surface)
            self._set_axis(self._axes[0], panel.x, across, below)
            self._set_axis(self._axes[1], panel.y, up, beside)
            self.playback.set_look(look)
            self.playback.move(round(area.left() - 2.4 * look.em), round(area.top() - 2.2 * look.em))
        self._marks.present(self.area, self.playback.shown(panel), look, self._is_quick)

    def _set_axis(self, item: pg.AxisItem, axis: Axis, ticks: Ticks, place: QRectF) -> None:
        look = self.look
        item.setStyle(
            tickFont=look.font(layout.SMALL_SIZE),
            tickLength=round(layout.TICK_LENGTH * look.em),
            tickTextOffset=round(layout.TICK_GAP * look.em),
            hideOverlappingLabels=False,
            autoExpandTextSpace=False,
            tickAlpha=255,
        )
        item.setPen(QPen(look.colour("muted"), 1))
        item.setTextPen(look.colour("muted"))
        if item.orientation == "left":
            item.setWidth(place.width())
        else:
            item.setHeight(place.height())
        item.setGeometry(place)
        item.setRange(0, 1)
        item.setTicks([list(zip(map(axis.share, ticks.values), ticks.labels, strict=True))])
