"""What all maps share: levels that follow the mass, and the regions where φ fails or is infinite."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array, floats
from priorscope_app.marks.marks import Label, Mark, Region
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.sampling.grids import Grid, Polyline, cut_polygon, inside, joined

_SHADED_MASS = 0.995
_SHADED_AREA = 0.6
_DEEPEST = 10  # beyond which a steep slope would flatten the shape where the mass is
_SMOOTHING_PASSES = 3


def levels_holding(density: Array, shares: Array) -> Array:
    """The heights above which these shares of the mass lie."""
    falling = np.sort(density, axis=None)[::-1]
    masses = np.cumsum(falling)
    return floats(falling[np.searchsorted(masses, shares * masses[-1])])


def shaded_depth(depths: Array, is_walled: bool = False) -> float:
    """How far colours reach on a map of −log density: over nearly all the mass, and then some of the view."""
    depths = np.sort(depths, axis=None)
    masses = np.cumsum(np.exp(depths[0] - depths))
    of_mass = depths[np.searchsorted(masses, _SHADED_MASS * masses[-1])]
    of_view = depths[int(_SHADED_AREA * len(depths))]
    return float(max(of_mass, of_view if is_walled else min(of_view, depths[0] + _DEEPEST), 1e-6))


def failure_marks(regions: list[Polyline], grid: Grid) -> Iterator[Mark]:
    for region, role in zip(regions, ("failure", "double failure"), strict=False):
        if len(region[0]):
            yield Region(*smoothed(region, grid), role)  # type: ignore[arg-type]


def smoothed(rings: Polyline, grid: Grid) -> Polyline:
    """Without the steps that the grid's cells leave. Long straight sides and the rim of the view stay."""
    low, high = grid.corners()[[0, 2], :, None]
    cell = (high - low) / (grid.side - 1)
    points = (np.array(rings) - low) / cell
    gaps = np.flatnonzero(np.isnan(points[0]))
    first, last = np.append(0, gaps + 1), np.append(gaps, points.shape[1]) - 1
    before, after = np.arange(points.shape[1]) + np.array([[-1], [1]])
    before[first], after[last] = last - 1, first + 1
    stride = np.maximum(*(np.abs(points[:, each] - points).max(axis=0) for each in (before, after)))
    is_free = (stride < 1.5) & ((points > 0.01) & (points < grid.side - 1.01)).all(axis=0)
    for _ in range(_SMOOTHING_PASSES):
        points = np.where(is_free, (points[:, before] + 2 * points + points[:, after]) / 4, points)
    x, y = np.where(is_free, low + cell * points, rings)
    return x, y


def wall_marks(frame: PlaneFrame) -> Iterator[Mark]:
    walls, corners = frame.penalty.walls, frame.z_grid.corners()
    heights = (walls[:, :2] @ corners.T + walls[:, 2:]) / np.linalg.norm(walls[:, :2], axis=1, keepdims=True)
    if not (heights > 0).any():
        return
    middle = corners.mean(axis=0)
    around = middle + 1.2 * (corners - middle)
    yield Region(*joined([np.vstack([around, around[:1]]), cut_polygon(around, walls)[::-1]]), "wall")
    place = middle + 0.85 * (corners[heights.max(axis=0).argmax()] - middle)
    if not inside(walls, place[:, None]).item():
        yield Label(place[0], place[1], "+∞", "wall", (0.5, 0.5))
