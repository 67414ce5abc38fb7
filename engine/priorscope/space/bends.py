"""For a wide A: how ψ's image bends, which decides whether a distance from it is convex.

Let s = gain·z, f(s) the penalty on the image, and m(s) the image's unseen coordinates. The squared
distance adds −(z₂ − m)·m″ to f″, and z₂ is unbounded: φʰ is convex only if m is straight. The
absolute distance adds ±m″, so it needs f″ ≥ |m″|. Slopes are exact, and only their changes are used.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.accuracy import cancellation, covariance_rounding
from priorscope.kernels.moments import Moments
from priorscope.matrices import eigenvalues, sandwich, solve
from priorscope.rounding import EPSILON
from priorscope.space.problem import SpaceProblem


class Bends(NamedTuple):
    """The changes of f′ and m′ from each point of a path in u to the next, along the step in s."""

    penalty: Array
    """Raised by its rounding."""
    image: Array
    """One row for each unseen coordinate. Zero where rounding could explain it."""

    @classmethod
    def along(cls, problem: SpaceProblem, u: Array, moments: Moments) -> "Bends":
        gain, null, cov = problem.gain, problem.bases[1], moments.cov
        seen, variance = gain @ moments.mean, sandwich(gain, cov)
        # m′ is the regression of the unseen coordinates on the seen.
        slopes = np.array([solve(variance, each) for each in np.einsum("ai,ijn,rj->arn", null, cov, gain)])
        step = np.diff(seen)
        step /= np.linalg.norm(step, axis=0) + 1e-300
        turns = np.einsum("arn,rn->an", np.diff(slopes), step)

        rounding, least = covariance_rounding(u, gain, moments), np.maximum(eigenvalues(variance)[0], 1e-200)
        spread = np.abs(np.trace(cov)) + EPSILON * np.square(moments.mean).sum(axis=0) + 1e-100
        size = np.linalg.norm(gain)
        slope_doubt = (rounding * spread * size + cancellation(u, gain, moments) / size) / least
        turns[:, np.linalg.norm(turns, axis=0) <= slope_doubt[:-1] + slope_doubt[1:]] = 0
        pull_doubt = rounding * np.sqrt(np.abs(np.trace(variance))) + 8 * EPSILON * np.abs(u).sum(axis=0)
        return cls((np.diff(u - seen) * step).sum(axis=0) + pull_doubt[:-1] + pull_doubt[1:], turns)
