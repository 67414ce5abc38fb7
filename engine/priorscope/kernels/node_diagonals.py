"""Posteriors of product weights on a grid that one measurement sees only by its diagonals.

The sums along each diagonal are convolutions. Done directly, on positive weights, they keep every digit.
"""

from collections.abc import Sequence

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import chunks, exponentiate
from priorscope.kernels.node_grid import POWERS, SPARE, LocalSum, Nodes, Tilted

# The product of two such weights is still not denormal.
_LOG_FLOOR = -300.0
_CHUNK_ELEMENTS = 40_000


class NodeDiagonals:
    """The likelihood is that of row·x plus unit noise, and both axes step row·x by the same amount."""

    def __init__(self, log_weights: Sequence[Array], nodes: Sequence[Nodes], row: Array) -> None:
        first, second = map(_terms, log_weights, nodes, row)
        sums = np.zeros((7, first.shape[1] + second.shape[1] - 1))
        for index, (i, j) in POWERS.items():
            sums[index] = np.convolve(first[i], second[j])
        sums[SPARE] = np.convolve(first[3], second[0]) + np.convolve(first[0], second[3])
        self._row = row
        self._logs = np.log(sums[0]) + sum(each.max() for each in log_weights)
        self._sums = sums / sums[0]
        reach = np.abs(row) @ [each.at[-1] for each in nodes]
        self._seen = np.linspace(-reach, reach, len(self._logs))

    def at(self, theta: Array) -> LocalSum:
        seen = self._row @ theta / (self._row @ self._row)
        sums, log_scale = np.empty((7, len(seen))), np.empty(len(seen))
        for chunk in chunks(len(seen), _CHUNK_ELEMENTS // len(self._seen)):
            weights = self._logs - np.square(self._seen - seen[chunk, None]) / 2
            log_scale[chunk] = exponentiate(weights.T)
            sums[:, chunk] = self._sums @ weights.T
        # A tail beyond the grid can weigh as much as many of its last node.
        lost_share = len(self._seen) * sums[SPARE] / sums[0]
        origin = np.outer(self._row / (self._row @ self._row), seen)
        tilted = Tilted.of(log_scale, sums)
        return LocalSum(origin, tilted._replace(mean=tilted.mean - origin), lost_share)


def _terms(log_weights: Array, nodes: Nodes, slope: float) -> Array:
    """In order of row·x: the weights times 1, z and z², and those of them that are in doubt."""
    logs = log_weights - log_weights.max()
    in_doubt = logs < _LOG_FLOOR
    in_doubt[[0, -1]] = True
    terms: Array = np.exp(np.maximum(logs, _LOG_FLOOR)) * np.vstack([nodes.powers[:, 0], in_doubt])
    return terms if slope > 0 else terms[:, ::-1]
