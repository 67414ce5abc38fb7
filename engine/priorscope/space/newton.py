"""ψ⁻¹ in any dimension: the minimum of the convex K(θ) − θ·z, by Newton's method in a trust region.

K is the cumulant function of the tilted prior, with gradient ψ and Hessian C, so one call of the kernel
gives a whole step. Convexity leaves no other minimum to find. The shortfall is Newton's decrement, half of
which estimates the error left in φ.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import Kernel, Moments
from priorscope.matrices import sandwich, solve
from priorscope.progress import checkpoint


class Solution(NamedTuple):
    u: Array
    moments: Moments
    """At u, but with the penalty carried over to z."""
    shortfall: Array
    """The squared distance from ψ(u) to z, in posterior standard deviations."""


class Newton:
    """`basis` maps z to the coordinates that the gain sees, scaled to the prior's extent."""

    def __init__(self, kernel: Kernel, gain: Array, basis: Array) -> None:
        self._kernel, self._gain, self._basis = kernel, gain, basis
        seen = gain @ np.linalg.pinv(basis) if len(gain) < gain.shape[1] else gain / np.diag(basis)
        self._to_u = np.linalg.inv(seen).T
        self._stiffness = 1 + np.linalg.norm(seen, 2) ** 2

    def solve(
        self, z: Array, start: Array | None = None, tolerance: Array | float = 1e-21, most_steps: int = 300
    ) -> Solution:
        u = self._gain @ z if start is None else start.copy()
        moments = self._kernel(u)
        miss, curvature, value = self._state(z, u, moments)
        shortfall = _shortfall(curvature, miss)
        radius = 1 + 2 * self._stiffness * np.linalg.norm(miss, axis=0)
        rounding = 4e-16 * (1 + np.abs(self._basis) @ np.abs(z))
        active = np.flatnonzero(shortfall > tolerance)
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
            active = active[(shortfall > tolerance)[active] & ~stalled]
        penalty = np.where(shortfall < 0.1, shortfall / 2, 0) - value
        return Solution(u, moments._replace(penalty=penalty), shortfall)

    def _state(self, z: Array, u: Array, moments: Moments) -> tuple[Array, Array, Array]:
        """Gradient, Hessian and value. At the minimum the value is minus the penalty."""
        error = moments.mean - z
        seen = self._gain @ error
        value = (seen * (u - self._gain @ z - seen / 2)).sum(axis=0) - moments.penalty
        return self._basis @ error, sandwich(self._basis, moments.cov), value


def _shortfall(curvature: Array, miss: Array) -> Array:
    """The damping lets a direction without any variance count as solved once its miss is rounding."""
    return floats(
        np.abs(
            (miss * solve(curvature, miss, np.maximum(1e-9 * np.abs(miss).max(axis=0), 1e-24))).sum(axis=0)
        )
    )
