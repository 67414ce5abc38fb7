"""The posterior of any product under any gain, as one integral over the factors' 1-D posteriors.

Write Λ = D − vvᵀ with D diagonal. Since exp(½(v·z)²) = E exp(ξ v·z) for a standard normal ξ (the
Hubbard-Stratonovich identity), the coordinates are independent given ξ. Under one measurement this is the
convolution of the two factors. It is the slowest method, and takes whatever the others cannot vouch for.

Given z, ξ is N(v·z, 1). So for any factors, atoms and poles included, the integrand f(ξ) is a mixture of
unit Gaussians. Two facts follow: one rule resolves any cell of a fixed width, and (log f)″ ≥ −1, which
bounds f in a cell by its ends. The line is cut at the factors' landmarks. Each cell is then dropped if
its bound is negligible, summed if it is narrow or log f is a polynomial across it, and otherwise split.
Two bounded factors leave ξ a fixed range. If that is short, one trapezoid rule serves every observation.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from priorscope.arrays import Array, Indices, Mask, floats
from priorscope.errors import InputError
from priorscope.kernels.moments import LOG_NEGLIGIBLE, Moments, exponentiate, in_chunks
from priorscope.kernels.node_grid import POWERS, Tilted
from priorscope.kernels.products.factor import Factor
from priorscope.kernels.products.fallback import unanswered
from priorscope.matrices import dots
from priorscope.progress import checkpoint

# So many Gauss-Legendre nodes sum 12 widths of a Gaussian, or 65 e-folds of an exponential, to 2e-11.
# Of the orders from 16 to 32, this one took the fewest values.
_ORDER, _RESOLVED_WIDTH, _RESOLVED_FALL = 24, 12.0, 65.0
_ROOTS, _WEIGHTS = legendre.leggauss(_ORDER)
_TO_ENDS = legendre.legvander([-1, 1], _ORDER - 1) @ np.linalg.inv(legendre.legvander(_ROOTS, _ORDER - 1))
_DEPTH = 28.0  # a cell below exp(−28) = 7e-13 of the peak is dropped
_DEPTH_OF_ENDS = 60.0  # leaves room for the width of what lies beyond, and its square
# A tail that leaves the variance finite falls as ξ⁻³ or faster: for a Cauchy pair, 1e-12 of it lies further.
_LADDER = floats(8.0 ** np.arange(14))
_SPREAD = np.c_[[-14, -8, -4, 0, 4, 8, 14]]  # edges that suit a Gaussian, in its widths
_QUARTERS, _GRADING = np.c_[0:1.1:0.25], np.c_[[0, 1 / 216, 1 / 36, 1 / 6, 1]]
_INWARD = np.c_[[1, -1]]
_MOST_LANDMARKS = 200  # more than these are thinned, evenly
_BATCH, _MOST_CELLS = 192, 40_000  # what fits in cache, and in 100 MB
_TILTS_A_CELL = 30  # take as much room as its nodes
# The trapezoid rule's error is 2·exp(−2π²/step²) = 2e-11, and 1e-13 of a unit Gaussian lies past each margin.
_STEP, _MARGINS, _MOST_STEPS = 0.88, np.array([-7.4, 7.4]), 120
_REMOTE = 2000.0  # noise widths from a line's anchor, whose square costs the variance 1e-9


class _Given(NamedTuple):
    """The posterior given ξ, shaped (points in a cell, cells). Mean and variance lead with the coordinate."""

    xi: Array
    slope: Array  # of log f
    penalty: Array
    mean: Array
    variance: Array


class _Cells(NamedTuple):
    owner: Indices
    """The observation that each cell serves."""
    nodes: _Given
    """With the rule's weights in their penalties."""
    anchor: Array
    """A z near each observation's posterior."""
    is_served: Mask
    """For each observation and tilt."""


