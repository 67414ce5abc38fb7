"""A panel's title, caption, axis labels and colour bar."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.painter import paint_shades
from priorscope_app.gui.plots.text import draw_text, text_width
from priorscope_app.marks import layout
from priorscope_app.marks.marks import Panel


def caption_width(panel: Panel, look: Look, area: QRectF) -> float:
    """Zero where the title leaves it no room."""
    width = text_width(panel.caption, look, layout.SMALL_SIZE)
    fits = text_width(panel.title, look, layout.TITLE_SIZE) + width + look.em / 2 < area.width()
    return width if fits else 0


def paint_lettering(painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None:
    em, ink = look.em, look.colour("ink")
    baseline = area.top() - layout.TITLE_GAP * em
    width = text_width(panel.title, look, layout.TITLE_SIZE)
    size = layout.TITLE_SIZE * min(1, area.width() / max(width, 1))
    draw_text(painter, panel.title, QPointF(area.left(), baseline), look, size, ink)
    if caption_width(panel, look, area):
        at = QPointF(area.right(), baseline)
        draw_text(painter, panel.caption, at, look, layout.SMALL_SIZE, look.colour("muted"), anchor=1)

    _paint_bar(painter, panel, look, area)
    across, up = layout.axis_ticks(panel, layout.Box(0, 0, area.width() / em, area.height() / em))
    text = layout.axis_label(panel.x, across)
    at = QPointF(area.center().x(), area.bottom() + layout.X_LABEL_GAP * em)
    draw_text(painter, text, at, look, layout.label_size(text), ink, anchor=0.5)
    text = layout.axis_label(panel.y, up)
    painter.translate(area.left() - layout.y_label_gap(up) * em, area.center().y())
    painter.rotate(-90)
    draw_text(painter, text, QPointF(), look, layout.label_size(text), ink, anchor=0.5)


def _paint_bar(painter: QPainter, panel: Panel, look: Look, area: QRectF) -> None:
    if not (panel.bar and panel.shade):
        return
    plot = layout.Box(*(each / look.em for each in (area.x(), area.y(), area.width(), area.height())))
    place = QRectF(*(each * look.em for each in layout.bar_box(plot)))
    ramp = np.tile(np.linspace(0, 1, 64)[:, None], 2)
    paint_shades(painter, place, ramp if panel.shade.dark_is_low else 1 - ramp, look)
    painter.setPen(look.colour("guide"))
    painter.drawRect(place)
    for text, x, y, anchor in layout.bar_labels(panel.bar, plot):
        draw_text(painter, text, QPointF(x, y) * look.em, look, layout.BAR_SIZE, look.colour("muted"), anchor)
