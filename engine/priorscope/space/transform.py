"""The Legendre transform of a convex function on a lattice in the plane, one axis at a time.

In each row the slope rises, so two nodes bracket every target. The transform and its own slope are known at
both, and a cubic joins them. Negated and transposed, the result is transformed again along the other axis.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats

UNKNOWN = 1e100
"""The doubt in a value that the lattice says nothing of."""
_CREASE = 1.2  # times the rise of the slope that the curvature at either end would explain


class Jet(NamedTuple):
    """A function on the lattice across × up. The last two axes of each field are (up, across)."""

    across: Array
    up: Array
    value: Array
    slope: Array
    curvature: Array

    def roughness(self) -> tuple[Array, Array]:
        """About the most that interpolation misses on each edge that runs across, and up."""
        return (
            _Rows(self.across, self.value, self.slope[0], self.curvature[0, 0]).roughness(),
            _Rows(self.up, self.value.T, self.slope[1].T, self.curvature[1, 1].T).roughness().T,
        )

    def strides(self) -> tuple[Array, Array]:
        """The length of each edge that runs across, and up, where the lesser curvature of its ends is one."""
        first, second = np.abs(self.curvature[[0, 1], [0, 1]])
        return (
            np.diff(self.across) * np.sqrt(np.minimum(first[:, :-1], first[:, 1:])),
            np.diff(self.up)[:, None] * np.sqrt(np.minimum(second[:-1], second[1:])),
        )


class Conjugate(NamedTuple):
    value: Array
    slope: Array
    doubt: Array
    """An estimate of the value's error."""
    carried: Array


def conjugate(jet: Jet, across: Array, up: Array, doubt: Array, carried: Array) -> Conjugate:
    """f*(w) = sup τ·w − f(τ) on an even grid of w, and the stack `carried` at the τ that attains it.

    `doubt` is that in f, around each node.
    """
    (first, mixed), (_, second) = jet.curvature
    # Along a row the second slope follows the first at this rate. It is carried as if that were constant.
    rate = mixed / np.maximum(first, 1e-100)
    drift = np.abs(np.diff(rate) * np.diff(jet.slope[0])) * np.gradient(jet.up)[:, None] / 32
    held = np.maximum(second - rate * mixed, 0)

    rows = _Brackets(_Rows(jet.across, jet.value, jet.slope[0], first), across)
    value, tau = (np.ascontiguousarray(each.T) for each in (rows.transform(), rows.maximiser()))
    doubt = (rows.doubt() + rows.on_edges(drift) + rows.carried(doubt)).T
    carried = np.ascontiguousarray(rows.carried(np.vstack([[jet.slope[1], held], carried])).mT)

    columns = _Brackets(_Rows(jet.up, -value, carried[0], carried[1]), up)
    slope = np.array([columns.carried(tau, columns.share), columns.maximiser()])
    doubt = columns.doubt() + columns.carried(doubt)
    return Conjugate(columns.transform().T, slope.mT, doubt.T, columns.carried(carried[2:]).mT)


def cubic_miss(at: Array, value: Array, slope: Array) -> Array:
    """On each edge along the rows, about what is missed by a rule that is exact for quadratics."""
    return np.abs(_trapezoid_miss(at, value, slope)) / 6


class _Rows(NamedTuple):
    """Convex functions of one variable."""

    at: Array
    value: Array
    slope: Array
    curvature: Array

    def roughness(self) -> Array:
        """The second term sees a crease in the middle of an edge, to which the first is blind."""
        at, value, slope, curvature = self
        return floats(
            cubic_miss(at, value, slope) + np.abs(_trapezoid_miss(at, slope, curvature)) * (np.diff(at) / 9)
        )


class _Brackets:
    """For each row and each of some even targets, the edge along which the slope passes the target."""

    def __init__(self, rows: _Rows, targets: Array) -> None:
        self._rows, self._targets = rows, targets
        slope = np.maximum.accumulate(rows.slope, axis=1)
        self._starts = _passing(slope, targets)
        self._tau, self._step = self._ends(np.tile(rows.at, (len(slope), 1)))
        (low, rise), (self._value, gain) = self._ends(slope), self._ends(rows.value)
        within = np.clip(targets - low, 0, rise)
        self._overshoot = targets - low - within
        self._t = t = within / np.maximum(rise, 1e-300)
        self._bulge = t * (1 - t)
        # The transform's chord lies over the tangent from each end. These are the gaps at the far end.
        gap = self._step * rise
        self._right = np.clip(gain - self._step * low, 0, gap)
        self._nonconvex = np.abs(gain - self._step * low - self._right)  # only errors in the rows make it so
        self._left = gap - self._right
        self.share: Array = np.clip(
            t + 3 * self._bulge * (self._left - self._right) / np.maximum(gap, 1e-300), 0, 1
        )
        """Of the edge, up to the maximiser."""

    def transform(self) -> Array:
        """The cubic, kept above both tangents."""
        t, left, right = self._t, self._left, self._right
        cubic = t * left - self._bulge * (left + t * (right - left))
        over_tangent = np.maximum(np.maximum(cubic, 0), t * left - (1 - t) * right)
        return floats(
            self._tau * self._targets
            - self._value
            + over_tangent
            + self._step * np.maximum(self._overshoot, 0)
        )

    def maximiser(self) -> Array:
        return self._tau + self.share * self._step

    def doubt(self) -> Array:
        at, _, slope, curvature = self._rows
        rough, explained = (
            self._rows.roughness(),
            np.diff(at) * np.maximum(curvature[:, :-1], curvature[:, 1:]),
        )
        # The estimate holds for small shares of the gap between chord and tangents, and is too low for large.
        rough *= 1 + np.minimum(40 * rough / np.maximum(np.diff(at) * np.diff(slope), 1e-100), 4)
        # Across a crease the ends say nothing of what is carried between them.
        rough[np.diff(slope) > _CREASE * explained + (self._targets[1] - self._targets[0]) / 4] = UNKNOWN
        return floats(self.on_edges(rough) + self._nonconvex + UNKNOWN * (self._overshoot != 0))

    def on_edges(self, errors: Array) -> Array:
        """Errors that are this large in the middle of each edge, and vanish at its ends."""
        edges = self._starts - np.arange(len(errors))[:, None]
        return floats(2 * np.sqrt(self._bulge) * errors.take(edges))

    def carried(self, fields: Array, share: Array | None = None) -> Array:
        """Linear in the slope, unless another share is given."""
        start, rise = self._ends(fields)
        rise *= self._t if share is None else share
        rise += start
        return rise

    def _ends(self, fields: Array) -> tuple[Array, Array]:
        """At the start of each bracket, and the rise to its end."""
        flat = fields.reshape(*fields.shape[:-2], -1)
        start, rise = flat.take(self._starts, axis=-1), flat.take(self._starts + 1, axis=-1)
        rise -= start
        return start, rise


def _passing(slope: Array, targets: Array) -> Indices:
    """The flat index of the last node of its row below each target. Even targets need no search."""
    passed = np.clip(np.ceil((slope - targets[0]) / (targets[1] - targets[0])), 0, len(targets)).astype(
        np.intp
    )
    passed[:, 0], passed[:, -1] = 0, len(targets)
    starts = np.arange(slope.size).reshape(slope.shape)[:, :-1]
    return np.repeat(starts, np.diff(passed).ravel()).reshape(len(slope), -1)


def _trapezoid_miss(at: Array, value: Array, slope: Array) -> Array:
    return floats(np.diff(value) - np.diff(at) / 2 * (slope[:, :-1] + slope[:, 1:]))
