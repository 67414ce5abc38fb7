"""Matrix products as if in twice the precision, from float64 alone, so that every platform agrees."""

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import chunks

_CHUNK_ELEMENTS = 30_000


def exact_product(matrix: Array, vector: Array) -> Array:
    """matrix @ vector, with its digits kept where the terms cancel."""
    result = np.empty(len(matrix))
    high, low = _halves(vector)
    for chunk in chunks(len(matrix), _CHUNK_ELEMENTS // len(vector)):
        rows = np.ascontiguousarray(matrix[chunk])
        terms = rows * vector
        # Dekker's product: what rounding took from each term.
        upper, lower = _halves(rows)
        lost = upper * high - terms + upper * low + lower * high + lower * low
        # Rump's extraction: parts that lie on one coarse grid add up without error.
        _, exponent = np.frexp(np.abs(terms).sum(axis=1, keepdims=True))
        shift = np.ldexp(4.0, exponent)
        coarse = terms + shift - shift
        result[chunk] = coarse.sum(axis=1) + (terms - coarse + lost).sum(axis=1)
    return result


def _halves(values: Array) -> tuple[Array, Array]:
    """Each has 26 bits, so that products of halves are exact."""
    stretched = values * (2.0**27 + 1)
    high = stretched - (stretched - values)
    return high, values - high
