"""Expectations over a whitened observation of one or two coordinates, on boxes that adapt to the integrand.

Each box has Lobatto's five nodes along each axis. They include its faces, so no jump slips between two boxes,
and they hold Simpson's three, whose different answer tells along which axis to halve the box.
Those differences add up to the doubt: with their signs, as along a jump that follows an axis, and in
squares, as along a curve. The work is bounded, and what it leaves undone shows as a larger doubt.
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
# Where a kink lies so that those two agree, this odd rule, which is zero for parabolas, still sees it.
_ODD = np.array([-1, (7 / 3) ** 0.5, 0, -((7 / 3) ** 0.5), 1]) / 20
_MOST_ROUNDS = 60
_LIGHT_REACH = 60.0  # in spans of the prior plus the noise
_FAINTEST = 1e-120  # a density at which no rule is asked, since a plain formula may overflow there
_RUNG = 4.0
_VISIBLE = 4.0  # noise widths


class _Plan(NamedTuple):
    tolerance: float
    """Of the doubt. Lobatto's error is far smaller, except at a jump."""
    rough_tolerance: float
    step: float
    most_edges: int
    """Of the first boxes, over the bulk."""
    most_boxes: int
    """That one integrand may add."""
    heavy_reach: float
    """In spans, as far as the kernels resolve the noise."""


