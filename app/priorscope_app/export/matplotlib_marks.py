"""Marks on a matplotlib Axes."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from priorscope.arrays import Array
from priorscope_app.marks.drawing import Markers, Patch, Raster, drawn, markers
from priorscope_app.marks.geometry import clipped, rings
from priorscope_app.marks.marks import DASHES, PRINTED_LINE_WIDTH, Curve, Panel, Relief
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.marks.theme import Theme

_MARKERS = {"dot": "o", "ring": "o", "up": "^", "left": "<", "right": ">", "square": "s", "diamond": "d"}


def draw_shades(axes: Axes, shares: Array, extent: tuple[float, float, float, float], theme: Theme) -> None:
    pixels = theme.shades[(shares * 255.5).astype(int)]
    axes.imshow(pixels, extent=extent, origin="lower", aspect="auto", interpolation="bilinear", zorder=0)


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

    def _curve(self, curve: Curve) -> None:
        x, y = clipped(curve.x, curve.y, self._panel.x.span, self._panel.y.span)
        if len(x):
            self._axes.plot(
                x,
                y,
                color=self._theme[curve.role],
                linewidth=self._line * curve.weight,
                dashes=DASHES[curve.dash] or (None, None),
                solid_capstyle="round",
                zorder=1,
            )

    def _patch(self, patch: Patch) -> None:
        paint = patch.paint
        artist = PathPatch(
            Path.make_compound_path(*(Path(ring, closed=True) for ring in rings(patch.x, patch.y))),
            facecolor=to_rgba(self._theme[paint.fill], paint.opacity),
            edgecolor=to_rgba(self._theme[paint.edge], paint.hatch_opacity) if paint.edge else "none",
            linewidth=self._line * paint.edge_weight,
            hatch=paint.hatch * round(min(max(44 / self._em, 3), 8)),
            zorder=1,
        )
        self._axes.add_artist(artist)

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
        self._axes.imshow(
            pixels, extent=extent, origin="lower", aspect="auto", interpolation="none", zorder=1
        )

    def _markers(self, dots: Markers) -> None:
        self._axes.plot(
            dots.x,
            dots.y,
            linestyle="none",
            marker=_MARKERS[dots.shape],
            markersize=1.9 * dots.radius * self._em,
            markerfacecolor=self._theme[dots.paint.fill],
            markeredgecolor=self._theme[dots.paint.edge] if dots.paint.edge else "none",
            markeredgewidth=self._line * dots.paint.edge_weight,
            clip_on=False,
            zorder=3,
        )
