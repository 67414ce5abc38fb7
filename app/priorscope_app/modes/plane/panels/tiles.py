"""ψ⁻¹ as a chessboard on z, drawn at the y that each of its tiles comes from."""

from collections.abc import Iterator

import contourpy
import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Label, Mark, Region
from priorscope_app.marks.numerals import digits_for, number, ticks
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.prior import plot_side
from priorscope_app.sampling.grids import Grid, joined, mesh, region_above_zero

# Tiles across each view.
_MOST_IN_Z = 10
_MOST_IN_Y = 30
# ψ can rest on an atom to within rounding, so no edge may lie on a round number.
_EDGE = 0.5 + 1e-6


def tile_marks(frame: PlaneFrame) -> Iterator[Mark]:
    """Shaded tiles lie in a stripe of z₁ or of z₂, but not in both: one set of rings runs backward."""
    places = frame.evidence.psi / _sizes(frame)[:, None, None]
    across, up = (_stripes(frame.y_grid, each) for each in places)
    yield Region(*joined([*across, *(ring[::-1] for ring in up)]), "tile")


def probed_tile_marks(frame: PlaneFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    """The tile that holds the probe's estimate is marked, and named by its centre."""
    if not frame.request.with_probe:
        return
    sizes = _sizes(frame)
    centre = np.ceil(frame.probe.psi[:, 0] / sizes - _EDGE)
    offsets = frame.evidence.psi / sizes[:, None, None] - (centre + _EDGE - 0.5)[:, None, None]
    yield Region(*region_above_zero(frame.y_grid, 0.5 - np.abs(offsets).max(axis=0)), "marked tile")
    name = ", ".join(_short(k * size, size) for k, size in zip(centre, sizes, strict=True))
    is_on_top = frame.probe_y[1, 0] < y.at(0.25)
    place, anchor = (0.98, 1) if is_on_top else (0.02, 0)
    text = f"marked tile: z ≈ ({name})"
    if text_width(text) > plot_side(frame):
        text = f"z ≈ ({name})"
    yield Label(x.at(0.5), y.at(place), text, "estimate", (0.5, anchor), backed=True)


def _sizes(frame: PlaneFrame) -> Array:
    """Round, so that tiles are centred on round numbers, and larger if the view of y would hold too many."""
    widths = np.ptp(frame.z_grid.corners(), axis=0) / _MOST_IN_Z
    widths = np.maximum(widths, np.ptp(frame.evidence.psi, axis=(1, 2)) / _MOST_IN_Y)
    return np.array([ticks((0, 10 * width), 10).values[1] for width in widths.tolist()])


def _stripes(grid: Grid, places: Array) -> list[Array]:
    """The rings around every other band of unit width."""
    generator = contourpy.contour_generator(
        *mesh(grid, *places.shape), places, fill_type="ChunkCombinedOffset"
    )
    rings = []
    for edge in 2 * np.arange(np.ceil((places.min() - _EDGE - 1) / 2), (places.max() - _EDGE) / 2) + _EDGE:
        [points], [starts] = generator.filled(edge, edge + 1)  # type: ignore[misc]
        rings += [] if points is None else np.split(points, starts[1:-1])  # type: ignore[index]
    return rings


def _short(value: float, resolution: float) -> str:
    text = number(value, digits_for(value, resolution))
    return text.rstrip("0").rstrip(".") if "." in text and "×" not in text else text