# By the number of coordinates of u and of z. One measurement of two heavy tails costs the most a node.
_PLANS = {
    (1, 1): _Plan(1e-8, 1e-8, 0.25, 400, 6000, 1e9),
    (1, 2): _Plan(1e-5, 2e-4, 1.0, 48, 500, 1e4),
    (2, 2): _Plan(2e-4, 2e-3, 3.0, 24, 3000, 1e4),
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

    def matter(self, share: float) -> Mask:
        """Which hold this much of the posterior's variance, or of a squared error that grows with u."""
        sizes = self.weight * [self.variance, 1 + np.square(self.u).sum(axis=0)]
        typical = np.median(np.sort(sizes)[:, -100:], axis=1, keepdims=True)
        return np.asarray((sizes > share * typical).any(axis=0))


class Integral(NamedTuple):
    value: float
    doubt: float
    """An estimate of its error, on the safe side."""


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

    def __init__(self, kernel: Kernel, gain: Array, outline: Outline, turn: Array | None = None) -> None:
        """`turn` holds the axes of a pair of independent factors."""
        self._kernel, self._gain, self._rank = kernel, gain, len(gain)
        self._plan, seen = _PLANS[self._rank, gain.shape[1]], outline.mapped(gain)
        self._axes = _axes_along(seen, gain if turn is None else gain @ turn, turn is not None)
        marks = np.linalg.solve(self._axes, seen.landmarks.T)
        self._centre, self._spans = np.median(marks, axis=1), 1 + np.ptp(marks, axis=1)
        self._is_heavy = bool(len(seen.heavy_rays))
        reach = self._plan.heavy_reach if self._is_heavy else _LIGHT_REACH
        self._rungs = _RUNG ** np.arange(np.log(reach) / np.log(_RUNG) + 1)
        self._shares = np.array(list(product(_NODES, repeat=self._rank))).T
        self._weights = reduce(np.kron, [_LOBATTO] * self._rank)
        self._even, self._odd = (
            np.array(
                [reduce(np.kron, np.where(axis[:, None], rule, _LOBATTO)) for axis in np.eye(self._rank)]
            ).T
            for rule in (_LOBATTO - _SIMPSON, _ODD)
        )
        edges = [self._edges(*each) for each in zip(marks, self._centre, self._spans, strict=True)]
        low, size = (floats(list(product(*each))) for each in ([e[:-1] for e in edges], map(np.diff, edges)))
        boxes = self._refined(self._filled(low, size), None, self._plan.rough_tolerance)[0]
        self._boxes = self._refined(boxes, lambda nodes: nodes.variance, self._plan.tolerance)[0]
        self.nodes = self._nodes(self._boxes)

    def expectation(self, integrand: Integrand, roughly: bool = False) -> Integral:
        """Infinite if the far shells of a heavy tail add ever more."""
        plan = self._plan
        boxes, values, doubt = self._refined(
            self._boxes, integrand, plan.rough_tolerance if roughly else plan.tolerance
        )
        weights = self._nodes(boxes).weight.reshape(values.shape)
        parts = (weights * values).sum(axis=1) / weights.sum()
        total = float(parts.sum())
        if not self._is_heavy:
            return Integral(total, doubt)
        distances = np.abs((boxes.low + boxes.size / 2 - self._centre) / self._spans).max(axis=1)
        inner, outer = np.bincount(np.searchsorted(self._rungs, distances), parts)[-2:].tolist()
        if outer <= 1e-6 * total:
            return Integral(total, doubt)
        # The shells of a power's tail make a geometric series.
        return Integral(total + outer**2 / (inner - outer) if outer < 0.98 * inner else np.inf, doubt)

    def _edges(self, marks: Array, centre: float, span: float) -> Array:
        step, most = self._plan.step, self._plan.most_edges
        low, high = marks.min() - 4, marks.max() + 4
        if high - low < most * step:
            bulk = np.linspace(low, high, 2 + int((high - low) / step))
        else:
            # Under faint noise an atom is a narrow peak, which only a node on it finds.
            distinct = marks[np.unique(np.round(marks / step), return_index=True)[1]]
            bulk = np.append(distinct[:: 1 + len(distinct) // most], [low, high])
        return np.unique(np.concatenate([centre - span * self._rungs, bulk, centre + span * self._rungs]))

    def _filled(self, low: Array, size: Array) -> _Boxes:
        checkpoint()
        places = (low[:, :, None] + size[:, :, None] * self._shares).transpose(1, 0, 2)
        # Neighbours share the nodes on their faces.
        distinct, copies = _distinct(places.reshape(self._rank, -1))
        nodes = Nodes.at(self._axes @ distinct, self._kernel, self._gain).chosen(copies)
        volumes = np.outer(size.prod(axis=1) * abs(np.linalg.det(self._axes)), self._weights).ravel()
        table = np.vstack(
            nodes._replace(weight=np.where(nodes.weight > _FAINTEST, nodes.weight * volumes, 0))
        )
        return _Boxes(low, size, table.reshape(len(table), len(low), -1).transpose(1, 0, 2))

    def _nodes(self, boxes: _Boxes) -> Nodes:
        rows = boxes.table.transpose(1, 0, 2).reshape(boxes.table.shape[1], -1)
        return Nodes(rows[: self._rank], rows[self._rank : -2], rows[-2], rows[-1])

    def _values(self, boxes: _Boxes, integrand: Integrand | None) -> Array:
        nodes = self._nodes(boxes)
        values = np.zeros_like(nodes.weight)
        if (present := nodes.weight > 0).any():
            values[present] = integrand(nodes.chosen(present)) if integrand else 1
        return values.reshape(len(boxes.low), -1)

    def _refined(
        self, boxes: _Boxes, integrand: Integrand | None, tolerance: float
    ) -> tuple[_Boxes, Array, float]:
        """With the integrand's values there, and the doubt in its mean. With no integrand, for the mass."""
        values, most = self._values(boxes, integrand), len(boxes.low) + self._plan.most_boxes
        for _ in range(_MOST_ROUNDS):
            weights = boxes.table[:, -1] / boxes.table[:, -1].sum()
            mean = np.vdot(weights, values)
            # A mean is a ratio of two sums, whose errors cancel where the integrand is near it.
            terms = (values - mean * bool(integrand)) * weights / self._weights
            signed = terms @ self._even
            doubts = np.maximum(np.abs(signed), np.abs(terms @ self._odd))
            doubt = 2 * float(np.abs(signed.sum(axis=0)).sum() + np.linalg.norm(doubts))
            if doubt <= tolerance * mean or len(doubts) >= most:
                break
            worst = doubts.max(axis=1)
            ranked = np.sort(worst)[::-1]
            affordable = ranked[: most - len(worst)][-1]
            coarse = worst >= max(worst.mean(), ranked[0] / 30, affordable)
            cut = boxes.size[coarse] / 2 * np.eye(self._rank)[doubts[coarse].argmax(axis=1)]
            low, size = boxes.low[coarse], boxes.size[coarse] - cut
            halves = self._filled(np.vstack([low, low + cut]), np.vstack([size, size]))
            values = np.vstack([values[~coarse], self._values(halves, integrand)])
            boxes = _Boxes(*(np.vstack([old[~coarse], new]) for old, new in zip(boxes, halves, strict=True)))
        return boxes, values, doubt


def _distinct(points: Array) -> tuple[Array, Indices]:
    """The different columns, and which of them each column is."""
    _, first, copies = np.unique(points[0] + 1j * points[-1], return_index=True, return_inverse=True)
    return points[:, first], copies


def _axes_along(seen: Outline, columns: Array, is_pair: bool) -> Array:
    """As columns. Boxes can follow a long narrow ridge only along an axis.

    Heavy tails are such ridges, as are the kinks and walls of a pair, and a prior that A nearly flattens.
    """
    if len(columns) == 1:
        return np.eye(1)
    rays = seen.heavy_rays / np.linalg.norm(seen.heavy_rays, axis=1, keepdims=True)
    lengths = np.linalg.norm(columns, axis=0)
    own = (columns / lengths).T
    first = rays[0] if len(rays) else own[lengths.argmax()]
    normal = np.array([-first[1], first[0]])
    others = [ray for ray in rays if abs(ray @ normal) > 0.05]
    if not others and is_pair and np.ptp(seen.landmarks @ normal) > _VISIBLE:
        others = list(own)
    return np.column_stack([first, max(others, key=lambda each: abs(each @ normal), default=normal)])
