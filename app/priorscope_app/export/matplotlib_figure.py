"""Panels as a matplotlib Figure. It uses no pyplot, and needs no display."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from PIL import Image

from priorscope import InputError
from priorscope.progress import checkpoint
from priorscope_app.export.matplotlib_marks import MarkDrawer, draw_shades
from priorscope_app.export.options import Page
from priorscope_app.export.typeset import MATHS_FONT, TEXT_FONT, font_of, matplotlib_lock, measure, printable
from priorscope_app.marks.layout import AXIS_WIDTH, SMALL_SIZE, TICK_GAP, TICK_LENGTH, Box
from priorscope_app.marks.lettering import BACKING_OPACITY, Text, labels, lettering, page_title
from priorscope_app.marks.marks import Panel, is_maths
from priorscope_app.marks.theme import Theme, load_theme

_MOST_PIXELS = 250_000_000
_SHADE_DPI = 200
_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}
_SETTINGS: Any = {
    "pdf.fonttype": 42,
    "mathtext.fontset": MATHS_FONT,
    "font.family": TEXT_FONT,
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
            write(figure, page, page_title(page.options.title, page.width / page.em, measure))
        for index, panel in enumerate(panels):
            checkpoint()
            _add_panel(figure, page, panel, theme, page.box(index, panel))
    return figure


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


def write(figure: Figure, page: Page, text: Text) -> None:
    figure.text(text.x * page.em / page.width, 1 - text.y * page.em / page.height, **_lettered(text, page))


def _lettered(text: Text, page: Page) -> dict[str, Any]:
    theme = load_theme(page.options.theme)
    backing = {"facecolor": theme["paper"], "alpha": BACKING_OPACITY, "linewidth": 0, "pad": 1}
    return {
        "s": printable(text.text),
        "color": theme[text.role],
        "fontproperties": font_of(text.text, text.size * page.em),
        "parse_math": is_maths(text.text),
        "horizontalalignment": _ALIGNMENTS[text.anchor],
        "rotation": text.angle,
        "rotation_mode": "anchor",
        "bbox": backing if text.backed else None,
    }


def _add_panel(figure: Figure, page: Page, panel: Panel, theme: Theme, box: Box) -> None:
    panel = page.flat(panel, box)
    em, around = page.em, lettering(panel, box, measure)
    axes = _add_axes(figure, page, box, label=panel.key, xlim=panel.x.span, ylim=panel.y.span)
    for axis, ticks in zip((axes.xaxis, axes.yaxis), around.ticks, strict=True):
        axis.set_ticks(ticks.values, ticks.labels, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=theme["muted"], linewidth=AXIS_WIDTH * em)
    axes.set_frame_on(not panel.surface)
    axes.tick_params(
        colors=theme["muted"],
        labelsize=SMALL_SIZE * em,
        length=TICK_LENGTH * em,
        width=AXIS_WIDTH * em,
        pad=TICK_GAP * em,
    )
    MarkDrawer(axes, panel, theme, em).draw()
    # In the data's coordinates, so that a label follows its curve when a user sets other limits.
    for label in labels(panel, box):
        x, y = panel.x.at((label.x - box.left) / box.width), panel.y.at((box.bottom - label.y) / box.height)
        axes.text(x, y, clip_on=True, zorder=4, **_lettered(label, page))
    for text in around.texts:
        write(figure, page, text)
    if around.bar:
        bar = _add_axes(figure, page, around.bar.box, label=f"{panel.key} bar", xticks=[], yticks=[])
        bar.spines[:].set(color=theme["guide"], linewidth=AXIS_WIDTH * em)
        draw_shades(bar, around.bar.shares()[:, None], (0, 1, 0, 1), theme)


def _add_axes(figure: Figure, page: Page, box: Box, **properties: Any) -> Axes:
    left, top, width, height = (each * page.em for each in box)
    place = (left / page.width, 1 - (top + height) / page.height, width / page.width, height / page.height)
    return figure.add_axes(place, facecolor="none", **properties)
