"""ψ and ψ⁻¹ in the plane: as samples and tiles, as warped grids, or as arrows."""

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.marks import Axis, Curve, Mark, Maths, Panel
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.curves import inverse_curve
from priorscope_app.modes.plane.panels.maps import psi_curve_marks
from priorscope_app.modes.plane.panels.prior import (
    backdrop_marks,
    estimate_marks,
    plane_axes,
    plot_side,
    probe_dot,
)
from priorscope_app.modes.plane.panels.samples import probe_marks, sample_marks
from priorscope_app.modes.plane.panels.shading import failure_marks, wall_marks
from priorscope_app.modes.plane.panels.tiles import probed_tile_marks, tile_marks
from priorscope_app.sampling.grids import Polyline, inside

_LINES = 16
_ROOM_FOR_WORDS = 12
_BARB = 0.014  # as a share of the plot


@panel("psi", "Estimate ψ")
def psi_panel(frame: PlaneFrame) -> Panel:
    """What the estimator does to noisy data. Each ring is a sample of the prior with noise added, and its
    line leads to the estimate, which lies back toward the prior. The ▷ button plays that move. The
    sidebar can show a warped grid or arrows instead.
    """
    (x, y), view = plane_axes(frame, "z"), frame.scene.view
    marks: list[Mark] = []
    if view.as_samples:
        caption = "noisy ○ moves to ●"
        hint = (
            "The MMSE estimator takes each noisy sample to its estimate. The prior lies in the pale region."
        )
        if frame.chart:
            curve = psi_curve_marks(frame, 0.7) if frame.rank == 1 else []
            marks += [*backdrop_marks(frame), *curve, *sample_marks(frame), *probe_marks(frame)]
    else:
        caption = "where each y lands" if frame.rank == 1 or view.arrows else "where a grid of y lands"
        hint = "The MMSE estimator. The purple ellipse is one standard deviation of the posterior."
        if frame.chart:
            marks += [*failure_marks(frame.penalty.failures, frame.z_grid), *wall_marks(frame)]
            marks += psi_curve_marks(frame) if frame.rank == 1 else [_warp_of_y(frame, x, y)]
            marks += estimate_marks(frame, with_ellipse=True)
    return drawing(Maths(r"$\psi$"), caption, x, y, marks, hint, is_square=True)


@panel("psi_inverse", "Inverse ψ⁻¹")
def inverse_panel(frame: PlaneFrame) -> Panel:
    """Which observations lead to which estimate. The plane of z is cut into equal square tiles, and each
    is drawn at the y that ψ sends into it. A large tile gathers many observations. Where a tile is
    squeezed thin, a small change of y moves the estimate far.
    """
    if frame.rank == 1:
        return inverse_curve(frame)
    (x, y), view = plane_axes(frame, "y"), frame.scene.view
    marks: list[Mark] = []
    if frame.chart:
        failures = failure_marks(frame.y_failures, frame.y_grid)
        if view.as_samples:
            marks += [*tile_marks(frame), *probed_tile_marks(frame, x, y), *failures]
        else:
            marks += [*failures, _warp_of_z(frame, x, y)]
        marks += probe_dot(frame, *frame.probe_y)
    if view.as_samples:
        caption = "y for each tile of z" if plot_side(frame) > _ROOM_FOR_WORDS else "tiles of z"
        hint = "A chessboard on z, drawn at the y that each tile comes from. ψ shrinks a large tile."
    else:
        caption = "where each z came from" if view.arrows else "where a grid of z came from"
        hint = "The y that gives each estimate."
    return drawing(Maths(r"$\psi^{-1}$"), caption, x, y, marks, hint, is_square=True)


def _warp_of_y(frame: PlaneFrame, x: Axis, y: Axis) -> Curve:
    psi = frame.evidence.psi
    grid = frame.y_grid._replace(side=psi.shape[-1])
    return _warp(frame, grid.shaped(np.linalg.solve(frame.known.A, grid.points())), psi, x, y)


def _warp_of_z(frame: PlaneFrame, x: Axis, y: Axis) -> Curve:
    solved = frame.penalty.solved
    assert solved
    grid = frame.z_grid._replace(side=solved.y.shape[-1])
    finite = grid.shaped(inside(frame.penalty.walls, grid.points()))
    return _warp(frame, grid.shaped(frame.known.A @ grid.points()), np.where(finite, solved.y, np.nan), x, y)


def _warp(frame: PlaneFrame, before: Array, after: Array, x: Axis, y: Axis) -> Curve:
    """`before` is where least squares would put each node of the grid."""
    stride = (after.shape[-1] - 1) // _LINES
    if frame.scene.view.arrows:
        start, end = (
            each[:, stride::stride, stride::stride][:, :-1, :-1].reshape(2, -1) for each in (before, after)
        )
        return Curve(*_arrows(start, end, x, y), "estimate", 0.33)
    lines = np.concatenate([after[:, ::stride], after[:, :, ::stride].transpose(0, 2, 1)], axis=1)
    across, up = np.pad(lines, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan).reshape(2, -1)
    return Curve(across, up, "estimate", 0.33, name="grid")


def _arrows(start: Array, end: Array, x: Axis, y: Axis) -> Polyline:
    back = (start[0] - end[0]) / x.size + 1j * (start[1] - end[1]) / y.size
    barbs = back * np.minimum(_BARB / np.maximum(np.abs(back), 1e-12), 0.5) * np.exp([[0.45j], [-0.45j]])
    left, right = (end + np.array([each.real * x.size, each.imag * y.size]) for each in barbs)
    across, up = (
        np.array([start, end, left, end, right, np.full_like(end, np.nan)]).transpose(1, 2, 0).reshape(2, -1)
    )
    return across, up
