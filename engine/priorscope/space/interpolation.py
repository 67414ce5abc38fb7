"""Fields on a lattice in the plane, read at scattered points. Their last two axes are (up, across)."""

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.space.transform import cubic_miss


class Stencil:
    """The bilinear weights of some points. Those beyond the lattice take the values on its rim."""

    def __init__(self, across: Array, up: Array, points: Array) -> None:
        from scipy.sparse import csr_array

        (column, s), (row, t) = _cell(across, points[0]), _cell(up, points[1])
        first, width = row * len(across) + column, len(across)
        corners = np.column_stack([first, first + 1, first + width, first + width + 1])
        weights = np.column_stack([(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t])
        starts = np.arange(0, weights.size + 1, 4)
        self._matrix = csr_array((weights.ravel(), corners.ravel(), starts), (len(s), width * len(up)))
        self.cells = row * (width - 1) + column
        x, y = points
        self.is_beyond = (x < across[0]) | (x > across[-1]) | (y < up[0]) | (y > up[-1])

    def blend(self, *fields: Array) -> list[Array]:
        rows = [each.reshape(-1, self._matrix.shape[1]) for each in fields]
        found = np.ascontiguousarray((self._matrix @ np.vstack(rows).T).T)
        parts = np.split(found, np.cumsum([len(each) for each in rows[:-1]], dtype=int))
        return [part.reshape(*each.shape[:-2], -1) for part, each in zip(parts, fields, strict=True)]


def half_tangents(across: Array, up: Array, value: Array, slope: Array) -> Array:
    """f − ½x·∇f at the nodes. Its blend plus ½x·(the blend of ∇f) is exact for a quadratic f."""
    return floats(value - (slope[0] * across + slope[1] * up[:, None]) / 2)


def misses(across: Array, up: Array, value: Array, slope: Array) -> Array:
    """About the most that `half_tangents` miss around each node, for a convex function on even axes."""

    def along_rows(at: Array, value: Array, slope: Array) -> Array:
        # A kink in the middle of an edge shows only as a larger rise of the slope than its neighbours have.
        rise = np.diff(slope)
        kink = np.zeros_like(rise)
        kink[:, 1:-1] = np.maximum(rise[:, 1:-1] - np.maximum(rise[:, :-2], rise[:, 2:]), 0)
        return floats(cubic_miss(at, value, slope) + kink * (at[1] - at[0]) / 8)

    return around_nodes(along_rows(across, value, slope[0]), along_rows(up, value.T, slope[1].T).T)


def around_nodes(across: Array, up: Array) -> Array:
    """From values on the edges that run across and up: at each node, the largest that meets there."""
    most = np.zeros((len(across), up.shape[1]))
    for nodes, edges in ((most[:, 1:], across), (most[:, :-1], across), (most[1:], up), (most[:-1], up)):
        np.maximum(nodes, edges, out=nodes)
    return most


def _cell(at: Array, x: Array) -> tuple[Indices, Array]:
    place = np.interp(x, at, np.arange(len(at)))
    cell = np.minimum(place.astype(np.intp), len(at) - 2)
    return cell, place - cell
