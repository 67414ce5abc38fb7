"""log p_Y, φ, the objective and the coupling, as shaded maps."""

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.marks.marks import Axis, Curve, Label, Mark, Maths, Panel, Shade
from priorscope_app.modes.common_marks import two_toned
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane.edits import section_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.curves import evidence_curve
from priorscope_app.modes.plane.panels.estimates import prior_contours, rival_marks
from priorscope_app.modes.plane.panels.prior import estimate_marks, handle_marks, plane_axes, probe_dot
from priorscope_app.modes.plane.panels.shading import failure_marks, shaded_depth, wall_marks
from priorscope_app.modes.plane.ranges import followed
from priorscope_app.sampling.grids import Grid, contours, ellipse, inside
from priorscope_app.scene.covariances import principal_axes

# As shares of the colour bar, from its dark end. Contours go on a little where the colours have run out.
_LEVELS = np.append((np.arange(8) + 0.6) / 7, [1.3, 1.6])


def psi_curve_marks(frame: PlaneFrame, weight: float = 1.0) -> list[Mark]:
    across, up = frame.psi_curve.along.psi
    return two_toned(across, up, frame.psi_curve.failing, "psi", weight, is_graph=False)


def _bar(frame: PlaneFrame, name: str, ideal: Interval) -> Axis:
    return Axis(name, followed(frame.ranges, frame.request, name, ideal))


def _contours(grid: Grid, values: Array, levels: Array) -> Curve:
    """They go over the hatching."""
    return Curve(*contours(grid, values, levels), "contour", 0.33)


@panel("log_evidence", "Log evidence")
def evidence_panel(frame: PlaneFrame) -> Panel:
    """How likely each observation y is: the prior, blurred by the noise. In the hatched regions it curves
    upward, like a valley between hills, and that is exactly what makes φ non-convex. The ellipse is one
    standard deviation of the noise.
    """
    if frame.rank == 1:
        return evidence_curve(frame)
    bar = Axis("log_evidence", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        values, grid = frame.evidence.log_evidence, frame.y_grid
        top = float(values.max())
        depth = shaded_depth(top - values[::2, ::2])
        depth = max(depth, 1e-9 * abs(top))  # far out, rounding would swallow less
        bar = _bar(frame, "log_evidence", (top - depth, top + depth / 20))
        marks += [Shade(values, values, is_judged=True), *failure_marks(frame.y_failures, grid)]
        # Squares crowd the levels at the top, where the mass is, and space a Gaussian's rings evenly.
        marks.append(_contours(grid, values, top - (top - bar.span[0]) * _LEVELS[::-1] ** 2))
        if frame.request.with_probe:
            noise = principal_axes(frame.chart.colour @ frame.chart.colour.T)
            marks.append(Curve(*ellipse(frame.probe_y[:, 0], noise), "ink", 0.6))
            marks += [*probe_dot(frame, *frame.probe_y), *handle_marks(frame, "log_evidence")]
    hint = "The log density of y. The ellipse is one standard deviation of the noise: drag its handles."
    return drawing(Maths(r"$\log\,p_Y$"), "evidence", *plane_axes(frame, "y"), marks, hint, bar, True)


def _visible(frame: PlaneFrame, values: Array) -> Array:
    if not len(frame.penalty.walls):
        return values
    finite = inside(frame.penalty.walls, frame.z_grid._replace(side=len(values)).points())
    return values.ravel()[finite] if finite.any() else values


def _heights(frame: PlaneFrame, name: str, values: Array) -> tuple[Axis, Shade, Curve]:
    """A map of values that rise from zero. Its shades crowd there, to show floor and walls alike."""
    depth = shaded_depth(_visible(frame, values[::2, ::2]), is_walled=len(frame.penalty.walls) > 2)
    bar = _bar(frame, name, (0, float(np.log1p(1.5 * depth))))
    logs = np.log1p(values)
    shade = Shade(logs, values, dark_is_low=True, is_judged=name == "phi")
    return bar._replace(scale="log1p"), shade, _contours(frame.z_grid, logs, bar.span[0] + bar.size * _LEVELS)


@panel("phi", "Penalty φ")
def phi_panel(frame: PlaneFrame) -> Panel:
    """The penalty that, added to the misfit, has the MMSE estimate as its minimum. It is low where the
    prior has mass. In hatched regions it bends down in one direction, and in cross-hatched ones in both.
    """
    (x, y), bar = plane_axes(frame, "z"), Axis("phi", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        bar, shade, lines = _heights(frame, "phi", np.maximum(frame.penalty.values - frame.least_phi, 0))
        marks += [shade, *failure_marks(frame.penalty.failures, frame.z_grid), lines, *wall_marks(frame)]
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
    """Misfit plus penalty, for the probe's y. Even where φ is not convex, this sum has one minimum. That
    minimum is the estimate ψ(y), the black dot.
    """
    (x, y), bar = plane_axes(frame, "z"), Axis("objective", (0, 1))
    marks: list[Mark] = []
    if frame.chart:
        phi = frame.penalty.values
        grid = frame.z_grid._replace(side=len(phi))
        # The least value of the objective is −log p_Y(y).
        excess = (
            phi + grid.shaped(frame.chart.misfit(frame.probe_y, grid.points())) + frame.probe.log_evidence
        )
        bar, shade, lines = _heights(frame, "objective", np.maximum(excess, 0))
        marks += [shade, lines, *wall_marks(frame), *rival_marks(frame, x, y), *estimate_marks(frame)]
    title = Maths(r"$\frac{1}{2}\|y - Az\|^2_\Sigma + \varphi - \min$")
    hint = "Misfit plus penalty at the probe's y, less its minimum."
    return drawing(title, "one minimum", x, y, marks, hint, bar, True)


@panel("coupling", "Coupling", switch="Where φ couples z₁ and z₂")
def coupling_panel(frame: PlaneFrame) -> Panel:
    """Where the penalty on z₁ depends on z₂. The map is blank if φ is a penalty on z₁ plus one on z₂.
    Correlated noise can couple coordinates that the prior leaves independent.
    """
    (x, y), bar = plane_axes(frame, "z"), Axis("coupling", (0, 1))
    marks: list[Mark] = []
    if frame.chart and (solved := frame.penalty.solved):
        coupling = solved.coupling
        strongest = max(float(np.quantile(_visible(frame, coupling[::2, ::2]), 0.98)), 0.01)
        bar = _bar(frame, "coupling", (0, strongest))
        marks += [Shade(coupling, coupling), *wall_marks(frame), *estimate_marks(frame)]
    elif frame.chart:
        marks.append(Label(x.at(0.5), y.at(0.5), "depends on h alone", anchor=(0.5, 0.5)))
    hint = "φ's mixed derivative, relative to the objective's curvature. It is zero if φ is separable."
    return drawing(
        Maths(r"relative $|\partial_1\partial_2\varphi|$"), "coupling", x, y, marks, hint, bar, True
    )
