"""A 2-D estimator in the coordinates in which it is drawn. Points are columns."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.estimator import Estimator
from priorscope.kernels.moments import Moments
from priorscope.matrices import inverses
from priorscope.space.convexity import excesses
from priorscope.space.problem import SpaceProblem
from priorscope.space.rounding import excess_rounding
from priorscope.space.separability import coupling


class Forward(NamedTuple):
    log_evidence: Array
    phi: Array
    psi: Array
    cov: Array
    excess: Array
    """Eigenvalues in rising order, less the tolerance: positive means failure."""


class Backward(NamedTuple):
    phi: Array
    gradient: Array
    y: Array
    excess: Array
    coupling: Array
    hessian: Array


def range_basis(A: Array, rank: int) -> Array:
    """Orthonormal columns that span the range of A, as close to y's own axes as they can be."""
    if rank == len(A):
        return np.eye(rank)
    basis = np.linalg.svd(A, full_matrices=False)[0][:, :rank]
    left, _, right = np.linalg.svd(basis[:rank])
    return floats(basis @ (left @ right).T)


class Chart:
    """Here y is given by its coordinates along `basis`, in the range of A."""

    def __init__(self, estimator: Estimator) -> None:
        assert isinstance(estimator.problem, SpaceProblem)
        observation = estimator.observation
        self.estimator, self.problem = estimator, estimator.problem
        self.rank = observation.rank
        self.basis = range_basis(observation.A, self.rank)
        self.A: Array = self.basis.T @ observation.A
        self.origin: Array = estimator.origin[:, None]
        self.whiten, _ = observation.reduce(self.basis)
        self.colour: Array = np.linalg.inv(self.whiten).astype(float)
        self.log_normaliser = observation.log_normaliser

    def u_of(self, y: Array) -> Array:
        return self.whiten @ (y - self.A @ self.origin)

    def y_of(self, u: Array) -> Array:
        return self.colour @ u + self.A @ self.origin

    def forward(self, y: Array) -> Forward:
        u, gain = self.u_of(y), self.problem.gain
        moments = self.problem.kernel(u)
        phi = moments.penalty + self.log_normaliser
        log_evidence = -phi - np.square(u - gain @ moments.mean).sum(axis=0) / 2
        return Forward(log_evidence, phi, moments.mean + self.origin, moments.cov, _excess(gain, moments))

    def backward(
        self, problem: SpaceProblem, z: Array, gradient: Array, tolerance: float, most_steps: int
    ) -> Backward:
        """For a problem of full rank, starting from a guess at ∇φ."""
        gain, centred = problem.gain, z - self.origin
        start = gain @ centred + np.linalg.inv(gain).T @ gradient
        u, moments, shortfall = problem.newton.solve(centred, start, tolerance, most_steps)
        precision = gain.T @ gain
        curvature = inverses(moments.cov)
        # One more Newton step costs nothing, and the last evaluation already holds it.
        step = np.einsum("ijn,jn->in", curvature, centred - moments.mean)
        u += np.linalg.inv(gain).T @ np.where(shortfall < 0.1, step, 0)
        return Backward(
            moments.penalty + self.log_normaliser,
            gain.T @ (u - gain @ centred),
            self.y_of(u[: self.rank]),
            np.where(shortfall < 0.1, _excess(gain, moments), -1),
            coupling(moments.cov, precision),
            curvature - precision[:, :, None],
        )

    def misfit(self, y: Array, z: Array) -> Array:
        return floats(np.square(self.whiten @ (y - self.A @ z)).sum(axis=0) / 2)

    def walls(self, problem: SpaceProblem) -> Array:
        """Rows (n₁, n₂, c): φ is finite where n·z + c < 0 for all of them."""
        sides = problem.hull.half_spaces()
        normals = sides[:, :-1] @ problem.bases[0]
        return np.hstack([normals, sides[:, -1:] - normals @ self.origin])

    def pulled_inside(self, problem: SpaceProblem, z: Array, inset: float) -> Array:
        seen = problem.bases[0] @ (z - self.origin)
        return floats(z + problem.bases[0].T @ (problem.hull.pulled_inside(seen, inset) - seen))


def _excess(gain: Array, moments: Moments) -> Array:
    return excesses(gain, moments) - excess_rounding(moments.penalty)
