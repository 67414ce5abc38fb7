"""Values on regular grids, and the lines and regions that are drawn from them."""

from functools import lru_cache
from typing import Any, NamedTuple

import contourpy
import numpy as np
from numpy.typing import NDArray

from priorscope.arrays import Array, Interval, Mask, floats, lattice

Polyline = tuple[Array, Array]
"""x and y, broken at NaN."""


class Grid(NamedTuple):
    across: Interval
    up: Interval
    side: int

    def axes(self, rows: int | None = None, columns: int | None = None) -> tuple[Array, Array]:
        return np.linspace(*self.across, columns or rows or self.side), np.linspace(
            *self.up, rows or self.side
        )

    def points(self) -> Array:
        return lattice(*self.axes())

    def shaped(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(*values.shape[:-1], self.side, self.side)

    def corners(self) -> Array:
        (left, right), (bottom, top) = self.across, self.up
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def inside(walls: Array, z: Array) -> Mask:
    """Whether n·z + c < 0 for all rows (n, c)."""
    return np.asarray((walls[:, :2] @ z + walls[:, 2:] < 0).all(axis=0), dtype=np.bool_)


def resampled(values: Array, count: int) -> Array:
    """A square grid at another size, by straight lines."""
    nodes = np.arange(len(values))
    weights = np.maximum(1 - np.abs(np.linspace(0, nodes[-1], count)[:, None] - nodes), 0)
    return floats(weights @ values @ weights.T)


def contours(grid: Grid, values: Array, levels: Array) -> Polyline:
    generator = contourpy.contour_generator(*mesh(grid, *values.shape), values, line_type="ChunkCombinedNan")
    crossed = levels[~((levels < values.min()) | (levels > values.max()))]
    found = generator.multi_lines(crossed) if len(crossed) else []
    return joined([lines[0][0] for lines in found if lines[0][0] is not None])


@lru_cache(maxsize=8)
def mesh(grid: Grid, rows: int, columns: int) -> tuple[Array, Array]:
    """A dozen outlines in each frame of a drag share these."""
    across, up = np.meshgrid(*grid.axes(rows, columns))
    return across, up


def region_above_zero(grid: Grid, values: Array) -> Polyline:
    return positive_part(*mesh(grid, *values.shape), values)


def positive_part(across: Array, up: Array, values: Array) -> Polyline:
    """Closed rings, on a grid that may be curved. Those around holes run the other way."""
    if not (values > 0).any():
        return joined([])
    generator = contourpy.contour_generator(across, up, values, fill_type="ChunkCombinedOffset")
    [points], [starts] = generator.filled(0, np.inf)  # type: ignore[misc]
    return joined([] if points is None else np.split(points, starts[1:-1]))  # type: ignore[index]


def failure_regions(grid: Grid, excess: Array) -> list[Polyline]:
    """Where at least one direction fails, and where both do.

    The log of the slope is nearly straight across the edge of a failure. Where the excess levels off
    just under zero it is lowered, so that a region ends by its last failing node and not beyond.
    """
    logs = np.log1p(np.maximum(excess[::-1], -0.999))
    return [
        region_above_zero(grid, np.where(each > 0, each, np.minimum(each, -_neighbouring_peak(each) / 3)))
        for each in logs
    ]


def _neighbouring_peak(values: Array) -> Array:
    peak = np.zeros_like(values)
    for near, far in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        np.maximum(peak[near], values[far], out=peak[near])
        np.maximum(peak[:, near], values[:, far], out=peak[:, near])
    return np.minimum(peak, 0.3)


def joined(lines: list[Array]) -> Polyline:
    gap = np.full((1, 2), np.nan)
    points = np.concatenate([gap, *(part for line in lines for part in (line, gap))])[1:-1]
    return points[:, 0], points[:, 1]


def cut_polygon(corners: Array, sides: Array) -> Array:
    """The part of a convex polygon where n·z + c ≤ 0 for all rows (n, c), as a closed ring."""
    for *normal, offset in sides:
        heights = corners @ normal + offset
        kept = []
        for k, (point, height) in enumerate(zip(corners, heights, strict=True)):
            if (height > 0) != (heights[k - 1] > 0):
                kept.append(point + (corners[k - 1] - point) * height / (height - heights[k - 1]))
            if height <= 0:
                kept.append(point)
        corners = np.array(kept).reshape(-1, 2)
    return np.vstack([corners, corners[:1]])


def ellipse(centre: Array, axes: Array) -> Polyline:
    angles = np.linspace(0, 2 * np.pi, 65)
    x, y = centre[:, None] + axes @ np.array([np.cos(angles), np.sin(angles)])
    return x, y
