"""One panel, drawn with pyqtgraph."""

import dataclasses
from collections.abc import Iterable
from typing import cast

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsView

from priorscope_app.gui.guard import guarded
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


@guarded
class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Ranges belong to the scene, so there is no ViewBox: the marks are laid straight onto pixels.

    The axes and the lettering are painted once, as a backdrop. Items would cost more than their painting.
    """

    def __init__(self, look: Look) -> None:
        self.panel: Panel | None = None
        self.lettering: Lettering | None = None
        self.projection: Projection | None = None
        self.area = QRectF()
        self.look = look
        super().__init__(background=None)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self._shown: Panel | None = None
        self._is_quick = False
        self._frame: object = None
        self._backdrop: QPixmap | None = None
        self._axes = (pg.AxisItem("bottom"), pg.AxisItem("left"))
        for axis in self._axes:
            axis.hide()
            self.addItem(axis)
        self.playback = Playback(self)
        self.playback.advanced.connect(self._lay_out)

    def set_look(self, look: Look) -> None:
        self.look = look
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

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.size() != self.size() * ratio:
            self._backdrop = self._painted_backdrop(ratio)
        # Filling costs half of what copying does.
        blank = self.area.toRect().adjusted(2, 2, -2, -2)
        margins = cast(Iterable[QRect], event.region() - QRegion(blank))
        with QPainter(self.viewport()) as painter:
            for part in map(QRectF, margins):
                painter.drawPixmap(part, self._backdrop, QRectF(part.topLeft() * ratio, part.size() * ratio))
            painter.fillRect(blank, self.look.colour("paper"))
            if self._shown:
                MarkPainter(painter, self.area, self._shown, self.look, self._is_quick).paint()

    def _painted_backdrop(self, ratio: float) -> QPixmap:
        backdrop = QPixmap(self.size() * ratio)
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(self.look.colour("paper"))
        with QPainter(backdrop) as painter:
            self.render(painter, QRectF(self.rect()), self.rect())
            if self.lettering:
                paint_lettering(painter, self.lettering, self.look)
        return backdrop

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
            self._backdrop = None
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
        self._shown = self.playback.shown(panel)
        overhang = round(1.6 * DOT_RADIUS * look.em)
        self.viewport().update(area.toRect().adjusted(-overhang, -overhang, overhang, overhang))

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
