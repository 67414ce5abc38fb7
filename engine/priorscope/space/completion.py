"""The penalty for a wide A. The data fix φ along ψ's image only; h extends it across what A does not see."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.matrices import sandwich, solve
from priorscope.space.problem import SpaceProblem

Distance = Callable[[Array, Array], Array]
"""h(z₂, ψ₂), with coordinates on the last axis. It is zero where the two agree, and positive elsewhere."""
Choice = Literal["squared", "absolute", "convex"] | Distance

DISTANCES: dict[str, Distance] = {
    "squared": lambda z, psi: np.square(z - psi).sum(axis=-1) / 2,
    "absolute": lambda z, psi: np.linalg.norm(z - psi, axis=-1),
}
# The convex choice is the limit of a measurement that also sees the null space, ever more faintly.
# Its error is the square of this.
_FAINT = 1e-5


class Completion:
    def __init__(self, problem: SpaceProblem) -> None:
        self._problem = problem
        self._null = problem.bases[1]
        self._extent = float(np.ptp(problem.outline.landmarks @ self._null.T, axis=0).max()) or 1.0

    @property
    def offers_convex(self) -> bool:
        return not len(self._problem.outline.heavy_rays)

    @cached_property
    def convex(self) -> SpaceProblem:
        """The problem whose own penalty is K*(z) − ½zᵀΛz."""
        if not self.offers_convex:
            raise InputError("the convex choice of h needs tails no heavier than exponential")
        return SpaceProblem(
            self._problem.prior, np.vstack([self._problem.gain, _FAINT / self._extent * self._null])
        )

    def penalty(self, z: Array, h: Choice, origin: Array) -> Array:
        _, (penalty, mean, _) = self._problem.invert(z)
        inside = np.isfinite(penalty)
        penalty[inside] += self._distance(h, z[:, inside] + origin, mean[:, inside] + origin)
        return penalty

    def gradient(self, z: Array, h: Choice, origin: Array) -> Array:
        gain, null = self._problem.gain, self._null
        u, (_, mean, cov) = self._problem.invert(z)
        offset = null @ (z - mean)
        if h == "squared":
            by_z, by_psi = offset, -offset
        elif h == "absolute":
            by_z = offset / np.maximum(np.linalg.norm(offset, axis=0), 1e-300)
            by_psi = -by_z
        else:
            here, there = z + origin, mean + origin
            by_z = self._differences(lambda point: self._distance(h, point, there), here, null)
            by_psi = self._differences(lambda point: self._distance(h, here, point), there, null)
        # ψ₂ follows gain·z along the regression of the unseen coordinates on the seen.
        carried = solve(sandwich(gain, cov), gain @ np.einsum("ijn,jn->in", cov, null.T @ by_psi))
        return gain.T @ (u - gain @ z + carried) + null.T @ by_z

    def hessian(self, z: Array, h: Choice, origin: Array) -> Array:
        """By differences of the gradient: the exact form needs third moments."""
        hessian = self._differences(lambda point: self.gradient(point, h, origin), z, np.eye(len(z)))
        return (hessian + hessian.transpose(1, 0, 2)) / 2

    def _differences(self, function: Callable[[Array], Array], z: Array, directions: Array) -> Array:
        step = 1e-6 * self._extent
        return np.array(
            [(function(z + d) - function(z - d)) / (2 * step) for d in step * directions[:, :, None]]
        )

    def _distance(self, h: Choice, z: Array, psi: Array) -> Array:
        distance = DISTANCES.get(h) if isinstance(h, str) else h
        if not callable(distance):
            raise InputError(f'h must be "squared", "absolute", "convex" or a function, not {h!r}')
        values = np.asarray(distance((self._null @ z).T, (self._null @ psi).T), float)
        if values.size != z.shape[1]:
            raise InputError(
                f"h must give one number for each point, but gave {values.size} for {z.shape[1]}"
            )
        return values.ravel()
