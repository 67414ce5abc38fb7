"""The ranges that a 2-D scene is shown in."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.charts import Chart
from priorscope_app.sampling.request import Ranges, Request, rounded_out

# In sizes of the ideal range: just under what `Ranges.settle` lets stand.
_LOOSEST, _MOST_CUT_OFF = 1.69, 0.033
_RELEASE_SLACK = 0.04  # far more than an ideal range moves when a frame is polished


def followed(
    ranges: Ranges, request: Request, axis: str, ideal: Interval, short: float = 0.08, over: float = 0.08
) -> Interval:
    """For colours and heights, which follow a drag so that nothing is left to refit on release.

    Each end holds still until it falls `short` of the ideal or lies `over` it, by these shares of its size.
    """
    shown = request.previous.get(axis, ideal)
    slack, size = 0 if request.holding else _RELEASE_SLACK, ideal[1] - ideal[0]
    inward, outward = (short + slack) * size, (over + slack) * size
    pulled = (
        min(max(shown[0], ideal[0] - outward), ideal[0] + inward),
        min(max(shown[1], ideal[1] - inward), ideal[1] + outward),
    )
    return ranges.setdefault(axis, pulled if request.holding or pulled == shown else ideal)


def settle_ranges(ranges: Ranges, request: Request, landmarks: Array, chart: Chart | None, rank: int) -> None:
    """For z1 and z2, and for y or else y1 and y2."""

    def settle_pair(first: str, second: str, ideal: Callable[[], list[Interval]]) -> None:
        """Two axes of one plane are refitted together, which keeps circles round."""
        before = [request.previous.get(axis) for axis in (first, second)]
        best = ideal()
        after = [ranges.settle(first, lambda: best[0]), ranges.settle(second, lambda: best[1])]
        if after != before:
            ranges.update({first: best[0], second: best[1]} | dict(request.scene.view.ranges))

    settle_pair("z1", "z2", lambda: _square_about(landmarks, margin=0.16))
    of_z = [ranges["z1"], ranges["z2"]]
    axes, of_y = ("y1", "y2") if rank == 2 else ("y",), _ideal_for_y(chart, landmarks, of_z)
    if request.holding and set(axes) <= set(request.previous):
        for axis, span in zip(axes, _zoomed([request.previous[each] for each in axes], of_y), strict=False):
            ranges.setdefault(axis, span)
    elif rank == 2:
        settle_pair("y1", "y2", lambda: of_y)
    else:
        ranges.settle("y", lambda: of_y[0])


def _zoomed(shown: list[Interval], ideal: list[Interval]) -> list[Interval]:
    """The view of y follows a drag of Σ or A by as little as keeps it from being refitted on release."""
    before, best = np.array(shown), np.array(ideal[: len(shown)])
    ratios = np.ptp(before, axis=1) / np.ptp(best, axis=1)
    cut_off = (before - best) * [1, -1] / np.ptp(best, axis=1, keepdims=True)
    if cut_off.max() < _MOST_CUT_OFF and ratios.max() < _LOOSEST:
        return shown
    halves = np.ptp(best, axis=1) / 2 * np.clip(ratios.min(), 1, 0.95 * _LOOSEST)
    return [
        (float(mid - half), float(mid + half)) for mid, half in zip(best.mean(axis=1), halves, strict=True)
    ]


def _ideal_for_y(chart: Chart | None, landmarks: Array, of_z: list[Interval]) -> list[Interval]:
    """In denoising these are the ranges of z, while the noise fits them."""
    if chart is None:
        return of_z
    seen = landmarks @ chart.A.T
    reach = np.hypot(np.ptp(seen, axis=0) / 2, 3 * np.linalg.norm(chart.colour, axis=1))
    if np.array_equal(chart.A, np.eye(2)) and (reach < 0.58 * np.ptp(of_z, axis=1).min()).all():
        return of_z
    middle = (seen.min(axis=0) + seen.max(axis=0)) / 2
    return _square_about(np.array([middle - reach, middle + reach]), margin=0.05)


def _square_about(points: Array, margin: float) -> list[Interval]:
    """Ranges of one size, unless the coordinates clearly have different units."""
    sizes, middles = np.ptp(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    if sizes.min() > sizes.max() / 12 or not sizes.all():
        sizes = np.full_like(sizes, sizes.max() or 4)
    sizes = np.maximum(sizes, 1e-11 * np.abs(middles))
    ranges = []
    for size, middle in zip(sizes, middles, strict=True):
        half = rounded_out(0, size * (0.5 + margin))[1]
        step = 10.0 ** np.floor(np.log10(half / 2))
        centre = float(np.round(middle / step / 2.5) * step * 2.5) if abs(middle) > half / 8 else 0.0
        ranges.append((centre - half, centre + half))
    return ranges
