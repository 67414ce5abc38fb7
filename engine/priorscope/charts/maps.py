"""Whole maps over a view of z and one of y, read from one sweep.

Each value comes with an estimate of its error, its doubt. Where that is too large, the kernel itself answers.
"""

from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from priorscope.arrays import Array, Indices, Mask, lattice
from priorscope.charts.chart import Chart, Forward
from priorscope.charts.costs import is_costly, is_quick_on_grids
from priorscope.kernels.moments import Moments
from priorscope.matrices import dots, inverse, inverses
from priorscope.rounding import EPSILON
from priorscope.space.interpolation import Stencil, around_nodes, half_tangents, misses
from priorscope.space.polish import PenaltyGrid, Polished
from priorscope.space.problem import SpaceProblem
from priorscope.space.separability import coupling
from priorscope.space.sweep import TOLERANCE, Sweep, Views
from priorscope.space.transform import UNKNOWN, Conjugate, conjugate

Axes = tuple[Array, Array]
"""Even and rising: across, and up."""

_ON_THE_WALL = 1e-7  # a depth in the hull, as a share of the prior's extent
# Of the greatest depth in view. The few nodes less deep need vast tilts, and are left to Newton's method.
_BESIDE_THE_WALL = 0.03
_DOUBT_IN_EVIDENCE = 0.015
_ROUNDING = 100 * EPSILON  # of K, which under weak noise is far larger than φ
_BLIND_STRIDE = 6.0  # posterior standard deviations
_BLURS_A_CELL = 8.0  # a failure fades into rounding within about six noise widths
_FLAT = -0.9  # no rounding hides the sign of a lower excess
_STEEP = 1.1  # a slope of ψ between two nodes that interpolation cannot have made up


class Backward(NamedTuple):
    """On the grid of z. A node beyond a wall repeats the nearest one inside."""

    phi: Array
    y: Array
    excess: Array
    coupling: Array


Fields = TypeVar("Fields", Forward, Backward)


