"""log p_Y, φ, the objective and the coupling, as shaded maps."""

from collections.abc import Callable, Iterator

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel, Region, Shade
from priorscope_app.marks.numerals import ticks
from priorscope_app.modes.common_marks import two_toned
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane.edits import section_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.curves import evidence_curve
from priorscope_app.modes.plane.panels.estimates import prior_contours, rival_marks
from priorscope_app.modes.plane.panels.prior import estimate_marks, handle_marks, plane_axes
from priorscope_app.sampling.grids import Polyline, contours, cut_polygon, ellipse, inside, joined, resampled
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.covariances import principal_axes

_SMOOTH_COUNT = 65
_CONTOURS = 10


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


def psi_curve_marks(frame: PlaneFrame, weight: float = 1.0) -> list[Mark]:
    across, up = frame.psi_curve.along.psi
    return two_toned(across, up, frame.psi_curve.failing, "psi", weight, is_graph=False)


def _bar(frame: PlaneFrame, name: str, ideal: Callable[[], Interval]) -> Axis:
    return Axis(name, frame.ranges.settle(name, ideal) if frame.chart else (0, 1))


@panel("log_evidence", "Log evidence")
def evidence_panel(frame: PlaneFrame) -> Panel:
    if frame.rank == 1:
        return evidence_curve(frame)

    def ideal() -> Interval:
        values = frame.evidence.log_evidence
        top = float(values.max())
        return rounded_out(top - min(max(top - float(np.quantile(values, 0.15)), 1e-6), 60), top)

    bar = _bar(frame, "log_evidence", ideal)
    marks: list[Mark] = []
    if frame.chart:
        # Far below the colour bar, steep slopes would only make the cubics ring.
        values = np.maximum(frame.evidence.log_evidence, bar.at(-2))
        values = resampled(values, max(len(values), _SMOOTH_COUNT))
        lines = contours(frame.y_grid, values, np.array(ticks(bar.span, 14).values))
        marks += [
            Shade(values, resampled(frame.evidence.log_evidence, len(values)), is_judged=True),
            Curve(*lines, "contour", 0.3),
        ]
        marks += failure_marks(frame.y_failures)
        noise = principal_axes(frame.chart.colour @ frame.chart.colour.T)
        marks += [
            Curve(*ellipse(frame.probe_y[:, 0], noise), "ink", 0.6),
            Dots(frame.probe_y[0], frame.probe_y[1], "ink"),
        ]
        marks += handle_marks(frame, "log_evidence")
    hint = "The log density of y. The ellipse is one standard deviation of the noise: drag its handles."
    return drawing(Maths(r"$\log\,p_Y$"), "evidence", *plane_axes(frame, "y"), marks, hint, bar, True)


def _visible(frame: PlaneFrame, values: Array) -> Array:
    finite = inside(frame.penalty.walls, frame.z_grid._replace(side=len(values)).points())
    return values.ravel()[finite] if finite.any() else values


def _heights(frame: PlaneFrame, name: str, values: Array) -> tuple[Axis, list[Mark]]:
    """A map of values that rise from zero. Its shades crowd there, to show floor and walls alike."""
    bar = _bar(
        frame, name, lambda: (0, max(float(np.log1p(np.quantile(_visible(frame, values), 0.99))), 1e-6))
    )
    side = max(len(values), _SMOOTH_COUNT)
    exact = resampled(values, side)
    values = resampled(np.minimum(values, 3 * np.expm1(min(bar.span[1], 200))), side)
    logs = np.log1p(np.maximum(values, 0))
    lines = contours(frame.z_grid, logs, np.linspace(*bar.span, _CONTOURS + 1)[1:] - bar.size / _CONTOURS / 2)
    shade = Shade(logs, exact, dark_is_low=True, is_judged=name == "phi")
    return bar._replace(scale="log1p"), [shade, Curve(*lines, "contour", 0.3)]


@panel("phi", "Penalty φ")
def phi_panel(frame: PlaneFrame) -> Panel:
    (x, y), bar = plane_axes(frame, "z"), Axis("phi", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        bar, marks = _heights(frame, "phi", np.maximum(frame.penalty.values - frame.least_phi, 0))
        marks += [*failure_marks(frame.penalty.failures), *wall_marks(frame)]
        if frame.rank == 1:
            marks += psi_curve_marks(frame, 0.6)
        if "section" in frame.scene.view.panels:
            across, up = section_of(frame.scene).T
            marks += [Curve(across, up, "ink", 0.6, "dashed"), *handle_marks(frame, "phi")]
        marks += [*prior_contours(frame), *rival_marks(frame, x, y), *estimate_marks(frame)]
    title = Maths(r"$\varphi^h - \min$" if frame.rank == 1 else r"$\varphi - \min$")
    caption = "dotted: −log prior" if "map" in frame.scene.view.overlays else "penalty"
    hint = "The penalty, less its least value. Hatched: one direction bends down. Crossed: both do."
    return drawing(title, caption, x, y, marks, hint, bar, True)


@panel("objective", "Objective")
def objective_panel(frame: PlaneFrame) -> Panel:
    (x, y), bar = plane_axes(frame, "z"), Axis("objective", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        phi = frame.penalty.values
        grid = frame.z_grid._replace(side=len(phi))
        # The least value of the objective is −log p_Y(y).
        excess = (
            phi + grid.shaped(frame.chart.misfit(frame.probe_y, grid.points())) + frame.probe.log_evidence
        )
        bar, marks = _heights(frame, "objective", np.maximum(excess, 0))
        marks += [*wall_marks(frame), *rival_marks(frame, x, y), *estimate_marks(frame)]
    title = Maths(r"$\frac{1}{2}\|y - Az\|^2_\Sigma + \varphi - \min$")
    hint = "Misfit plus penalty at the probe's y, less its minimum."
    return drawing(title, "one minimum", x, y, marks, hint, bar, True)


@panel("coupling", "Coupling", switch="Where φ couples z₁ and z₂")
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
        marks += [Shade(coupling, coupling), *wall_marks(frame), *estimate_marks(frame)]
    elif frame.chart:
        marks.append(Label(x.at(0.5), y.at(0.5), "depends on h alone", anchor=(0.5, 0.5)))
    hint = "φ's mixed derivative, relative to the objective's curvature. It is zero if φ is separable."
    return drawing(
        Maths(r"relative $|\partial_1\partial_2\varphi|$"), "coupling", x, y, marks, hint, bar, True
    )
