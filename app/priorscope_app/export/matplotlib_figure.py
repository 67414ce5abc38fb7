"""Panels as a matplotlib Figure. It uses no pyplot, and needs no display."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from priorscope_app.export.matplotlib_marks import MarkDrawer, draw_shades
from priorscope_app.export.options import Page
from priorscope_app.export.typeset import MATHS_FONT, SERIF_FONT, matplotlib_lock
from priorscope_app.figures import layout
from priorscope_app.figures.marks import Panel, is_maths
from priorscope_app.figures.theme import Theme, load_theme

_SETTINGS: Any = {
    "pdf.fonttype": 42,
    "mathtext.fontset": MATHS_FONT,
    "font.family": "DejaVu Sans",
    "hatch.linewidth": 0.6,
    "svg.hashsalt": "priorscope",
    "text.usetex": False,
    "figure.constrained_layout.use": False,
    "figure.autolayout": False,
    "savefig.bbox": "standard",
    "axes.grid": False,
}


def build_figure(page: Page, panels: Sequence[Panel]) -> Figure:
    theme = load_theme(page.options.theme)
    with matplotlib_lock, matplotlib.rc_context(_SETTINGS):
        figure = Figure((page.width / 72, page.height / 72), facecolor=theme["paper"])
        FigureCanvasAgg(figure)
        if page.options.title:
            title = _write(figure, page, page.options.title, page.width / 2, 1.5 * page.em, 1.2, theme["ink"])
            title.set(horizontalalignment="center")
            _shrink_to(title, page.width - page.em)
        for index, panel in enumerate(panels):
            row, column = divmod(index, page.columns)
            _add_panel(figure, page, panel, theme, column * page.cell[0], page.header + row * page.cell[1])
    return figure


def render(page: Page, panels: Sequence[Panel], kind: str, metadata: dict[str, Any]) -> bytes:
    content = io.BytesIO()
    with matplotlib_lock, matplotlib.rc_context(_SETTINGS):
        figure = build_figure(page, panels)
        options = page.options
        figure.savefig(
            content, format=kind, dpi=options.dpi, transparent=options.transparent, metadata=metadata
        )
    return content.getvalue()


def _add_panel(figure: Figure, page: Page, panel: Panel, theme: Theme, left: float, top: float) -> None:
    em = page.em
    box = layout.plot_box(panel, page.cell[0] / em, page.cell[1] / em)
    box = box._replace(left=box.left + left / em, top=box.top + top / em)
    left, top, width, height = (each * em for each in box)
    axes = _add_axes(figure, page, box, label=panel.key, xlim=panel.x.span, ylim=panel.y.span)
    _add_bar(figure, page, panel, theme, box)
    across, up = layout.axis_ticks(panel, box)
    axes.set_xticks(across.values, across.labels, parse_math=False)
    axes.set_yticks(up.values, up.labels, parse_math=False)
    _style(axes, theme, em)
    drawer = MarkDrawer(axes, panel, theme, em)
    for mark in panel.marks:
        drawer.draw(mark)

    baseline = top - layout.TITLE_GAP * em
    title = _write(figure, page, panel.title, left, baseline, layout.TITLE_SIZE, theme["ink"])
    room = width - _shrink_to(title, width)
    if room > (layout.text_width(panel.caption) + 0.5) * em:
        caption = _write(
            figure, page, panel.caption, left + width, baseline, layout.SMALL_SIZE, theme["muted"]
        )
        caption.set(horizontalalignment="right")
    for axis, axis_ticks, x, y, length, angle in (
        (panel.x, across, left + width / 2, top + height + layout.X_LABEL_GAP * em, width, 0),
        (panel.y, up, left - layout.y_label_gap(up) * em, top + height / 2, height, 90),
    ):
        text = layout.axis_label(axis, axis_ticks)
        label = _write(figure, page, text, x, y, layout.label_size(text), theme["ink"])
        _shrink_to(label, length + em)
        label.set(horizontalalignment="center", rotation=angle, rotation_mode="anchor")


def _add_axes(figure: Figure, page: Page, box: layout.Box, **properties: Any) -> Axes:
    left, top, width, height = (each * page.em for each in box)
    place = (left / page.width, 1 - (top + height) / page.height, width / page.width, height / page.height)
    return figure.add_axes(place, facecolor="none", **properties)


def _add_bar(figure: Figure, page: Page, panel: Panel, theme: Theme, plot: layout.Box) -> None:
    if not (panel.bar and panel.shade):
        return
    box, em = layout.bar_box(plot), page.em
    axes = _add_axes(figure, page, box, label=f"{panel.key} bar", xticks=[], yticks=[])
    axes.spines[:].set(color=theme["guide"], linewidth=0.05 * em)
    ramp = np.linspace(0, 1, 64)[:, None]
    draw_shades(axes, 1 - ramp if panel.shade.dark_is_low else ramp, (0, 1, 0, 1), theme)
    values, labels, note = layout.bar_ticks(panel.bar, plot)
    left, bottom = (box.left + box.width + 0.25) * em, (box.top + box.height) * em
    for value, label in zip(values, labels, strict=True):
        height = (value - panel.bar.span[0]) / panel.bar.size * box.height * em
        _write(figure, page, label, left, bottom - height + 0.3 * em, layout.BAR_SIZE, theme["muted"])
    if note:
        _write(figure, page, note, left + 2.6 * em, bottom + 2.4 * em, layout.BAR_SIZE, theme["muted"]).set(
            ha="right"
        )


def _style(axes: Axes, theme: Theme, em: float) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=theme["muted"], linewidth=0.06 * em)
    axes.tick_params(
        colors=theme["muted"],
        labelsize=layout.SMALL_SIZE * em,
        length=0.3 * em,
        width=0.06 * em,
        pad=0.2 * em,
    )


def _write(figure: Figure, page: Page, text: str, x: float, y: float, size: float, colour: str) -> Text:
    return figure.text(
        x / page.width,
        1 - y / page.height,
        text,
        color=colour,
        fontsize=size * page.em,
        fontfamily=SERIF_FONT if is_maths(text) else None,
        parse_math=is_maths(text),
    )


def _shrink_to(text: Text, room: float) -> float:
    """Make the text fit, and return its width."""
    width = text.get_window_extent(dpi=72).width
    if width > room:
        text.set_fontsize(float(text.get_fontsize()) * room / width)
    return min(width, room)