class Maps:
    """`problem` has full rank: it is the chart's own, or the one behind the convex choice of h."""

    def __init__(
        self,
        chart: Chart,
        problem: SpaceProblem,
        z_axes: Axes,
        y_axes: Axes | None,
        earlier: "Maps | None" = None,
    ) -> None:
        """`earlier` are the maps of a like problem, which spare much scouting and searching."""
        self._chart, self._problem, self._y_axes = chart, problem, y_axes
        self._z_axes = z_axes[0] - chart.origin[0], z_axes[1] - chart.origin[1]
        self._z = lattice(*self._z_axes)
        depth = problem.hull.depth(self._z) if len(problem.hull.facets) else np.ones(self._z.shape[1])
        self._inside = depth > _ON_THE_WALL
        self._interpolates = y_axes is not None and not is_quick_on_grids(chart)
        self._is_costly = is_costly(chart)
        """If so, the doubt at rest is only kept small. Otherwise the kernel then answers at every node."""
        u_view = chart.u_of(_corners(y_axes)) if y_axes and self._interpolates else None
        inset = max(depth.min(where=self._inside, initial=1), _BESIDE_THE_WALL * depth.max())
        views = Views(_corners(self._z_axes), u_view, inset)
        self._sweep: Sweep = Sweep.over(problem, views, earlier._sweep if earlier else None)
        is_alike = earlier and np.array_equal(earlier._z, self._z)
        self._polished: Polished | None = earlier._polished if earlier and is_alike else None

    @property
    def least_phi(self) -> float:
        """In and around the two views."""
        return self._sweep.least + self._chart.log_normaliser

    def evidence(self, at_rest: bool) -> Forward:
        """On the grid of y."""
        assert self._y_axes
        y, is_read = lattice(*self._y_axes), self._interpolates and (self._is_costly or not at_rest)
        most_doubt = _DOUBT_IN_EVIDENCE / (2 if at_rest else 1)
        flat = self._interpolated(y, most_doubt) if is_read else self._chart.forward(y)
        cell = self._chart.whiten * _steps(self._y_axes)
        self._reveal_faint_failures(flat.excess, self._chart.u_of(y), cell)
        found = _shaped(flat, self._y_axes)
        if not self._problem.outline.is_log_concave:
            self._reveal_thin_failures(found, self._y_axes)
        return found

    def backward(self, at_rest: bool) -> Backward:
        """On the grid of z. Newton's method mends the nodes that are in doubt."""
        chart, problem = self._chart, self._problem
        (value, tau, doubt, bends), seen = self._transform, problem.gain @ self._z
        rough = (
            value - dots(seen, seen) / 2,
            self._sweep.to_u @ tau,
            doubt + _ROUNDING * np.abs(value),
            bends.copy(),
        )
        most_doubt = (TOLERANCE if self._is_costly else 0.0) if at_rest else np.inf
        grid = PenaltyGrid(
            problem, self._z_axes, self._inside, self._sweep.least, most_doubt, self._bends_of, *rough
        )
        self._polished = grid.polish(self._polished)
        self._reveal_faint_failures(grid.bends[:2], grid.u, problem.gain * _steps(self._z_axes))
        y = chart.colour @ grid.u[: chart.rank] + chart.A @ chart.origin
        whole = Backward(grid.penalty + chart.log_normaliser, y, grid.bends[:2], grid.bends[2])
        if not self._inside.all():
            source = self._nearest_inside()
            whole = Backward(*(each.take(source, axis=-1) for each in whole))
        return _shaped(whole, self._z_axes)

    def section(self, z: Array, direction: Array) -> tuple[Array, Mask]:
        """φ, and whether it bends down along the direction. Beyond a wall, they are those at the wall."""
        chart, problem = self._chart, self._problem
        z = problem.hull.pulled_inside(z - chart.origin, 1e-6)
        [tau] = Stencil(*self._z_axes, z).blend(self._transform.slope.reshape(2, len(self._z_axes[1]), -1))
        u, moments, _ = problem.newton.solve(z, self._sweep.to_u @ tau, 1e-6, 80)
        bend = np.einsum("i,ijn,j->n", direction, inverses(moments.cov), direction)
        is_dented = bend < np.square(problem.gain @ direction).sum()
        return moments.penalty + chart.log_normaliser, is_dented & (chart.excess(problem, u, moments)[-1] > 0)

    @cached_property
    def _transform(self) -> Conjugate:
        """At the nodes of z. Where the sweep's axes are not theirs, a grid of w comes between."""
        sweep, scales = self._sweep, np.diag(self._sweep.to_w)
        if (scales > 0).all() and np.abs(sweep.to_w / scales[:, None] - np.eye(2)).max() < 64 * EPSILON:
            found = conjugate(
                sweep.jet,
                scales[0] * self._z_axes[0],
                scales[1] * self._z_axes[1],
                self._blindness,
                self._bends,
            )
            return Conjugate(*(each.reshape(*each.shape[:-2], -1) for each in found))
        w = sweep.to_w @ self._z
        across, up = np.linspace(w.min(axis=1), w.max(axis=1), len(self._z_axes[0]), axis=1)
        value, tau, doubt, bends = conjugate(sweep.jet, across, up, self._blindness, self._bends)
        doubt = doubt + misses(across, up, value, tau)
        level, tau, doubt, bends = Stencil(across, up, w).blend(
            half_tangents(across, up, value, tau), tau, doubt, bends
        )
        return Conjugate(level + dots(tau, w) / 2, tau, doubt, bends)

    def _interpolated(self, y: Array, most_doubt: float) -> Forward:
        """`Chart.forward`, read from the sweep wherever that resolves it."""
        chart, sweep = self._chart, self._sweep
        u = chart.u_of(y)
        tau = inverse(sweep.to_u) @ u
        stencil = Stencil(sweep.jet.across, sweep.jet.up, tau)
        level, doubt, slope, mean, logs, cov = stencil.blend(*self._forward_table)
        value = level + dots(slope, tau) / 2
        psi = mean + np.einsum("ijn,jn->in", cov, sweep.to_w.T @ tau) / 2
        misfit = u - self._problem.gain @ psi
        log_evidence = value - chart.log_normaliser
        phi = -log_evidence - dots(misfit, misfit) / 2
        whole = Forward(log_evidence, phi, psi + chart.origin, cov, np.expm1(logs))
        if (unsure := stencil.is_beyond | (doubt + _ROUNDING * np.abs(value) > most_doubt)).any():
            for mine, exact in zip(whole, chart.forward(y[:, unsure]), strict=True):
                mine[..., unsure] = exact
        return whole

    @cached_property
    def _forward_table(self) -> tuple[Array, ...]:
        sweep, (across, up, value, slope, _) = self._sweep, self._sweep.evidence
        mean, cov = map(sweep.shaped, sweep.moments[1:])
        mean = half_tangents(across, up, mean, np.tensordot(sweep.to_w, cov, 1))
        doubt = around_nodes(*sweep.roughness()) + self._blindness
        # In τ, this is nearly straight across the edge of a failure.
        logs = np.log1p(np.maximum(self._bends[:2], -0.999))
        return half_tangents(across, up, value, slope), doubt, slope, mean, logs, cov

    @cached_property
    def _blindness(self) -> Array:
        """The doubt where a part of the prior could lie wholly between the nodes, and show at none."""
        strides = around_nodes(*self._sweep.jet.strides())
        return np.where((strides > _BLIND_STRIDE) & self._problem.outline.can_hide, UNKNOWN, 0.0)

    @cached_property
    def _bends(self) -> Array:
        return self._sweep.shaped(self._bends_of(self._sweep.u, self._sweep.moments))

    def _bends_of(self, u: Array, moments: Moments) -> Array:
        """The excess in both directions, and the coupling."""
        gain, excess = self._problem.gain, self._chart.excess(self._problem, u, moments)
        return np.vstack([excess, coupling(moments.cov, gain.T @ gain)])

    def _nearest_inside(self) -> Indices:
        from scipy.ndimage import distance_transform_edt

        outside = ~self._inside.reshape(len(self._z_axes[1]), -1)
        nearest = distance_transform_edt(outside, return_distances=False, return_indices=True)
        return np.asarray(np.ravel_multi_index(nearest, outside.shape, mode="clip"), np.intp).ravel()

    def _reveal_faint_failures(self, excess: Array, u: Array, cell: Array) -> None:
        """Rounding hides them under a faint noise. One that is stronger, but far within a cell, shows them.

        The columns of `cell` are the steps of the grid, in noise widths.
        """
        chart, problem = self._chart, self._problem
        factor = min(problem.faintness, float(np.linalg.norm(cell, -2)) / _BLURS_A_CELL)
        if factor < 2 or self._is_costly or problem.outline.is_log_concave or chart.convexity.ties:
            return
        flat = np.flatnonzero(((excess > _FLAT) & (excess <= 0)).any(axis=0))
        if flat.size:
            clear, at = problem.under_noise(factor), u[:, flat] / factor
            found = chart.excess(clear, at, clear.kernel(at)) / factor**2
            excess[:, flat] = np.maximum(excess[:, flat], found)

    def _reveal_thin_failures(self, found: Forward, axes: Axes) -> None:
        """A band can pass between two nodes. ψ then rises faster than y between them, which proves it."""
        for k, at in enumerate(axes):
            step = self._chart.whiten[:, k] * (at[1] - at[0])
            along = np.tensordot(step @ self._problem.gain / (step @ step), found.psi, 1)
            along, excess = (each.T if k else each for each in (along, found.excess[-1]))
            hidden = (np.diff(along) > _STEEP) & (excess[:, :-1] <= 0) & (excess[:, 1:] <= 0)
            excess[:, :-1][hidden] = excess[:, 1:][hidden] = 1e-3 - excess[:, :-1][hidden] / 20


def _steps(axes: Axes) -> Array:
    return np.array([at[1] - at[0] for at in axes])


def _corners(axes: Axes) -> Array:
    return lattice(axes[0][[0, -1]], axes[1][[0, -1]])


def _shaped(fields: Fields, axes: Axes) -> Fields:
    return type(fields)(*(each.reshape(*each.shape[:-1], len(axes[1]), -1) for each in fields))
