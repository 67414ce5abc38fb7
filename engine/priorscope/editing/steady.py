"""Samples that hold still while their prior is edited, by common random numbers.

Each choice among weights is a race of exponential clocks that are the same every time. When one weight
grows, only the samples that it wins change hands. A quantile function would shift them all.
"""

from functools import lru_cache

import numpy as np

from priorscope.arrays import Array, Indices
from priorscope.priors.base import Density, Prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.painted import LARGEST_SIDE, Painted
from priorscope.priors.product import Product

Seed = tuple[int, ...]
# A lattice starts at a whole or a half number of cells, where rounding must not tip the count.
_OFF_THE_LATTICE = 0.27


def steady_sample(prior: Prior, count: int, seed: Seed = (1,)) -> Array:
    """Independent draws, as rows. A small change of the prior moves few of them, or all a little."""
    weights, parts = zip(*prior.parts(), strict=True)
    winners = _race(np.array(weights)[:, None], _clocks((*seed, 0), len(parts), count))
    z = np.empty((count, prior.dimension))
    for k in np.unique(winners).tolist():
        z[winners == k] = _from_part(parts[k], count, (*seed, k + 1))[winners == k]
    return z


@lru_cache(maxsize=32)
def _from_part(part: Prior, count: int, seed: Seed) -> Array:
    rng = np.random.default_rng(seed)
    if isinstance(part, Painted):
        return _from_painting(part, count, seed) + part.spacing * rng.normal(size=(count, 2))
    if isinstance(part, Product):
        factors = [steady_sample(each, count, (*seed, k + 1)) for k, each in enumerate(part.factors)]
        return np.hstack(factors) @ part.turn.T
    if isinstance(part, Density) and not isinstance(part, Gaussian):
        # A family's own method may reject draws, after which all the later ones differ.
        return Density.variates(part, count, rng)[:, None]
    return part.variates(count, rng).reshape(count, -1)


def _from_painting(painting: Painted, count: int, seed: Seed) -> Array:
    """A row, and then a cell in it. Clocks belong to places in the plane, since a painting grows."""
    first = np.floor(painting.origin / painting.spacing + _OFF_THE_LATTICE) % LARGEST_SIDE
    of_columns, of_rows = (
        _clocks((*seed, axis + 1), LARGEST_SIDE, count).take(int(start) + np.arange(side), 0, mode="wrap")
        for axis, (start, side) in enumerate(zip(first, painting.weights.shape[::-1], strict=True))
    )
    rows = _race(painting.weights.sum(axis=1, keepdims=True), of_rows)
    columns = _race(painting.weights[rows].T, of_columns)
    return painting.origin + painting.spacing * np.column_stack([columns, rows])


def _race(weights: Array, clocks: Array) -> Indices:
    winners: Indices = (weights / clocks).argmax(axis=0)
    return winners


@lru_cache(maxsize=16)
def _clocks(seed: Seed, runners: int, count: int) -> Array:
    """A row for each runner. More runners leave the earlier rows as they are."""
    return np.random.default_rng(seed).exponential(size=(runners, count))
