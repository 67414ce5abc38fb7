"""Densities of which only the values are known, so that their shape has to be found by looking.

It serves formulas and SciPy's distributions. Each tail is followed as far as its values hold, and continued
smoothly from there; an answer that would rest on the continuation is refused at a `Horizon`.
"""

from functools import cached_property, partial

import numpy as np

from priorscope.arrays import Array, Interval, interior_points
from priorscope.errors import InputError
from priorscope.kernels.legendre import NODES
from priorscope.kernels.quadrature.deep import smooth_log_ratio
from priorscope.kernels.quadrature.mesh import Cells, LogDensity, TooManyCells, about_zero, fit_cells, ladder
from priorscope.kernels.quadrature.meshed import Meshed, unobserved
from priorscope.numeric.poles import levelled, plateaus
from priorscope.numeric.tails import MeasuredTail, Values
from priorscope.rounding import LAST_PLACES

QUANTILES = np.array([0.002, 0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98, 0.998])
_LEAST_ORDER = 0.05  # a slower power leaves over 3% of its mass beyond the mesh
_NONE = np.empty(0)


class NumericDensity:
    """`marks` span the bulk. `witnesses` show every narrow feature, as far as the density is `followed`."""

    def __init__(
        self,
        values: Values,
        support: Interval,
        marks: Array,
        witnesses: Array = _NONE,
        followed: Interval = (-np.inf, np.inf),
    ) -> None:
        self._values, self._witnesses = values, witnesses
        self.marks = np.union1d(marks, [end for end in support if np.isfinite(end)])
        lower, self._centre, upper = np.quantile(self.marks, [0.3, 0.5, 0.7])
        self._width = max(upper - lower, 1e-9 * np.ptp(self.marks))
        self._edges = np.union1d(self._centre + self._width * about_zero(ladder(1.0)), [*self.marks, 0])
        try:
            self._follow(support, marks, followed)
        except TooManyCells:
            # A tail that ripples for ever is followed as far as a float could hold its value.
            z = interior_points(self._edges[:-1], self._edges[1:], np.full(len(self._edges) - 1, 24))
            z = z[values.log(z) > np.median(values.log(marks)) - 700]
            self._follow(support, marks, (max(z[0], followed[0]), min(z[-1], followed[1])))
        self.log_mass = 0.0  # which `meshed` reads
        self.log_mass = self._log_mass()

    def _follow(self, support: Interval, marks: Array, followed: Interval) -> None:
        # Every feature that stands out lies within the tails' starts.
        witnesses, logs = self._witnesses, self._values.log(self._witnesses)
        stand_out = np.append(
            marks, witnesses[1:-1][(logs[1:-1] > logs[:-2] + 1e-6) & (logs[1:-1] >= logs[2:])]
        )
        stand_out = stand_out[(followed[0] <= stand_out) & (stand_out <= followed[1])]
        self.tails = [
            MeasuredTail(
                self._values,
                side,
                side * self._centre,
                self._width,
                (side * stand_out).max(),
                side * end,
                side * far,
            )
            for side, end, far in zip((-1, 1), support, followed, strict=True)
        ]
        self._continued = [tail for tail in self.tails if tail.is_continued]
        if min(tail.order for tail in self.tails) < _LEAST_ORDER:
            raise InputError("the density has no finite integral")
        self.support = 0 - float(self.tails[0].end), float(self.tails[1].end)
        self._bulk = min(stand_out.min(), self.marks[0]), max(stand_out.max(), self.marks[-1])
        joins = [tail.side * tail.trusted for tail in self._continued]
        edges, finest = np.unique(np.clip([*self._edges, *joins], *self.support)), 1e-60 * self._width
        witnesses = witnesses[self._error(witnesses) < 1e-8 + 1e-14 * np.abs(logs)]
        self._integrand: LogDensity = self._log
        self.cells = self._fit(edges, finest, witnesses)
        if not len(self.cells.low):
            raise InputError("the density is nowhere finite and positive")
        self._flats = plateaus(self._log_in_support, self.cells, finest)
        if self._flats:
            self._integrand = levelled(self._log, self._flats)
            edges = np.union1d(edges, np.clip([each[:2] for each in self._flats], *self.support))
            self.cells = self._fit(edges, finest, witnesses)

    def _fit(self, edges: Array, finest: float, witnesses: Array) -> Cells:
        def error(t: Array) -> Array:
            """A continuation is a guess, but a smooth one."""
            left, right = self.tails
            return np.where((-t <= left.trusted) & (t <= right.trusted), self._error(t), 0)

        cells = fit_cells(
            self._integrand, edges, finest, witnesses, error if self._values.error_is_proven else None
        )
        # The last cell before a wall such as that of exp(−1/z) holds nothing, and no line bounds it usefully.
        narrowest = cells.high - cells.low <= np.maximum(finest, 1e-13 * np.abs(cells.low))
        return cells.take(~(narrowest & (cells.slack > 30)))

    def _log(self, t: Array) -> Array:
        if not self._continued:
            return self._values.log(t)
        logs, own = np.empty(t.shape), np.ones(t.shape, bool)
        for tail in self._continued:
            if (beyond := tail.side * t > tail.trusted).any():
                logs[beyond] = tail.continued(tail.side * t[beyond])
                own &= ~beyond
        logs[own] = self._values.log(t[own])
        return logs

    def _log_in_support(self, t: Array) -> Array:
        logs = self._log(t)
        return np.where((self.support[0] <= t) & (t <= self.support[1]) & ~np.isnan(logs), logs, -np.inf)

    def _error(self, t: Array) -> Array:
        left, right = self.tails
        error, known = np.full(t.shape, np.inf), (-t <= left.trusted) & (t <= right.trusted)
        error[known] = self._values.error(t[known], np.minimum(left.room(-t), right.room(t))[known])
        return np.where(np.isnan(error), np.inf, error)

    def _log_mass(self) -> float:
        cells = self.cells
        terms = [-unobserved(self.meshed(0, 1), float(np.ptp(self.marks))).penalty.item()]
        # A slow power law keeps some of its mass beyond any mesh.
        for tail, last in zip(self.tails, (cells.low[:1], cells.high[-1:]), strict=True):
            if np.isfinite(tail.order):
                terms.append(self._log(last).item() + np.log(abs(last.item()) / tail.order))
        return float(np.logaddexp.reduce(terms))

    def log_density(self, t: Array) -> Array:
        return self._log_in_support(t) - self.log_mass

    def log_density_error(self, t: Array) -> Array:
        outside = (t < self.support[0]) | (self.support[1] < t)
        return np.where(outside, 0, self._error(t)) + LAST_PLACES * abs(self.log_mass)

    def meshed(self, loc: float, scale: float) -> Meshed:
        low, high = np.nextafter([self.cells.low[0], self.cells.high[-1]], [np.inf, -np.inf])

        def finite(t: Array) -> Array:
            """Nodes can round onto a pole or onto the end of the support."""
            return np.nan_to_num(self._integrand(np.clip(t, low, high)), nan=-1e200, neginf=-1e200, posinf=0)

        log_ratio = partial(smooth_log_ratio, finite, self.cells)
        return Meshed(finite, self.cells, self._bulk, loc, scale, log_ratio, -self.log_mass)

    @cached_property
    def is_log_concave(self) -> bool:
        """Whether no slope between neighbouring nodes passes an earlier one by more than errors explain."""
        low, high, values = self.cells.low, self.cells.high, self.cells.values.ravel()
        if self._flats or any(tail.is_heavy for tail in self.tails) or (low[1:] != high[:-1]).any():
            return False
        nodes = (low[:, None] + (high - low)[:, None] * NODES).ravel()
        steps = np.maximum(np.diff(nodes), 1e-100)
        slopes = np.diff(values) / steps
        error = self._error(nodes) + 5e-15 * (1 + np.abs(values))
        doubt = (error[1:] + error[:-1] + 1e-14 * np.abs(slopes * nodes[1:])) / steps
        return bool((slopes - doubt <= np.minimum.accumulate(slopes + doubt)).all())
