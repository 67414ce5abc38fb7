"""Panels as a matplotlib Figure. It uses no pyplot, and needs no display."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text as MatplotlibText
from matplotlib.ticker import NullLocator
from PIL import Image

from priorscope import InputError
from priorscope.progress import checkpoint
from priorscope_app.export.matplotlib_axes import PanelAxes, PanelNumerals, PanelTicks
from priorscope_app.export.matplotlib_marks import MarkDrawer, draw_shades, line_artist, patch_artist
from priorscope_app.export.page import Page
from priorscope_app.export.png_strips import STRIP_PIXELS, png_in_strips
from priorscope_app.export.typeset import font_of, mathtext, own_style
from priorscope_app.marks.drawing import Patch
from priorscope_app.marks.layout import AXIS_WIDTH, SMALL_SIZE, TICK_GAP, TICK_LENGTH, Box
from priorscope_app.marks.lettering import BACKING_OPACITY, Lettering, Text, labels
from priorscope_app.marks.marks import Curve, Panel, Place

_MOST_PIXELS = 250_000_000
_SHADE_DPI = 300
_NOTEBOOK_DPI = 144
_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}
_STAMP_KEYS = {"png": "Description", "svg": "Description", "pdf": "Subject"}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# In units of the text's height.
_X_LABEL_PAD = 0.35
_DESCENT = 0.25


class SceneFigure(Figure):
    """It saves as an export does, with TrueType fonts and its scene inside, and shows itself anywhere."""

    stamp = ""
    print_dpi = 300.0

    def savefig(self, fname: Any, **options: Any) -> None:
        name = os.fsdecode(fname) if isinstance(fname, str | os.PathLike) else ""
        kind = (options.get("format") or Path(name).suffix[1:] or "png").lower()
        if kind in _STAMP_KEYS and self.stamp:
            options["metadata"] = {_STAMP_KEYS[kind]: self.stamp} | (options.get("metadata") or {})
        # A PdfPages embeds its fonts when it closes, by the settings that hold then.
        fonts = matplotlib.rcParams.find_all("^(pdf|ps).fonttype") if isinstance(fname, PdfPages) else {}
        options.setdefault("dpi", self.print_dpi)
        with own_style(overrides=dict(fonts.items())):
            super().savefig(fname, **options)

    def show(self, warn: bool = True) -> None:
        from matplotlib import pyplot

        pyplot.figure(self)
        pyplot.show()

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png", dpi=_NOTEBOOK_DPI)
        return content.getvalue()


def build_figure(page: Page, panels: Sequence[Panel], stamp: str = "") -> SceneFigure:
    with own_style(page.settings.typeface):
        figure = SceneFigure((page.width / 72, page.height / 72), facecolor=page.theme["paper"])
        figure.stamp, figure.print_dpi = stamp, page.settings.dpi
        FigureCanvasAgg(figure)
        for index, panel in enumerate(panels):
            checkpoint()
            _add_panel(figure, page, panel, page.box(index, panel))
        for sample in page.samples(panels):
            figure.add_artist(sample_artist(sample, page))
        for text in page.texts:
            write(figure, page, text)
    return figure


def render(page: Page, panels: Sequence[Panel], kind: str, stamp: str = "") -> bytes:
    settings = page.settings
    pixels = page.width * page.height * (settings.dpi / 72) ** 2 if kind == "png" else 0
    if pixels > _MOST_PIXELS:
        raise InputError(f"the image would have more than {_MOST_PIXELS:,} pixels; lower the dpi or the size")
    # In vector files the dpi reaches only the shaded maps, which are smooth.
    dpi = settings.dpi if kind == "png" else min(settings.dpi, _SHADE_DPI)
    content, figure = io.BytesIO(), build_figure(page, panels)
    metadata = {_STAMP_KEYS[kind]: stamp, **_UNDATED.get(kind, {})}
    with own_style(settings.typeface, {"svg.fonttype": "none"}):
        if pixels > STRIP_PIXELS:
            return png_in_strips(figure, dpi, {_STAMP_KEYS[kind]: stamp}, transparent=settings.transparent)
        if kind == "svg":
            _outline_maths(figure)
        Figure.savefig(
            figure, content, format=kind, dpi=dpi, transparent=settings.transparent, metadata=metadata
        )
    if kind != "svg":
        return content.getvalue()
    from priorscope_app.export.svg_fonts import with_fonts

    return with_fonts(content.getvalue().decode()).encode()


def rasterised(page: Page, panels: Sequence[Panel], dpi: float) -> Image.Image:
    figure = build_figure(page, panels)
    figure.set_dpi(dpi)
    with own_style(page.settings.typeface):
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombuffer("RGBA", size, pixels)


def write(figure: Figure, page: Page, text: Text) -> None:
    figure.text(*_shares(page, text.x, text.y), _string(text, page), **_lettered(text, page))


def _shares(page: Page, x: Place, y: Place) -> tuple[Place, Place]:
    return x * page.em / page.width, 1 - y * page.em / page.height


def sample_artist(sample: Curve | Patch, page: Page) -> Artist:
    x, y = _shares(page, sample.x, sample.y)
    if isinstance(sample, Patch):
        return patch_artist(sample.paint, x, y, page.theme, page.em)
    line = line_artist(sample, x, y, page.theme, page.em)
    line.set_solid_capstyle("butt")
    return line


def _outline_maths(figure: Figure) -> None:
    """Editors ignore an SVG's embedded fonts, and maths set in another font falls apart. Outlines do not."""
    figure.draw_without_rendering()
    for text in figure.findobj(MatplotlibText):
        if "$" in text.get_text().replace(r"\$", ""):
            text.set_path_effects([Normal()])


