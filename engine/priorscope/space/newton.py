"""ψ⁻¹ in any dimension: the minimum of the convex K(θ) − θ·z, by Newton's method in a trust region.

K is the cumulant function of the tilted prior, with gradient ψ and Hessian C, so one call of the kernel
gives a whole step. Convexity leaves no other minimum to find. The shortfall is Newton's decrement, half of
which estimates the error left in φ.

Where two parts of a prior compete far from both, K is a narrow valley. If that is curved, every long step
leaves it and is refused. So a search that crawls starts again at a temperature that widens the valley, and
follows the minimum as it cools.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, Mask, floats
from priorscope.kernels.moments import BlendedKernel, Kernel, Moments
from priorscope.matrices import inverse, sandwich, solve
from priorscope.progress import checkpoint

_STEPS_A_ROUND = 40
# Temperatures, as shares of the size of K. Under the last, rounding would hide the odds of two parts.
_HOTTEST, _COOLING, _COLDEST = 1 / 300, 30.0, 1e-12
_MOST_TEMPERATURES, _MOST_HEATINGS = 24, 6
_CRAWLING = 1e-4  # a shortfall after one round; towards a corner or a wall it falls further
_WARM_TOLERANCE = 1e-9  # a shortfall; a part of weight w shows in it only as w
_ROUNDING = 1e-13  # of a penalty
_VAST = 1e8  # a penalty whose rounding is a hundredth of the smallest tolerance of a map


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
    """`basis` maps z to the coordinates that the gain sees, scaled to the prior's extent.

    A prior `is_flat` if it does not span them all.
    """

    def __init__(self, kernel: Kernel, gain: Array, basis: Array, is_flat: bool = False) -> None:
        self._kernel, self._gain, self._basis, self._is_flat = kernel, gain, basis, is_flat
        seen = gain @ np.linalg.pinv(basis) if len(gain) < gain.shape[1] else gain / np.diag(basis)
        self._to_tilt, self._to_u = seen.T, inverse(seen).T
        self._stiffness = 1 + np.linalg.norm(seen, 2) ** 2

    def solve(
        self, z: Array, start: Array | None = None, tolerance: Array | float = 1e-21, most_steps: int = 1200
    ) -> Solution:
        tolerances = np.broadcast_to(tolerance, z.shape[1])
        u = self._gain @ z if start is None else start.copy()
        found, unfinished = self._descend(z, u, tolerances, min(most_steps, _STEPS_A_ROUND))
        crawling = unfinished[found.shortfall[unfinished] > _CRAWLING]
        if crawling.size and most_steps >= _STEPS_A_ROUND and isinstance(self._kernel, BlendedKernel):
            unfinished = np.setdiff1d(unfinished, self._by_cooling(z, found, crawling, tolerances))
        for _ in range(most_steps // _STEPS_A_ROUND - 1):
            if not unfinished.size:
                break
            tried, going = self._descend(z[:, unfinished], found.u[:, unfinished], tolerances[unfinished])
            before, after = found.moments.penalty[unfinished], tried.moments.penalty
            # A whole round that gains nothing has met rounding, and the next would be the same.
            gains = after - before > _ROUNDING * np.abs(before)
            gains |= tried.shortfall < found.shortfall[unfinished] / 2
            found.overwrite(unfinished, tried, np.arange(len(unfinished)))
            unfinished = unfinished[going[gains[going]]]
        return found

    def _by_cooling(self, z: Array, found: Solution, which: Indices, tolerances: Array) -> Indices:
        """Mends those columns of `found`, and gives the ones that it has finished."""
        z, u, before = z[:, which], found.u[:, which], found.moments.penalty[which]
        temperature = np.maximum(_HOTTEST * self._size(z, u, before), 1)
        settled, warm = np.full_like(u, np.nan), np.arange(len(which))
        for count in range(_MOST_TEMPERATURES):
            warm = warm[np.isfinite(settled[0, warm]) | (count <= _MOST_HEATINGS)]
            if not warm.size:
                break
            now = temperature[warm]
            (at, moments, _), going = self._descend(z[:, warm], u[:, warm], _WARM_TOLERANCE, temperature=now)
            is_settled = ~np.isin(np.arange(len(warm)), going)
            coldest = np.maximum(_COLDEST * self._size(z[:, warm], at, moments.penalty), 1)
            # One that has never settled was not hot enough. The minimum moves in step with the temperature.
            held = now * np.where(np.isnan(settled[0, warm]), _COOLING, 1)
            temperature[warm] = np.where(is_settled, np.maximum(now / _COOLING, coldest), held)
            share = is_settled * np.maximum(1 - temperature[warm] / now, 0) / (_COOLING - 1)
            u[:, warm] = at + share * np.nan_to_num(at - settled[:, warm])
            settled[:, warm[is_settled]] = at[:, is_settled]
            warm = warm[~is_settled | (temperature[warm] > coldest)]
        cooled, going = self._descend(z, u, tolerances[which], temperature=temperature)
        # Each penalty is a lower bound, so the highest is best.
        is_taken = (cooled.moments.penalty > before - 10 * temperature) & np.isfinite(settled[0])
        is_taken[warm] = False
        found.overwrite(which[is_taken], cooled, np.flatnonzero(is_taken))
        return np.setdiff1d(which[is_taken], which[going])

    def _size(self, z: Array, u: Array, penalty: Array) -> Array:
        """Of the terms of K."""
        return floats(np.abs(self._to_tilt @ (u - self._gain @ z)).sum(axis=0) + np.abs(penalty))

    def _descend(
        self,
        z: Array,
        u: Array,
        tolerance: Array | float,
        most_steps: int = _STEPS_A_ROUND,
        temperature: Array | None = None,
    ) -> tuple[Solution, Indices]:
        """And the columns that ran out of steps. At a temperature, the shortfall is in units of it."""
        heat = np.ones(z.shape[1]) if temperature is None else temperature

        def posterior(at: Array, columns: Indices | slice) -> Moments:
            if temperature is not None and isinstance(self._kernel, BlendedKernel):
                return self._kernel.tempered(at, temperature[columns])
            return self._kernel(at)

        stepper = _damped_step if temperature is None or self._is_flat else _shortened_step
        moments = posterior(u, slice(None))
        miss, curvature, value = self._state(z, u, moments)
        shortfall = _shortfall(curvature * heat, miss)
        radius = 1 + 2 * self._stiffness * np.linalg.norm(miss, axis=0)
        rounding = 4e-16 * (1 + np.abs(self._basis) @ np.abs(z))
        active = np.flatnonzero(~is_within(tolerance, shortfall, value / heat))
        for _ in range(most_steps):
            active = active[(np.abs(miss[:, active]) > rounding[:, active]).any(axis=0)]
            if not active.size:
                break
            checkpoint()
            gradient, bound = miss[:, active], radius[active]
            step = stepper(curvature[..., active], gradient, bound)
            trial_u = u[:, active] + self._to_u @ step
            trial = posterior(trial_u, active)
            new_miss, new_curvature, new_value = self._state(z[:, active], trial_u, trial)
            new_shortfall = _shortfall(new_curvature * heat[active], new_miss)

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
            active = active[~is_within(tolerance, shortfall, value / heat)[active] & ~stalled]
        penalty = np.where(shortfall < 0.1, heat * shortfall / 2, 0) - value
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


def _damped_step(curvature: Array, gradient: Array, longest: Array) -> Array:
    """Damping keeps rounding from leading it off where there is no variance, as at a corner."""
    step = -solve(curvature, gradient)
    too_far = ~(np.abs(step).max(axis=0) < longest)
    damping = np.where(too_far, np.linalg.norm(gradient, axis=0) / longest, 0)
    return -solve(curvature, gradient, damping) if too_far.any() else step


def _shortened_step(curvature: Array, gradient: Array, longest: Array) -> Array:
    """Damping would turn it by the prior's extents, which say nothing of the shape of distant parts."""
    size = np.abs(np.trace(curvature)) + 1e-300
    way = -solve(curvature / size, gradient)
    return floats(way / np.maximum(size, np.abs(way).max(axis=0) / longest))


def _shortfall(curvature: Array, miss: Array) -> Array:
    """The damping lets a direction without any variance count as solved once its miss is rounding."""
    return floats(
        np.abs(
            (miss * solve(curvature, miss, np.maximum(1e-9 * np.abs(miss).max(axis=0), 1e-24))).sum(axis=0)
        )
    )
