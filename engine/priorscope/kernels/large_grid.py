"""A `NodeGrid` so large that an observation should meet only the window of it that matters.

Chosen for paintings of over 256 cells a side. A node's log weight at θ is its own plus the concave
θ·x − ½xᵀΛx, so over a block it stays below the block's largest plus the tangent plane at its middle. A block
is left out if that falls short of a real node by 45 nats: a million such nodes hold 3e-14 together.
"""

import numpy as np

from priorscope.arrays import Array, Indices, Mask, floats, lattice
from priorscope.kernels.moments import chunks
from priorscope.kernels.node_grid import NodeGrid, Nodes, Tilted
from priorscope.matrices import dots
from priorscope.rounding import LONG_SUM

LARGE_SIDE = 256
_BLOCK = 32  # nodes a side
_NEGLIGIBLE = 45.0
_CHUNK = 64  # observations


class LargeGrid(NodeGrid):
    def __init__(self, log_weights: Array, across: Nodes, up: Nodes, precision: Array) -> None:
        super().__init__(log_weights, across, up, precision)
        wide, tall = (list(chunks(len(each.at), _BLOCK)) for each in (across, up))
        first, last = (
            lattice(floats([across.at[j][end] for j in wide]), floats([up.at[i][end] for i in tall]))
            for end in (0, -1)
        )
        rows, columns = np.transpose([_heaviest(log_weights, i, j) for i in tall for j in wide])
        self._shape = len(tall), len(wide)
        self._middles, self._halves = (first + last) / 2, (last - first) / 2
        self._slopes = precision @ self._middles
        self._ceilings = log_weights[rows, columns] - dots(self._middles, self._slopes) / 2
        self._witnesses = np.array([across.at[columns], up.at[rows]])
        self._floors = self._logs[rows, columns]

    def at(self, theta: Array) -> Tilted:
        count = theta.shape[1]
        windows = np.empty((4, count), np.intp)
        for chunk in chunks(count, _CHUNK):
            windows[:, chunk] = self._windows(theta[:, chunk])
        distinct, which = np.unique(windows, axis=1, return_inverse=True)
        whole = Tilted(np.empty(count), np.empty((2, count)), np.empty((2, 2, count)))
        for index, (left, right, bottom, top) in enumerate(_BLOCK * distinct.T):
            members = np.flatnonzero(which == index)
            found = self._within(slice(left, right), slice(bottom, top), theta[:, members])
            for mine, theirs in zip(whole, found, strict=True):
                mine[..., members] = theirs
        return whole

    def _windows(self, theta: Array) -> Indices:
        """The ends, in blocks, across and then up."""
        floor = (theta.T @ self._witnesses + self._floors).max(axis=1, keepdims=True)
        ceilings = theta.T @ self._middles + self._ceilings
        for tilts, slopes, halves in zip(theta, self._slopes, self._halves, strict=True):
            ceilings += np.abs(tilts[:, None] - slopes) * halves
        matter = (ceilings >= floor - _NEGLIGIBLE - LONG_SUM * np.abs(floor)).reshape(-1, *self._shape)
        return np.vstack([_spanning(matter.any(axis=axis)) for axis in (1, 2)])

    def _within(self, columns: slice, rows: slice, theta: Array) -> Tilted:
        logs = self._logs[rows, columns]
        if 2 * logs.size >= self._logs.size:
            return super().at(theta)
        places = self._across.at[columns], self._up.at[rows]
        centre = np.array([(each[0] + each[-1]) / 2 for each in places])
        across, up = (Nodes(at - c, at - c, 0 * at) for at, c in zip(places, centre, strict=True))
        log_total, mean, cov = NodeGrid(logs, across, up, np.zeros((2, 2))).at(theta)
        return Tilted(log_total + centre @ theta, mean + centre[:, None], cov)


def _heaviest(log_weights: Array, rows: slice, columns: slice) -> tuple[int, int]:
    block = log_weights[rows, columns]
    row, column = divmod(int(block.argmax()), block.shape[1])
    return rows.start + row, columns.start + column


def _spanning(matter: Mask) -> Indices:
    """The ends of a window over each row's true entries, rounded out so that many rows share one."""
    count = matter.shape[1]
    low, high = matter.argmax(axis=1), count - matter[:, ::-1].argmax(axis=1)
    unit = np.maximum(2 ** np.log2(high - low).astype(np.intp), 2)
    return np.array([low // unit * unit, np.minimum(-(-high // unit) * unit, count)])
