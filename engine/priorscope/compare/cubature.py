"""Expectations over a whitened observation of one or two coordinates, on boxes that adapt to the integrand.

Each box has Lobatto's five nodes along each axis. They include its faces, so no jump slips between two boxes,
and they hold Simpson's three, whose different answer tells along which axis to halve the box.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, Mask, floats
from priorscope.kernels.moments import Kernel
from priorscope.priors.outline import Outline
from priorscope.progress import checkpoint

_NODES = (1 + np.array([-1, -((3 / 7) ** 0.5), 0, (3 / 7) ** 0.5, 1])) / 2
_LOBATTO = np.array([9, 49, 64, 49, 9]) / 180
_SIMPSON = np.array([1, 0, 4, 0, 1]) / 6
_MOST_ROUNDS = 60
_LIGHT_REACH = 60.0  # in spans of the prior plus the noise
_FAINTEST = 1e-120  # a density at which no rule is asked, since a plain formula may overflow there
_RUNG = 4.0


class _Plan(NamedTuple):
    tolerance: float
    """Of Simpson's rule. Lobatto's error is far smaller, except at a jump along an axis."""
    rough_tolerance: float
    step: float
    most_edges: int
    """Of the first boxes, over the bulk."""
    most_boxes: int
    """That one integrand may add."""
    heavy_reach: float
    """In spans, as far as the kernels resolve the noise."""


# By the number of coordinates of u and of z. One measurement of two heavy tails costs a millisecond a node.
_PLANS = {
    (1, 1): _Plan(1e-8, 1e-8, 0.25, 400, 6000, 1e9),
    (1, 2): _Plan(1e-5, 2e-4, 1.0, 48, 150, 1e4),
    (2, 2): _Plan(2e-4, 2e-3, 3.0, 24, 6000, 1e4),
}


class Nodes(NamedTuple):
    """Observations with their posteriors. The last axis counts them."""

    u: Array
    mean: Array
    variance: Array
    """Summed over the coordinates of z."""
    weight: Array

    @classmethod
    def at(cls, u: Array, kernel: Kernel, gain: Array) -> "Nodes":
        """Weighted by the density of u."""
        penalty, mean, cov = kernel(u)
        log_density = -penalty - np.square(u - gain @ mean).sum(axis=0) / 2 - len(u) * np.log(2 * np.pi) / 2
        return cls(u, mean, np.trace(cov), np.exp(log_density))

    def chosen(self, which: Indices | Mask) -> "Nodes":
        return Nodes(*(each[..., which] for each in self))

    def average(self, values: Array) -> float:
        return float(self.weight @ values / self.weight.sum())


Integrand = Callable[[Nodes], Array]
"""Positive values, one for each node."""


class _Boxes(NamedTuple):
    """The first axis counts the boxes."""

    low: Array
    size: Array
    table: Array
    """The fields of each box's nodes, one above the other."""


