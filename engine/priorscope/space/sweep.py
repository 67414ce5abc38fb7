"""The posterior on one lattice of tilts, from which both maps of the plane are read.

The lattice holds K(τ) = log E exp(τ·w − ½‖Bz‖²), where u = Mτ and w = MᵀBz for a basis M. Its slope is the
mean of w and its curvature the covariance. Its Legendre transform is the penalty plus ½‖Bz‖².

Small lattices scout first: they find how far each axis must reach, and where its nodes must crowd.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Mask, lattice
from priorscope.kernels.moments import GridKernel, Kernel, Moments, TurningKernel
from priorscope.matrices import dots, eigenvalues, inverse, sandwich
from priorscope.progress import checkpoint
from priorscope.space.problem import SpaceProblem
from priorscope.space.transform import Jet

TOLERANCE = 3e-3
"""Of 1 + φ − min φ."""
_SCOUT_SIDE, _MOST_SCOUTS, _LARGEST_SIDE = 21, 8, 150
_MOST_PIECES, _NODES_A_DEMAND = 60, 100
_WIDEST_STEP = 2.0  # in posterior standard deviations; a spike of the prior can hide in a wider one
_HIGHEST_LEVEL = 6.0  # log p_Y is held to the tolerance of a φ this high
_OUTWARD = np.array([0.1, 0.3, 0.8, 2, 5, 15])  # in lengths of the axis so far
_ASKEW = 0.3  # the least sine between the two axes in the view
_VAST = 3.0  # views
_UNEVEN = 3.0  # scouting goes on while one interval needs this many times the mean number of pieces
_FAILURE_CELLS = 48  # across a view, where the edge of a failure passes
# The small lattice of an earlier problem is tried first, if their bases differ by less than this share.
_LARGEST_REUSED, _ALIKE = 45**2, 0.3
_NEARLY_FAILING = 0.7  # a slope of ψ that can pass 1 between two nodes
# The correlation past which the lattice turns to the axes of the noise, and the prior's widths in a view.
# Turning costs a second grid, and polishing beside walls. It pays sooner where each node is costly.
_TURNING, _TURNING_OF_PAIRS, _TURNING_OF_CORNERED_PAIRS = (0.9, 5.0), (0.3, 5.0), (0.65, 20.0)


class Views(NamedTuple):
    """What a sweep must resolve. Each view is given by its corners, as columns."""

    z: Array
    u: Array | None
    inset: float
    """Means that lie less deep in the hull are not wanted."""


class Sweep(NamedTuple):
    to_u: Array
    to_w: Array
    u: Array
    moments: Moments
    jet: Jet
    evidence: Jet
    """K less ½‖u‖². That quadratic changes no interpolation's error, but under weak noise it drowns it."""
    scout: tuple[Array, Array]
    """The axes of a small lattice, from which a like problem can start."""

    @classmethod
    def over(cls, problem: SpaceProblem, views: Views, earlier: "Sweep | None") -> "Sweep":
        kernel, to_u = _basis(problem, np.ptp(views.z, axis=1))
        on = partial(cls._on, problem.gain, kernel, to_u)
        sweep = on(*_first_axes(problem, views, to_u, earlier))
        for _ in range(_MOST_SCOUTS):
            needs = _needs(problem, sweep, views)
            if all(each.is_met for each in needs):
                return sweep
            if all(each.is_settled for each in needs):
                break
            sweep = on(*(each.next_scout() for each in needs))
        else:
            needs = _needs(problem, sweep, views)
        whole = on(*(each.axis(_LARGEST_SIDE) for each in needs))
        if whole.jet.value.size <= _LARGEST_REUSED:
            return whole
        return whole._replace(scout=(needs[0].axis(_SCOUT_SIDE), needs[1].axis(_SCOUT_SIDE)))

    @classmethod
    def _on(cls, gain: Array, kernel: Kernel, to_u: Array, across: Array, up: Array) -> "Sweep":
        checkpoint()
        u, to_w = to_u @ lattice(across, up), to_u.T @ gain
        moments = (
            kernel.on_lattice(across, up)
            if isinstance(kernel, GridKernel) and to_u is kernel.to_u
            else kernel(u)
        )
        seen = gain @ moments.mean
        misfit, curvature = u - seen, sandwich(to_w, moments.cov)

        def jet(*fields: Array) -> Jet:
            return Jet(across, up, *(each.reshape(*each.shape[:-1], len(up), -1) for each in fields))

        whole = jet(dots(seen, u - seen / 2) - moments.penalty, to_w @ moments.mean, curvature)
        evidence = jet(
            -dots(misfit, misfit) / 2 - moments.penalty,
            -to_u.T @ misfit,
            curvature - (to_u.T @ to_u)[..., None],
        )
        return cls(to_u, to_w, u, moments, whole, evidence, (across, up))

    @property
    def least(self) -> float:
        """Of the penalty."""
        return float(self.moments.penalty.min())

    def roughness(self) -> tuple[Array, Array]:
        """From whichever of the two jets rounds less."""
        return min(self.jet, self.evidence, key=lambda each: np.median(np.abs(each.value))).roughness()

    def shaped(self, fields: Array) -> Array:
        return fields.reshape(*fields.shape[:-1], *self.jet.value.shape)


