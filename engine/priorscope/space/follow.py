"""Follows one failure as the noise changes, which costs far less than to search afresh."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.accuracy import covariance_rounding
from priorscope.matrices import eigenvalues, sandwich
from priorscope.progress import checkpoint
from priorscope.space.climb import climb
from priorscope.space.problem import SpaceProblem

_PATIENCE = 1e7  # a failure ends at the top of a long, flat ridge


def failure_near(problem: SpaceProblem, witness: Array, change: float) -> Array | None:
    """A u that fails, given one that did before the noise was multiplied by `change`."""

    def margins(u: Array) -> Array:
        checkpoint()
        moments = problem.kernel(u := np.clip(u, -1e7, 1e7))
        largest = eigenvalues(sandwich(problem.gain, moments.cov))[-1]
        return floats(largest - 1 - covariance_rounding(u, problem.gain, moments))

    # The same y, the same tilt θ, and between them.
    starts = np.outer(witness, change ** np.array([-1, 0, 1]))
    return climb(margins, starts[:, [np.argmax(margins(starts))]], _PATIENCE)
