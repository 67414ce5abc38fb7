"""The two layers of a panel: the marks, which change each frame, and the cached lettering around them."""

import sys
from abc import abstractmethod

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from priorscope_app.figures import layout
from priorscope_app.figures.marks import Panel
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.painter import MarkPainter, paint_shades
from priorscope_app.gui.plots.text import draw_text, text_width


class _Layer(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._bounds = QRectF()
        self._content: tuple[Panel, Look, QRectF] | None = None

    def present(self, panel: Panel, look: Look, area: QRectF, bounds: QRectF) -> None:
        if bounds != self._bounds:
            self.prepareGeometryChange()
            self._bounds = bounds
        self._content = (panel, look, area)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        # An exception that leaves this method kills the process.
        try:
            if self._content:
                self._paint(painter, *self._content)
        except Exception:
            sys.excepthook(*sys.exc_info())

    @abstractmethod
    def _paint(self, painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None: ...


class MarksItem(_Layer):
    quick = False

    def _paint(self, painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None:
        MarkPainter(painter, area, panel, look, self.quick).paint()
        if panel.is_missing:
            veil = QColor(look.colour("paper"))
            veil.setAlphaF(0.6)
            painter.fillRect(area, veil)


class LetteringItem(_Layer):
    """The title, the caption and the axis labels."""

    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _paint(self, painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None:
        em, ink = look.em, look.colour("ink")
        baseline = area.top() - layout.TITLE_GAP * em
        width = text_width(panel.title, look, layout.TITLE_SIZE)
        size = layout.TITLE_SIZE * min(1, area.width() / max(width, 1))
        draw_text(painter, panel.title, QPointF(area.left(), baseline), look, size, ink)
        if width + text_width(panel.caption, look, layout.SMALL_SIZE) + em / 2 < area.width():
            at = QPointF(area.right(), baseline)
            draw_text(painter, panel.caption, at, look, layout.SMALL_SIZE, look.colour("muted"), anchor=1)

        self._paint_bar(painter, panel, look, area)
        across, up = layout.axis_ticks(panel, layout.Box(0, 0, area.width() / em, area.height() / em))
        text = layout.axis_label(panel.x, across)
        at = QPointF(area.center().x(), area.bottom() + layout.X_LABEL_GAP * em)
        draw_text(painter, text, at, look, layout.label_size(text), ink, anchor=0.5)
        text = layout.axis_label(panel.y, up)
        painter.translate(area.left() - layout.y_label_gap(up) * em, area.center().y())
        painter.rotate(-90)
        draw_text(painter, text, QPointF(), look, layout.label_size(text), ink, anchor=0.5)

    def _paint_bar(self, painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None:
        if not (panel.bar and panel.shade):
            return
        plot = layout.Box(*(each / look.em for each in (area.x(), area.y(), area.width(), area.height())))
        place = QRectF(*(each * look.em for each in layout.bar_box(plot)))
        ramp = np.tile(np.linspace(0, 1, 64)[:, None], 2)
        paint_shades(painter, place, ramp if panel.shade.dark_is_low else 1 - ramp, look)
        painter.setPen(look.colour("guide"))
        painter.drawRect(place)
        for text, x, y, anchor in layout.bar_labels(panel.bar, plot):
            draw_text(
                painter, text, QPointF(x, y) * look.em, look, layout.BAR_SIZE, look.colour("muted"), anchor
            )