class _Need(NamedTuple):
    """Of one axis: the stretch wanted, the pieces each interval needs, and which ends fall short."""

    at: Array
    pieces: Array
    is_short: Mask

    @classmethod
    def of(cls, at: Array, pieces: Array, wanted: Mask) -> "_Need":
        """`wanted` has one more entry at each end than `pieces`, for what lies beyond."""
        first, last = np.flatnonzero(wanted)[[0, -1]] if wanted.any() else (0, len(at))
        start, end = max(first - 2, 0), min(last + 1, len(at) - 1)
        return cls(at[start : end + 1], np.maximum(pieces[start:end], 0.6), wanted[[0, -1]])

    @property
    def is_met(self) -> bool:
        return bool(self.pieces.max() < 1.2 and self.is_settled)

    @property
    def is_settled(self) -> bool:
        is_even = self.pieces.max() <= _UNEVEN * self.pieces.mean() or self.pieces.sum() < 1.5 * _SCOUT_SIDE
        return bool(is_even and len(self.at) > _SCOUT_SIDE / 2 and not self.is_short.any())

    def axis(self, most: int) -> Array:
        places = np.append(0, np.cumsum(self.pieces))
        count = min(max(int(places[-1]) + 2, _SCOUT_SIDE), most)
        return np.interp(np.linspace(0, places[-1], count), places, self.at)

    def next_scout(self) -> Array:
        inner, outward = self.axis(_SCOUT_SIDE), np.ptp(self.at) * _OUTWARD
        before, after = (outward if is_short else outward[:0] for is_short in self.is_short)
        return np.concatenate([inner[0] - before[::-1], inner, inner[-1] + after])


def _first_axes(problem: SpaceProblem, views: Views, to_u: Array, earlier: Sweep | None) -> list[Array]:
    if earlier:
        change = to_u.T @ problem.gain @ inverse(earlier.to_w) - np.eye(2)
        if np.abs(change).max() < _ALIKE:
            return list(earlier.scout)
    # The likelihood alone would need these tilts. A few more move a posterior as wide as the view.
    seen = problem.gain @ views.z
    low, high = _box(inverse(to_u) @ (seen if views.u is None else np.hstack([seen, views.u])))
    margin = 12 / np.ptp(to_u.T @ seen, axis=1)
    return list(np.linspace(low - margin, high + margin, _SCOUT_SIDE, axis=1))


def _needs(problem: SpaceProblem, sweep: Sweep, views: Views) -> list[_Need]:
    """Cells are counted with a rim of flat ones around them. If the rim is wanted, the axis falls short."""
    jet, w_view = sweep.jet, _box(sweep.to_w @ views.z)
    means = _corners(sweep.shaped(sweep.moments.mean))
    in_z = _overlaps(_corners(jet.slope), w_view) & _overlaps(means, _box(views.z))
    if len(problem.hull.facets):
        middles = means.mean(axis=0).reshape(2, -1)
        in_z &= problem.hull.depth(middles).reshape(in_z.shape) > views.inset / 4
    # The box of a vast cell can hold the view while the cell passes it by. It is refined, not extended.
    is_vast = (_VAST * np.ptp(views.z, axis=1) < np.ptp(means, axis=0).T).T.any(axis=0)
    in_u, tau_size = np.zeros_like(in_z), np.ones(2)
    if views.u is not None:
        tau_view = _box(inverse(sweep.to_u) @ views.u)
        columns, rows = map(_meets, (jet.across, jet.up), tau_view.T)
        in_u, tau_size = np.outer(rows, columns), np.ptp(tau_view, axis=0)
    slopes = _corners(sweep.shaped(eigenvalues(sandwich(problem.gain, sweep.moments.cov))))
    on_failure_edge = ((slopes.max(axis=0) > _NEARLY_FAILING) & (slopes.min(axis=0) < 1 + 1e-6)).any(axis=0)
    on_failure_edge &= not problem.outline.is_log_concave
    cells = np.array([in_z, in_u, in_z & on_failure_edge, in_u & on_failure_edge])
    # Very far out, a 1 that was added first would be lost to rounding.
    heights = sweep.shaped(1 + (sweep.moments.penalty - sweep.least))

    def need(k: int, at: Array, rough: Array, strides: Array) -> _Need:
        # Turned, so that the axis at hand runs along the rows.
        rough, strides, height, slope = (
            each.T if k else each for each in (rough, strides, heights, jet.slope[k])
        )
        turned, steps = cells.mT if k else cells, np.diff(at)
        for_z, for_u, edge_in_z, edge_in_u = turned[:, :-1, 1:-1] | turned[:, 1:, 1:-1]
        height = np.minimum(height[:, :-1], height[:, 1:])
        demands = [
            np.maximum(
                np.cbrt(2 * rough / (TOLERANCE * height)) * for_z,
                _FAILURE_CELLS * np.diff(slope) / np.ptp(w_view[:, k]) * edge_in_z,
            ),
            np.maximum(
                np.cbrt(2 * rough / (TOLERANCE * np.minimum(height, _HIGHEST_LEVEL))) * for_u,
                _FAILURE_CELLS * steps / tau_size[k] * edge_in_u,
            ),
        ]
        if problem.outline.can_hide:
            demands.append(strides / _WIDEST_STEP * for_z)
        pieces = np.minimum(np.max(demands, axis=1), _MOST_PIECES)
        # A crease would take all the nodes there are, and leave the other demands none.
        pieces /= np.maximum(pieces.sum(axis=1, keepdims=True) / _NODES_A_DEMAND, 1)
        wanted = turned[:2].copy()
        wanted[0][:, [0, -1]] &= ~(is_vast.T if k else is_vast)[:, [0, -1]]
        return _Need.of(at, pieces.max(axis=0), np.asarray(wanted.any(axis=(0, 1))))

    return list(map(need, (0, 1), (jet.across, jet.up), sweep.roughness(), jet.strides()))


