"""The Legendre transform of a convex function on a lattice in the plane, one axis at a time."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats

_UNKNOWN = 1e9  # the doubt in a value that the lattice does not reach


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
            _roughness(self.across, self.value, self.slope[0], self.curvature[0, 0]),
            _roughness(self.up, self.value.T, self.slope[1].T, self.curvature[1, 1].T).T,
        )


class Conjugate(NamedTuple):
    value: Array
    slope: Array
    doubt: Array
    """An estimate of the value's error."""
    carried: Array


def conjugate(jet: Jet, across: Array, up: Array, carried: Array) -> Conjugate:
    """f*(w) = sup τ·w − f(τ) on an even grid of w, and the stack `carried` at the τ that attains it."""
    (first, mixed), (_, second) = jet.curvature
    # The curvature along the second axis, while the first slope is held.
    held = np.maximum(second - mixed**2 / np.maximum(first, 1e-100), 0)
    rows = _along_rows(
        jet.across,
        Conjugate(jet.value, jet.slope[0], np.zeros_like(held), np.vstack([[jet.slope[1], held], carried])),
        first,
        across,
    )
    value, tau, doubt, carried = (np.ascontiguousarray(each.mT) for each in rows)
    found = _along_rows(jet.up, Conjugate(-value, carried[0], doubt, carried[2:]), carried[1], up, tau)
    return Conjugate(*(each.mT for each in found))


def _along_rows(
    at: Array, rows: Conjugate, curvature: Array, targets: Array, earlier: Array | None = None
) -> Conjugate:
    """The transform of each row. Its slopes follow the `earlier` ones, of the axis that is done."""
    slope = np.maximum.accumulate(rows.slope, axis=1)
    passed = np.clip(np.ceil((slope - targets[0]) / (targets[1] - targets[0])), 0, len(targets)).astype(int)
    passed[:, 0], passed[:, -1] = 0, len(targets)
    starts = np.arange(slope.size).reshape(slope.shape)[:, :-1]
    bracket = np.repeat(starts, np.diff(passed).ravel()).reshape(len(slope), -1)

    def ends(field: Array) -> tuple[Array, Array]:
        """At the start of each target's bracket, and the rise to its end."""
        flat = field.reshape(*field.shape[:-2], -1)
        start, rise = flat.take(bracket, axis=-1), flat.take(bracket + 1, axis=-1)
        rise -= start
        return start, rise

    def between(field: Array, share: Array) -> Array:
        start, rise = ends(field)
        rise *= share
        rise += start
        return rise

    (tau, step), (low, rise), (value, gain) = map(ends, (np.tile(at, (len(slope), 1)), slope, rows.value))
    past = targets - low
    within = np.clip(past, 0, rise)
    t = within / np.maximum(rise, 1e-300)
    # The chord of the transform lies this far over the tangent from each end, at the other end.
    gap = step * rise
    right = np.clip(gain - step * low, 0, gap)
    left = gap - right
    bulge = t * (1 - t)
    cubic = bulge * (left + t * (right - left))
    transform = tau * targets - value + np.maximum(t * left - cubic, np.maximum(left - (1 - t) * gap, 0))
    transform += step * np.maximum(past - rise, 0)
    share = np.clip(t + 3 * bulge * (left - right) / np.maximum(gap, 1e-300), 0, 1)
    slopes = (tau + share * step)[None]
    rough = np.pad(_roughness(at, rows.value, slope, curvature), [(0, 0), (0, 1)]).take(bracket)
    doubt = between(rows.doubt, t) + 4 * bulge * rough + _UNKNOWN * (within != past)
    if earlier is not None:
        slopes = np.vstack([between(earlier, share), slopes])
    return Conjugate(transform, slopes, doubt, between(rows.carried, t))


def cubic_miss(at: Array, value: Array, slope: Array) -> Array:
    """On each edge along the rows, about what is missed by a rule that is exact for quadratics."""
    return np.abs(_trapezoid_miss(at, value, slope)) / 6


def _roughness(at: Array, value: Array, slope: Array, curvature: Array) -> Array:
    """The second term sees a kink in the middle of an edge, to which the first is blind."""
    return floats(
        cubic_miss(at, value, slope) + np.abs(_trapezoid_miss(at, slope, curvature)) * (np.diff(at) / 9)
    )


def _trapezoid_miss(at: Array, value: Array, slope: Array) -> Array:
    return floats(np.diff(value) - np.diff(at) / 2 * (slope[:, :-1] + slope[:, 1:]))
