"""The terms of kinks, jumps and straight segments. Lengths are in units of the noise."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.closed_form.truncated_normal import truncated_normal
from priorscope.line.terms import Terms
from priorscope.rounding import LONG_SUM

# A knot that is this much further than the nearest, in quadrature, is fainter by exp(−50).
_FELT = 10.0
_FEWEST_KNOTS = 16  # about each observation, besides those that are felt
MOST_KNOTS = 1024  # which bounds the time; those left out count as error


def knot_terms(knots: Array, u: Array) -> Terms:
    (at, level, jump, kink), left_out = _nearest(knots, u)
    bend = kink - jump * (u - at)
    return Terms(level, at, u - at, jump=jump, bend=bend, bend_error=left_out * np.abs(bend))


def ramp_terms(ramps: Array, u: Array) -> Terms:
    """The straight segments of a drawing, without their ends, which are knots."""
    (low, high, level, first, last), left_out = _nearest(ramps, u)
    log_mass, inward, _ = truncated_normal(np.maximum(low - u, u - high), high - low)
    nearest, slope = np.clip(u, low, high), (last - first) / (high - low)
    height = np.where(
        low - u >= u - high,
        first + slope * (nearest - low + inward),
        last - slope * (high - nearest + inward),
    )
    return Terms(
        level + log_mass, nearest, u - nearest, height, jump=slope, slope_error=left_out * np.abs(slope)
    )


def ends_of_pieces(pieces: Pieces) -> Array:
    """Rows: the place, a log scale, and in that scale the steps of the density and of its slope."""
    at, side = np.append(pieces.low, pieces.high), np.repeat([1.0, -1.0], len(pieces.low))
    centre, level, slope, curvature = np.tile(pieces[2:], 2)[:, np.isfinite(at)]
    at, side = at[np.isfinite(at)], side[np.isfinite(at)]
    step = at - centre
    return np.array(
        [at, level + step * (slope - curvature * step / 2), side, side * (slope - curvature * step)]
    )


def merged_knots(ends: Array) -> Array:
    """One knot for each place. Steps that cancel to rounding are no steps."""
    at, knot = np.unique(ends[0], return_inverse=True)
    level = np.full(len(at), -np.inf)
    np.maximum.at(level, knot, ends[1])
    steps = ends[2:] * np.exp(ends[1] - level[knot])
    sums, sizes = (np.array([np.bincount(knot, row) for row in each]) for each in (steps, np.abs(steps)))
    sums[np.abs(sums) < LONG_SUM * sizes] = 0
    return floats(np.vstack([at, level, sums])[:, sums.any(axis=0)])


def _nearest(table: Array, u: Array) -> tuple[Array, Array]:
    """The columns whose places matter to each u, and for the outermost ones how many they stand for."""
    places, count = table[0], table.shape[1]
    if count <= 4 * _FEWEST_KNOTS:
        return table[:, :, None], np.zeros((1, 1))
    after = np.clip(np.searchsorted(places, u), 1, count - 1)
    reach = np.hypot(np.minimum(np.abs(u - places[after - 1]), np.abs(places[after] - u)), _FELT)
    needed = np.maximum(
        after - np.searchsorted(places, u - reach), np.searchsorted(places, u + reach) - after
    )
    size = min(2 * int(needed.max()) + _FEWEST_KNOTS, count, MOST_KNOTS)
    first = np.clip(after - size // 2, 0, count - size)
    left_out = np.zeros((size, len(u)))
    left_out[0], left_out[-1] = first, count - size - first
    return table[:, first + np.arange(size)[:, None]], left_out
