"""The SVD of a regression, with its small parts exact however far apart the columns' units lie."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.progress import checkpoint, tracked

_RANK_TOLERANCE = 1e-13
_FEW_ROWS = 100  # of an echelon, up to which care costs nothing that shows
_TAME = 1e5  # a condition under which the smallest singular value keeps ten digits


class Echelon(NamedTuple):
    """‖y − Xw‖² = ‖targets − rows·w‖² + least_misfit, and the rows are independent."""

    rows: Array
    targets: Array
    least_misfit: float
    condition: float
    """Roughly, once the columns are scaled."""


class Spectrum(NamedTuple):
    """‖y − Xw‖² = ‖targets − sizes·rightᵀw‖² + least_misfit, and the sizes are positive."""

    sizes: Array
    right: Array
    targets: Array
    least_misfit: float
    condition: float


def spectrum(X: Array, y: Array, most_rows: int, factor: Array | None) -> Spectrum:
    """Of X·factor. A large X that is well conditioned needs no care, and LAPACK is then ten times as fast."""
    rank, lengths = min(most_rows, *X.shape), np.linalg.norm(X, axis=0)
    if factor is None and rank > _FEW_ROWS and lengths.max() < _TAME * lengths.min():
        right, sizes, left = np.linalg.svd(X.T, full_matrices=False)
        checkpoint()
        if sizes[0] < _TAME * sizes[rank - 1]:
            targets = left[:rank] @ y
            misfit = float(np.square(y - targets @ left[:rank]).sum())
            return Spectrum(sizes[:rank], right[:, :rank], targets, misfit, sizes[0] / sizes[rank - 1])
    rows, targets, misfit, condition = echelon(X, y, most_rows)
    left, sizes, right = graded_svd(rows if factor is None else rows @ factor)
    return Spectrum(sizes, right, left.T @ targets, misfit, condition)


def echelon(X: Array, y: Array, most_rows: int) -> Echelon:
    """Gram-Schmidt, largest column first.

    What is left of a column is dropped once it is only rounding, which could outweigh a small column.
    """
    rest, found, condition = np.vstack([X.T, y]), [], 1.0
    rounding = np.linalg.norm(X, axis=0)
    for _ in tracked(range(min(most_rows, X.shape[1]))):
        lengths = np.sqrt(np.einsum("ij,ij->i", rest[:-1], rest[:-1]))
        spent = np.flatnonzero(lengths <= _RANK_TOLERANCE * rounding)
        rest[spent], lengths[spent] = 0, 0
        if not lengths.any():
            break
        pivot = np.argmax(lengths)
        direction = rest[pivot] / lengths[pivot]
        found.append(row := rest @ direction)
        rest -= np.outer(row, direction)
        growth = rounding[pivot] / lengths[pivot]
        rounding, condition = np.hypot(rounding, growth * row[:-1]), max(condition, growth)
    table = np.reshape(found, (-1, len(rest)))
    return Echelon(table[:, :-1], table[:, -1], float(rest[-1] @ rest[-1]), condition)


def graded_svd(rows: Array) -> tuple[Array, Array, Array]:
    """Left vectors, singular values and right vectors of independent rows, by Jacobi's method."""
    from scipy.linalg.lapack import dgejsv

    if not len(rows):
        return np.empty((0, 0)), np.empty(0), rows.T
    # These jobs allow for any scaling of both rows and columns, and take no small value for zero.
    sizes, right, left, work, *_ = dgejsv(rows.T, joba=2, jobr=0, jobp=0)
    return left, sizes * (work[0] / work[1]), right


def squares_outside(basis: Array, factor: Array | None) -> Array:
    """The squared distance from the span of `basis` to each row of `factor`, or else to each axis."""
    if basis.shape[0] == basis.shape[1]:
        return np.zeros(len(basis))
    inside = basis if factor is None else factor @ basis
    squares = floats(1 - np.square(inside).sum(axis=1))
    # That difference cancels for the unit rows that lie nearly inside, so those are projected out, twice.
    close = np.flatnonzero(squares < 0.01)
    outside = floats(close[:, None] == np.arange(len(basis))) if factor is None else factor[close]
    for _ in range(2):
        outside = outside - outside @ basis @ basis.T
    squares[close] = np.square(outside).sum(axis=1)
    return squares
