"""Posteriors of product weights, summed over a whole grid. Beyond its rim the weights only fall."""

from collections.abc import Sequence

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.node_grid import LOG_LOST_SHARE, LocalSum, NodeGrid, Nodes

# The likelihood's peak counts for about this many nodes.
_LOG_PEAK_NODES = np.log(100)


class FullSum:
    def __init__(self, log_weights: Sequence[Array], nodes: Sequence[Nodes], precision: Array) -> None:
        self._logs, self._at = log_weights, [each.at for each in nodes]
        self._precision, self._cov = precision, np.linalg.inv(precision)
        self._grid = NodeGrid(log_weights[0] + log_weights[1][:, None], nodes[0], nodes[1], precision)

    def at(self, theta: Array) -> LocalSum:
        tilted, peak = self._grid.at(theta), self._cov @ theta
        level = (theta * peak).sum(axis=0) / 2 + _LOG_PEAK_NODES - tilted.log_total
        lost = np.max([self._beyond(own, side, peak, level) for own in (0, 1) for side in (-1, 1)], axis=0)
        in_corner = (np.abs(peak[0]) > self._at[0][-1]) & (np.abs(peak[1]) > self._at[1][-1])
        corner = level + sum(each[[0, -1]].max() for each in self._logs)
        return LocalSum(np.zeros((2, 1)), tilted, np.where(in_corner, np.maximum(lost, corner), lost))

    def _beyond(self, own: int, side: int, peak: Array, level: Array) -> Array:
        """The log of the most that can lie past one side: roughly, and where that fails, row by row."""
        other, cov = 1 - own, self._cov
        level = level + self._logs[own][-1 if side > 0 else 0]
        inside = self._at[own][-1] - side * peak[own]
        bound = level + self._logs[other].max() - np.maximum(inside, 0) ** 2 / (2 * cov[own, own])
        if (unsure := np.flatnonzero(bound > LOG_LOST_SHARE)).size:
            offsets = self._at[other] - peak[other, unsure, None]
            inside = inside[unsure, None] - side * cov[0, 1] / cov[other, other] * offsets
            misfits = offsets**2 / cov[other, other] + self._precision[own, own] * np.maximum(inside, 0) ** 2
            bound[unsure] = level[unsure] + (self._logs[other] - misfits / 2).max(axis=1)
        return floats(bound)
