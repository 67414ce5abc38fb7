"""Stacks of small symmetric matrices, shaped (k, k, N). At k ≤ 2 formulas beat LAPACK tenfold."""

import numpy as np
from scipy.special import cosdg, sindg

from priorscope.arrays import Array, floats


def sandwich(matrix: Array, stack: Array) -> Array:
    """M·S·Mᵀ for each S."""
    rows = len(matrix)
    return floats(
        (matrix[:, None, :, None] * matrix[:, None])
        .reshape(rows**2, -1)
        .dot(stack.reshape(len(stack) ** 2, -1))
        .reshape(rows, rows, -1)
    )


def pivoted_svd(matrices: Array) -> tuple[Array, Array, Array]:
    """Over the last two axes. With the longest column first, a faint row keeps its digits."""
    order = np.argsort(-np.abs(matrices).max(axis=-2, keepdims=True))
    left, sizes, right = np.linalg.svd(np.take_along_axis(matrices, order, -1))
    return left, sizes, np.take_along_axis(right, np.argsort(order), -1)


def inverse(matrix: Array) -> Array:
    """It keeps the zeros of a triangle with its columns in any order, which pivoting would round."""
    order = np.argsort(np.count_nonzero(matrix, axis=0), kind="stable")
    return floats(np.linalg.inv(matrix[:, order])[np.argsort(order)])


def dots(first: Array, second: Array) -> Array:
    """Of two stacks of vectors, shaped (k, N)."""
    return floats(np.einsum("in,in->n", first, second))


def eigenvalues(stack: Array) -> Array:
    """Shaped (k, N), in rising order."""
    if len(stack) == 1:
        return stack[0, :]
    if len(stack) > 2:
        return np.linalg.eigvalsh(stack.T).T.astype(float)
    middle = (stack[0, 0] + stack[1, 1]) / 2
    radius = np.hypot((stack[0, 0] - stack[1, 1]) / 2, stack[0, 1])
    return np.array([middle - radius, middle + radius])


def solve(stack: Array, vectors: Array, damping: Array | float = 0.0) -> Array:
    """(S + damping·I)⁻¹v for covariances S, of which rounding may have made some slightly indefinite."""
    size = len(stack)
    diagonal = np.maximum(np.einsum("iin->in", stack), 0) * (1 + 1e-15) + (damping + 1e-150)
    if size == 1:
        return floats(vectors / diagonal[:1, :])
    if size > 2:
        damped = stack.copy()
        damped[np.arange(size), np.arange(size)] = diagonal * (1 + 1e-14)
        return np.linalg.solve(damped.T, vectors.T[:, :, None])[:, :, 0].T.astype(float)
    product = diagonal[0] * diagonal[1]
    determinant = np.maximum(product - stack[0, 1] ** 2, 1e-16 * product)
    adjugate_product: Array = diagonal[::-1] * vectors - stack[0, 1] * vectors[::-1]
    return floats(np.divide(adjugate_product, determinant))


def inverses(stack: Array) -> Array:
    identity = np.broadcast_to(np.eye(len(stack))[:, :, None], stack.shape)
    return np.array([solve(stack, column) for column in identity])


def rotation(degrees: float) -> Array:
    """Anticlockwise. Right angles are exact."""
    cos, sin = cosdg(degrees), sindg(degrees)
    return floats(np.array([[cos, -sin], [sin, cos]]) + 0.0)
