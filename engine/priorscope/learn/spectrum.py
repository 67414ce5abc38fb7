"""The SVD of a regression, with its small parts exact however far apart the columns' units lie."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.moments import chunks
from priorscope.matrices import dots
from priorscope.progress import checkpoint, tracked

_RANK_TOLERANCE = 1e-13
_FEW_ROWS = 100  # of an echelon, up to which care costs nothing that shows
_ROWS_AT_ONCE = 256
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
    """Of X·factor. A large X that is well conditioned needs less care, and is then far quicker."""
    rank, lengths = min(most_rows, *X.shape), np.linalg.norm(X, axis=0)
    if factor is None and rank > _FEW_ROWS and lengths.max() < _TAME * lengths.min():
        is_tall = len(X) >= X.shape[1]
        long, sizes, short = (each[..., :rank] for each in tame_svd(X if is_tall else X.T))
        if sizes[0] < _TAME * sizes[-1]:
            left, right = (long, short) if is_tall else (short, long)
            targets = y @ left
            misfit = float(np.square(y - left @ targets).sum())
            return Spectrum(sizes, right, targets, misfit, sizes[0] / sizes[-1])
    rows, targets, misfit, condition = echelon(X, y, most_rows)
    left, sizes, right = graded_svd(rows if factor is None else rows @ factor)
    return Spectrum(sizes, right, left.T @ targets, misfit, condition)


def tame_svd(tall: Array) -> tuple[Array, Array, Array]:
    """Left vectors, falling singular values and right vectors, in half of LAPACK's memory and less time.

    The Gram matrix squares the condition, so it settles only the large values. The rest are cleared of
    those directions, and have a Gram matrix of their own.
    """
    right = _principal_axes(tall)
    scores = tall @ right
    squares = dots(scores, scores)
    count = np.count_nonzero(squares > squares[0] / _TAME)
    overlap = scores[:, :count].T @ scores[:, count:] / squares[:count, None]
    for columns in (scores, right):
        columns[:, count:] -= columns[:, :count] @ overlap
    turn = _principal_axes(scores[:, count:])
    for columns in (scores, right):
        columns[:, count:] = columns[:, count:] @ turn
    sizes = np.sqrt(dots(scores, scores))
    scores /= np.where(sizes > 0, sizes, 1)
    return scores, sizes, right


def _principal_axes(tall: Array) -> Array:
    gram = -(tall.T @ tall)
    checkpoint()
    return floats(np.linalg.eigh(gram).eigenvectors)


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
    squares = floats(1 - dots(inside.T, inside.T))
    # That difference cancels for the unit rows that lie nearly inside, so those are projected out, twice.
    close = np.flatnonzero(squares < 0.01)
    for chunk in chunks(len(close), _ROWS_AT_ONCE):
        rows = close[chunk]
        outside = floats(rows[:, None] == np.arange(len(basis))) if factor is None else factor[rows]
        outside -= inside[rows] @ basis.T
        outside -= outside @ basis @ basis.T
        squares[rows] = np.square(outside).sum(axis=1)
    return squares