def _string(text: Text, page: Page) -> str:
    return mathtext(text.text, font_of(text.text, 1, page.settings.typeface).get_family()[0])


def _inked(text: Text, page: Page) -> dict[str, Any]:
    font = font_of(text.text, text.size * page.em, page.settings.typeface)
    return {"color": page.theme[text.role], "fontproperties": font}


def _lettered(text: Text, page: Page) -> dict[str, Any]:
    backing = {"facecolor": page.theme["paper"], "alpha": BACKING_OPACITY, "linewidth": 0, "pad": 1}
    return _inked(text, page) | {
        "horizontalalignment": _ALIGNMENTS[text.anchor],
        "rotation": text.angle,
        "rotation_mode": "anchor",
        "bbox": backing if text.backed else None,
    }


def _add_panel(figure: Figure, page: Page, panel: Panel, box: Box) -> None:
    panel = page.flat(panel, box)
    around = page.lettering(panel, box)
    axes = _add_axes(figure, page, box, label=panel.key, axes_class=PanelAxes)
    _rule(axes, page, panel, box)
    _letter(axes, page, panel, box, around)
    MarkDrawer(axes, panel, page.theme, page.em).draw()
    # In the data's coordinates, so that a label follows its curve when a user sets other limits.
    for label in labels(panel, box):
        x, y = panel.x.at((label.x - box.left) / box.width), panel.y.at((box.bottom - label.y) / box.height)
        style = _lettered(label, page)
        axes.text(panel.x.read(x), panel.y.read(y), _string(label, page), clip_on=True, zorder=4, **style)
    for text in around.bar_labels:
        write(figure, page, text)
    if around.bar:
        bar = _add_axes(figure, page, around.bar.box, label=f"{panel.key} bar", xticks=[], yticks=[])
        bar.spines[:].set(color=page.theme["guide"], linewidth=AXIS_WIDTH * page.em)
        draw_shades(bar, around.bar.shares()[:, None], (0, 1, 0, 1), page.theme)


def _rule(axes: Axes, page: Page, panel: Panel, box: Box) -> None:
    """Scales, limits and ticks. The data's coordinates are what the ticks read."""
    em, colour = page.em, page.theme[page.axis_role]
    for index, (letter, axis, theirs) in enumerate((("x", panel.x, axes.xaxis), ("y", panel.y, axes.yaxis))):
        axes.set(**{f"{letter}scale": "log" if axis.scale == "log" else "linear"})
        axes.set(**{f"{letter}lim": tuple(map(axis.read, axis.span))})
        theirs.set_major_locator(ticks := PanelTicks(panel, box, index))
        theirs.set_major_formatter(PanelNumerals(ticks))
        theirs.set_minor_locator(NullLocator())
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=colour, linewidth=AXIS_WIDTH * em)
    axes.set_frame_on(not panel.surface)
    axes.tick_params(
        colors=colour,
        labelsize=SMALL_SIZE * em,
        labelfontfamily=font_of("", 1, page.settings.typeface).get_family()[0],
        length=TICK_LENGTH * em,
        width=AXIS_WIDTH * em,
        pad=TICK_GAP * em,
    )


def _letter(axes: Axes, page: Page, panel: Panel, box: Box, around: Lettering) -> None:
    for text, side in ((around.title, "left"), (around.caption, "right")):
        if text:
            place = {"x": (text.x - box.left) / box.width, "y": 1, "pad": (box.top - text.y) * page.em}
            axes.set_title(_string(text, page), loc=side, **place, **_inked(text, page))  # type: ignore[arg-type]
    x, y = around.x_label._replace(text=panel.x.label), around.y_label._replace(text=panel.y.label)
    numerals = max((page.measure(each, SMALL_SIZE) for each in around.ticks[1].labels), default=0)
    gap = box.left - y.x - TICK_LENGTH - TICK_GAP - numerals - _DESCENT * y.size
    axes.set_xlabel(_string(x, page), labelpad=_X_LABEL_PAD * page.em, **_inked(x, page))
    axes.set_ylabel(_string(y, page), labelpad=max(gap, 0.1) * page.em, **_inked(y, page))


def _add_axes(figure: Figure, page: Page, box: Box, **properties: Any) -> Axes:
    left, top, width, height = (each * page.em for each in box)
    place = (left / page.width, 1 - (top + height) / page.height, width / page.width, height / page.height)
    return figure.add_axes(place, facecolor="none", **properties)
