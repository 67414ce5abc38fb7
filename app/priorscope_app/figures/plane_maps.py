"""log p_Y, φ, the objective and the coupling, as shaded maps."""

from collections.abc import Callable, Iterator

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.analysis.plane_frame import PlaneFrame
from priorscope_app.analysis.request import rounded_out
from priorscope_app.analysis.sheets import (
    Grid,
    Polyline,
    contours,
    cut_polygon,
    ellipse,
    inside,
    joined,
    resampled,
)
from priorscope_app.document.plane_edits import principal_axes, section_of
from priorscope_app.figures.geometry import broken
from priorscope_app.figures.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel, Region, Shade
from priorscope_app.figures.numerals import ticks
from priorscope_app.figures.plane_prior import estimate_marks, handle_marks, plane_axes

_SMOOTH_COUNT = 65


def failure_marks(regions: list[Polyline]) -> Iterator[Mark]:
    for region, role in zip(regions, ("failure", "double failure"), strict=False):
        if len(region[0]):
            yield Region(*region, role)  # type: ignore[arg-type]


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


def track_marks(frame: PlaneFrame, weight: float = 1.0) -> Iterator[Mark]:
    across, up = frame.track.along.psi
    for keep, role in ((~frame.track.failing, "estimate"), (frame.track.failing, "failure")):
        yield Curve(*broken(across, up, keep), role, weight, name="psi")


def _shaded(grid: Grid, values: Array, bar: Axis, dark_is_low: bool) -> Iterator[Mark]:
    # Beyond the colour bar only the sign matters, and steep walls would make the cubics ring.
    values = np.clip(values, bar.at(-2), bar.at(3))
    values = resampled(values, max(len(values), _SMOOTH_COUNT))
    yield Shade(values, dark_is_low)
    yield Curve(*contours(grid, values, np.array(ticks(bar.span, 14).values)), "contour", 0.3)


def _bar(frame: PlaneFrame, name: str, ideal: Callable[[], Interval]) -> Axis:
    return Axis(name, frame.ranges.settle(name, ideal) if frame.chart else (0, 1))


def _low_range(values: Array) -> Interval:
    low = float(values.min())
    return rounded_out(low, low + max(min(float(np.quantile(values, 0.85)) - low, 60), 1e-6))


def evidence_panel(frame: PlaneFrame) -> Panel:
    def ideal() -> Interval:
        low, high = _low_range(-frame.evidence.log_evidence)
        return -high, -low

    bar = _bar(frame, "log_evidence", ideal)
    marks: list[Mark] = []
    if frame.chart:
        marks += _shaded(frame.y_grid, frame.evidence.log_evidence, bar, dark_is_low=False)
        marks += failure_marks(frame.y_failures)
        noise = principal_axes(frame.chart.colour @ frame.chart.colour.T)
        marks += [
            Curve(*ellipse(frame.probe_y[:, 0], noise), "ink", 0.6),
            Dots(frame.probe_y[0], frame.probe_y[1], "ink"),
        ]
        marks += handle_marks(frame, "log_evidence")
    hint = "The log density of y. The ellipse is one standard deviation of the noise: drag its handles."
    return Panel(
        "log_evidence", Maths(r"$\log\,p_Y$"), "evidence", *plane_axes(frame, "y"), marks, hint, bar, True
    )


def _visible(frame: PlaneFrame, values: Array) -> Array:
    finite = inside(frame.penalty.walls, frame.z_grid._replace(side=len(values)).points())
    return values.ravel()[finite] if finite.any() else values


def phi_panel(frame: PlaneFrame) -> Panel:
    bar = _bar(frame, "phi", lambda: _low_range(_visible(frame, frame.penalty.values)))
    marks: list[Mark] = []
    if frame.chart:
        marks += _shaded(frame.z_grid, frame.penalty.values, bar, dark_is_low=True)
        marks += [*failure_marks(frame.penalty.failures), *wall_marks(frame)]
        if frame.rank == 1:
            marks += track_marks(frame, 0.6)
        if "section" in frame.scene.view.panels:
            across, up = section_of(frame.scene, frame.ranges["z1"], frame.ranges["z2"]).T
            marks += [Curve(across, up, "ink", 0.6, "dashed"), *handle_marks(frame, "phi")]
        marks += estimate_marks(frame)
    title = Maths(r"$\varphi^h$" if frame.rank == 1 else r"$\varphi$")
    hint = "The penalty that ψ minimises. Hatched: one direction bends downward. Cross-hatched: both do."
    return Panel("phi", title, "penalty", *plane_axes(frame, "z"), marks, hint, bar, True)


def objective_panel(frame: PlaneFrame) -> Panel:
    bar = Axis("objective", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        bar = _bar(frame, "objective", lambda: (0, 12))
        phi = frame.penalty.values
        phi = resampled(np.minimum(phi, phi.min() + 1e4), max(len(phi), _SMOOTH_COUNT))
        grid = frame.z_grid._replace(side=len(phi))
        # The least value of the objective is −log p_Y(y).
        excess = (
            phi + grid.shaped(frame.chart.misfit(frame.probe_y, grid.points())) + frame.probe.log_evidence
        )
        marks += [
            *_shaded(grid, np.maximum(excess, 1e-9), bar, dark_is_low=True),
            *wall_marks(frame),
            *estimate_marks(frame),
        ]
    title = Maths(r"$\frac{1}{2}\|y - Az\|^2_\Sigma + \varphi$")
    hint = "Misfit plus penalty at the probe's y, less its minimum."
    return Panel("objective", title, "one minimum", *plane_axes(frame, "z"), marks, hint, bar, True)


def coupling_panel(frame: PlaneFrame) -> Panel:
    (x, y), bar = plane_axes(frame, "z"), Axis("coupling", (0, 1))
    marks: list[Mark] = []
    if frame.chart and (solved := frame.penalty.solved):
        coupling = solved.coupling
        bar = _bar(
            frame,
            "coupling",
            lambda: (0, rounded_out(0, max(float(np.quantile(_visible(frame, coupling), 0.98)), 0.01))[1]),
        )
        marks += [Shade(coupling), *wall_marks(frame), *estimate_marks(frame)]
    elif frame.chart:
        marks.append(Label(x.at(0.5), y.at(0.5), "depends on h alone", anchor=(0.5, 0.5)))
    hint = "φ's mixed derivative, relative to the objective's curvature. It is zero if φ is separable."
    return Panel(
        "coupling",
        Maths(r"$|\partial_1\partial_2\varphi|$"),
        "coupling, relative",
        x,
        y,
        marks,
        hint,
        bar,
        True,
    )
