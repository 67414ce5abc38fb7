"""Densities of which only the values are known, so that their shape has to be found by looking."""

from abc import abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, interior_points
from priorscope.errors import InputError
from priorscope.kernels.legendre import NODES
from priorscope.kernels.mesh import Cells, LogDensity, about_zero, fit_cells, ladder
from priorscope.kernels.meshed import Meshed, unobserved
from priorscope.priors.base import Density

QUANTILES = np.array([0.002, 0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98, 0.998])
_MOST_LANDMARKS = 200


class Explored(NamedTuple):
    raw_log_density: LogDensity
    support: Interval
    marks: Array
    cells: Cells
    log_mass: float = 0.0

    @classmethod
    def of(cls, log_density: LogDensity, support: Interval, marks: Array) -> "Explored":
        """`marks` span the bulk."""
        marks = np.union1d(marks, [end for end in support if np.isfinite(end)])
        lower, middle, upper = np.quantile(marks, [0.3, 0.5, 0.7])
        edges = np.unique(
            np.clip(np.append(middle + (upper - lower) * about_zero(ladder(1.0)), [*marks, 0]), *support)
        )
        try:
            cells = fit_cells(log_density, edges, 1e-60 * (upper - lower))
        except InputError:
            # A tail that ripples for ever is followed as far as a float could hold its value.
            edges = np.union1d(edges, interior_points(edges[:-1], edges[1:], np.full(len(edges) - 1, 24)))
            matters = np.flatnonzero(log_density(edges) > np.median(log_density(marks)) - 700)
            cells = fit_cells(
                log_density, edges[max(matters[0] - 1, 0) : matters[-1] + 2], 1e-60 * (upper - lower)
            )
        if not len(cells.low):
            raise InputError("the density is nowhere finite and positive")
        # A density that stops, and does not just fade past what floats hold, has its support end there.
        stops = cells.values[[0, -1]].max(axis=1) > np.median(cells.values[:, 0]) - 200
        stops &= np.array([cells.low[0] > edges[0], cells.high[-1] < edges[-1]]) & (
            np.abs([cells.low[0], cells.high[-1]] - middle) < 100 * np.ptp(marks)
        )
        low, high = np.where(stops, [cells.low[0], cells.high[-1]], support).tolist()
        return cls(log_density, (low, high), marks, cells)

    def normalised(self) -> "Explored":
        cells = self.cells
        log_mass = -unobserved(self.meshed(), float(np.ptp(self.marks))).penalty.item()
        narrowest = cells.high - cells.low < np.maximum(1e-50 * np.ptp(self.marks), 1e-12 * np.abs(cells.low))
        at_poles = (cells.values.max(axis=1) + np.log(cells.high - cells.low))[narrowest]
        if not np.isfinite(log_mass) or self.tail_order() < 0.05 or (at_poles > log_mass - 8).any():
            raise InputError("the formula has no finite integral")
        return self._replace(log_mass=log_mass)

    def log_density(self, t: Array) -> Array:
        inside = (self.support[0] <= t) & (t <= self.support[1])
        logs = self.raw_log_density(t)
        return np.where(inside & ~np.isnan(logs), logs - self.log_mass, -np.inf)

    def meshed(self, loc: float = 0.0, scale: float = 1.0) -> Meshed:
        low, high = np.nextafter([self.cells.low[0], self.cells.high[-1]], [np.inf, -np.inf])

        def finite(t: Array) -> Array:
            """Nodes can round onto a pole or onto the end of the support."""
            return np.nan_to_num(
                self.raw_log_density(np.clip(t, low, high)), nan=-1e200, neginf=-1e200, posinf=0
            )

        return Meshed(finite, self.cells, (self.marks[0], self.marks[-1]), loc, scale).times(-self.log_mass)

    def heavy_tails(self) -> list[bool]:
        """A tail is heavy if its rate of decay is still falling where the mesh ends."""
        rates, found = np.abs(self.cells.slope), []
        for end, outward, distances in zip(
            self.support, (rates[::-1], rates), (-self.cells.low[::-1], self.cells.high), strict=True
        ):
            nearer = np.flatnonzero((distances > 0) & (distances < distances[-1] / 100))
            found.append(bool(np.isinf(end) and nearer.size and outward[-1] < 0.99 * outward[nearer[-1]]))
        return found

    def is_log_concave(self) -> bool:
        """Whether the slope between neighbouring nodes never rises by more than rounding explains."""
        low, high, values = self.cells.low, self.cells.high, self.cells.values.ravel()
        nodes = (low[:, None] + (high - low)[:, None] * NODES).ravel()
        steps = np.maximum(np.diff(nodes), 1e-100)
        slopes = np.diff(values) / steps
        rounding = 1e-14 * (1 + np.abs(values[1:]) + np.abs(slopes * nodes[1:])) / steps
        return bool((low[1:] == high[:-1]).all() and (np.diff(slopes) <= rounding[1:] + rounding[:-1]).all())

    def tail_order(self) -> float:
        """From the power of the density in the outermost cells."""
        cells = self.cells.take(np.array([0, -1]))
        width = cells.high - cells.low
        with np.errstate(divide="ignore", invalid="ignore"):
            growth = np.log((cells.low + NODES[-1] * width) / (cells.low + NODES[0] * width))
            orders = np.round((cells.values[:, 0] - cells.values[:, -1]) / growth - 1, 6)
        reaches_far = np.abs(cells.low) > 1e6 * np.ptp(self.marks)
        return float(orders[np.isinf(self.support) & reaches_far].min(initial=np.inf))


class ExploredDensity(Density):
    """The law of loc + scale·T. The scale may be negative."""

    loc: float
    scale: float

    @abstractmethod
    def explored(self) -> Explored: ...

    @property
    def support(self) -> Interval:
        low, high = sorted(self.loc + self.scale * end for end in self.explored().support)
        return low, high

    @property
    def heavy_tails(self) -> tuple[bool, bool]:
        left, right = self.explored().heavy_tails()
        return (left, right) if self.scale > 0 else (right, left)

    @cached_property
    def is_log_concave(self) -> bool:
        return self.explored().is_log_concave() and not any(self.heavy_tails)

    @property
    def tail_order(self) -> float:
        return self.explored().tail_order()

    def log_density(self, z: Array) -> Array:
        return self.explored().log_density((z - self.loc) / self.scale) - float(np.log(abs(self.scale)))

    def landmarks(self) -> Array:
        # Cells crowd together at kinks, jumps and poles, so their edges find what quantiles miss.
        _, _, marks, cells, _ = self.explored()
        edges = cells.low[(marks[0] < cells.low) & (cells.low < marks[-1])]
        narrowest = np.argsort(np.diff(edges, append=np.inf), kind="stable")
        distinct = np.unique(np.round(edges[narrowest] / np.ptp(marks) * _MOST_LANDMARKS), return_index=True)[
            1
        ]
        zero = [0.0] if marks[0] < 0 < marks[-1] else []
        return np.unique(self.loc + self.scale * np.concatenate([marks, edges[narrowest][distinct], zero]))

    def divisible(self) -> Meshed:
        return self.explored().meshed(self.loc, self.scale)

    def shifted(self, offset: Array) -> Density:
        return self.replace(loc=self.loc + offset.item())

    def mirrored(self) -> Density:
        return self.replace(loc=0 - self.loc, scale=-self.scale)
