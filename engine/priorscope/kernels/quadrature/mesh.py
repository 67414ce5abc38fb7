"""A 1-D density cut into cells, on each of which its log is smooth and lies under a known line.

A cell is halved until the polynomial through its nodes predicts its two ends, and until its line stays well
under the density's peak. The line is the chord through its outermost nodes, raised over all the others and
then by a margin.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from priorscope.arrays import Array, Indices, Mask
from priorscope.errors import InputError
from priorscope.kernels.legendre import NODES, TO_ENDS

LogDensity = Callable[[Array], Array]
LogRatio = Callable[[Array, Array], Array]
"""log p(z + step) − log p(z), computed without subtracting the two."""

# Unbounded densities are meshed out to this many of their widths.
REACH = 1e30
# Below this log density, its own rounding would show in the variance.
DEEP_TAIL = -1e4
_GROWTH = 3.0  # of a ladder's steps: one rule follows a power law over this ratio
# The rule's error is about the square of this interpolation error.
_ROUGHNESS = 1e-6
_FAINT = 10.0  # in nats under its first cell's top, where a sliver may stay rough
_MOST_CELLS = 20_000  # which bounds the time spent on a density that ripples for ever
_NONE = np.empty(0)
_TO_SERIES = np.linalg.inv(legendre.legvander(2 * NODES - 1, len(NODES) - 1))


class TooManyCells(InputError):
    pass


class Cells(NamedTuple):
    """On each cell, log p(z) lies at most `slack` under ceiling + slope·(z − low)."""

    low: Array
    high: Array
    ceiling: Array
    slope: Array
    slack: Array
    values: Array  # log p at the cell's quadrature nodes

    @classmethod
    def of(cls, log_density: LogDensity, low: Array, high: Array) -> "Cells":
        width = high - low
        values = log_density(low[:, None] + width[:, None] * NODES)
        with np.errstate(invalid="ignore"):
            rise = (values[:, -1] - values[:, 0]) / (NODES[-1] - NODES[0])
            rest = values - rise[:, None] * NODES
            ceiling = rest.max(axis=1)
            slack = ceiling - rest.min(axis=1)
            # The margins cover what lies beyond the outermost nodes.
            return cls(low, high, ceiling + slack / 10, rise / width, 1.3 * slack, values)

    def take(self, which: Indices | Mask) -> "Cells":
        return Cells(*(field[which] for field in self))

    def with_mass(self) -> "Cells":
        return self.take(np.isfinite(self.slack) & (self.ceiling > -1e200))


def ladder(first: float, last: float = REACH) -> Array:
    """Distances from `first` to `last` that grow about threefold at each step."""
    return np.geomspace(first, last, int(np.ceil(np.log(last / first) / np.log(_GROWTH))) + 1)


def about_zero(distances: Array) -> Array:
    return np.concatenate([-distances[::-1], [0], distances])


def fit_cells(
    log_density: LogDensity,
    edges: Array,
    finest: float,
    witnesses: Array = _NONE,
    error: LogDensity | None = None,
) -> Cells:
    """Halve the cells between `edges` until each is smooth, or as narrow as `finest`.

    A cell must also predict the density at the `witnesses` in it, which show what its nodes may miss.
    Roughness within the `error` of the log is let be.
    """
    testimony = np.array([witnesses, log_density(witnesses)])
    low, high = edges[:-1], edges[1:]
    done: list[Cells] = []
    whole = Cells.of(log_density, low, high)
    tops = np.nan_to_num(whole.values.max(axis=1), nan=-np.inf)
    faintest, peak = tops - _FAINT, tops.max(initial=-np.inf)
    while len(low):
        cells = Cells.of(log_density, low, high)
        with np.errstate(invalid="ignore"):
            misses = np.abs(cells.values @ TO_ENDS.T - log_density(np.column_stack([low, high])))
            allowed = _ROUGHNESS * (1 + cells.slack) + 1e-13 * np.abs(cells.values).max(axis=1)
            rough = ~(misses.max(axis=1) <= allowed) & np.isfinite(cells.values).any(axis=1)
        # Beside a zero inside the density, the log is all rounding and the mass is nil.
        root = np.searchsorted(edges, low, side="right") - 1
        is_sliver = (
            (high - low < 4e-3 * np.diff(edges)[root]) & (low > edges[root]) & (high < edges[root + 1])
        )
        rough &= ~(
            is_sliver & (cells.values.max(axis=1) < faintest[root]) & np.isfinite(cells.values).all(axis=1)
        )
        if error and rough.any():
            noise = np.zeros(len(low))
            noise[rough] = error(low[rough, None] + (high - low)[rough, None] * NODES[[0, 5, -1]]).min(axis=1)
            allowed += 20 * noise
            rough &= ~(misses.max(axis=1) <= allowed) & ~((noise > 0.1) & np.isnan(allowed))
        if testimony.size:
            rough, testimony = _contradicted(cells, allowed, rough, testimony)
        rough |= _overshoots(cells, peak)
        rough &= high - low > np.maximum(finest, 1e-13 * np.abs(low))
        if sum(len(each.low) for each in done) + len(low) > _MOST_CELLS:
            raise TooManyCells("the density ripples too often to be followed; give it an interval")
        done.append(cells.take(~rough))
        middle = (low[rough] + high[rough]) / 2
        low, high = np.sort([low[rough], middle], axis=None), np.sort([middle, high[rough]], axis=None)
    cells = Cells(*map(np.concatenate, zip(*done, strict=True)))
    return cells.take(np.argsort(cells.low)).with_mass()


def _overshoots(cells: Cells, peak: float) -> Mask:
    """In a steep tail a line can climb most of the way to the peak. Every observation would split it."""
    with np.errstate(invalid="ignore", over="ignore"):
        top = cells.values.max(axis=1)
        line = cells.ceiling + np.maximum(cells.slope * (cells.high - cells.low), 0)
        return np.asarray((top > -1e200) & (line - top > _FAINT + 0.8 * np.abs(peak - top)), np.bool_)


def _contradicted(cells: Cells, allowed: Array, rough: Mask, testimony: Array) -> tuple[Mask, Array]:
    """The rough cells, with those that miss a witness; and the columns (z, log p) that lie in them."""
    cell = np.searchsorted(cells.low, testimony[0]) - 1
    inside = (cell >= 0) & (testimony[0] < cells.high[cell])
    cell, (z, logs) = cell[inside], testimony[:, inside]
    rough = rough.copy()
    asked = ~rough[cell]
    place = 2 * (z - cells.low[cell]) / (cells.high - cells.low)[cell] - 1
    with np.errstate(invalid="ignore"):
        series = _TO_SERIES @ cells.values[cell[asked]].T
        miss = np.abs(legendre.legval(place[asked], series, tensor=False) - logs[asked])
    agrees = (miss <= allowed[cell[asked]]) | np.isneginf(logs[asked]) & np.isnan(miss)
    rough[cell[asked][~agrees]] = True
    return rough, np.array([z, logs])[:, rough[cell]]
