"""How each mark looks, decided once. A renderer draws only curves, patches, rasters, reliefs and markers."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.marks import (
    DOT_RADIUS,
    Area,
    Bands,
    Curve,
    Dots,
    Face,
    Panel,
    Region,
    Relief,
    Shade,
    Shape,
)


class Paint(NamedTuple):
    """Colours are roles in a theme, and weights are in units of a curve's width."""

    fill: str
    opacity: float = 1.0
    edge: str = ""
    edge_weight: float = 0.0
    hatch: Literal["", "/", "\\"] = ""
    """In the colour of the edge."""
    hatch_opacity: float = 1.0


class Patch(NamedTuple):
    """Rings that end where they start, separated by NaN."""

    x: Array
    y: Array
    paint: Paint


class Raster(NamedTuple):
    """Places on the theme's ramp, from 0 to 1. The first row is lowest; the outermost lie on the edges."""

    shares: Array


class Markers(NamedTuple):
    """They lie in view, and may overhang the axes. The radius is in units of the text's height."""

    x: Array
    y: Array
    shape: Shape
    radius: float
    paint: Paint


_BANDS = {
    "failure": Paint("failure_field", 1, "hatch", 1 / 3, "/"),
    "wall": Paint("wall_field", 1, "guide", 1 / 3),
}
# Over a map the hatch needs the stronger colour.
_REGIONS = {
    "failure": Paint("failure_field", 0.25, "failure", 0.55, "/", 0.65),
    "double failure": Paint("failure_field", 0, "failure", 0.55, "\\", 0.4),
    "wall": Paint("wall_field", 1, "wall", 0.55),
    "mass": Paint("fill", 1, "fill", 0.3),
    "tile": Paint("estimate", 0.25, "guide", 0.25),
    "marked tile": Paint("estimate", 0.55, "estimate", 0.4),
}
# A failure below this share of the view, about two pixels, has no room for a hatch and is drawn as a line.
_SLIVER = 0.005
_SLIVER_PAINT = Paint("failure_field", 1, "failure", 0.75)
_SMALLEST_OUTLINED = 0.6


def drawn(panel: Panel) -> Iterator[Curve | Patch | Raster | Relief]:
    """What lies within the plot, from back to front. Markers come over it, and then the labels."""
    for mark in panel.marks:
        match mark:
            case Curve() | Relief():
                yield mark
            case Face():
                yield Patch(mark.x, mark.y, Paint(mark.role, mark.opacity))
            case Area() if len(mark.x):
                x = np.concatenate([mark.x[:1], mark.x, mark.x[-1:], mark.x[:1]])
                y = np.clip(np.concatenate([[0], mark.y, [0, 0]]), panel.y.at(-1), panel.y.at(2))
                yield Patch(x, y, Paint(mark.role, mark.opacity))
            case Bands():
                yield from _strips(mark, panel)
            case Region() if len(mark.x):
                yield Patch(mark.x, mark.y, _REGIONS[mark.role])
            case Shade() if panel.bar:
                shares = np.clip(panel.bar.share(mark.values), 0, 1)
                yield Raster(1 - shares if mark.dark_is_low else shares)


def markers(panel: Panel, with_handles: bool = False) -> Iterator[Markers]:
    for dots in panel.marks:
        if not isinstance(dots, Dots) or (dots.is_handle and not with_handles):
            continue
        if dots.shape == "ring":
            paint = Paint("paper", 1, dots.role, 0.45 if dots.size > _SMALLEST_OUTLINED else 0.3)
        else:
            paint = Paint(dots.role, 1, "paper", 0.45) if dots.size > _SMALLEST_OUTLINED else Paint(dots.role)
        if (seen := panel.holds(dots.x, dots.y)).any():
            yield Markers(dots.x[seen], dots.y[seen], dots.shape, DOT_RADIUS * dots.size, paint)


def _strips(bands: Bands, panel: Panel) -> Iterator[Patch]:
    x, bottom, top = panel.x, panel.y.at(-0.02), panel.y.at(1.02)
    for low, high in bands.intervals.tolist():
        if high >= x.span[0] and low <= x.span[1]:
            left, right = max(low, x.at(-0.02)), min(high, x.at(1.02))
            is_sliver = bands.role == "failure" and high - low < _SLIVER * x.size
            yield Patch(
                np.array([left, right, right, left, left]),
                np.array([bottom, bottom, top, top, bottom]),
                _SLIVER_PAINT if is_sliver else _BANDS[bands.role],
            )
