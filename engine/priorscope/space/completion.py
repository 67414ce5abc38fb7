"""The penalty for a wide A. The data fix φ along ψ's image only; h extends it across what A does not see."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.errors import InputError
from priorscope.kernels.moments import Moments
from priorscope.matrices import inverses, sandwich, solve
from priorscope.space.bends import Bends
from priorscope.space.convexity import MOST_TIED, Convexity
from priorscope.space.gaussians import gaussians_of, is_narrow
from priorscope.space.hull import Hull
from priorscope.space.marginals import is_gaussian, sole_pair
from priorscope.space.problem import SpaceProblem
from priorscope.space.search import Search, search
from priorscope.space.ties import Ties
from priorscope.verdict import LOG_CONCAVE, Verdict

Distance = Callable[[Array, Array], Array]
"""h(z₂, ψ₂), with coordinates on the last axis. It is zero where the two agree, and positive elsewhere."""
NullSpaceTerm = Literal["squared", "absolute", "convex"] | Distance

DISTANCES: dict[str, Distance] = {
    "squared": lambda z, psi: np.square(z - psi).sum(axis=-1) / 2,
    "absolute": lambda z, psi: np.linalg.norm(z - psi, axis=-1),
}
# The convex choice is the limit of a measurement that also sees the null space, ever more faintly.
# Its error is the square of this.
_FAINT = 1e-5
_STEP = 1e-4  # in posterior standard deviations
_VALUE_ROUNDING = 1e-7  # the accuracy of φ behind a product
_BEYOND = np.geomspace(0.1, 1e3, 120)


class Completion:
    def __init__(self, problem: SpaceProblem, evidence: Convexity) -> None:
        self._problem, self._evidence = problem, evidence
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

    def penalty(self, z: Array, h: NullSpaceTerm, origin: Array) -> Array:
        _, (penalty, mean, _) = self._problem.invert(z)
        inside = np.isfinite(penalty)
        penalty[inside] += self._distance(h, z[:, inside] + origin, mean[:, inside] + origin)
        return penalty

    def gradient(self, z: Array, h: NullSpaceTerm, origin: Array) -> Array:
        gain = self._problem.gain
        u, moments = self._problem.invert(z)
        return gain.T @ (u - gain @ z) + self._distance_gradient(z, moments, h, origin)

    def hessian(self, z: Array, h: NullSpaceTerm, origin: Array) -> Array:
        """The term in h needs third moments, so it is differenced: in u, where no step can cross a wall."""
        problem, gain, null = self._problem, self._problem.gain, self._null
        u, moments = problem.invert(z)
        inside, hessian = np.isfinite(u).all(axis=0), np.full((len(z), *z.shape), np.nan)
        if not inside.any():
            return hessian
        z, u, moments = z[:, inside], u[:, inside], Moments(*(each[..., inside] for each in moments))
        variance = sandwich(gain, moments.cov)
        step = _STEP / np.maximum(np.sqrt(np.abs(np.trace(variance))), min(problem.span, 1) / 10)
        by_u = self._differences(
            lambda at: self._distance_gradient(z, problem.kernel(at), h, origin), u, np.eye(len(u)), step
        )
        by_unseen = self._differences(lambda at: self._distance_gradient(at, moments, h, origin), z, null)
        # u follows gain·z at the inverse of the seen variance.
        rate = inverses(variance)
        whole = sandwich(gain.T, rate - np.eye(len(u))[:, :, None])
        whole += np.einsum("ri,rsn,sjn->ijn", gain, rate, by_u) + np.einsum("ai,ajn->ijn", null, by_unseen)
        hessian[..., inside] = (whole + whole.transpose(1, 0, 2)) / 2
        return hessian

    def _distance_gradient(self, z: Array, moments: Moments, h: NullSpaceTerm, origin: Array) -> Array:
        gain, null, (_, mean, cov) = self._problem.gain, self._null, moments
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
        return gain.T @ carried + null.T @ by_z

    def convexity(self, h: NullSpaceTerm, origin: Array) -> Verdict:
        """Of φʰ. A witness is a u: the failure lies at some z with gain·z = gain·ψ(u).

        The least of φʰ over the unseen coordinates is the penalty of p_Y, which must be convex too.
        """
        if h == "convex":
            whole = self.convex
        else:
            self._distance(h, origin, origin)  # refuses an h that is no choice
        if not self._evidence.is_convex() or (isinstance(h, str) and self._is_flat()):
            return self._evidence.verdict
        if h == "convex":
            return self._of_convex_choice(whole)
        return self._of_distance(h) if isinstance(h, str) else self._of_function(h, origin)

    def _is_flat(self) -> bool:
        """Whether the unseen coordinates are a linear function of the seen, plus something independent."""
        problem = self._problem
        if product := sole_pair(problem.prior):
            seen = np.abs(problem.gain[0] @ product.turn)
            if seen.min() <= 1e-14 * seen.max() or all(map(is_gaussian, product.factors)):
                return True
        mixture = gaussians_of(problem.prior)
        is_one_gaussian = mixture is not None and len(mixture.means) == 1
        return is_one_gaussian or problem.hull.dimension in (0, Hull(problem.outline).dimension)

    def _of_convex_choice(self, whole: SpaceProblem) -> Verdict:
        """Its Hessian is C⁻¹ − Λ, under every exponential tilt of the unseen coordinates."""
        problem, gain, tilts = self._problem, self._problem.gain, self._null / self._extent
        if problem.outline.is_log_concave:
            return LOG_CONCAVE
        if not len((seen := problem.outline.mapped(gain)).rays) and is_narrow(seen.corners):
            return Verdict(True, "A sees the prior as at most two noise widths across")
        stretch = np.append(np.ones(len(gain)), np.full(len(tilts), 1 / _FAINT))[:, None]

        def tilted(u: Array) -> Moments:
            return whole.kernel(stretch * u)

        if (mixture := gaussians_of(problem.prior)) and len(mixture.means) <= MOST_TIED:
            ties = Ties(mixture, gain, tilts)
            found = Search(ties.failure(), ties.reach)
        else:
            found = search(tilted, np.vstack([gain, tilts]), problem.outline.landmarks, judged=len(gain))
        if found.witness is None:
            return Verdict.searched(found.reach)
        u = problem.invert(tilted(found.witness[:, None]).mean)[0][:, 0]
        return Verdict(False, "it bends down away from the curve of ψ").at(
            u if np.isfinite(u).all() else None
        )

    def _of_distance(self, h: str) -> Verdict:
        u = self._paths()
        bends = Bends.along(self._problem, u, self._problem.kernel(u))
        margins = np.linalg.norm(bends.image, axis=0) - (np.abs(bends.penalty) if h == "absolute" else 0)
        if margins.max() <= 0:
            return Verdict.searched(_BEYOND[-1])
        worst = np.argmax(margins / (np.linalg.norm(np.diff(u), axis=0) + 1e-300))
        reason = f"the curve of ψ bends, and the {h} distance from it bends down"
        return Verdict(False, reason, witness=u[:, worst : worst + 2].mean(axis=1))

    def _paths(self) -> Array:
        """Values of u along lines through the prior's bulk, and far beyond it."""
        marks = self._problem.gain @ self._problem.outline.landmarks.T
        rank, half = len(marks), self._problem.span / 2 + 3
        beyond = half + _BEYOND * max(1, 1 / (self._problem.span or 1), half / 30)
        along = np.concatenate([-beyond[::-1], np.linspace(-half, half, 400), beyond])
        directions = np.random.default_rng(0).normal(size=(rank, 6 * rank - 5))
        lines = (directions / np.linalg.norm(directions, axis=0))[:, :, None] * along
        return floats(lines.reshape(rank, -1) + (marks.min(axis=1) + marks.max(axis=1))[:, None] / 2)

    def _of_function(self, h: Distance, origin: Array) -> Verdict:
        """Only values are known, so φʰ is compared with its chords."""
        rng, u = np.random.default_rng(0), self._paths()
        u = u[:, rng.integers(u.shape[1], size=600)]
        z = self._problem.kernel(u).mean
        z += self._null.T @ rng.normal(0, self._extent, (len(self._null), 600)) * rng.random(600) ** 2
        step = rng.normal(0, self._extent, z.shape) * np.geomspace(1e-3, 0.3, 600)
        values = np.array([self.penalty(z + side * step, h, origin) for side in (-1, 0, 1)])
        inside = np.isfinite(values).all(axis=0)
        left, middle, right = values[:, inside]
        margins = (middle - (left + right) / 2) / (1 + np.abs(middle))
        if (margins > _VALUE_ROUNDING).any():
            return Verdict(False, "it rises above one of its chords").at(u[:, inside][:, margins.argmax()])
        return Verdict.searched(self._problem.span)

    def _differences(
        self, function: Callable[[Array], Array], at: Array, directions: Array, step: Array | None = None
    ) -> Array:
        size = 1e-6 * self._extent if step is None else step
        return np.array(
            [(function(at + d) - function(at - d)) / (2 * size) for d in size * directions[:, :, None]]
        )

    def _distance(self, h: NullSpaceTerm, z: Array, psi: Array) -> Array:
        distance = DISTANCES.get(h) if isinstance(h, str) else h
        if not callable(distance):
            raise InputError(f'h must be "squared", "absolute", "convex" or a function, not {h!r}')
        values = np.asarray(distance((self._null @ z).T, (self._null @ psi).T), float)
        if values.size != z.shape[1]:
            raise InputError(
                f"h must give one number for each point, but gave {values.size} for {z.shape[1]}"
            )
        return values.ravel()
