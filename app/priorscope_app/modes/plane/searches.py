"""The slow questions about a 2-D problem, which frames defer."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

import priorscope as ps
from priorscope import Prior
from priorscope.arrays import Array
from priorscope.charts import Chart
from priorscope.compare import RULES, PlaneCase
from priorscope_app.modes.plane import edits
from priorscope_app.sampling.grids import Grid
from priorscope_app.scene.problems import Matrix, MatrixProblem, as_matrix
from priorscope_app.scene.scene import ChoiceOfH, Scene

_STARTS = 4


@dataclass(frozen=True)
class AtAnyLevel:
    """A problem whose noise has a shape but no level. `start` is only where searches begin."""

    prior: Prior | None
    A: Matrix
    shape: Matrix
    start: MatrixProblem = field(compare=False)

    @classmethod
    def of(cls, scene: Scene) -> Self:
        problem, shape = edits.problem_in(scene), edits.noise_cov_of(scene) / edits.noise_level(scene) ** 2
        return cls(problem.prior, problem.A, as_matrix(np.round(shape, 9)), problem)


class CriticalLevel(NamedTuple):
    value: float
    is_proven: bool


def critical_level(problem: AtAnyLevel) -> CriticalLevel:
    convexity = Chart(problem.start.estimator()).convexity
    factor = convexity.critical_factor(precision=2e-3)
    return CriticalLevel(
        edits.noise_level(Scene(problem.start)) * factor, not factor or convexity.is_proven(factor)
    )


def convexity_in_chart(problem: MatrixProblem) -> ps.Verdict:
    return Chart(problem.estimator()).convexity.verdict


def convexity_with(problem: MatrixProblem, h: ChoiceOfH) -> ps.Verdict:
    return problem.estimator().convexity(h)


def separability(problem: MatrixProblem) -> ps.Verdict:
    return problem.estimator().separability()


def slow_estimate(
    problem: MatrixProblem, y: tuple[float, ...], rule: str, weight: float
) -> tuple[Array | None]:
    """Boxed, since an estimate that is not defined is an answer too."""
    chart = Chart(problem.estimator())
    u, _ = chart.estimator.observation.reduce(np.array(y)[:, None])
    mean = chart.forward(chart.colour @ u).psi[:, 0]
    case, in_plane = PlaneCase(chart.estimator.prior, chart.problem.gain, u[:, 0], mean), RULES[rule].in_plane
    return (in_plane(case, weight) if in_plane else None,)


def least_phi(problem: MatrixProblem) -> float:
    """min φ = −max log p_Y, climbed to from the best of the prior's landmarks and a grid over them."""
    from scipy.optimize import minimize

    chart, landmarks = Chart(problem.estimator()), edits.landmarks(Scene(problem))

    def depth(u: Array) -> tuple[float, Array]:
        at = chart.forward(chart.colour @ u[:, None])
        return -at.log_evidence.item(), u - chart.whiten @ chart.A @ at.psi[:, 0]

    across, up = ((each.min(), each.max()) for each in landmarks.T)
    y = chart.A @ np.hstack([landmarks.T, Grid(across, up, 33).points()])
    # No peak of p_Y is narrower than the noise, so starts much closer than that are as good as one.
    y = y[:, np.unique(np.rint(4 * chart.whiten @ y), axis=1, return_index=True)[1]]
    # One step of y ← Aψ(y) moves each start onto the nearest mass.
    y = chart.A @ chart.forward(y).psi
    best = np.argsort(-chart.forward(y).log_evidence)[:_STARTS]
    return min(float(minimize(depth, u, jac=True).fun) for u in (chart.whiten @ y[:, best]).T)
