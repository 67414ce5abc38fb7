"""The search for a failure of a Gaussian mixture, in closed form. Points are columns.

The Hessian of log p_Y is the posterior covariance of the components' scores, less the posterior mean
of their precisions. Both are sums of positive terms, so their ratio keeps its digits at any noise.
It can pass 1 only where components share the posterior: along the quadrics on which two tie, and
around a narrower one, even if that never wins.
"""

from itertools import combinations, islice

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.moments import chunks, exponentiate
from priorscope.matrices import eigenvalues
from priorscope.rounding import EPSILON
from priorscope.space.climb import climb, summits

_CHUNK_ELEMENTS = 200_000  # which bounds the memory
_CLIMBERS = 16
_PATIENCE = 1e7  # a long ridge rises very slowly until the steps have learnt its direction
_FARTHEST = 1e7  # in widths: a quadratic there is 1e14, and its rounding nears one nat
_MOST_PAIRS = 120  # all those of 16 components
_LOG_ODDS = np.array([-12, -6, -3, -1.5, 0, 1.5, 3, 6, 12])  # of two components, at which seeds are put
_BELOW_PEAK = np.array([0.5, 1.2, 3])  # in nats, where the narrower one never wins


class Ties:
    """Each component's log weight, as a quadratic in x. Then u = frame·x, and no component is narrow.

    With rows of `tilts`, u has further coordinates τ, which multiply the prior by exp(τ·tilts·z).
    Only the curvature along the measured coordinates is judged.
    """

    def __init__(self, mixture: GaussianSet, gain: Array, tilts: Array | None = None) -> None:
        log_weights, means, factors = mixture
        tilts = gain[:0] if tilts is None else tilts
        self._rank = rank = len(gain)
        seen, tilted = gain @ factors, tilts @ factors
        left, spread, _ = np.linalg.svd(seen, full_matrices=False)
        roots = left.mT / np.hypot(1, spread)[:, :, None]
        whiten = np.linalg.qr(roots.reshape(-1, rank) / np.sqrt(len(means)), mode="r")
        self.frame = np.eye(rank + len(tilts))
        self.frame[:rank, :rank] = np.linalg.inv(whiten)
        roots = np.concatenate([roots @ self.frame[:rank, :rank], -roots @ seen @ tilted.mT], axis=2)
        self._curvatures = roots.mT @ roots
        self._curvatures[:, rank:, rank:] -= tilted @ tilted.mT
        self._centres = np.hstack([means @ (whiten @ gain).T, np.zeros((len(means), len(tilts)))])
        self._slopes = np.hstack([np.zeros((len(means), rank)), means @ tilts.T])
        self._levels = log_weights - np.log1p(spread**2).sum(axis=1) / 2
        self.reach = _FARTHEST * float(np.linalg.norm(self.frame[:rank, :rank], -2))

    def failure(self) -> Array | None:
        """A u that fails."""
        x = self.seeds()
        heights = self._heights(x)
        if (failing := heights > 0).any():
            # The likeliest of the clear failures is the one that a user can look at.
            clear = x[:, failing & (heights >= min(heights.max() / 2, 0.1))]
            return floats(self.frame @ clear[:, np.argmax(self._quadratics(clear)[0].max(axis=0))])
        # In many dimensions, the highest summit is often reached from a middling start.
        better = np.argsort(-heights)[: len(heights) // 2]
        middling = better[np.linspace(0, len(better) - 1, _CLIMBERS * min(len(x) - 1, 4)).astype(int)]
        found = climb(self._heights, np.hstack([summits(x, heights, _CLIMBERS), x[:, middling]]), _PATIENCE)
        return None if found is None else self.frame @ found

    def margins(self, u: Array) -> Array:
        """Positive where u fails beyond doubt."""
        return self._heights(np.linalg.inv(self.frame) @ u)

    def seeds(self) -> Array:
        """Values of x on and about the ties."""
        found = [self._along_pairs(), self._scattered()]
        for _ in range(4):
            found.append(self._onto_ties(found[-1]))
        return np.hstack(found)

    def _quadratics(self, x: Array) -> tuple[Array, Array]:
        """Log weights (K, N) and their gradients (K, n, N)."""
        offsets, slopes = x - self._centres[:, :, None], self._slopes[:, :, None]
        scores = slopes - self._curvatures @ offsets
        return self._levels[:, None] + (offsets * (slopes + scores)).sum(axis=1) / 2, scores

    def _heights(self, x: Array) -> Array:
        size = _CHUNK_ELEMENTS // (self._centres.size + len(x) ** 2)
        return np.concatenate([self._log_ratio(x[:, each]) for each in chunks(x.shape[1], size)])

    def _log_ratio(self, x: Array) -> Array:
        """Of the scores' variance to the mean precision, in the worst direction, less its rounding."""
        rank = self._rank
        weights, scores = self._quadratics(x)
        exponentiate(weights)
        weights /= weights.sum(axis=0)
        scores = scores[:, :rank] - np.einsum("kn,kin->in", weights, scores[:, :rank])
        precision = np.tensordot(weights.T, self._curvatures[:, :rank, :rank], 1)
        precision *= 1 + 8 * rank * EPSILON * np.eye(rank)
        whitened = np.linalg.inv(np.linalg.cholesky(precision)) @ (scores * np.sqrt(weights)[:, None]).T
        gram = whitened @ whitened.mT if rank <= len(weights) else whitened.mT @ whitened
        offsets = np.abs(x - self._centres[:, :, None])
        terms = (offsets * (np.abs(self._curvatures) @ offsets + np.abs(self._slopes)[:, :, None])).sum(1)
        rounding = 8 * EPSILON * (8 * len(x) + np.where(weights > 1e-40, terms, 0).max(axis=0))
        return floats(np.log(eigenvalues(gram.T)[-1] + 1e-300) - rounding)

    def _scattered(self) -> Array:
        """Around the components, at every distance."""
        rng, count = np.random.default_rng(0), 360
        directions = rng.normal(size=(len(self.frame), count))
        radii = np.append(np.geomspace(0.3, 100, count // 2), np.geomspace(100, _FARTHEST, count // 2))
        centres = self._centres[rng.integers(len(self._centres), size=count)]
        return floats(centres.T + directions * radii / np.linalg.norm(directions, axis=0))

    def _onto_ties(self, x: Array) -> Array:
        """Each point, moved to where its leading component ties with its most telling rival."""
        logs, scores = self._quadratics(x)
        points, leader = np.arange(x.shape[1]), logs.argmax(axis=0)
        gaps, jumps = logs.max(axis=0) - logs, scores - scores[leader, :, points].T
        rival = (np.square(jumps[:, : self._rank]).sum(axis=1) / (1 + gaps)).argmax(axis=0)
        jump = jumps[rival, :, points]
        slope = np.linalg.norm(jump, axis=1) + 1e-12
        direction = jump / slope[:, None]
        bends = np.einsum("ni,kin->kn", direction, self._curvatures @ direction.T)
        steps = _roots(-gaps[rival, points], slope, bends[rival, points] - bends[leader, points])
        return floats(x + direction.T * steps[0])

    def _along_pairs(self) -> Array:
        """Two components by themselves fail most between their means, or on an axis of their quadric."""
        widest_first = np.argsort(np.trace(self._curvatures, axis1=1, axis2=2))
        one, other = np.array([*islice(combinations(widest_first, 2), _MOST_PAIRS)]).T
        pairs, start = np.arange(len(one)), self._centres[other]

        def log_odds(x: Array) -> tuple[Array, Array]:
            logs, scores = self._quadratics(x.T)
            return logs[other, pairs] - logs[one, pairs], scores[other, :, pairs] - scores[one, :, pairs]

        bend = self._curvatures[other] - self._curvatures[one]
        middle = start + np.einsum("pij,pj->pi", np.linalg.pinv(bend, 1e-12), log_odds(start)[1])
        middle = np.clip(middle, -1e15, 1e15)
        axes = np.linalg.eigh(bend)[1]
        lines = [(start, self._centres[one] - start), (middle, axes[..., 0]), (middle, axes[..., -1])]
        # Where neither is the wider, the quadric runs off between its first axis and its last.
        lines += [(middle + far * axes[..., 0], axes[..., -1]) for far in np.geomspace(1e5, _FARTHEST, 3)]
        found = []
        for origin, direction in lines:
            odds, jump = log_odds(origin)
            levels = np.vstack([odds - _LOG_ODDS[:, None], np.tile(_BELOW_PEAK[:, None], len(odds))])
            steps = _roots(
                levels, (jump * direction).sum(axis=1), np.einsum("pi,pij,pj->p", direction, bend, direction)
            )
            found.append((origin + steps[..., None] * direction).reshape(-1, len(self.frame)).T)
        return np.hstack(found)


def _roots(level: Array, slope: Array, bend: Array) -> Array:
    """Of level + slope·t − ½·bend·t², the nearer first. Where there is none, the turning point."""
    discriminant = slope**2 + 2 * bend * level
    half = (slope + np.copysign(np.sqrt(np.maximum(discriminant, 0)), slope)) / 2
    with np.errstate(all="ignore"):
        far = 2 * half / bend
        roots = np.array([np.where(discriminant > 0, -level / half, far), far])
    return np.where(np.abs(roots) < 1e15, roots, 0)
