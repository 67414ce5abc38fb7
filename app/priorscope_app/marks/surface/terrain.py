"""All of a surface that does not depend on where it is seen from. Lengths are shares of the box."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from priorscope.arrays import Array, Indices, Interval, Mask
from priorscope_app.marks.marks import Axis, Mark, Region, Shade
from priorscope_app.marks.numerals import ticks
from priorscope_app.marks.surface.camera import BOX_HEIGHT
from priorscope_app.sampling.grids import Grid, Polyline, contours

Axes = tuple[Axis, Axis, Axis]

UNIT_SQUARE = Grid((0, 1), (0, 1), 2)
# Heights are cut this far beyond the box, which leaves the slopes within it as they are.
OVERSHOOT = 4
_FEWEST_CELLS = 12
_MASK_SIDE = 513
STEP = 1 / 160
_MOST_CONTOURS = 12


class Field:
    """Values on a grid over the floor, interpolated bilinearly."""

    def __init__(self, values: Array) -> None:
        self._rows, self._columns = values.shape
        nodes = np.pad(values.astype(np.float32), (0, 1), "edge")
        across = nodes[:, 1:] - nodes[:, :-1]
        terms = nodes[:-1, :-1], across[:-1], nodes[1:, :-1] - nodes[:-1, :-1], across[1:] - across[:-1]
        # Side by side in memory, so that one look-up fetches all four.
        self._terms = np.stack(terms, axis=-1).reshape(-1, 4)

    def __call__(self, a: Array, b: Array) -> Array:
        s, t = np.fmax(a * (self._columns - 1), 0), np.fmax(b * (self._rows - 1), 0)
        column, row = np.floor(s), np.floor(t)
        s -= column
        t -= row
        terms = self._terms.take((row * self._columns + column).astype(np.intp), axis=0, mode="clip")
        return np.asarray(terms[..., 0] + s * terms[..., 1] + t * (terms[..., 2] + s * terms[..., 3]))


class Stencil:
    """Tells quickly whether points lie within closed rings, by the even-odd rule."""

    def __init__(self, a: Array, b: Array) -> None:
        last = _MASK_SIDE - 1
        # Rings that run along the floor's edge must take that edge in.
        x, y = ((0.5 + (each - 0.5) * (1 + 1e-6)) * last for each in (a, b))
        edges = np.flatnonzero(~np.isnan(x[:-1] + x[1:]))
        first, after = np.sort(np.ceil([y[edges], y[edges + 1]]).clip(0, _MASK_SIDE).astype(np.intp), axis=0)
        crossing, rows = spread(first, after - first)
        edge = edges[crossing]
        columns = x[edge] + (rows - y[edge]) * (x[edge + 1] - x[edge]) / (y[edge + 1] - y[edge])
        flips = np.sort(rows * _MASK_SIDE + np.ceil(columns).clip(0, _MASK_SIDE).astype(np.intp))
        runs = np.diff(flips, prepend=0, append=_MASK_SIDE**2)
        self._cells = np.repeat(np.arange(len(runs)) % 2 == 1, runs)

    def __call__(self, a: Array, b: Array) -> Mask:
        last = _MASK_SIDE - 1
        with np.errstate(invalid="ignore"):
            cells = (np.rint(b * last) * _MASK_SIDE + np.rint(a * last)).astype(np.intp)
        return np.asarray(self._cells.take(cells, mode="clip"))


class Terrain:
    def __init__(self, marks: Sequence[Mark], axes: Axes, floor: tuple[Interval, Interval]) -> None:
        exact = next((mark.exact for mark in marks if isinstance(mark, Shade)), np.full((2, 2), np.inf))
        x, columns = _cropped(axes[0], floor[0], exact.shape[1])
        y, rows = _cropped(axes[1], floor[1], exact.shape[0])
        self.axes = x, y, axes[2]
        shares = np.nan_to_num(axes[2].share(exact[rows, columns]), nan=np.inf)
        self.outlines: dict[str, Polyline] = {
            mark.role: self.shares(mark.x, mark.y) for mark in marks if isinstance(mark, Region)
        }
        self.within = {role: Stencil(*outline) for role, outline in self.outlines.items()}
        if "wall" in self.within:
            b, a = np.ix_(*(np.linspace(0, 1, count) for count in shares.shape))
            shares = _continued(shares.clip(-OVERSHOOT, 1 + OVERSHOOT), self.within["wall"](a, b))
        # What is measured from zero falls below it by rounding alone.
        self.nodes: Array = shares.clip(0 if axes[2].span[0] == 0 else -OVERSHOOT, 1 + OVERSHOOT)
        self.height = Field(self.nodes)

    def shares(self, x: Array, y: Array) -> Polyline:
        return self.axes[0].share(x), self.axes[1].share(y)

    @cached_property
    def slopes(self) -> tuple[Array, Array]:
        """Along a and along b, at the nodes, in the proportions of the box."""
        along_b, along_a = np.gradient(
            BOX_HEIGHT * self.nodes, *(1 / (count - 1) for count in self.nodes.shape)
        )
        return np.asarray(along_a), np.asarray(along_b)

    def is_walled(self, a: Array, b: Array) -> Mask:
        return self.within["wall"](a, b) if "wall" in self.within else np.zeros(a.shape, bool)

    def draped(self, a: Array, b: Array) -> Array:
        """A line over the floor, as rows a, b and h on the surface. It is broken where there is none."""
        h = self.height(a, b)
        return np.array([a, b, np.where(np.isnan(a) | self.is_walled(a, b), np.nan, h)])

    @cached_property
    def level_lines(self) -> tuple[Array, Array]:
        """The contours, and the rim: where the surface leaves the box by its top, its floor or its sides."""
        levels = self.axes[2].share(np.array(ticks(self.axes[2].span, _MOST_CONTOURS).values))
        levels = np.array([-1e-6, *levels[(levels > 0.01) & (levels < 0.97)], 1])
        lines = self.draped(*contours(UNIT_SQUARE, self.nodes, levels))
        is_cut = np.abs(lines[2] - 0.5) > 0.495
        rim = np.hstack([self.draped(*_SIDES), lines[:, is_cut | np.isnan(lines[2])].clip(0, 1)])
        return lines[:, ~is_cut], rim

    def boundary(self, role: str) -> Array:
        a, b = stepped(*self.outlines[role])
        # A wall's own boundary has the surface on one side only.
        return np.array([a, b, self.height(a, b)]) if role == "wall" else self.draped(a, b)

    def hatch(self, role: str, count: int, slope: int) -> Array:
        """Diagonals of the floor, `count` to a side, where they lie within a region."""
        a, b = _diagonals(count, slope)
        inside = np.flatnonzero(self.within[role](a, b) & ~np.isnan(a))
        line = self.draped(a[inside], b[inside])
        return np.insert(line, np.flatnonzero(np.diff(inside) > 1) + 1, np.nan, axis=1)


@lru_cache(maxsize=4)
def terrain_of(marks: tuple[Mark, ...], axes: Axes, floor: tuple[Interval, Interval]) -> Terrain:
    """Kept while the surface is turned."""
    return Terrain(marks, axes, floor)


def _cropped(axis: Axis, span: Interval, count: int) -> tuple[Axis, slice]:
    """The nodes that cover a span, or all of them if those would be only a few."""
    low, high = axis.share(np.array(span)).clip(0, 1) * (count - 1)
    first, last = (math.floor(low), math.ceil(high)) if high - low >= _FEWEST_CELLS else (0, count - 1)
    ends = axis.at(first / (count - 1)), axis.at(last / (count - 1))
    return axis._replace(span=ends), slice(first, last + 1)


def _continued(values: Array, is_beyond: Mask) -> Array:
    """With the nodes just beyond a wall in line with those within, or the edge would have stairs."""
    known = np.pad(np.where(is_beyond, np.nan, values), 2, constant_values=np.nan)
    width = known.shape[1]
    beside = np.array([1, width - 1, width, width + 1])[:, None] * [1, -1]
    is_near = np.zeros_like(is_beyond)
    for rows, columns in product(range(1, 4), repeat=2):
        is_near |= ~np.isnan(known[rows : rows + len(values), columns : columns + values.shape[1]])
    row, column = np.nonzero(is_beyond & is_near)
    node, step = (row + 2) * width + column + 2, beside.reshape(-1, 1)
    guesses = 2 * known.take(node + step) - known.take(node + 2 * step)
    counts, continued = np.isfinite(guesses).sum(axis=0), values.copy()
    continued[row, column] = np.where(
        counts, np.nansum(guesses, axis=0) / counts.clip(1), values[row, column]
    )
    return continued


def spread(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Runs of consecutive integers, laid end to end: the run that each belongs to, and its value."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts)).take(owners)


def stepped(a: Array, b: Array) -> Polyline:
    """A line over the floor, in steps short enough to follow the surface. It is broken off the floor."""
    if len(a) < 2:
        return a, b
    points = np.clip(a, -30, 30) + 1j * np.clip(b, -30, 30)
    steps = np.diff(points, append=points[-1])
    counts = np.fmax(np.ceil(np.abs(steps) / STEP), 1).astype(np.intp)
    owners, ranks = spread(0 * counts, counts)
    points = points[owners] + np.nan_to_num(steps / counts)[owners] * ranks
    is_off = np.maximum(np.abs(points.real - 0.5), np.abs(points.imag - 0.5)) > 0.5 + 1e-9
    points[is_off] = complex(np.nan, np.nan)
    return points.real, points.imag


@lru_cache(maxsize=16)
def _diagonals(count: int, slope: int) -> Polyline:
    def ends() -> Iterator[tuple[float, float]]:
        for offset in np.linspace(-1, 1, 2 * count + 1)[1:-1]:
            low, high = max(0, -offset), min(1, 1 - offset)
            yield from ((low, low + offset), (high, high + offset), (np.nan, np.nan))

    a, b = stepped(*np.array(list(ends())).T)
    return a if slope > 0 else 1 - a, b


_SIDES = stepped(np.array([0, 1, 1, 0, 0, np.nan]), np.array([0, 0, 1, 1, 0, np.nan]))
