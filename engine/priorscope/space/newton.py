"""ψ⁻¹ in any dimension: the minimum of the convex K(θ) − θ·z, by Newton's method in a trust region.

K is the cumulant function of the tilted prior, with gradient ψ and Hessian C, so one call of the kernel
gives a whole step. Convexity leaves no other minimum to find. The shortfall is Newton's decrement, half of
which estimates the error left in φ.

Where two parts of a prior compete far from both, K is a narrow valley. If that is curved, every long step
leaves it and is refused. So a search that crawls leaps by a whole step, and then finds the valley again.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, Mask, floats
from priorscope.kernels.moments import Kernel, Moments
from priorscope.matrices import sandwich, solve
from priorscope.progress import checkpoint

_STEPS_A_ROUND = 40
_LEAPS = np.array([1, 0.15, 0.02])  # in Newton's steps
_LONGEST_LEAP = 8  # times the tilt so far
_ROUNDING = 1e-13  # of a penalty
_VAST = 1e8  # a penalty whose rounding is a hundredth of the smallest tolerance of a map
# Past this penalty rounding hides the odds of two parts, so no tie is found, and only a clear gain counts.
_BLIND, _VISIBLE = 1e14, 1e-3


class Solution(NamedTuple):
    u: Array
    moments: Moments
    """At u, but with the penalty carried over to z."""
    shortfall: Array
    """The squared distance from ψ(u) to z, in posterior standard deviations."""

    def overwrite(self, where: Indices, other: "Solution", chosen: Indices) -> None:
        for mine, theirs in zip(
            (self.u, *self.moments, self.shortfall), (other.u, *other.moments, other.shortfall), strict=True
        ):
            mine[..., where] = theirs[..., chosen]


class Newton:
    """`basis` maps z to the coordinates that the gain sees, scaled to the prior's extent."""

    def __init__(self, kernel: Kernel, gain: Array, basis: Array) -> None:
        self._kernel, self._gain, self._basis = kernel, gain, basis
        seen = gain @ np.linalg.pinv(basis) if len(gain) < gain.shape[1] else gain / np.diag(basis)
        self._to_u = np.linalg.inv(seen).T
        self._stiffness = 1 + np.linalg.norm(seen, 2) ** 2

    def solve(
        self, z: Array, start: Array | None = None, tolerance: Array | float = 1e-21, most_steps: int = 1200
    ) -> Solution:
        tolerances = np.broadcast_to(tolerance, z.shape[1])
        u = self._gain @ z if start is None else start.copy()
        found, unfinished = self._descend(z, u, tolerances, min(most_steps, _STEPS_A_ROUND))
        for _ in range(most_steps // _STEPS_A_ROUND - 1):
            if not unfinished.size:
                break
            far = unfinished[found.shortfall[unfinished] > 1]
            owners = np.append(unfinished, np.tile(far, len(_LEAPS)))
            starts = np.hstack([found.u[:, unfinished], *self._leaps(z, found, far)])
            tried, going = self._descend(z[:, owners], starts, tolerances[owners], _STEPS_A_ROUND)
            # Each penalty is a lower bound, so the highest is best. A leap must win by more than rounding.
            merits = tried.moments.penalty.copy()
            merits[len(unfinished) :] -= 1e-3 + _ROUNDING * np.abs(merits[len(unfinished) :])
            order = np.lexsort((-merits, owners))
            best = order[np.searchsorted(owners[order], unfinished)]
            before, after = found.moments.penalty[unfinished], tried.moments.penalty[best]
            # A whole round that gains nothing has met rounding, and the next would be the same.
            least_gain = np.abs(before) * np.where(np.abs(before) < _BLIND, _ROUNDING, _VISIBLE)
            gains = (after - before > least_gain) | (tried.shortfall[best] < found.shortfall[unfinished] / 2)
            found.overwrite(unfinished, tried, best)
            unfinished = unfinished[np.isin(best, going) & gains]
        return found

    def _leaps(self, z: Array, found: Solution, which: Indices) -> list[Array]:
        miss = self._basis @ (found.moments.mean - z)[:, which]
        curvature = sandwich(self._basis, found.moments.cov)[..., which]
        reach = 1 + _LONGEST_LEAP * np.linalg.norm(np.linalg.solve(self._to_u, found.u[:, which]), axis=0)
        step = self._to_u @ solve(curvature, miss, np.linalg.norm(miss, axis=0) / reach)
        return [found.u[:, which] - share * step for share in _LEAPS]

    def _descend(self, z: Array, u: Array, tolerance: Array, most_steps: int) -> tuple[Solution, Indices]:
        """And the columns that ran out of steps."""
        moments = self._kernel(u)
        miss, curvature, value = self._state(z, u, moments)
        shortfall = _shortfall(curvature, miss)
        radius = 1 + 2 * self._stiffness * np.linalg.norm(miss, axis=0)
        rounding = 4e-16 * (1 + np.abs(self._basis) @ np.abs(z))
        active = np.flatnonzero(~is_within(tolerance, shortfall, value))
        for _ in range(most_steps):
            active = active[(np.abs(miss[:, active]) > rounding[:, active]).any(axis=0)]
            if not active.size:
                break
            checkpoint()
            gradient, bound = miss[:, active], radius[active]
            step = -solve(curvature[..., active], gradient)
            too_far = ~(np.abs(step).max(axis=0) < bound)
            damping = np.where(too_far, np.linalg.norm(gradient, axis=0) / bound, 0)
            step = -solve(curvature[..., active], gradient, damping) if too_far.any() else step
            trial_u = u[:, active] + self._to_u @ step
            trial = self._kernel(trial_u)
            new_miss, new_curvature, new_value = self._state(z[:, active], trial_u, trial)
            new_shortfall = _shortfall(new_curvature, new_miss)

            before, after = (gradient * step).sum(axis=0), (new_miss * step).sum(axis=0)
            change = new_value - value[active]
            # Close to the minimum the values drown in rounding, and only the gradient can judge.
            close = shortfall[active] < 1e-6
            better = np.where(
                close, new_shortfall < shortfall[active], (after <= 0) | (change < 0.02 * before)
            )
            # After an overshoot, aim for where the two tangents meet: between atoms that is the ridge.
            meet = np.clip(
                (change - after) / np.minimum(before - after, -1e-30 * np.abs(change - after) - 1e-300),
                0.02,
                0.7,
            )
            length = np.abs(step).max(axis=0)
            radius[active] = np.where(
                better, np.maximum(np.minimum(bound, 16 * length), 4 * length), meet * length
            )

            moved = active[better]
            u[:, moved], miss[:, moved], value[moved] = (
                trial_u[:, better],
                new_miss[:, better],
                new_value[better],
            )
            curvature[..., moved], shortfall[moved] = new_curvature[..., better], new_shortfall[better]
            for mine, theirs in zip(moments, trial, strict=True):
                mine[..., moved] = theirs[..., better]
            stalled = ~better & (shortfall[active] < 1e-13) | (radius[active] < 1e-13)
            active = active[~is_within(tolerance, shortfall, value)[active] & ~stalled]
        penalty = np.where(shortfall < 0.1, shortfall / 2, 0) - value
        return Solution(u, moments._replace(penalty=penalty), shortfall), active

    def _state(self, z: Array, u: Array, moments: Moments) -> tuple[Array, Array, Array]:
        """Gradient, Hessian and value. At the minimum the value is minus the penalty."""
        error = moments.mean - z
        seen = self._gain @ error
        value = (seen * (u - self._gain @ z - seen / 2)).sum(axis=0) - moments.penalty
        return self._basis @ error, sandwich(self._basis, moments.cov), value


def is_within(tolerance: Array | float, shortfall: Array, penalty: Array) -> Mask:
    """A vast penalty is held to a share of itself, since its rounding lets no shortfall go lower."""
    return shortfall <= tolerance * np.maximum(np.abs(penalty) / _VAST, 1)


def _shortfall(curvature: Array, miss: Array) -> Array:
    """The damping lets a direction without any variance count as solved once its miss is rounding."""
    return floats(
        np.abs(
            (miss * solve(curvature, miss, np.maximum(1e-9 * np.abs(miss).max(axis=0), 1e-24))).sum(axis=0)
        )
    )
