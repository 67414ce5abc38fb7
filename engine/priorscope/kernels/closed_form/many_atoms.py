"""Very many atoms on the line or in the plane, of which an observation meets only those that matter.

The observations are halved into ever smaller boxes. The log odds of two atoms are linear in u, which bounds
them over a box, for one atom or for a block of neighbours. Those are dropped that stay 50 nats below the two
that lead at the middle: 100,000 such hold 2e-17 together. The runner-up always counts, for it alone gives the
variance where one atom leads by far. What is left is summed about the leader, or by a slower kernel where
that would cancel.
"""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, Indices, Mask
from priorscope.kernels.moments import LOG_NEGLIGIBLE, Kernel, Moments, chunks
from priorscope.matrices import dots
from priorscope.progress import checkpoint
from priorscope.rounding import LONG_SUM

MANY_ATOMS = 256
_NEGLIGIBLE = 50.0
_BLOCK = 64  # atoms
_FEW_PAIRS = 20_000  # which cost less than another halving
_FEW_ATOMS = 200  # for which the slow kernel is quick
_SET_UP = 20  # observations, which cost as much as gathering the atoms of a box
_SMALL_BOX = 2.0  # in noise widths
_CHUNK_ELEMENTS = 200_000
_MOST_CANCELLED = 1e4  # by this factor a term may exceed what is left of it


class ManyAtoms:
    def __init__(
        self, log_masses: Array, points: Array, gain: Array, slow: Callable[[Indices], Kernel]
    ) -> None:
        """`points` are rows. `slow` gives the kernel of some of them."""
        self._points, self._gain, self._slow = np.ascontiguousarray(points.T), gain, slow
        self._log_masses, self._places = log_masses, gain @ self._points
        order = np.argsort(self._places[0])
        if len(gain) == 2:
            strips = np.arange(len(order)) // (_BLOCK * int((len(order) / _BLOCK) ** 0.5))
            order = order[np.lexsort((self._places[1, order], strips))]
        self._blocks = np.pad(order, (0, -len(order) % _BLOCK), "edge").reshape(-1, _BLOCK)
        self._heaviest = self._blocks[np.arange(len(self._blocks)), log_masses[self._blocks].argmax(axis=1)]
        self._reaches = np.abs(self._places[:, self._blocks] - self._places[:, self._heaviest, None]).max(
            axis=2
        )

    def __call__(self, u: Array) -> Moments:
        size, count = len(self._points), u.shape[1]
        moments = Moments(np.empty(count), np.empty((size, count)), np.empty((size, size, count)))
        boxes = self._boxes(u, np.arange(count), np.arange(len(self._blocks))) if count else []
        for members, blocks in boxes:
            kept = self._blocks[blocks].ravel()
            kept = kept[np.diff(kept, prepend=-1) != 0]  # the last block is padded with its last atom
            moments.overwrite(members, self._among(kept, u[:, members]))
        return moments

    def _among(self, atoms: Indices, u: Array) -> Moments:
        matter, leader = self._mattering(atoms, 0.0, u.min(axis=1), u.max(axis=1))
        found = self._about(leader, kept := atoms[matter], u)
        unsure = np.flatnonzero(np.isnan(found.penalty))
        if len(kept) > _FEW_ATOMS and len(unsure) and u.shape[1] > 1:
            # A smaller box has a nearer leader.
            for half in _halves(u, unsure):
                found.overwrite(half, self._among(kept, u[:, half]))
        elif len(unsure):
            found.overwrite(unsure, self._slow(kept)(u[:, unsure]))
        return found

    def _boxes(self, u: Array, members: Indices, blocks: Indices) -> list[tuple[Indices, Indices]]:
        """Observations with their blocks. Halves that need much the same blocks are joined again."""
        checkpoint()
        low, high = u[:, members].min(axis=1), u[:, members].max(axis=1)
        blocks = blocks[self._mattering(self._heaviest[blocks], self._reaches[:, blocks], low, high)[0]]
        if len(members) * len(blocks) * _BLOCK <= _FEW_PAIRS or not (high - low).max() > _SMALL_BOX:
            return [(members, blocks)]
        boxes = [box for half in _halves(u, members) for box in self._boxes(u, half, blocks)]
        if len(boxes) > 2:
            return boxes
        joined = members, np.union1d(boxes[0][1], boxes[1][1])
        whole, *halves = ((len(some) + _SET_UP) * len(needed) for some, needed in (joined, *boxes))
        return [joined] if whole < sum(halves) else boxes

    def _mattering(self, atoms: Indices, reaches: Array | float, low: Array, high: Array) -> tuple[Mask, int]:
        """Which of these matter in the box, and which leads. Each stands for lighter ones in its reach."""
        places, half = self._places.take(atoms, axis=1), (high - low) / 2
        distances, log_masses = np.abs(places - (low + high)[:, None] / 2), self._log_masses[atoms]
        logs, nearest = log_masses - dots(distances, distances) / 2, np.maximum(distances - reaches, 0)
        ceilings, leader = log_masses - dots(nearest, nearest) / 2, logs.argmax()
        runner_up = np.where(atoms == atoms[leader], -np.inf, logs).argmax()
        first, second = (
            half @ (np.abs(places - places[:, k, None]) + reaches) - logs[k] for k in (leader, runner_up)
        )
        floor = -_NEGLIGIBLE - LONG_SUM * (abs(logs[runner_up]) + half @ half)
        return ~(ceilings + np.maximum(first, second) < floor), int(atoms[leader])

    def _about(self, leader: int, kept: Indices, u: Array) -> Moments:
        """The penalty is NaN where the posterior lies too far from the leader for its spread."""
        anchor, size = self._points[:, leader, None], len(self._points)
        offsets = self._points.take(kept, axis=1) - anchor
        seen, residual = self._gain @ offsets, u - self._gain @ anchor
        terms = np.vstack([self._log_masses[kept] - dots(seen, seen) / 2, seen])
        powers = np.vstack([np.ones(len(kept)), offsets, *(offsets * each for each in offsets)])
        tilts = np.vstack([np.ones(u.shape[1]), residual]).T
        top, sums = np.empty(len(tilts)), np.empty((len(powers), len(tilts)))
        for chunk in chunks(len(tilts), _CHUNK_ELEMENTS // len(kept)):
            weights = tilts[chunk] @ terms
            top[chunk] = weights.max(axis=1)
            weights -= top[chunk, None]
            sums[:, chunk] = powers @ np.exp(np.maximum(weights, LOG_NEGLIGIBLE, out=weights), out=weights).T
        shift, second = np.split(sums[1:] / sums[0], [size])
        cov, moved = second.reshape(size, size, -1) - shift * shift[:, None], self._gain @ shift
        penalty = dots(moved, residual - moved / 2) - top - np.log(sums[0])
        is_lost = (dots(moved, moved) > _MOST_CANCELLED) | (
            shift**2 > _MOST_CANCELLED * np.diagonal(cov).T
        ).any(axis=0)
        return Moments(np.where(is_lost, np.nan, penalty), anchor + shift, cov)


def _halves(u: Array, members: Indices) -> list[Indices]:
    """Across their longest side. One member is its own half."""
    ranked = members[np.argsort(u[np.ptp(u[:, members], axis=1).argmax(), members])]
    return np.array_split(ranked, min(len(ranked), 2))
