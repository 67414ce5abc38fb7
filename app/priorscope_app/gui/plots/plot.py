"""One panel, drawn with pyqtgraph."""

import dataclasses

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from priorscope_app.figures import layout
from priorscope_app.figures.marks import DOT_RADIUS, Axis, Panel
from priorscope_app.figures.numerals import Ticks
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.items import LetteringItem, MarksItem


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Ranges belong to the scene, so there is no ViewBox: the marks are laid straight onto pixels."""

    def __init__(self, look: Look) -> None:
        self.panel: Panel | None = None
        self.area = QRectF()
        self.look = look
        super().__init__(background=look.colour("paper"))
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._lettering, self._marks = LetteringItem(), MarksItem()
        self._axes = (pg.AxisItem("bottom"), pg.AxisItem("left"))
        self._frame: object = None
        for axis in self._axes:
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        for item in (self._lettering, *self._axes, self._marks):
            self.addItem(item)
        self._marks.setZValue(1)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setBackground(look.colour("paper"))
        self._lay_out()

    def present(self, panel: Panel, quick: bool = False) -> None:
        last = self.panel
        if (
            panel.is_missing
            and last
            and (last.key, last.x.name, last.is_square) == (panel.key, panel.x.name, panel.is_square)
        ):
            panel = dataclasses.replace(last, is_missing=True)
        self.panel = panel
        self._marks.quick = quick
        self._lay_out()

    def to_pixel(self, x: float, y: float) -> QPointF:
        assert self.panel
        across, up = (
            (x - self.panel.x.span[0]) / self.panel.x.size,
            (y - self.panel.y.span[0]) / self.panel.y.size,
        )
        return QPointF(
            self.area.left() + across * self.area.width(), self.area.bottom() - up * self.area.height()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        panel, look = self.panel, self.look
        if panel is None:
            return
        frame = (panel.title, panel.caption, panel.x, panel.y, panel.shade and panel.bar, look, self.size())
        if frame != self._frame:
            self._frame = frame
            box = layout.plot_box(panel, self.width() / look.em, self.height() / look.em)
            self.area = area = QRectF(*(round(each * look.em) for each in box))
            self._lettering.present(panel, look, area, QRectF(self.rect()))
            across, up = layout.axis_ticks(
                panel, layout.Box(0, 0, area.width() / look.em, area.height() / look.em)
            )
            below = QRectF(area.left(), area.bottom(), area.width(), 2 * look.em)
            beside = QRectF(area.left() - 4 * look.em, area.top(), 4 * look.em, area.height())
            self._set_axis(self._axes[0], panel.x, across, below)
            self._set_axis(self._axes[1], panel.y, up, beside)
        overhang = round(1.6 * DOT_RADIUS * look.em)
        self._marks.present(
            panel, look, self.area, self.area.adjusted(-overhang, -overhang, overhang, overhang)
        )

    def _set_axis(self, item: pg.AxisItem, axis: Axis, ticks: Ticks, place: QRectF) -> None:
        look = self.look
        item.setStyle(
            tickFont=look.font(layout.SMALL_SIZE),
            tickLength=round(0.3 * look.em),
            tickTextOffset=round(0.2 * look.em),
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
        shares = [(value - axis.span[0]) / axis.size for value in ticks.values]
        item.setTicks([list(zip(shares, ticks.labels, strict=True))])
