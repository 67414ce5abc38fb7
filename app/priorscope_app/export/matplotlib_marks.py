"""Marks on a matplotlib Axes."""

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from priorscope.arrays import Array
from priorscope.progress import checkpoint
from priorscope_app.export.typeset import mathtext, with_maths
from priorscope_app.marks.drawing import Markers, Paint, Patch, Raster, drawn, markers
from priorscope_app.marks.geometry import clipped, rings
from priorscope_app.marks.marks import DASHES, PRINTED_LINE_WIDTH, Curve, Panel, Relief
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.marks.theme import Theme

Extent = tuple[float, float, float, float]

_BAND_PIXELS = 2_000_000
_MARKERS = {"dot": "o", "ring": "o", "up": "^", "left": "<", "right": ">", "square": "s", "diamond": "d"}


def draw_shades(axes: Axes, shares: Array, extent: Extent, theme: Theme) -> None:
    pixels = theme.shades[(shares * 255.5).astype(int)]
    _add_image(axes, pixels, extent, "bilinear", 0)


def _add_image(axes: Axes, pixels: ArrayLike, extent: Extent, interpolation: str, zorder: int) -> None:
    image = _BandedImage(axes, origin="lower", interpolation=interpolation, zorder=zorder)
    image.set(data=pixels, clip_path=axes.patch, extent=extent)
    axes.add_image(image)


class _BandedImage(AxesImage):
    """Matplotlib resamples all that the axes show at once, on the canvas or not, at 50 bytes a pixel."""

    def draw(self, renderer: RendererBase) -> None:
        whole = self.get_clip_box()
        if not (whole and isinstance(renderer, RendererAgg)) or whole.width * whole.height < _BAND_PIXELS:
            super().draw(renderer)
            return
        rows = max(int(_BAND_PIXELS / whole.width), 1)
        for bottom in range(0, int(renderer.height), rows):
            checkpoint()
            band = Bbox.from_extents(0, bottom, renderer.width, min(bottom + rows, renderer.height))
            if shown := Bbox.intersection(whole, band):
                self.set_clip_box(shown)
                super().draw(renderer)
        self.set_clip_box(whole)


def line_artist(curve: Curve, x: Array, y: Array, theme: Theme, em: float) -> Line2D:
    line = Line2D(
        x, y, linewidth=PRINTED_LINE_WIDTH * em * theme.line_weight * curve.weight, color=theme[curve.role]
    )
    line.set(
        label=_legend_label(curve),
        dashes=DASHES[curve.dash] or (None, None),
        solid_capstyle="round",
        zorder=1,
    )
    return line


def patch_artist(paint: Paint, x: Array, y: Array, theme: Theme, em: float) -> PathPatch:
    return PathPatch(
        Path.make_compound_path(*(Path(ring, closed=True) for ring in rings(x, y))),
        facecolor=to_rgba(theme[paint.fill], paint.opacity),
        edgecolor=to_rgba(theme[paint.edge], paint.hatch_opacity) if paint.edge else "none",
        linewidth=PRINTED_LINE_WIDTH * em * theme.line_weight * paint.edge_weight,
        hatch=paint.hatch * round(min(max(44 / em, 3), 8)),
        zorder=1,
    )


def _legend_label(curve: Curve) -> str:
    """For a legend that the user asks of matplotlib, which skips a label with an underscore in front."""
    if not curve.name or curve.role == "halo":
        return "_unnamed"
    return "not convex" if curve.role == "failure" else mathtext(with_maths(curve.name))


class MarkDrawer:
    def __init__(self, axes: Axes, panel: Panel, theme: Theme, em: float) -> None:
        self._axes, self._panel, self._theme, self._em = axes, panel, theme, em
        self._line = PRINTED_LINE_WIDTH * em * theme.line_weight

    def draw(self) -> None:
        """Artists of one zorder are drawn in the order of their making."""
        for each in drawn(self._panel):
            match each:
                case Curve():
                    self._curve(each)
                case Patch():
                    self._patch(each)
                case Raster():
                    self._raster(each)
                case Relief():
                    self._relief(each)
        for dots in markers(self._panel):
            self._markers(dots)

    def _read(self, x: Array, y: Array) -> tuple[Array, Array]:
        return self._panel.x.read(x), self._panel.y.read(y)

    def _curve(self, curve: Curve) -> None:
        x, y = clipped(curve.x, curve.y, self._panel.x.span, self._panel.y.span)
        if len(x):
            self._axes.add_line(line_artist(curve, *self._read(x, y), self._theme, self._em))

    def _patch(self, patch: Patch) -> None:
        self._axes.add_artist(patch_artist(patch.paint, *self._read(patch.x, patch.y), self._theme, self._em))

    def _raster(self, raster: Raster) -> None:
        x, y = self._panel.x, self._panel.y
        # The outermost nodes lie on the edges of the plot, so their pixels overhang by half.
        up, across = (0.5 / (count - 1) for count in raster.shares.shape)
        extent = (x.at(-across), x.at(1 + across), y.at(-up), y.at(1 + up))
        draw_shades(self._axes, raster.shares, extent, self._theme)

    def _relief(self, relief: Relief) -> None:
        pixels = pixels_of(relief, self._theme)
        extent = (*self._panel.x.span, *self._panel.y.span)
        # Without interpolation, vector files keep every pixel.
        _add_image(self._axes, pixels, extent, "none", 1)

    def _markers(self, dots: Markers) -> None:
        self._axes.plot(
            *self._read(dots.x, dots.y),
            linestyle="none",
            marker=_MARKERS[dots.shape],
            markersize=1.9 * dots.radius * self._em,
            markerfacecolor=self._theme[dots.paint.fill],
            markeredgecolor=self._theme[dots.paint.edge] if dots.paint.edge else "none",
            markeredgewidth=self._line * dots.paint.edge_weight,
            clip_on=False,
            zorder=3,
        )
