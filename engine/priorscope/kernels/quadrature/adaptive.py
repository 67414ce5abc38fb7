"""The posterior of any 1-D density, by quadrature on nodes that follow each observation.

The line over each cell's log density bounds that cell's share of the posterior in closed form. Cells
that cannot matter are dropped, and the others are trimmed to the part that can. So the cost is the
same at any noise level, and tails and gaps are as exact as the bulk.

It serves every observation that no quicker method of `meshed` takes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, Mask, runs
from priorscope.kernels.legendre import NODES, WEIGHTS
from priorscope.kernels.moments import LOG_NEGLIGIBLE, Moments
from priorscope.kernels.quadrature.mesh import DEEP_TAIL, Cells, LogDensity, LogRatio
from priorscope.progress import checkpoint

# Shares of the posterior below exp(−_DEPTH) are dropped.
_DEPTH = 36.0
_LOOSEST_SLACK = 6.0  # in nats: a looser bound keeps too much, so its cell is split
_SPLIT = 8  # which cuts a smooth cell's slack 64-fold
# One rule integrates this many standard deviations of a Gaussian, or e-folds of an exponential.
_STDS_A_RULE = 3.0
_FOLDS_A_RULE = 12.0
_MOST_RULES = 24  # they span 72 standard deviations, and a trimmed cell has at most 24
_PILOT_STRIDE = 12  # for speed alone: the pilots' brackets hold at any stride
_FEW_PAIRS = 4000  # which cost less than pilots would
_BATCH_PAIRS = 10_000  # whose tables stay in cache

_POWERS = NODES ** np.arange(3)[:, None]
_MOMENT_WEIGHTS = WEIGHTS * (NODES - 0.5) ** np.arange(3)[:, None]


class _Pairs(NamedTuple):
    """Pairs of an observation and a cell that matters to it, sorted by observation."""

    owner: Indices
    cell: Indices
    peak: Array  # where the bound on the integrand is highest
    steepness: Array  # of its log, there
    room: Array  # how far its log may fall before it stops mattering
    anchor: Array  # one an observation: the peak of its leading pair


def integrate(
    log_density: LogDensity, log_ratio: LogRatio | None, cells: Cells, x: Array, noise: float
) -> Moments:
    """The posterior at x = z + noise·n."""
    order = np.argsort(x)
    x = x[order]
    moments = np.empty((3, len(x)))
    for batch, pairs in _selected(cells, x, noise):
        finer = cells
        while (loose := _is_loose(finer)[pairs.cell]).any():
            finer, owner, cell = _split(log_density, finer, pairs, loose)
            pairs = _select(finer, x[batch], noise, owner, cell)
        moments[:, order[batch]] = _sum(log_density, log_ratio, finer, x[batch], noise, pairs)
    return Moments.scalar(*moments)


def _selected(cells: Cells, x: Array, noise: float) -> Iterator[tuple[slice, _Pairs]]:
    """The pairs of the sorted observations x, in batches that bound the memory."""
    first, last = _brackets(cells, x, noise)
    counts = last - first + 1
    passed, start = counts.cumsum(), 0
    while start < len(x):
        checkpoint()
        batch = slice(start, int(passed.searchsorted(passed[start] + _BATCH_PAIRS)))
        owner, place = runs(counts[batch])
        yield batch, _select(cells, x[batch], noise, owner, first[batch][owner] + place)
        start = batch.stop


def _brackets(cells: Cells, x: Array, noise: float) -> tuple[Indices, Indices]:
    """The posterior moves right with x, so a few pilot observations bracket the cells of all."""
    if len(x) * len(cells.low) < _FEW_PAIRS or len(x) < 4:
        return np.zeros(len(x), np.intp), np.full(len(x), len(cells.low) - 1)
    pilots = np.append(x[::_PILOT_STRIDE], x[-1])
    first, last = np.empty((2, len(pilots)), np.intp)
    for batch, found in _selected(cells, pilots, noise):
        starts = found.owner.searchsorted(np.arange(len(found.anchor) + 1))
        first[batch], last[batch] = found.cell[starts[:-1]], found.cell[starts[1:] - 1]
    pilot = np.arange(len(x)) // _PILOT_STRIDE
    return np.minimum(first[:-1], first[1:])[pilot], np.maximum(last[:-1], last[1:])[pilot]


def _select(cells: Cells, x: Array, noise: float, owner: Indices, cell: Indices) -> _Pairs:
    starts = np.searchsorted(owner, np.arange(len(x)))
    low, high, slope, seen = cells.low[cell], cells.high[cell], cells.slope[cell], x[owner]
    free_peak = seen + slope * noise**2
    peak = np.minimum(np.maximum(free_peak, low), high)
    steepness = np.abs(free_peak - peak) / noise**2
    bound = cells.ceiling[cell] + slope * (peak - low) - np.log(1 / (high - low) + steepness + 0.4 / noise)
    slack = cells.slack[cell]

    rough = bound - slack - np.square((seen - peak) / noise) / 2
    leads = rough == np.maximum.reduceat(rough, starts)[owner]
    anchor = np.empty(len(x))
    anchor[owner[leads]] = peak[leads]
    bound += _log_likelihood_ratio(seen, peak, anchor[owner], noise)
    room = bound - np.maximum.reduceat(bound - slack, starts)[owner] + _DEPTH
    keep = np.flatnonzero(room > 0)
    return _Pairs(owner[keep], cell[keep], peak[keep], steepness[keep], room[keep], anchor)


def _log_likelihood_ratio(x: Array, z: Array, reference: Array, noise: float) -> Array:
    return (z - reference) * ((x - z) + (x - reference)) * (0.5 / noise**2)


def _is_loose(cells: Cells) -> Mask:
    """Cells whose bound is poor, and for another reason than rounding."""
    divisible = cells.high - cells.low > 1e-12 * np.abs(cells.low) + 1e-200
    return divisible & (cells.slack > _LOOSEST_SLACK + 1e-12 * np.abs(cells.ceiling))


def _split(
    log_density: LogDensity, cells: Cells, pairs: _Pairs, loose: Mask
) -> tuple[Cells, Indices, Indices]:
    parents, parent = np.unique(pairs.cell[loose], return_inverse=True)
    edges = np.linspace(cells.low[parents], cells.high[parents], _SPLIT + 1, axis=1)
    children = Cells.of(log_density, edges[:, :-1].ravel(), edges[:, 1:].ravel())
    first = pairs.cell.copy()
    first[loose] = len(cells.low) + _SPLIT * parent
    pair, place = runs(np.where(loose, _SPLIT, 1))
    grown = Cells(*map(np.concatenate, zip(cells, children, strict=True)))
    return grown, pairs.owner[pair], first[pair] + place


def _sum(
    log_density: LogDensity, log_ratio: LogRatio | None, cells: Cells, x: Array, noise: float, pairs: _Pairs
) -> tuple[Array, Array, Array]:
    owner, cell, peak, steepness, room, anchor = pairs
    before, after = peak - cells.low[cell], cells.high[cell] - peak
    bend = np.sqrt(
        noise**-2
        + 8 * np.minimum(cells.slack, _LOOSEST_SLACK) / np.maximum(cells.high - cells.low, 1e-150) ** 2
    )
    rules_a_length = np.maximum(bend[cell] / _STDS_A_RULE, steepness / _FOLDS_A_RULE)

    # A cell that one rule covers uses its stored values. Others are trimmed, and tiled with rules.
    wide = (before + after) * rules_a_length > 1
    rules = np.ones(len(cell), np.intp)
    depth = 2 * np.minimum(room[wide], 2 * _DEPTH)
    reach = depth / (steepness[wide] + np.hypot(steepness[wide], np.sqrt(depth) / noise))
    before[wide], after[wide] = np.minimum(before[wide], reach), np.minimum(after[wide], reach)
    rules[wide] = np.clip(np.ceil((before + after)[wide] * rules_a_length[wide]), 1, _MOST_RULES)
    pair, place = runs(rules)
    width = ((before + after) / rules)[pair]
    start = place * width - before[pair]
    owner, peak, wide = owner[pair], peak[pair], wide[pair]
    values = cells.values.take(cell[pair], axis=0)
    values[wide] = log_density(peak[wide, None] + (start[wide, None] + width[wide, None] * NODES))
    starts = np.searchsorted(owner, np.arange(len(x)))
    seen, base = x[owner], anchor[owner]
    level = np.zeros(len(x))
    if log_ratio and (deep := values[starts, 0] < DEEP_TAIL).any():
        level[deep] = log_density(anchor[deep])
        redo = deep[owner]
        steps = ((peak - base) + start)[redo, None] + width[redo, None] * NODES
        values[redo] = log_ratio(base[redo, None], steps)

    # Each rule's log likelihood is a quadratic in its nodes.
    distance = seen - peak
    terms = np.array([start * (distance - start / 2), width * (distance - start), -(width**2) / 2]) / noise**2
    terms[0] += _log_likelihood_ratio(seen, peak, base, noise)
    values += terms.T @ _POWERS
    top = np.maximum.reduceat(values.ravel(), starts * len(NODES))
    values -= top[owner, None]
    np.exp(np.maximum(values, LOG_NEGLIGIBLE, out=values), out=values)
    mass, first, second = (_MOMENT_WEIGHTS @ values.T) * width

    total = np.add.reduceat(mass, starts)
    middle = (peak - base) + (start + width / 2)
    shift = np.add.reduceat(mass * middle + first * width, starts) / total
    middle -= shift[owner]
    spread = middle * (mass * middle + 2 * first * width) + second * width**2
    penalty = shift * (x - anchor - shift / 2) / noise**2 - level - top - np.log(total)
    return penalty, anchor + shift, np.maximum(np.add.reduceat(spread, starts) / total, 0)
