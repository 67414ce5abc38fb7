"""Follows one failure as the noise changes, which costs far less than to search afresh."""

import numpy as np

from priorscope.arrays import Array
from priorscope.space.climb import climb
from priorscope.space.problem import SpaceProblem
from priorscope.space.search import clear_excess

_PATIENCE = 1e7  # a failure ends at the top of a long, flat ridge


def failure_near(problem: SpaceProblem, witness: Array, change: float) -> Array | None:
    """A u that fails, given one that did before the noise was multiplied by `change`."""

    def margins(u: Array) -> Array:
        u = np.clip(u, -1e7, 1e7)
        return clear_excess(u, problem.gain, problem.kernel(u))

    # The same y, the same tilt θ, and between them.
    starts = np.outer(witness, change ** np.array([-1, 0, 1]))
    return climb(margins, starts[:, [np.argmax(margins(starts))]], _PATIENCE)
