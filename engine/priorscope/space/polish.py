"""The penalty on a grid of z, mended by Newton's method where the Legendre transform is in doubt.

That is mostly where ψ jumps from one part of the prior to another. K has a crease there, which no lattice
of tilts resolves, but its transform is all the smoother. So a coarser grid of z is mended first, and most
of the nodes between its own are interpolated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, Mask, floats, lattice
from priorscope.kernels.moments import Moments
from priorscope.matrices import dots, inverse, solve
from priorscope.space.interpolation import Stencil, half_tangents, misses
from priorscope.space.newton import is_within
from priorscope.space.problem import SpaceProblem
from priorscope.space.sweep import TOLERANCE
from priorscope.space.transform import UNKNOWN

_STRIDE = 4
_WORTH_INTERPOLATING = 500  # nodes
_LOST = 3  # times the doubt that is allowed
_ALIKE = 0.15  # of the penalty
_COARSE_STEPS, _MOST_STEPS = 40, 600
# Newton's method misses φ by less than half its shortfall, except beside a wall.
_SHORTFALLS, _SHORTFALL_AT_WALLS = (1e-3, 0.02), 1e-5


class Polished(NamedTuple):
    """What a like problem on the same axes can start from."""

    penalty: Array
    slope: Array


@dataclass
class PenaltyGrid:
    """Each axis has one more node than a multiple of four. The last four fields are mended in place."""

    problem: SpaceProblem
    axes: tuple[Array, Array]
    inside: Mask
    least: float
    most_doubt: float
    """However high the penalty is."""
    bends_of: Callable[[Array, Moments], Array]
    """Its second row is positive where the penalty bends down."""
    penalty: Array
    u: Array
    doubt: Array
    bends: Array

    def polish(self, earlier: Polished | None) -> Polished:
        hints = self._hints_from(earlier) if earlier else np.full_like(self.u, np.nan)
        index = np.arange(len(self.penalty)).reshape(len(self.axes[1]), -1)
        self.doubt[~self.inside] = UNKNOWN
        if self._unsure().sum() > _WORTH_INTERPOLATING:
            corners, middles = (index[start::_STRIDE, start::_STRIDE] for start in (0, _STRIDE // 2))
            nodes = np.append(corners, middles)
            self._solve(nodes[self._unsure()[nodes]], hints, self._allowed() / 3, _COARSE_STEPS)
            self._interpolate(corners, middles)
        self._solve(np.flatnonzero(self._unsure()), hints, self._allowed(), _MOST_STEPS)
        gain = self.problem.gain
        return Polished(self.penalty, gain.T @ (self.u - gain @ lattice(*self.axes)))

    def _hints_from(self, earlier: Polished) -> Array:
        """The u that keeps the penalty's slope, where it has hardly changed. On a crease that starts best."""
        z, gain = lattice(*self.axes), self.problem.gain
        is_alike = np.abs(self.penalty - earlier.penalty) < _ALIKE * (3 + self.penalty - self.least)
        return np.where(is_alike, gain @ z + inverse(gain).T @ earlier.slope, np.nan)

    def _allowed(self) -> Array:
        return floats(
            np.clip(
                TOLERANCE * (1 + self.penalty - self.least), min(TOLERANCE, self.most_doubt), self.most_doubt
            )
        )

    def _unsure(self) -> Mask:
        return self.inside & (self.doubt > self._allowed())

    def _z(self, nodes: Indices) -> Array:
        return lattice(*self.axes).take(nodes, axis=1)

    def _solve(self, nodes: Indices, hints: Array, tolerances: Array, most_steps: int) -> None:
        if not nodes.size:
            return
        problem, z = self.problem, self._z(nodes)
        tolerance = (
            np.clip(tolerances[nodes], *_SHORTFALLS) if not len(problem.hull.facets) else _SHORTFALL_AT_WALLS
        )
        is_hinted = (self.doubt[nodes] > _LOST * tolerances[nodes]) & np.isfinite(hints[0, nodes])
        start = np.where(is_hinted, hints[:, nodes], self.u[:, nodes])
        u, moments, shortfall = problem.newton.solve(z, start, tolerance, most_steps)
        is_solved = is_within(tolerance, shortfall, moments.penalty)
        self.penalty[nodes], self.bends[:, nodes] = moments.penalty, self.bends_of(u, moments)
        self.doubt[nodes] = np.where(is_solved, 0, UNKNOWN)
        # One more step costs nothing: the last evaluation already holds it.
        step = np.where(is_solved, solve(moments.cov, z - moments.mean), 0)
        self.u[:, nodes] = u + inverse(problem.gain).T @ step

    def _interpolate(self, corners: Indices, middles: Indices) -> None:
        """The doubtful nodes, from the corners of the coarse cells. The middles put that to the test."""
        gain, (across, up) = self.problem.gain, (each[::_STRIDE] for each in self.axes)
        nodes = np.append(middles, np.flatnonzero(self._unsure()))
        # The penalty plus ½‖gain·z‖² is convex, with this slope.
        seen, u, bends = gain @ lattice(across, up), self.u[:, corners], self.bends[:, corners]
        value, slope = (
            self.penalty[corners] + dots(seen, seen).reshape(corners.shape) / 2,
            np.tensordot(gain.T, u, 1),
        )
        stencil, seen = Stencil(across, up, z := self._z(nodes)), gain @ z
        level, u, doubt, bends, signs = stencil.blend(
            half_tangents(across, up, value, slope),
            u,
            self.doubt[corners] + misses(across, up, value, slope),
            bends,
            np.sign(bends[1]),
        )
        penalty = level + dots(u - seen, seen) / 2
        tested = np.abs(penalty - self.penalty[nodes]) + self.doubt[nodes]
        doubt = np.maximum(doubt, 1.5 * tested[stencil.cells])
        # The edge of a failure is not placed from so far apart.
        doubt += 2 * self._allowed()[nodes] * (np.abs(signs) < 0.999)
        better = doubt < self.doubt[nodes]
        for mine, found in zip(
            (self.penalty, self.u, self.doubt, self.bends), (penalty, u, doubt, bends), strict=True
        ):
            mine[..., nodes[better]] = found[..., better]
