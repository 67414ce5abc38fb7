"""Expectations over y, by Simpson's rule on cells that adapt to the integrands."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, floats, interior_points
from priorscope.line.denoiser import Denoiser, Samples

# Of the trapezoid rule's error in one cell. Simpson's is far smaller.
_TOLERANCE = 1e-6
_MOST_ROUNDS = 16
_MOST_PIECES = 24
_MOST_CELLS = 20_000


class Expectation:
    """`samples` alternate between the edges of cells and their middles."""

    def __init__(self, denoiser: Denoiser, edges: Array, integrands: Callable[[Samples], Array]) -> None:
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
            excess = (errors / (_TOLERANCE * self._cells(f).sum(axis=1, keepdims=True) + 1e-250)).max(axis=0)
            coarse = np.flatnonzero((excess > 1) & (width > 1e-11 * np.abs(edges[1:])))
            # Under vanishing noise an integrand can be all rounding, which no cells resolve.
            if not coarse.size or len(edges) > _MOST_CELLS:
                break
            pieces = np.minimum(2 * np.ceil(0.7 * np.cbrt(excess[coarse])), _MOST_PIECES).astype(np.intp)
            edges = np.union1d(edges, interior_points(edges[coarse], edges[coarse + 1], pieces))
        width = np.diff(self.samples.u[::2]) / 6
        lengths = np.zeros(len(self.density))
        lengths[1::2], lengths[::2] = 4 * width, np.append(width, 0) + np.append(0, width)
        self.weights: Array = lengths * self.density

    def of(self, values: Array) -> float:
        """Dividing by the mass found spreads what lies beyond the last cell over the rest."""
        return float(self.weights @ values / self.weights.sum())

    def from_origin(self, values: Array, origin: float) -> Callable[[Array], Array]:
        """The expectation restricted to u between `origin` and a limit, as a function of that limit."""
        edges, f = self.samples.u[::2], values * self.density / self.weights.sum()
        cells, start = self._cells(f), min(int(np.searchsorted(edges, origin)), len(edges) - 1)
        totals = np.concatenate([-np.cumsum(cells[:start][::-1])[::-1], [0], np.cumsum(cells[start:])])

        def integral(limit: Array) -> Array:
            cell = np.clip(np.searchsorted(edges, limit) - 1, 0, len(cells) - 1)
            width = edges[cell + 1] - edges[cell]
            t = np.clip((limit - edges[cell]) / width, 0, 1)
            a, b, c = f[2 * cell], f[2 * cell + 1], f[2 * cell + 2]
            return floats(
                totals[cell] + width * t * (a + t * ((4 * b - 3 * a - c) / 2 + t * (a - 2 * b + c) * 2 / 3))
            )

        return integral

    def _cells(self, f: Array) -> Array:
        return (f[..., :-1:2] + 4 * f[..., 1::2] + f[..., 2::2]) * np.diff(self.samples.u[::2]) / 6