def _basis(problem: SpaceProblem, view_size: Array) -> tuple[Kernel, Array]:
    """Where the measurement couples the coordinates, K is a slanted valley, and the lattice follows it."""
    kernel, gain = problem.kernel, problem.gain * view_size
    least, widths = _TURNING
    is_pair, normal = problem.pairs and not isinstance(kernel, GridKernel), _sole_normal(problem)
    if is_pair:
        has_corners = len(problem.hull.facets) and normal is None
        # Without a short range for its integral, a confounded pair is slow on any other lattice.
        must_turn = isinstance(kernel, TurningKernel) and len(problem.outline.rays)
        least, widths = _TURNING_OF_CORNERED_PAIRS if has_corners and not must_turn else _TURNING_OF_PAIRS
    # The prior bounds the posterior where the measurement does not.
    precision = gain.T @ gain + widths**2 * np.eye(2)
    if precision[0, 1] ** 2 > least**2 * precision[0, 0] * precision[1, 1]:
        left, sizes, _ = np.linalg.svd(gain)
        to_u = left / sizes
        if is_pair and normal is not None:
            # A mean nears a wall as the tilt along its normal grows without end. An axis then follows that.
            along = np.linalg.solve(gain.T, normal * view_size / np.linalg.norm(normal * view_size))
            if abs(along @ left[:, 1]) * sizes[1] > _ASKEW:
                across = np.array([along[1], -along[0]])
                to_u = np.column_stack([across / np.linalg.norm(across @ gain), along])
        if isinstance(kernel, TurningKernel) and isinstance(lines := kernel.near(to_u), GridKernel):
            return lines, lines.to_u
        return kernel, to_u
    return kernel, kernel.to_u if isinstance(kernel, GridKernel) else inverse(problem.gain).T


def _sole_normal(problem: SpaceProblem) -> Array | None:
    """Of the walls, if there are any and all are parallel."""
    normals = problem.hull.half_spaces()[:, :-1]
    return normals[0] if len(normals) and np.linalg.matrix_rank(normals, rtol=1e-6) == 1 else None


def _box(points: Array) -> Array:
    return np.array([points.min(axis=1), points.max(axis=1)])


def _overlaps(corners: Array, box: Array) -> Mask:
    low, high = box[..., None, None]
    return np.asarray(((low <= corners.max(axis=0)) & (high >= corners.min(axis=0))).all(axis=0))


def _meets(at: Array, span: Array) -> Mask:
    return np.asarray((np.append(at, at[-1]) > span[0]) & (np.append(at[0], at) < span[1]))


def _corners(fields: Array) -> Array:
    """At the four corners of each cell, on a new first axis."""
    rows = np.concatenate([fields[:, :1], fields, fields[:, -1:]], axis=1)
    nodes = np.concatenate([rows[:, :, :1], rows, rows[:, :, -1:]], axis=2)
    return np.array([nodes[:, :-1, :-1], nodes[:, :-1, 1:], nodes[:, 1:, :-1], nodes[:, 1:, 1:]])
