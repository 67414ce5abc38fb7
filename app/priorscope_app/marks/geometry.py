"""Making curves safe and cheap to draw."""

import numpy as np

from priorscope.arrays import Array, Interval, Mask

_MARGIN = 0.05


def broken(x: Array, y: Array, keep: Mask) -> tuple[Array, Array]:
    """Only the steps flagged in `keep`, with NaN between their runs."""
    padded = np.concatenate([[False], keep, [False]])
    used = np.flatnonzero(padded[:-1] | padded[1:])
    ends_run = ~padded[used + 1]
    points = np.array([x, y]).take(np.repeat(used, 1 + ends_run), axis=1)
    points[:, np.flatnonzero(ends_run) + np.arange(1, np.count_nonzero(ends_run) + 1)] = np.nan
    return points[0, :-1], points[1, :-1]


def steps_in_view(x: Array, y: Array, across: Interval, up: Interval) -> Mask:
    """False for the steps of a polyline that lie wholly past one side of the view."""
    sides = (x < across[0]) + 2 * (x > across[1]) + 4 * (y < up[0]) + 8 * (y > up[1])
    return np.asarray(sides[:-1] & sides[1:] == 0, dtype=np.bool_)


def clipped(x: Array, y: Array, across: Interval, up: Interval) -> tuple[Array, Array]:
    """The part of a polyline in and just around the view. One huge value can make a whole line vanish."""
    points = np.array([x, y])
    spans = np.array([across, up])
    margin = _MARGIN * (spans[:, 1:] - spans[:, :1])
    low, high = spans[:, :1] - margin, spans[:, 1:] + margin
    if not ((points < low) | (points > high)).any():
        return x, y
    start, end = points[:, :-1], points[:, 1:]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        step = end - start
        to_low, to_high = (low - start) / step, (high - start) / step
        enter = np.maximum(np.minimum(to_low, to_high).max(axis=0), 0)
        leave = np.minimum(np.maximum(to_low, to_high).min(axis=0), 1)
        seen = np.flatnonzero(enter <= leave)
        first = start[:, seen] + enter[seen] * step[:, seen]
        last = start[:, seen] + leave[seen] * step[:, seen]
    # Each step that does not carry on from the one before gets a break and its own first point.
    fresh = np.append(True, (np.diff(seen) > 1) | (enter[seen[1:]] > 0))[: len(seen)]
    slots = np.cumsum(1 + 2 * fresh) - 1
    result = np.full((2, slots[-1] + 1 if len(seen) else 0), np.nan)
    result[:, slots] = last
    result[:, slots[fresh] - 1] = first[:, fresh]
    np.clip(result, low, high, out=result)
    return result[0, 1:], result[1, 1:]


def thinned(x: Array, y: Array, tolerance: float) -> tuple[Array, Array]:
    """Without the points that lie within about `tolerance` of the line through their neighbours."""
    points = x + 1j * y
    for _ in range(5):
        if len(points) < 24:
            break
        before, middle, after = points[:-2:2], points[1:-1:2], points[2::2]
        detour = np.abs(middle - before) + np.abs(after - middle)
        chord = np.abs(after - before)
        keep = np.ones(len(points), bool)
        keep[1:-1:2] = ~(detour * detour - chord * chord < tolerance**2)
        points = points[keep]
    return points.real, points.imag


def rings(x: Array, y: Array) -> list[Array]:
    """The closed outlines between the NaN, as rows of points."""
    parts = np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
    return [part[~np.isnan(part[:, 0])] for part in parts if len(part) > 3]


def segments(x0: Array, y0: Array, x1: Array, y1: Array) -> tuple[Array, Array]:
    """Separate straight lines as one polyline."""
    gap = np.full(len(x0), np.nan)
    return np.array([x0, x1, gap]).T.ravel()[:-1], np.array([y0, y1, gap]).T.ravel()[:-1]
