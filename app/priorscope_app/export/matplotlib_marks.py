"""Marks on a matplotlib Axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from priorscope.arrays import Array
from priorscope_app.export.typeset import printable
from priorscope_app.marks.geometry import clipped, rings
from priorscope_app.marks.layout import SMALL_SIZE
from priorscope_app.marks.marks import (
    DASHES,
    DOT_RADIUS,
    LINE_WIDTH,
    Area,
    Bands,
    Curve,
    Dots,
    Label,
    Mark,
    Panel,
    Region,
    Shade,
    is_maths,
)
from priorscope_app.marks.theme import Theme

_MARKERS = {"dot": "o", "ring": "o", "up": "^", "left": "<", "right": ">", "square": "s", "diamond": "d"}


def draw_shades(axes: Axes, shares: Array, extent: tuple[float, float, float, float], theme: Theme) -> None:
    pixels = theme.shades[(np.clip(shares, 0, 1) * 255.5).astype(int)]
    axes.imshow(pixels, extent=extent, origin="lower", aspect="auto", interpolation="bilinear", zorder=0)


class MarkDrawer:
    def __init__(self, axes: Axes, panel: Panel, theme: Theme, em: float) -> None:
        self._axes, self._panel, self._theme, self._em = axes, panel, theme, em
        self._line = 0.85 * LINE_WIDTH * em * theme.line_weight
        self._order = 0.0
        self._hatches = round(min(max(44 / em, 3), 8))

    def draw(self, mark: Mark) -> None:
        self._order += 0.01
        match mark:
            case Curve():
                self._curve(mark)
            case Area():
                self._area(mark)
            case Bands():
                self._bands(mark)
            case Dots() if not mark.is_handle:
                self._dots(mark)
            case Shade():
                self._shade(mark)
            case Region():
                self._region(mark)
            case Label():
                self._label(mark)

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
                zorder=self._order,
            )

    def _area(self, area: Area) -> None:
        colour = self._theme[area.role]
        self._axes.fill_between(
            area.x, area.y, color=colour, alpha=area.opacity, linewidth=0, zorder=self._order
        )

    def _bands(self, bands: Bands) -> None:
        x, y = self._panel.x, self._panel.y
        seen = bands.intervals[(bands.intervals[:, 1] >= x.span[0]) & (bands.intervals[:, 0] <= x.span[1])]
        bottom, top = y.at(-0.1), y.at(1.1)
        strips = [
            [(low, bottom), (high, bottom), (high, top), (low, top)]
            for low, high in np.clip(seen, x.at(-0.1), x.at(1.1))
        ]
        if strips:
            fails = bands.role == "failure"
            # The outline keeps a strip visible however narrow it is.
            collection = PolyCollection(
                strips,
                facecolor=self._theme[f"{bands.role}_field"],
                edgecolor=self._theme["hatch" if fails else "guide"],
                linewidth=self._line / 3,
                hatch="/" * self._hatches if fails else None,
                zorder=self._order,
            )
            self._axes.add_collection(collection, autolim=False)

    def _shade(self, shade: Shade) -> None:
        assert self._panel.bar
        x, y = self._panel.x, self._panel.y
        # The outermost nodes lie on the edges of the plot, so their pixels overhang by half.
        overhang = [0.5 / (count - 1) for count in shade.values.shape]
        extent = (x.at(-overhang[1]), x.at(1 + overhang[1]), y.at(-overhang[0]), y.at(1 + overhang[0]))
        shares = (shade.values - self._panel.bar.span[0]) / self._panel.bar.size
        draw_shades(self._axes, 1 - shares if shade.dark_is_low else shares, extent, self._theme)

    def _region(self, region: Region) -> None:
        paths = [Path(ring, closed=True) for ring in rings(region.x, region.y)]
        path, is_wall = Path.make_compound_path(*paths), region.role == "wall"
        opacity = {"wall": 1.0, "failure": 0.5, "double failure": 0.0}[region.role]
        patch = PathPatch(
            path,
            facecolor=to_rgba(self._theme["wall_field" if is_wall else "failure_field"], opacity),
            edgecolor=to_rgba(self._theme["wall" if is_wall else "failure"], 0.75),
            linewidth=self._line / 2,
            hatch={"wall": "", "failure": "/", "double failure": "\\"}[region.role] * self._hatches,
            zorder=self._order,
        )
        self._axes.add_artist(patch)

    def _dots(self, dots: Dots) -> None:
        seen = self._panel.holds(dots.x, dots.y)
        colour, paper = self._theme[dots.role], self._theme["paper"]
        self._axes.plot(
            dots.x[seen],
            dots.y[seen],
            linestyle="none",
            marker=_MARKERS[dots.shape],
            markersize=1.9 * DOT_RADIUS * self._em * dots.size,
            markerfacecolor=paper if dots.shape == "ring" else colour,
            markeredgecolor=colour if dots.shape == "ring" else paper,
            markeredgewidth=self._line / 2.5 if dots.size > 0.6 or dots.shape == "ring" else 0,
            clip_on=False,
            zorder=3 + self._order,
        )

    def _label(self, label: Label) -> None:
        self._axes.text(
            label.x,
            label.y,
            printable(label.text),
            color=self._theme[label.role],
            fontsize=SMALL_SIZE * self._em,
            horizontalalignment=("left", "center", "right")[round(2 * label.anchor[0])],
            verticalalignment=("bottom", "center", "top")[round(2 * label.anchor[1])],
            parse_math=is_maths(label.text),
            bbox={"facecolor": self._theme["paper"], "alpha": 0.85, "lw": 0, "pad": 1}
            if label.backed
            else None,
            clip_on=True,
            zorder=4 + self._order,
        )
