"""A scene with a matrix A, in any dimension, in a report and in a script."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import priorscope as ps
from priorscope.charts import Chart, SpaceProblem
from priorscope.compare import Score
from priorscope_app.modes.mode import Recipe, Report
from priorscope_app.modes.plane.edits import probe_of, problem_in, shown_h
from priorscope_app.modes.reporting import error_facts, tabulated
from priorscope_app.scene.comparing import WEIGHTED
from priorscope_app.scene.scene import Scene

_LABELS = {
    "dimension": "Dimension of z",
    "rank": "Rank of A",
    "reason": "Grounds for convexity",
    "searched_to": "No failure found within, in noise widths",
    "fails_at": "Fails at y",
    "h": "Choice of h",
    "convex_with_h": "Convex penalty, with this h",
    "reason_with_h": "Grounds, with this h",
    "searched_with_h_to": "No failure found with this h within",
    "separable_reason": "Grounds for separability",
    "separable_searched_to": "No coupling found within, in noise widths",
    "separable": "Separable penalty",
    "critical_noise_is_proven": "That factor is proven",
}


def recipe(scene: Scene) -> Recipe:
    return Recipe(problem_in(scene).arguments(), probe_of(scene))


def report(scene: Scene) -> Report:
    estimator, labels = scene.problem.estimator(), dict(_LABELS)
    facts: dict[str, Any] = {"prior": estimator.prior.title, "convex": estimator.is_convex()}
    if isinstance(problem := estimator.problem, SpaceProblem):
        labels["critical_noise"] = "Critical factor on the noise"
        facts |= {"dimension": estimator.prior.dimension, "rank": estimator.observation.rank}
        if estimator.observation.rows == 1:
            facts["nonconvex_intervals"] = [list(each) for each in estimator.nonconvex_intervals()]
        facts |= _grounds(estimator.convexity(), "reason", "searched_to", "fails_at")
        if problem.is_wide:
            labels["convex"] = "Convex penalty, in Az"
            shown = estimator.convexity(h := shown_h(scene))
            facts |= {"h": h, "convex_with_h": shown.holds}
            facts |= _grounds(shown, "reason_with_h", "searched_with_h_to") | {"separable": None}
        else:
            facts["separable"] = (separable := estimator.separability()).holds
            facts |= _grounds(separable, "separable_reason", "separable_searched_to")
    facts["critical_noise"] = critical = estimator.critical_noise()
    if isinstance(problem, SpaceProblem):
        facts["critical_noise_is_proven"] = Chart(estimator).convexity.is_proven(critical)
    if estimator.prior.dimension == 2:
        facts |= _errors(estimator, scene)
    return tabulated(facts, labels)


def _errors(estimator: ps.Estimator, scene: Scene) -> dict[str, Any]:
    def scored(weights: Mapping[str, float | None]) -> dict[str, Score]:
        scores = {name: estimator.plane_comparison.score(name, weight) for name, weight in weights.items()}
        return {name: score for name, score in scores.items() if score}

    tuned = {name: score.weight for name, score in scored(dict.fromkeys(WEIGHTED)).items()}
    own = {name: score.risk for name, score in scored(scene.view.weights).items()}
    return error_facts(estimator.risks(), tuned, own)


def _grounds(verdict: ps.Verdict, reason: str, reach: str, witness: str = "") -> dict[str, Any]:
    """What a verdict rests on, under the given keys."""
    facts: dict[str, Any] = {reason: verdict.reason}
    if np.isfinite(verdict.reach):
        facts[reach] = verdict.reach
    if witness and verdict.witness is not None:
        facts[witness] = verdict.witness.tolist()
    return facts
