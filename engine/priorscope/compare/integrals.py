"""Expectations over y, by Simpson's rule on cells that adapt to the integrands.

A cell is divided until its trapezoid and Simpson sums agree. Their difference estimates the error of the
first, which is far above that of the second.
"""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, Indices, floats, interior_points
from priorscope.line.denoiser import Denoiser, Samples

# Of the trapezoid rule's error in one cell. Simpson's is far smaller.
TOLERANCE = 1e-6
_MOST_ROUNDS = 16  # this and the next two only bound the time
_MOST_PIECES = 24
_MOST_CELLS = 20_000


class Expectation:
    """`samples` alternate between the edges of cells and their middles."""

    def __init__(
        self,
        denoiser: Denoiser,
        edges: Array,
        integrands: Callable[[Samples], Array],
        tolerance: float = TOLERANCE,
    ) -> None:
        """`integrands` gives rows of positive values, which are resolved each to its own size."""
        known = denoiser.at(np.unique(edges))
        values = integrands(known)
        edges = known.u
        for _ in range(_MOST_ROUNDS):
            u = np.empty(2 * len(edges) - 1)
            u[::2], u[1::2] = edges, (edges[:-1] + edges[1:]) / 2
            fresh = denoiser.at(np.setdiff1d(u, known.u))
            table = np.hstack([np.vstack([known.table, values]), np.vstack([fresh.table, integrands(fresh)])])
            table = table[:, np.argsort(table[0])]
            known, values = Samples(table[:4]), table[4:]
            chosen = np.searchsorted(known.u, u)
            self.samples, self.values = Samples(known.table[:, chosen]), values[:, chosen]
            self.density: Array = np.exp(self.samples.log_evidence) / np.sqrt(2 * np.pi)
            f, width = self.values * self.density, np.diff(edges)
            errors = np.abs(f[:, :-1:2] - 2 * f[:, 1::2] + f[:, 2::2]) * width / 3
            coarseness = (errors / (tolerance * _simpson(u, f).sum(axis=1, keepdims=True) + 1e-250)).max(
                axis=0
            )
            coarse = np.flatnonzero((coarseness > 1) & (width > 1e-11 * np.abs(edges[1:])))
            # Under vanishing noise an integrand can be all rounding, which no cells resolve.
            if not coarse.size or len(edges) > _MOST_CELLS:
                break
            pieces = np.minimum(2 * np.ceil(0.7 * np.cbrt(coarseness[coarse])), _MOST_PIECES).astype(np.intp)
            edges = np.union1d(edges, interior_points(edges[coarse], edges[coarse + 1], pieces))
        width = np.diff(self.samples.u[::2]) / 6
        lengths = np.zeros(len(self.density))
        lengths[1::2], lengths[::2] = 4 * width, np.append(width, 0) + np.append(0, width)
        self.weights: Array = lengths * self.density

    def of(self, values: Array) -> float:
        """Dividing by the mass found spreads what lies beyond the last cell over the rest."""
        return float(self.weights @ values / self.weights.sum())

    def integrand(self, values: Array) -> "Parabolas":
        return Parabolas(self.samples.u, values * self.density / self.weights.sum())


class Parabolas:
    """The curve that Simpson's rule integrates. It is zero beyond the cells.

    Each integral is summed from its own end, so that a faint tail keeps its digits.
    """

    def __init__(self, u: Array, f: Array) -> None:
        self._edges, self._widths = u[::2], np.diff(u[::2])
        self._f = np.array([f[:-1:2], f[1::2], f[2::2]])
        self._cells, self._is_positive = _simpson(u, f), self._f.min(axis=0) >= 0

    def at(self, u: Array) -> Array:
        cell, share = self._place(u)
        a, b, c = self._f[:, cell]
        inside = (self._edges[0] <= u) & (u <= self._edges[-1])
        return floats(inside * (a + share * (4 * b - 3 * a - c + 2 * share * (a - 2 * b + c))))

    def below(self, u: Array) -> Array:
        return self._from_edge(0, u)

    def above(self, u: Array) -> Array:
        return -self._from_edge(len(self._cells), u)

    def around(self, centre: float, reach: Array) -> Array:
        start = min(int(np.searchsorted(self._edges, centre)), len(self._cells))
        return self._from_edge(start, centre + reach) - self._from_edge(start, centre - reach)

    def _from_edge(self, start: int, u: Array) -> Array:
        cells = self._cells
        totals = np.concatenate([-np.cumsum(cells[:start][::-1])[::-1], [0], np.cumsum(cells[start:])])
        cell, t = self._place(u)
        a, b, c = self._f[:, cell]
        part = t * (a + t * ((4 * b - 3 * a - c) / 2 + t * (a - 2 * b + c) * 2 / 3))
        part *= self._widths[cell]
        # In a wide cell of a tail, the parabola through positive values can dip below zero.
        part = np.where(self._is_positive[cell], np.clip(part, 0, cells[cell]), part)
        return np.where(t < 1, totals[cell] + part, totals[cell + 1])

    def _place(self, u: Array) -> tuple[Indices, Array]:
        cell = np.searchsorted(self._edges[1:-1], u)
        return cell, np.clip((u - self._edges[cell]) / self._widths[cell], 0, 1)


def _simpson(u: Array, f: Array) -> Array:
    return (f[..., :-1:2] + 4 * f[..., 1::2] + f[..., 2::2]) * np.diff(u[::2]) / 6
