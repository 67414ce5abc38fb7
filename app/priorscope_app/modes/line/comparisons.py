"""The slow companions of a 1-D frame: other rules, errors against noise, and maps of failure."""

import dataclasses
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from priorscope import InputError, Prior
from priorscope.arrays import Array, Interval
from priorscope.charts import Graph
from priorscope.compare import RULES, Comparison
from priorscope.priors import Profile
from priorscope.progress import tracked
from priorscope_app.modes.line.edits import prior_sliders, problem_in
from priorscope_app.sampling.grids import Grid, Polyline, region_above_zero
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene

_NOISE_LEVELS = 19
_MAP_ROWS = 56
_MAP_COLUMNS = 300
_PHASE_STEPS = 25
_WEAKEST = 1e-9  # of the prior's span. An axis can be zoomed to noises that no estimator takes.


class ErrorTable(NamedTuple):
    comparison: Comparison
    rules: tuple[str, ...]
    lipschitz: float
    weak_convexity: float


class FailureMap(NamedTuple):
    region: Polyline
    rows: dict[float, Array]
    """The failures on the whole line, by the common logarithm of the noise."""


def error_table(problem: ScalarProblem) -> ErrorTable:
    """Asking for every risk now leaves the comparison with nothing slow to do in a live frame."""
    estimator = problem.estimator()
    rules = tuple(name for name in estimator.risks() if name in RULES)
    return ErrorTable(estimator.comparison, rules, estimator.lipschitz_constant(), estimator.weak_convexity())


def drafted_error_table(problem: ScalarProblem) -> ErrorTable:
    """In mid-drag: right to the digits that are shown."""
    graph = Graph(problem.estimator())
    comparison = graph.drafted_comparison()
    rules = tuple(name for name in comparison.risks() if name in RULES)
    return ErrorTable(comparison, rules, *graph.drafted_constants())


@dataclass(frozen=True)
class AtAnyNoise:
    """A problem whose noise is left open. `start` is only where searches begin."""

    prior: Prior | None
    a: float
    start: float = field(compare=False)

    def at(self, noise: float) -> ScalarProblem:
        return ScalarProblem(self.prior, noise, self.a)

    @property
    def weakest(self) -> float:
        assert self.prior
        return min(_WEAKEST * abs(self.a) * Profile.of(self.prior).span, self.start)


def critical_noise(problem: AtAnyNoise) -> float:
    return problem.at(problem.start).estimator().critical_noise()


def errors_by_noise(problem: AtAnyNoise, logs: Interval) -> dict[str, Array]:
    """Each rule is tuned afresh at each noise level."""
    low, high = (max(10**each, problem.weakest) for each in logs)
    levels = np.geomspace(low, high, _NOISE_LEVELS)
    risks = [problem.at(noise).fresh_estimator().risks() for noise in tracked(levels.tolist())]
    return {"noise": levels} | {name: np.array([each[name] for each in risks]) for name in risks[0]}


def failure_map(problem: AtAnyNoise, y: Interval, logs: Interval, critical: float) -> FailureMap:
    """The contour of the distance to the nearest end of a failure, so that ends are exact on each row."""
    top = min(logs[1], np.log10(critical)) if critical else -np.inf
    if top <= logs[0]:
        return FailureMap((np.empty(0), np.empty(0)), {})
    # Rows crowd towards the top, where a region closes like a parabola.
    rows = (
        top
        - (top - logs[0]) * np.linspace(1, 0, _MAP_ROWS) ** (1.6 if top < logs[1] else 1)
        - 1e-4 * (top < logs[1])
    )
    across = np.linspace(*y, _MAP_COLUMNS)
    size, thinnest = y[1] - y[0], (y[1] - y[0]) / _MAP_COLUMNS
    depths, failures = [], {}
    for level in tracked(rows.tolist()):
        # Under the weakest noise the failures have long settled, to far less than a pixel.
        intervals = problem.at(max(10**level, problem.weakest)).fresh_estimator().nonconvex_intervals()
        failures[level] = np.reshape(intervals, (-1, 2))
        low, high = failures[level].T[:, :, None]
        inward = np.minimum(across - low, high - across) + np.maximum(thinnest - (high - low), 0) / 2
        depths.append(np.minimum(inward.max(axis=0, initial=-size), size))
    x, row = region_above_zero(Grid(y, (0, _MAP_ROWS - 1), 0), np.array(depths))
    return FailureMap((x, np.interp(row, np.arange(_MAP_ROWS), rows)), failures)


def phase_boundary(problem: AtAnyNoise, key: str, span: Interval) -> tuple[Array, Array]:
    """σ* along one of the prior's sliders. It is NaN where the slider makes no prior."""
    scene = Scene(problem.at(problem.start))
    slider = next(each for each in prior_sliders(scene) if each.key == key)
    slider = dataclasses.replace(slider, span=span, value=span[0])
    values = np.unique([slider.at(each) for each in np.linspace(0, 1, _PHASE_STEPS)])

    def critical(value: float) -> float:
        try:
            estimator = problem_in(slider.apply(scene, value)).fresh_estimator()
        except InputError:
            return np.nan
        if Profile.of(estimator.prior).is_single_atom:
            return 0.0
        return estimator.judge.critical_factor(precision=4e-3) * problem.start

    return values, np.array([critical(value) for value in tracked(values.tolist())])
