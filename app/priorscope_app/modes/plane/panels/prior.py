"""The panel of a 2-D prior, and what the other maps share with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from priorscope import Prior
from priorscope.arrays import Array
from priorscope_app.marks.layout import square_side
from priorscope_app.marks.marks import Axis, Curve, Dots, Mark, Maths, Panel, Region, Shade
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane.edits import matrix_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.gestures import handles
from priorscope_app.modes.plane.panels.shading import levels_holding
from priorscope_app.modes.plane.ranges import followed
from priorscope_app.sampling.grids import Grid, Polyline, contours, ellipse, region_above_zero
from priorscope_app.scene.covariances import principal_axes
from priorscope_app.scene.scene import Scene

_DOT_SIZES = 4
_MASSES = np.array([0.15, 0.5, 0.95])  # above the darkest shade, and within each of the two contours


@dataclass(frozen=True)
class _Density:
    """The cache files outlines under this, so they are kept while the noise or A is dragged."""

    prior: Prior | None
    grid: Grid
    values: Array = field(compare=False)


class _Outlines(NamedTuple):
    darkest: float
    contours: Polyline
    region: Polyline


def plane_axes(frame: PlaneFrame, letter: str) -> tuple[Axis, Axis]:
    note = ", in the range of A" if letter == "y" and len(matrix_of(frame.scene)) > 2 else ""
    first, second = (
        Axis(f"{letter}{k}", frame.ranges[f"{letter}{k}"], Maths(f"${letter}_{k}${note}")) for k in (1, 2)
    )
    return first, second


def handle_marks(frame: PlaneFrame, key: str, role: str = "ink") -> Iterator[Mark]:
    if places := [each.at for each in handles(frame.scene, key, frame.ranges) if each.is_drawn]:
        across, up = np.array(places).T
        yield Dots(across, up, role, "ring", 0.7, is_handle=True)


def plot_side(frame: PlaneFrame) -> float:
    """In heights of the text."""
    return square_side(*(each / frame.request.em for each in frame.request.size))


def probe_dot(frame: PlaneFrame, across: Array, up: Array) -> list[Mark]:
    return [Dots(across, up, "ink")] if frame.request.with_probe else []


def estimate_marks(frame: PlaneFrame, with_ellipse: bool = False) -> Iterator[Mark]:
    if not frame.request.with_probe:
        return
    mean = frame.probe.psi
    if with_ellipse:
        yield Curve(*ellipse(mean[:, 0], principal_axes(frame.probe.cov[..., 0])), "posterior", 0.7)
    yield Dots(mean[0], mean[1], "ink")


@panel("prior", "Prior")
def prior_panel(frame: PlaneFrame) -> Panel:
    """Where z is likely to lie before anything is measured: darker is likelier. Paint here to change it.
    The black dot is the estimate for the probe's y, and the purple ellipse shows the doubt that remains.
    """
    prior, outlines = frame.scene.problem.prior, _outlines_in(frame)
    darkest, density = outlines.darkest, frame.density
    area = np.ptp(frame.z_grid.corners(), axis=0).prod()
    # Shades go with the square root, which shows a faint tail beside its peak.
    span = followed(frame.ranges, frame.request, "density", (0, darkest or 8 / area))
    low, high = np.sqrt(np.maximum(span, 0))
    bar = Axis("density", (low, high or 1), scale="sqrt")
    marks: list[Mark] = [Shade(np.sqrt(density), density)] if darkest or not prior else []
    if prior:
        if darkest:
            marks.append(Curve(*outlines.contours, "contour", 0.33))
        marks += _singular_marks(prior, frame.z_grid)
        if frame.scene.view.samples:
            across, up = np.array(frame.scene.view.samples).T
            marks.append(Dots(across, up, "ink", size=0.16))
    marks += handle_marks(frame, "prior", "estimate")
    if frame.chart:
        marks += estimate_marks(frame, with_ellipse=True)
    hint = (
        "The prior. Paint here. Its contours hold 50% and 95% of the density in view. "
        "The purple ellipse is one standard deviation of the posterior."
    )
    return drawing(Maths("$p_Z$"), "prior", *plane_axes(frame, "z"), marks, hint, bar, is_square=True)


def backdrop_marks(frame: PlaneFrame) -> Iterator[Mark]:
    """Where the prior lies, palely."""
    yield Region(*_outlines_in(frame).region, "mass")
    for mark in _singular_marks(frame.known.estimator.prior, frame.z_grid):
        if isinstance(mark, Curve):
            yield Curve(mark.x, mark.y, "guide", mark.weight)
        else:
            yield Dots(mark.x, mark.y, "fill", size=2 * mark.size)


def _outlines_in(frame: PlaneFrame) -> _Outlines:
    return frame.cache.get(
        _outlines, _Density(frame.scene.problem.prior, frame.z_grid, frame.density), keep=1
    )


def _outlines(density: _Density) -> _Outlines:
    values, grid = density.values, density.grid
    peak, middle, foot = levels_holding(values, _MASSES).tolist()
    # A hair low, so that a flat top lies within them.
    levels = 0.98 * np.array([foot, middle])
    # A sharp peak or a pole must not bleach the rest, nor a flat top be too dark for the marks on it.
    darkest = max(peak, 1.8 * middle)
    return _Outlines(darkest, contours(grid, values, levels), region_above_zero(grid, values - levels[0]))


def thumbnail(scene: Scene) -> Panel:
    grid = Grid((-4.4, 4.4), (-3.3, 3.3), 64)
    x, y = Axis("z1", grid.across), Axis("z2", grid.up)
    if (prior := scene.problem.prior) is None:
        return drawing("", "", x, y, [])
    density = np.sqrt(prior.density_on_grid(*grid.axes()))
    marks = [Shade(density, density), *_singular_marks(prior, grid)]
    return drawing("", "", x, y, marks, bar=Axis("density", (0, 0.8 * density.max() or 1)))


def _singular_marks(prior: Prior, grid: Grid) -> Iterator[Curve | Dots]:
    """Lines and atoms, the larger the more mass they have."""
    reach = 2 * float(np.abs(grid.corners()).max())
    for ridge in prior.line_masses((-reach, reach)):
        across, up = np.array([ridge.start, ridge.end]).T
        yield Curve(across, up, "estimate", 0.5 + ridge.mass)
    points, masses = prior.atoms()
    sizes: Array = np.ceil(_DOT_SIZES * np.sqrt(masses / masses.max(initial=1e-300)))
    for size in np.unique(sizes):
        across, up = points[sizes == size].T
        yield Dots(
            across,
            up,
            "estimate",
            size=0.4 + 0.8 * size / _DOT_SIZES,
            name=f"atoms of size {size:.0f}",
            values=masses[sizes == size],
        )
