"""ψ and ψ⁻¹ in the plane, as warped grids or as arrows."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane.edits import matrix_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.curves import inverse_curve
from priorscope_app.modes.plane.panels.maps import failure_marks, psi_curve_marks, wall_marks
from priorscope_app.modes.plane.panels.prior import estimate_marks, handle_marks, plane_axes
from priorscope_app.modes.prior_controls import SUBSCRIPTS
from priorscope_app.sampling.grids import Polyline, inside

_LINES = 16


@panel("psi", "Estimate ψ")
def psi_panel(frame: PlaneFrame) -> Panel:
    x, y = plane_axes(frame, "z")
    marks: list[Mark] = []
    caption = (
        "where each y lands" if frame.rank == 1 or frame.scene.view.arrows else "where a grid of y lands"
    )
    if chart := frame.chart:
        marks += [*failure_marks(frame.penalty.failures), *wall_marks(frame)]
        if frame.rank == 1:
            marks += psi_curve_marks(frame)
        else:
            psi = frame.evidence.psi
            grid = frame.y_grid._replace(side=psi.shape[-1])
            marks.append(_warp(frame, grid.shaped(np.linalg.solve(chart.A, grid.points())), psi, x, y))
        marks += [*_rows_of_A(frame, x, y), *estimate_marks(frame, with_ellipse=True)]
    hint = "The MMSE estimator. The green arrows are the rows of A: drag their tips."
    return drawing(Maths(r"$\psi$"), caption, x, y, marks, hint, is_square=True)


@panel("psi_inverse", "Inverse ψ⁻¹")
def inverse_panel(frame: PlaneFrame) -> Panel:
    if frame.rank == 1:
        return inverse_curve(frame)
    x, y = plane_axes(frame, "y")
    marks: list[Mark] = []
    if frame.chart and (solved := frame.penalty.solved):
        grid, walls = frame.z_grid._replace(side=solved.y.shape[-1]), frame.penalty.walls
        finite = grid.shaped(inside(walls, grid.points()))
        marks += failure_marks(frame.y_failures)
        marks.append(
            _warp(frame, grid.shaped(frame.chart.A @ grid.points()), np.where(finite, solved.y, np.nan), x, y)
        )
        marks.append(Dots(frame.probe_y[0], frame.probe_y[1], "ink"))
    caption = "where each z came from" if frame.scene.view.arrows else "where a grid of z came from"
    return drawing(
        Maths(r"$\psi^{-1}$"), caption, x, y, marks, "The y that gives each estimate.", is_square=True
    )


def _warp(frame: PlaneFrame, before: Array, after: Array, x: Axis, y: Axis) -> Curve:
    """`before` is where least squares would put each node of the grid."""
    stride = (after.shape[-1] - 1) // _LINES
    if frame.scene.view.arrows:
        start, end = (
            each[:, stride::stride, stride::stride][:, :-1, :-1].reshape(2, -1) for each in (before, after)
        )
        return Curve(*_arrows(start, end, x, y, head=0.014), "estimate", 0.33)
    lines = np.concatenate([after[:, ::stride], after[:, :, ::stride].transpose(0, 2, 1)], axis=1)
    across, up = np.pad(lines, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan).reshape(2, -1)
    return Curve(across, up, "estimate", 0.33, name="grid")


def _arrows(start: Array, end: Array, x: Axis, y: Axis, head: float) -> Polyline:
    """`head` is the length of the barbs, as a share of the plot."""
    back = (start[0] - end[0]) / x.size + 1j * (start[1] - end[1]) / y.size
    barbs = back * np.minimum(head / np.maximum(np.abs(back), 1e-12), 0.5) * np.exp([[0.45j], [-0.45j]])
    left, right = (end + np.array([each.real * x.size, each.imag * y.size]) for each in barbs)
    across, up = (
        np.array([start, end, left, end, right, np.full_like(end, np.nan)]).transpose(1, 2, 0).reshape(2, -1)
    )
    return across, up


def _rows_of_A(frame: PlaneFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    rows = matrix_of(frame.scene).T
    yield Curve(*segments(0 * rows[0], 0 * rows[1], rows[0], rows[1]), "convex", 0.75)
    yield Curve(*_arrows(0.7 * rows, rows, x, y, head=0.035), "convex", 0.75)
    for row, subscript in zip(rows.T, SUBSCRIPTS, strict=False):
        place = row + 0.06 * x.size * row / (np.linalg.norm(row) or 1)
        if x.at(0.05) < place[0] < x.at(0.95) and y.at(0.05) < place[1] < y.at(0.95):
            yield Label(place[0], place[1], f"a{subscript}", "convex", (0.5, 0.5), backed=True)
    yield from handle_marks(frame, "psi", "convex")
