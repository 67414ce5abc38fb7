"""A 2-D estimator in the coordinates in which it is drawn. Points are columns."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.estimator import Estimator
from priorscope.kernels.accuracy import covariance_rounding
from priorscope.kernels.moments import Moments
from priorscope.matrices import eigenvalues, sandwich
from priorscope.space.convexity import Convexity
from priorscope.space.problem import SpaceProblem


class Forward(NamedTuple):
    log_evidence: Array
    phi: Array
    psi: Array
    cov: Array
    excess: Array
    """Eigenvalues in rising order, less their rounding: positive means failure."""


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
        assert isinstance(estimator.problem, SpaceProblem) and isinstance(estimator.judge, Convexity)
        observation = estimator.observation
        self.estimator, self.problem = estimator, estimator.problem
        self.convexity = estimator.judge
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
        return self.at(self.u_of(y))

    def at(self, u: Array) -> Forward:
        gain, moments = self.problem.gain, self.problem.kernel(u)
        phi = moments.penalty + self.log_normaliser
        log_evidence = -phi - np.square(u - gain @ moments.mean).sum(axis=0) / 2
        excess = self.excess(self.problem, u, moments)
        return Forward(log_evidence, phi, moments.mean + self.origin, moments.cov, excess)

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

    def excess(self, problem: SpaceProblem, u: Array, moments: Moments) -> Array:
        # A row that is added for the convex choice of h is faint, and only the tilt of its u counts.
        rounding = covariance_rounding(u[: self.rank], problem.gain[: self.rank], moments)
        excess: Array = eigenvalues(sandwich(problem.gain, moments.cov)) - 1 - rounding
        if problem.outline.is_log_concave:
            return floats(np.minimum(excess, -rounding))
        unsure = np.abs(excess[-1] + rounding) < rounding
        if unsure.any() and not self.problem.is_wide and (ties := self.convexity.ties):
            excess[-1, unsure] = rounding[unsure] * np.tanh(ties.margins(u[:, unsure]))
        return excess
