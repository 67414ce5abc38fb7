"""The table of errors of a 2-D scene."""

from typing import NamedTuple

from priorscope.charts import allows_drafted_errors, allows_live_errors
from priorscope.compare import PlaneComparison
from priorscope_app.modes.error_rows import error_rows
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.sampling.request import Effort
from priorscope_app.scene.comparing import PLANE_RULE_NAMES, WEIGHTED
from priorscope_app.scene.problems import MatrixProblem


class _Scored(NamedTuple):
    risk: float
    weight: float | None = None
    doubt: float = 0.0


def table_rows(frame: PlaneFrame) -> list[tuple[str, ...]]:
    """Each rule is scored at the scene's weight for it, or else at its best."""
    if not (frame.chart and frame.scene.view.errors):
        return []
    own = frame.scene.view.weights
    scores = {name: _deferred(frame, name, own.get(name)) for name in ("mmse", *PLANE_RULE_NAMES)}
    titles = {"mmse": "MMSE"} | {
        name: title + ", tuned" * (name in WEIGHTED and name not in own)
        for name, title in PLANE_RULE_NAMES.items()
    }
    return error_rows(
        {titles[name]: score and score.risk for name, score in scores.items()},
        {titles[name]: score.doubt for name, score in scores.items() if score},
    )


def tuned_weight(frame: PlaneFrame, rule: str) -> dict[str, float]:
    """As a mark for the rule's slider, while the table is shown."""
    score = _deferred(frame, rule, None) if frame.scene.view.errors else None
    return {"tuned": score.weight} if score and score.weight else {}


def _deferred(frame: PlaneFrame, rule: str, weight: float | None) -> _Scored | None:
    """Until the full score is in, a draft stands for it. Where none would be true, the score is live."""
    is_live = allows_live_errors(frame.known)
    is_drafted = is_live and allows_drafted_errors(frame.known)
    effort = Effort.LIVE if is_live and not is_drafted else Effort.COMPLETE
    score = frame.deferred(_score, frame.problem, rule, weight, effort=effort, keep=16)
    if score is None and is_drafted:
        return _scored(frame.cache.get(_draft, frame.problem, keep=1), rule, weight)
    return score


def _draft(problem: MatrixProblem) -> PlaneComparison:
    return problem.estimator().plane_comparison.drafted()


def _score(problem: MatrixProblem, rule: str, weight: float | None) -> _Scored:
    return _scored(problem.estimator().plane_comparison, rule, weight)


def _scored(comparison: PlaneComparison, rule: str, weight: float | None) -> _Scored:
    score = comparison.score(rule, weight)
    return _Scored(*score, comparison.doubt(rule, weight)) if score else _Scored(float("nan"))