class HubbardStratonovich:
    """A kernel. The gain must couple the factors. `lean` turns v towards the first, at the cost of cells."""

    def __init__(self, factors: tuple[Factor, Factor], gain: Array, lean: float = 1.0) -> None:
        self.factors, self.gain, scales = factors, gain, np.linalg.norm(gain, axis=0)
        correlation = float(np.clip(gain[:, 0] @ gain[:, 1] / scales.prod(), -1, 1))
        shares = np.sqrt(abs(correlation)) * np.array([lean, -np.sign(correlation) / lean])
        self.v: Array = scales * shares
        self._gains = gains = np.hypot(scales, self.v)  # the roots of D
        self._kernels = list(map(Factor.kernel, factors, gains))
        # Narrow features of f lie where a factor's own observation passes one of its landmarks.
        self._marks = [_thinned(factors[k].landmarks * gains[k] ** 2 / self.v[k]) for k in (0, 1)]
        self._widest_gap = max(np.ptp(self._marks[k]) * (not factors[k].has_one_peak) for k in (0, 1))
        # The likelihood alone would make f a Gaussian, which cuts the tails off unless Λ is all but singular.
        is_singular = 1 - abs(correlation) < 1e-6
        pull = (shares - correlation * shares[::-1]) / (np.inf if is_singular else 1 - correlation**2)
        self._to_centre, self._spread = pull / scales, np.sqrt(1 + pull @ shares) * _SPREAD
        self._ladders = [_LADDER if is_singular else _LADDER[:4]]
        if all(each.is_log_concave or np.isfinite(each.support).all() for each in factors):
            # No such tail comes back, and the far rungs are slow to read in a light one.
            self._ladders.insert(0, _LADDER[:2])
        elif len(gain) == 1 and all(np.isinf(each.tail_order) for each in factors):
            self._ladders.insert(0, _LADDER[:4])  # nor does any, where nothing tilts it
        self._reach = np.sort(self.v[:, None] * [each.support for each in factors]).sum(axis=0) + _MARGINS

    def __call__(self, u: Array) -> Moments:
        is_short = np.ptp(self._reach) < _STEP * _MOST_STEPS
        return in_chunks(self._by_trapezoid if is_short else self._integrate, _BATCH)(u)

    def on_lines(self, u: Array, tilts: Array) -> Moments:
        """Where θ is that of u plus a tilt times v, u running fastest. A penalty of NaN means unknown."""
        if not (cells := self._cells(u, tilts)):
            return unanswered(np.tile(u, len(tilts)))
        owner, nodes, anchor, is_served = cells
        offsets = nodes.mean - anchor[:, None, owner]
        first, second = ([1, offsets[k], offsets[k] ** 2 + nodes.variance[k]] for k in (0, 1))
        terms = np.zeros((7, *nodes.xi.shape))
        for row, (i, j) in POWERS.items():
            terms[row] = first[i] * second[j]
        exponents = np.array(
            [self._log_f(u[:, owner], nodes, anchor[:, owner]), nodes.xi - self.v @ anchor[:, owner]]
        )
        sums, log_scale = np.ones((7, len(tilts), u.shape[1])), np.zeros((len(tilts), u.shape[1]))
        rates = np.column_stack([np.ones_like(tilts), tilts])
        for line in np.unique(owner):
            weights = (rates @ exponents[..., owner == line].reshape(2, -1)).T
            log_scale[:, line] = exponentiate(weights) - tilts**2 / 2
            sums[..., line] = terms[..., owner == line].reshape(7, -1) @ weights
        log_total, shift, cov = Tilted.of(log_scale.ravel(), sums.reshape(7, -1))
        seen, residual = self.gain @ shift, np.tile(u - self.gain @ anchor, len(tilts))
        penalty = (
            dots(seen, residual - seen / 2) + np.repeat(tilts, u.shape[1]) * (self.v @ shift) - log_total
        )
        penalty[self._is_remote(shift) | ~is_served.T.ravel()] = np.nan
        return Moments(penalty, np.tile(anchor, len(tilts)) + shift, cov)

    def _is_remote(self, offsets: Array) -> Mask:
        return np.asarray(np.tensordot(np.linalg.norm(self.gain, axis=0), np.abs(offsets), 1) > _REMOTE)

    def _by_trapezoid(self, u: Array) -> Moments:
        xi = np.arange(self._reach[0], self._reach[1] + _STEP, _STEP)
        nodes = self._given(u, np.repeat(xi[:, None], u.shape[1], axis=1))
        nodes.penalty[:] -= np.log(_STEP / np.sqrt(2 * np.pi))
        return self._sum(u, np.arange(u.shape[1]), nodes, nodes.mean[:, len(xi) // 2])

    def _integrate(self, u: Array) -> Moments:
        if cells := self._cells(u, np.zeros(1)):
            return self._sum(u, cells.owner, cells.nodes, cells.anchor)
        if u.shape[1] == 1:
            raise InputError("the scales of A, the noise and this pair of priors lie too far apart")
        return in_chunks(self._integrate, u.shape[1] // 8)(u)

    def _cells(self, u: Array, tilts: Array) -> _Cells | None:
        """They suit f·exp(tξ) for each tilt t, along a last axis. None if they are too many.

        Each column of `edges` is a run of cells, and `owner` is the observation that it serves.
        """
        owner = np.arange(u.shape[1])
        for ladder in self._ladders:
            edges = self._first_edges(self.gain.T @ u, ladder)
            ends = self._given(u, edges)
            logs = self._log_f(u, ends, np.zeros((2, 1)))
            tilted = logs[..., None] + edges[..., None] * tilts
            if (tilted[[0, -1]] < tilted.max(axis=0) - _DEPTH_OF_ENDS).all():
                break
        anchor, peaks = ends.mean[:, logs.argmax(axis=0), owner], tilted.argmax(axis=0)
        top = edges[peaks, owner[:, None]]
        is_served = ~self._is_remote(ends.mean[:, peaks, owner[:, None]] - anchor[..., None])
        is_served = (tilts == 0) | is_served & (edges[0, :, None] < top) & (top < edges[-1, :, None])
        best, taken = np.empty(is_served.shape), np.zeros(len(owner), np.intp)
        found: list[list[Array]] = []
        while True:
            checkpoint()
            logs = self._log_f(u[:, owner], ends, anchor[:, owner])
            tilted, slopes = logs[..., None] + edges[..., None] * tilts, ends.slope[..., None] + tilts
            # Far out, rounding can lower every new value. An observation must not lose its last cell to that.
            best[taken == 0] = -np.inf
            np.maximum.at(best, owner, tilted.max(axis=0))
            bounds = log_cell_bounds(edges[..., None], tilted, slopes, self._widest_gap)
            matters = (bounds >= best[owner] - _DEPTH) & is_served[owner]
            row, column = np.nonzero(matters.any(axis=2))
            if (taken.sum() + len(row)) * max(len(tilts) / _TILTS_A_CELL, 1) > _MOST_CELLS:
                return None

            both = (np.array([row, row + 1]), column)
            owner, (low, high), logs, matters = owner[column], edges[both], logs[both], matters[row, column]
            width = high - low
            rounding = 4e-15 * (np.maximum(-low, high) + np.abs(u).max(axis=0)[owner])  # of ξ and of u
            done = width <= np.maximum(_RESOLVED_WIDTH, 250 * rounding)
            fall = width * ((np.abs(slopes[both]) * matters).max(axis=(0, 2)) - rounding)
            # A power law leaves its end far more steeply than it falls over the cell.
            steep = ends.slope[both] * _INWARD * width < -4 * (np.abs(logs[1] - logs[0]) + 4)
            if (tried := np.flatnonzero(done | (fall < _RESOLVED_FALL))).size:
                mine, half = owner[tried], width[tried] / 2
                nodes = self._given(u[:, mine], low[tried] + half * (1 + _ROOTS[:, None]))
                inside = self._log_f(u[:, mine], nodes, anchor[:, mine])
                misses = np.abs(_TO_ENDS @ inside - logs[:, tried])
                # No tilt raises a node by more than it raises an end.
                raised = np.maximum(low[tried, None] * tilts, high[tried, None] * tilts)
                level = (best[mine] - raised).min(axis=1, where=matters[tried], initial=np.inf)
                done[tried] |= misses.max(axis=0) < _allowed_miss(inside, level, half, rounding[tried])
                nodes.penalty[:] -= np.log(half) + np.log(_WEIGHTS[:, None] / np.sqrt(2 * np.pi))
                found.append([each.compress(done[tried], axis=-1) for each in (mine, *nodes)])
                taken += np.bincount(owner[done], minlength=len(taken))
                steep[:, tried] = misses == misses.max(axis=0)
            if done.all():
                owner, *fields = (np.concatenate(each, axis=-1) for each in zip(*found, strict=True))
                return _Cells(owner, _Given(*fields), anchor, is_served)
            # Towards the end that is steep, or that missed more, as at a kink.
            graded = np.maximum(width * _GRADING, _RESOLVED_WIDTH * (_GRADING > 0))
            cuts = np.where(steep[0], graded, np.where(steep[1], width - graded[::-1], width * _QUARTERS))
            owner, edges = owner[~done], _snapped(low + cuts)[:, ~done]
            ends = self._given(u[:, owner], edges)

    def _first_edges(self, theta: Array, ladder: Array) -> Array:
        marks = np.vstack([self._marks[k][:, None] - theta[k] / self.v[k] for k in (0, 1)])
        marks = np.vstack([marks, self._to_centre @ theta + self._spread, np.zeros_like(theta[0])])
        outward = np.ptp(marks, axis=0) / 2 * ladder[:, None]
        edges = np.vstack([marks.min(axis=0) - outward, marks, marks.max(axis=0) + outward])
        edges = _snapped(np.sort(edges, axis=0))
        # Many coincide. Those move to the end, where most are then cut off.
        is_repeated = np.diff(edges, axis=0, prepend=-np.inf) == 0
        return np.sort(np.where(is_repeated, edges[-1], edges), axis=0)[: (~is_repeated).sum(axis=0).max()]

    def _given(self, u: Array, xi: Array) -> _Given:
        """Given ξ, each factor sees θ + vξ by itself."""
        own = ((self.gain.T @ u)[:, None] + self.v[:, None, None] * xi) / self._gains[:, None, None]
        first, second = (self._kernels[k](own[k].reshape(1, -1)) for k in (0, 1))
        mean, variance = np.concatenate([first.mean, second.mean]), np.concatenate([first.cov, second.cov])
        slope = (self.v @ mean).reshape(xi.shape) - xi
        penalty = (first.penalty + second.penalty).reshape(xi.shape) + slope**2 / 2
        return _Given(xi, slope, penalty, mean.reshape(own.shape), variance.reshape(own.shape))

    def _log_f(self, u: Array, given: _Given, anchor: Array) -> Array:
        """Less the log likelihood of a z near the posterior, so that no two huge misfits are subtracted."""
        seen = (self.gain @ (given.mean - anchor[:, None]).reshape(2, -1)).reshape(-1, *given.xi.shape)
        return floats((seen * ((u - self.gain @ anchor)[:, None] - seen / 2)).sum(axis=0) - given.penalty)

    def _sum(self, u: Array, owner: Indices, nodes: _Given, anchor: Array) -> Moments:
        """`blend`, for observations that have unequal numbers of cells."""

        def total(terms: Array) -> Array:
            return floats(np.bincount(owner, terms.sum(axis=0), u.shape[1]))

        # The anchor was only the likeliest edge. If that is far off, the logs lose digits: go again.
        for _ in range(2):
            logs, top = self._log_f(u[:, owner], nodes, anchor[:, owner]), np.full(u.shape[1], -np.inf)
            np.maximum.at(top, owner, logs.max(axis=0))
            weights = np.exp(np.maximum(logs - top[owner], LOG_NEGLIGIBLE))
            mass, offsets = total(weights), nodes.mean - anchor[:, None, owner]
            shift = np.array([total(weights * each) for each in offsets]) / mass
            residual, anchor = u - self.gain @ anchor, anchor + shift
            if np.abs(seen := self.gain @ shift).max() < 30:  # noise widths, whose square costs 1e-13
                break
        offsets -= shift[:, None, owner]
        first, second = (total(weights * each) for each in offsets**2 + nodes.variance)
        between = total(weights * offsets[0] * offsets[1])
        penalty = (seen * (residual - seen / 2)).sum(axis=0) - top - np.log(mass)
        return Moments(penalty, anchor, np.array([[first, between], [between, second]]) / mass)


def log_cell_bounds(edges: Array, logs: Array, slopes: Array, widest_gap: float) -> Array:
    """The log of the most that each cell adds to the second moment, from log f at its ends.

    That is the most of f, times the cell's width, times the square of that width for the moment.
    """
    width, highest = np.diff(edges, axis=0), np.maximum(logs[:-1], logs[1:])
    # With a curvature of at least −1, log f lies under a parabola through both ends.
    chord = np.abs(np.diff(logs, axis=0)) / np.maximum(width, 1)
    peak = highest + np.maximum(width / 2 - chord, 0) ** 2 / 2
    # A lone peak also lies under both tangents. Log-concave factors give only one. It is assumed where each
    # factor has one peak, at which the line is cut, and in a cell much wider than the landmarks of others.
    # In a narrower one, an end can lie on another peak.
    from_left = logs[:-1] + np.maximum(slopes[:-1], 0) * width
    from_right = logs[1:] - np.minimum(slopes[1:], 0) * width
    lone_peak = np.clip(np.minimum(from_left, from_right), highest, peak)
    peak = np.where(width > 2 * widest_gap, lone_peak, peak)
    return np.where(width > 0, peak + np.log1p(width) + 2 * np.log1p(width / _RESOLVED_WIDTH), -np.inf)


def _allowed_miss(logs: Array, best: Array, half_width: Array, rounding: Array) -> Array:
    """By how much the polynomial through a cell's logs may miss log f at its ends.

    The rule's error is about the square of the miss for a smooth f, and the miss over the cell's width for
    a kink at an end. A faint cell needs fewer digits. And no cell can beat the noise in log f, which holds
    squares of distances that are each off by `rounding`.
    """
    faintness, size = np.clip(best - logs.max(axis=0) - 3 * np.log(half_width), 0, 20), np.abs(logs[0])
    return floats(1e-7 * np.exp(faintness / 2) + 1e-13 * size + 10 * rounding * (rounding + np.sqrt(size)))


def _snapped(edges: Array) -> Array:
    """So that no cell is narrower than it need be."""
    return floats(_RESOLVED_WIDTH * np.rint(edges / _RESOLVED_WIDTH))


def _thinned(marks: Array) -> Array:
    spacing = max(2, np.ptp(marks) / _MOST_LANDMARKS)
    return floats(marks[np.unique(np.round(marks / spacing), return_index=True)[1]])
