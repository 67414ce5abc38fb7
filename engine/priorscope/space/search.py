"""Looking for a point where log p_Y curves upward, for any prior in two or more dimensions.

Failures lie in bands where one part of the prior takes over from another. A band can be far thinner
than any grid, but the mean jumps across it, so a net of segments is halved wherever it jumps.

Chosen when no argument decides, and the prior is no small Gaussian mixture. A failure counts only beyond
its rounding. Finding none is reported as a search, and not as a proof.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats, lattice
from priorscope.kernels.accuracy import covariance_rounding
from priorscope.kernels.moments import Kernel, Moments
from priorscope.matrices import eigenvalues, sandwich
from priorscope.progress import checkpoint
from priorscope.space.climb import climb, summits

_GRID = 41  # points a side, over the bulk
_SPOKES = 22  # directions, beyond it
_MOST_ROUNDS = 30  # halvings, which take a segment to 1e-9 of its length
_MOST_SEGMENTS = 200  # halved in one round, the most suspect first
_SMALLEST_JUMP = 0.05
_CLIMBERS = 4
_PATIENCE = 3e3


class Search(NamedTuple):
    witness: Array | None
    """A u that fails."""
    reach: float
    """How far the search went, in standard deviations of the noise."""


def clear_excess(u: Array, gain: Array, moments: Moments, judged: int | None = None) -> Array:
    """The excess, less its rounding: of the first `judged` rows of the gain, or of all."""
    checkpoint()
    largest = eigenvalues(sandwich(gain[:judged], moments.cov))[-1]
    return floats(largest - 1 - covariance_rounding(u, gain, moments))


class _Found(Exception):
    pass


class _Net:
    """Every point evaluated so far. It raises `_Found` at the first that fails."""

    def __init__(self, kernel: Kernel, gain: Array, judged: int) -> None:
        self.kernel, self.gain, self._judged = kernel, gain, judged
        rank = len(gain)
        self.u, self.seen, self.slopes = np.empty((rank, 0)), np.empty((rank, 0)), np.empty((rank, rank, 0))
        self.excess = np.empty(0)

    def margins(self, u: Array, moments: Moments) -> Array:
        excess = clear_excess(u, self.gain, moments, self._judged)
        if (failing := excess > 0).any():
            raise _Found(u[:, failing][:, np.argmin(moments.penalty[failing])])
        return excess

    def add(self, u: Array) -> Indices:
        moments = self.kernel(u)
        excess, slopes = self.margins(u, moments), sandwich(self.gain, moments.cov)
        self.u, self.seen = np.hstack([self.u, u]), np.hstack([self.seen, self.gain @ moments.mean])
        self.slopes, self.excess = np.dstack([self.slopes, slopes]), np.append(self.excess, excess)
        return np.arange(len(self.excess) - len(excess), len(self.excess))


def search(
    kernel: Kernel, gain: Array, landmarks: Array, hints: Array | None = None, judged: int | None = None
) -> Search:
    """Look at the `hints` first. The excess is that of the first `judged` rows of the gain, or of all."""
    marks = gain @ landmarks.T
    span = float(np.ptp(marks, axis=1).max())
    # Under much noise, two components differ enough to fail only very far out.
    reach = min(1e3 * (1 + span) + 1e4 / span**2, 1e7)
    net = _Net(kernel, gain, judged or len(gain))

    def height(u: Array) -> Array:
        u = np.clip(u, marks.min() - reach, marks.max() + reach)
        return net.margins(u, kernel(u))

    try:
        if hints is not None and hints.size:
            net.add(hints)
        _halve_at_jumps(net, _bulk_segments(net, marks))
        # In an exponential tail the excess is all but zero, which would draw every climber there.
        starts = summits(net.u, net.excess, _CLIMBERS)
        _halve_at_jumps(net, _far_segments(net, marks, span, reach))
        climb(height, np.hstack([starts, summits(net.u, net.excess, _CLIMBERS)]), _PATIENCE)
    except _Found as found:
        return Search(found.args[0], reach)
    return Search(None, reach)


def _bulk_segments(net: _Net, marks: Array) -> Indices:
    if len(marks) == 2:
        index = net.add(lattice(*np.linspace(marks.min(axis=1) - 5, marks.max(axis=1) + 5, _GRID, axis=1)))
        return _neighbours(index.reshape(_GRID, _GRID))
    starts, ends = np.random.default_rng(0).integers(marks.shape[1], size=(2, 300))
    lines = marks[:, starts, None] + (marks[:, ends] - marks[:, starts])[:, :, None] * np.linspace(-1, 2, 13)
    index = net.add(lines.reshape(len(marks), -1)).reshape(len(starts), -1)
    return np.array([index[:, :-1].ravel(), index[:, 1:].ravel()])


def _far_segments(net: _Net, marks: Array, span: float, reach: float) -> Indices:
    rank = len(marks)
    angles = np.linspace(0.1, 0.1 + 2 * np.pi, _SPOKES + 1)
    spokes = np.array([np.cos(angles), np.sin(angles)])
    if rank > 2:
        spokes = np.random.default_rng(0).normal(size=(rank, 8 * _SPOKES))
    radii = np.geomspace(3 + span / 2, reach, 2 + int(np.log2(reach / (3 + span / 2)) / 1.3))
    u = marks.mean(axis=1)[:, None, None] + spokes[:, :, None] * radii
    return _neighbours(net.add(u.reshape(rank, -1)).reshape(-1, len(radii)))


def _neighbours(index: Indices) -> Indices:
    across = [index[:, :-1].ravel(), index[:, 1:].ravel()]
    return np.hstack([across, [index[:-1].ravel(), index[1:].ravel()]])


def _halve_at_jumps(net: _Net, segments: Indices) -> None:
    for _ in range(_MOST_ROUNDS):
        start, end = segments
        step, change = net.u[:, end] - net.u[:, start], net.seen[:, end] - net.seen[:, start]
        expected = np.einsum("ijn,jn->in", net.slopes[..., start] + net.slopes[..., end], step) / 2
        jump = np.linalg.norm(change - expected, axis=0)
        room = np.sqrt(np.maximum(-np.maximum(net.excess[start], net.excess[end]), 1e-6))
        suspicion = np.where(np.linalg.norm(step, axis=0) > 0.2, jump / room, 0)
        worst = np.argsort(-suspicion)[:_MOST_SEGMENTS]
        worst = worst[suspicion[worst] > 10 * _SMALLEST_JUMP]
        if not worst.size:
            return
        middle = net.add(net.u[:, start[worst]] + step[:, worst] / 2)
        segments = np.hstack(
            [np.delete(segments, worst, axis=1), [start[worst], middle], [middle, end[worst]]]
        )
