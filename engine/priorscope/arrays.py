"""The array types of the engine, and the door through which users' numbers become arrays."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from priorscope.errors import InputError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Interval = tuple[float, float]
Listed = float | Sequence[float | Sequence[float] | NDArray[Any]] | NDArray[Any]
"""A user's vector or matrix. Under `ArrayLike`, mypy refuses rows such as [[1, 0], [0, 0.5]]."""

# Squares of products of such numbers still fit a float.
LARGEST = 1e50
SMALLEST = 1 / LARGEST

_SHAPES = {0: "a number", 1: "a list of numbers", 2: "a list of rows of numbers, all of one length"}


def floats(value: ArrayLike) -> Array:
    """Tells the type checker what NumPy's own annotations lose track of."""
    return np.asarray(value, dtype=np.float64)


def numbers(name: str, value: object, *ranks: int) -> Array:
    """`value` as finite floats with one of the given numbers of axes, or with any if none is given."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or (ranks and array.ndim not in ranks):
        expected = " or ".join(_SHAPES[rank] for rank in ranks) or "numbers"
        raise InputError(f"{name} must be {expected}, not {reprlib.repr(value)}")
    array = floats(array)
    if not -LARGEST <= array.min(initial=0) <= array.max(initial=0) <= LARGEST:
        raise InputError(f"{name} must be finite, and at most {LARGEST:g} in size")
    return array


def lattice(across: Array, up: Array) -> Array:
    """Every pair as a column, `across` running fastest."""
    return np.array([np.tile(across, len(up)), np.repeat(up, len(across))])


def frozen(array: Array) -> Array:
    """A private copy that cannot be changed."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def covariance_factor(name: str, matrix: Array) -> Array:
    """The Cholesky factor of a covariance matrix, which must be symmetric and positive definite."""
    if matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise InputError(f"{name} must be a square matrix, not {matrix.shape[0]} × {matrix.shape[1]}")
    variances = np.diag(matrix)
    if (variances < SMALLEST**2).any():
        raise InputError(f"{name} must be positive definite, but a variance on its diagonal is not positive")
    stds = np.sqrt(variances)
    correlation = matrix / np.outer(stds, stds)
    if np.abs(correlation - correlation.T).max() > 1e-10:
        raise InputError(f"{name} must be symmetric")
    if np.linalg.eigvalsh(correlation)[0] < 1e-14:
        raise InputError(f"{name} must be positive definite, but it is singular or has a negative direction")
    return np.linalg.cholesky((matrix + matrix.T) / 2).astype(float)


def merged_columns(first: ArrayLike, second: ArrayLike) -> Array:
    """The columns of both tables, in the order of their first row and without repeats in it."""
    table = np.concatenate([first, second], axis=1)
    return floats(table.take(np.unique(table[0], return_index=True)[1], axis=1))


def runs(counts: Indices) -> tuple[Indices, Indices]:
    """Lay runs of the given lengths end to end: each element's run, and its place within that run."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def interior_points(low: Array, high: Array, pieces: Indices) -> Array:
    """The points that cut each interval into its number of equal pieces."""
    owner, place = runs(pieces - 1)
    return low[owner] + (high - low)[owner] * ((place + 1) / pieces[owner])


def united(intervals: Array) -> Array:
    """Rows of (low, high), sorted, with those that meet made one."""
    low, high = intervals[np.argsort(intervals[:, 0])].T
    high = np.maximum.accumulate(high)
    apart = low[1:] > high[:-1]
    return np.column_stack([np.append(low[:1], low[1:][apart]), np.append(high[:-1][apart], high[-1:])])
