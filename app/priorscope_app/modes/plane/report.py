"""A scene with a matrix A, in any dimension, in a report and in a script."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import priorscope as ps
from priorscope.charts import Chart, SpaceProblem
from priorscope.compare import Score
from priorscope_app.modes.error_rows import rounded_to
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
_WEIGHT_DOUBT = 3e-3  # relative: the error is flat about its least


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
    if estimator.prior.dimension != 2:
        return tabulated(facts, labels)
    whole, rounded = _errors(estimator, scene)
    return tabulated(facts | rounded, labels)._replace(facts=facts | whole)


def _errors(estimator: ps.Estimator, scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """In full with their doubts, and cut to the digits that are true."""
    comparison, risks, weights = estimator.plane_comparison, estimator.risks(), scene.view.weights

    def scored(weights: Mapping[str, float | None]) -> dict[str, Score]:
        scores = {name: comparison.score(name, weight) for name, weight in weights.items()}
        return {name: score for name, score in scores.items() if score}

    tuned = {name: score.weight for name, score in scored(dict.fromkeys(WEIGHTED)).items()}
    own = {name: score.risk for name, score in scored(weights).items()}
    whole, doubts = error_facts(risks, tuned, own), {name: comparison.doubt(name) for name in risks}
    shares = {name: doubt / (risks[name] or 1) for name, doubt in doubts.items()}
    of_ratios = {name: share + shares["mmse"] for name, share in shares.items()}
    margins = {
        "risks": doubts,
        "excess_percent": {name: (100 + x) * of_ratios[name] for name, x in whole["excess_percent"].items()},
        "excess_db": {name: 10 * np.log10(1 + share) for name, share in of_ratios.items()},
        "tuned_weights": {name: (weight or 0) * _WEIGHT_DOUBT for name, weight in tuned.items()},
        "risks_at_own_weights": {name: comparison.doubt(name, weights[name]) for name in own},
    }
    rounded = {
        key: {name: value and rounded_to(value, margins[key][name]) for name, value in row.items()}
        for key, row in whole.items()
    }
    return whole | {"risk_doubts": doubts}, rounded


def _grounds(verdict: ps.Verdict, reason: str, reach: str, witness: str = "") -> dict[str, Any]:
    """What a verdict rests on, under the given keys."""
    facts: dict[str, Any] = {reason: verdict.reason}
    if np.isfinite(verdict.reach):
        facts[reach] = verdict.reach
    if witness and verdict.witness is not None:
        facts[witness] = verdict.witness.tolist()
    return facts
