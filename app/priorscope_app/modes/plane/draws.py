"""Where a 2-D prior's mass is, told by draws that are the same in every frame."""

from functools import lru_cache

import numpy as np

from priorscope import Prior
from priorscope.arrays import Array

_COUNT = 2000
_OUTLIERS = _COUNT // 50
# Left to right, as a surface is first seen.
_ACROSS = np.array([0.93, 0.37])


@lru_cache(maxsize=4)
def draws_from(prior: Prior) -> Array:
    """As rows."""
    return prior.sample(_COUNT, rng=0)


@lru_cache(maxsize=4)
def flanks(prior: Prior) -> Array:
    """Two rows, on opposite sides of the mass. φ is low there, so a bump stands clear of their chord."""
    draws = draws_from(prior)
    spread = np.cov(draws.clip(*np.sort(draws, axis=0)[[_OUTLIERS, -_OUTLIERS]]).T)
    # A long prior pulls the direction along its length.
    ranked = draws[np.argsort(draws @ spread @ _ACROSS)]
    return np.array([each[_OUTLIERS : _COUNT // 5].mean(axis=0) for each in (ranked, ranked[::-1])])
