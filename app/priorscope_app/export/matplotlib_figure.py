"""Panels as a matplotlib Figure. It uses no pyplot, and needs no display."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from PIL import Image

from priorscope import Estimator, InputError
from priorscope.progress import checkpoint
from priorscope_app.export.matplotlib_marks import MarkDrawer, draw_shades
from priorscope_app.export.options import Options, Page
from priorscope_app.export.typeset import MATHS_FONT, SERIF_FONT, matplotlib_lock, printable
from priorscope_app.marks import layout
from priorscope_app.marks.marks import Panel, is_maths
from priorscope_app.marks.theme import Theme, load_theme
from priorscope_app.scene.scene import Problem, Scene, as_matrix

_MOST_PIXELS = 250_000_000
_SHADE_DPI = 200
_SETTINGS: Any = {
    "pdf.fonttype": 42,
    "mathtext.fontset": MATHS_FONT,
    "font.family": "DejaVu Sans",
    "hatch.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "priorscope",
    "text.usetex": False,
    "figure.constrained_layout.use": False,
    "figure.autolayout": False,
    "savefig.bbox": "standard",
    "axes.grid": False,
}


@contextmanager
def settings() -> Iterator[None]:
    """A letter that the font lacks is drawn as a box, which says enough."""
    with matplotlib_lock, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def build_figure(page: Page, panels: Sequence[Panel]) -> Figure:
    theme = load_theme(page.options.theme)
    with settings():
        figure = Figure((page.width / 72, page.height / 72), facecolor=theme["paper"])
        FigureCanvasAgg(figure)
        if page.options.title:
            title = write(figure, page, page.options.title, page.width / 2, 1.5 * page.em, 1.2, theme["ink"])
            title.set(horizontalalignment="center")
            shrink_to(title, page.width - page.em)
        for index, panel in enumerate(panels):
            checkpoint()
            _add_panel(figure, page, panel, theme, page.box(index, panel))
    return figure


def figure_of(estimator: Estimator, panels: tuple[str, ...], **options: Any) -> Figure:
    A, cov = estimator.observation.A, estimator.observation.noise_cov
    if A.size == 1:
        problem = Problem(estimator.prior, float(np.sqrt(cov.item())), A.item())
    else:
        problem = Problem(estimator.prior, as_matrix(cov), as_matrix(A))
    page = Page(Scene(problem).with_view(h="convex"), Options(panels, **options))
    return build_figure(page, page.panels())


def render(page: Page, panels: Sequence[Panel], kind: str, stamp: str = "") -> bytes:
    options = page.options
    if kind == "png" and page.width * page.height * (options.dpi / 72) ** 2 > _MOST_PIXELS:
        raise InputError(f"the image would have more than {_MOST_PIXELS:,} pixels; lower the dpi or the size")
    metadata = {
        "png": {"Description": stamp},
        "svg": {"Description": stamp, "Date": None},
        "pdf": {"Subject": stamp, "CreationDate": None},
    }
    # In vector files the dpi reaches only the shaded maps, which are smooth.
    dpi = options.dpi if kind == "png" else min(options.dpi, _SHADE_DPI)
    content, figure = io.BytesIO(), build_figure(page, panels)
    if kind == "svg":
        # Editors ignore embedded fonts, and maths set in another font falls apart. Outlines do not.
        for text in (each for each in figure.texts if each.get_parse_math()):
            text.set_path_effects([Normal()])
    with settings():
        figure.savefig(
            content, format=kind, dpi=dpi, transparent=options.transparent, metadata=metadata[kind]
        )
    if kind != "svg":
        return content.getvalue()
    from priorscope_app.export.svg_fonts import with_fonts

    return with_fonts(content.getvalue().decode()).encode()


def rasterised(page: Page, panels: Sequence[Panel]) -> Image.Image:
    figure = build_figure(page, panels)
    figure.set_dpi(page.options.dpi)
    with settings():
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombuffer("RGBA", size, pixels)


def _add_panel(figure: Figure, page: Page, panel: Panel, theme: Theme, box: layout.Box) -> None:
    em = page.em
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
    title = write(figure, page, panel.title, left, baseline, layout.TITLE_SIZE, theme["ink"])
    room = width - shrink_to(title, width)
    if room > (layout.text_width(panel.caption) + 0.5) * em:
        caption = write(
            figure, page, panel.caption, left + width, baseline, layout.SMALL_SIZE, theme["muted"]
        )
        caption.set(horizontalalignment="right")
    for axis, axis_ticks, x, y, length, angle in (
        (panel.x, across, left + width / 2, top + height + layout.X_LABEL_GAP * em, width, 0),
        (panel.y, up, left - layout.y_label_gap(up) * em, top + height / 2, height, 90),
    ):
        text = layout.axis_label(axis, axis_ticks)
        label = write(figure, page, text, x, y, layout.label_size(text), theme["ink"])
        shrink_to(label, length + em)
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
    for text, x, y, anchor in layout.bar_labels(panel.bar, plot):
        label = write(figure, page, text, x * em, y * em, layout.BAR_SIZE, theme["muted"])
        label.set(horizontalalignment="right" if anchor else "left")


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


def write(figure: Figure, page: Page, text: str, x: float, y: float, size: float, colour: str) -> Text:
    return figure.text(
        x / page.width,
        1 - y / page.height,
        printable(text),
        color=colour,
        fontsize=size * page.em,
        fontfamily=SERIF_FONT if is_maths(text) else None,
        parse_math=is_maths(text),
    )


def width_of(text: Text) -> float:
    """In points."""
    figure = text.get_figure(root=True)
    assert figure
    return float(text.get_window_extent().width * 72 / figure.dpi)


def shrink_to(text: Text, room: float) -> float:
    """Make the text fit, and return its width."""
    width = width_of(text)
    if width > room:
        text.set_fontsize(float(text.get_fontsize()) * room / width)
    return min(width, room)