class Cubature:
    """Its first boxes resolve the density and the posterior variance. Each integrand refines them further."""

    def __init__(self, kernel: Kernel, gain: Array, outline: Outline) -> None:
        self._kernel, self._gain, self._rank = kernel, gain, len(gain)
        self._plan, seen = _PLANS[self._rank, gain.shape[1]], outline.mapped(gain)
        self._axes = _axes_along(seen.heavy_rays)
        marks = np.linalg.solve(self._axes, seen.landmarks.T)
        self._centre, self._span = np.median(marks, axis=1), 1 + np.ptp(marks, axis=1).max()
        self._is_heavy = bool(len(seen.heavy_rays))
        reach = self._plan.heavy_reach if self._is_heavy else _LIGHT_REACH
        self._rungs = self._span * _RUNG ** np.arange(np.log(reach) / np.log(_RUNG) + 1)
        self._shares = np.array(list(product(_NODES, repeat=self._rank))).T
        self._weights = reduce(np.kron, [_LOBATTO] * self._rank)
        self._doubts = np.array(
            [
                reduce(np.kron, [_LOBATTO - _SIMPSON * (k == axis) for k in range(self._rank)])
                for axis in range(self._rank)
            ]
        )
        edges = [self._edges(*each) for each in zip(marks, self._centre, strict=True)]
        low, size = (floats(list(product(*each))) for each in ([e[:-1] for e in edges], map(np.diff, edges)))
        boxes = self._refined(self._filled(low, size), lambda nodes: np.ones_like(nodes.weight))[0]
        self._boxes = self._refined(boxes, lambda nodes: nodes.variance)[0]
        self.nodes = self._nodes(self._boxes)

    def expectation(self, integrand: Integrand, roughly: bool = False) -> float:
        """Infinite if the far shells of a heavy tail add ever more."""
        boxes, values = self._refined(self._boxes, integrand, roughly)
        weights = self._nodes(boxes).weight.reshape(values.shape)
        parts = (weights * values).sum(axis=1) / weights.sum()
        total = float(parts.sum())
        if not self._is_heavy:
            return total
        distances = np.abs(boxes.low + boxes.size / 2 - self._centre).max(axis=1)
        inner, outer = np.bincount(np.searchsorted(self._rungs, distances), parts)[-2:].tolist()
        if outer <= 1e-6 * total:
            return total
        # The shells of a power's tail make a geometric series.
        return total + outer**2 / (inner - outer) if outer < 0.98 * inner else np.inf

    def _edges(self, marks: Array, centre: float) -> Array:
        step, most = self._plan.step, self._plan.most_edges
        low, high = marks.min() - 4, marks.max() + 4
        if high - low < most * step:
            bulk = np.linspace(low, high, 2 + int((high - low) / step))
        else:
            # Under faint noise an atom is a narrow peak, which only a node on it finds.
            distinct = marks[np.unique(np.round(marks / step), return_index=True)[1]]
            bulk = np.append(distinct[:: 1 + len(distinct) // most], [low, high])
        return np.unique(np.concatenate([centre - self._rungs, bulk, centre + self._rungs]))

    def _filled(self, low: Array, size: Array) -> _Boxes:
        checkpoint()
        places = (low[:, :, None] + size[:, :, None] * self._shares).transpose(1, 0, 2)
        nodes = Nodes.at(self._axes @ places.reshape(self._rank, -1), self._kernel, self._gain)
        volumes = np.outer(size.prod(axis=1) * abs(np.linalg.det(self._axes)), self._weights).ravel()
        table = np.vstack(
            nodes._replace(weight=np.where(nodes.weight > _FAINTEST, nodes.weight * volumes, 0))
        )
        return _Boxes(low, size, table.reshape(len(table), len(low), -1).transpose(1, 0, 2))

    def _nodes(self, boxes: _Boxes) -> Nodes:
        rows = boxes.table.transpose(1, 0, 2).reshape(boxes.table.shape[1], -1)
        return Nodes(rows[: self._rank], rows[self._rank : -2], rows[-2], rows[-1])

    def _values(self, boxes: _Boxes, integrand: Integrand) -> Array:
        nodes = self._nodes(boxes)
        values = np.zeros_like(nodes.weight)
        if (present := nodes.weight > 0).any():
            values[present] = integrand(nodes.chosen(present))
        return values.reshape(len(boxes.low), -1)

    def _refined(self, boxes: _Boxes, integrand: Integrand, roughly: bool = False) -> tuple[_Boxes, Array]:
        tolerance = self._plan.rough_tolerance if roughly else self._plan.tolerance
        values, most = self._values(boxes, integrand), len(boxes.low) + self._plan.most_boxes
        for _ in range(_MOST_ROUNDS):
            parts = values * boxes.table[:, -1]
            doubts = np.abs(parts / self._weights @ self._doubts.T)
            worst = doubts.max(axis=1)
            if worst.sum() <= tolerance * parts.sum() or len(worst) > most:
                break
            coarse = worst >= max(worst.mean(), worst.max() / 300)
            cut = boxes.size[coarse] / 2 * np.eye(self._rank)[doubts[coarse].argmax(axis=1)]
            low, size = boxes.low[coarse], boxes.size[coarse] - cut
            halves = self._filled(np.vstack([low, low + cut]), np.vstack([size, size]))
            values = np.vstack([values[~coarse], self._values(halves, integrand)])
            boxes = _Boxes(*(np.vstack([old[~coarse], new]) for old, new in zip(boxes, halves, strict=True)))
        return boxes, values


def _axes_along(rays: Array) -> Array:
    """As columns. A heavy tail is a long narrow ridge, which boxes can follow only along an axis."""
    if rays.shape[1] == 1 or not len(rays):
        return np.eye(rays.shape[1])
    directions = rays / np.linalg.norm(rays, axis=1, keepdims=True)
    first = directions[0]
    normal = np.array([-first[1], first[0]])
    second = directions[np.abs(directions @ normal).argmax()]
    return np.column_stack([first, second if abs(second @ normal) > 0.05 else normal])
