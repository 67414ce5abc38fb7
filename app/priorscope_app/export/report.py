"""The verdicts and figures of a scene, as data and as text."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from priorscope import Verdict
from priorscope.line.graph import Graph
from priorscope.space.convexity import Convexity
from priorscope.space.problem import SpaceProblem
from priorscope_app.modes.line.controls import scalars
from priorscope_app.modes.regression import report as regression_report
from priorscope_app.scene.comparing import WEIGHTED, answer
from priorscope_app.scene.scene import Scene


def written(scene: Scene, is_json: bool, notes: Sequence[str] = ()) -> str:
    if scene.regression:
        facts = regression_report.facts(scene.regression, notes)
        return _as_json(facts) if is_json else regression_report.as_text(facts)
    return _as_json(_facts(scene)) if is_json else _as_text(_facts(scene))


def _facts(scene: Scene) -> dict[str, Any]:
    estimator = scene.problem.estimator()
    facts: dict[str, Any] = {"prior": estimator.prior.title, "convex": estimator.is_convex()}
    if estimator.observation.is_scalar:
        graph = Graph(estimator)
        failures = graph.failure_intervals(graph.failures())
        facts["nonconvex_intervals"] = failures["y"].tolist()
        facts["nonconvex_intervals_z"] = failures["z"].tolist()
        facts["image"] = [end + graph.origin for end in graph.problem.profile.support]
    elif isinstance(problem := estimator.problem, SpaceProblem):
        facts |= {"dimension": estimator.prior.dimension, "rank": estimator.observation.rank}
        if estimator.observation.rows == 1:
            facts["nonconvex_intervals"] = [list(each) for each in estimator.nonconvex_intervals()]
        facts |= _grounds(estimator.convexity(), "reason", "searched_to", "fails_at")
        if problem.is_wide:
            shown = estimator.convexity(h := scene.shown_h())
            facts |= {"h": h, "convex_with_h": shown.holds}
            facts |= _grounds(shown, "reason_with_h", "searched_with_h_to") | {"separable": None}
        else:
            facts["separable"] = (separable := estimator.separability()).holds
            facts |= _grounds(separable, "separable_reason", "separable_searched_to")
    facts["critical_noise"] = estimator.critical_noise()
    if isinstance(estimator.judge, Convexity):
        facts["critical_noise_is_proven"] = estimator.judge.is_proven(facts["critical_noise"])
    if estimator.observation.is_scalar:
        facts |= _comparisons(scene)
    return facts


def _grounds(verdict: Verdict, reason: str, reach: str, witness: str = "") -> dict[str, Any]:
    """What a verdict rests on, under the given keys."""
    facts: dict[str, Any] = {reason: verdict.reason}
    if np.isfinite(verdict.reach):
        facts[reach] = verdict.reach
    if witness and verdict.witness is not None:
        facts[witness] = verdict.witness.tolist()
    return facts


def _comparisons(scene: Scene) -> dict[str, Any]:
    estimator, view = scene.problem.estimator(), scene.view
    risks, rule = estimator.risks(), estimator.comparison.rule
    ratios = {
        name: max(risk / max(risks["mmse"], 1e-300), 1) for name, risk in risks.items() if name != "mmse"
    }
    facts: dict[str, Any] = {
        "lipschitz_constant": estimator.lipschitz_constant(),
        "weak_convexity": estimator.weak_convexity(),
        "risks": risks,
        "excess_percent": {name: 100 * (ratio - 1) for name, ratio in ratios.items()},
        "excess_db": {name: 10 * float(np.log10(ratio)) for name, ratio in ratios.items()},
        "tuned_weights": {name: rule(name).weight for name in WEIGHTED},
    }
    if view.weights:
        facts["risks_at_own_weights"] = {
            name: rule(name, weight).risk for name, weight in view.weights.items()
        }
    if view.question:
        found = answer(view.question, *scalars(scene.problem))
        facts["reverse"] = {"is_mmse": found.is_mmse, "reason": found.reason, "gap": found.gap}
    return facts


_LABELS = {
    "prior": "Prior",
    "convex": "Convex penalty",
    "nonconvex_intervals": "Fails for y in",
    "nonconvex_intervals_z": "Fails for z in",
    "image": "Image of psi",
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
    "critical_noise": "Critical noise",
    "critical_noise_is_proven": "That factor is proven",
    "lipschitz_constant": "Lipschitz constant of psi",
    "weak_convexity": "Weak convexity of phi",
    "risks": "Mean squared error",
    "excess_percent": "Excess over the MMSE, %",
    "excess_db": "Excess over the MMSE, dB",
    "tuned_weights": "Tuned weights",
    "risks_at_own_weights": "Error at the scene's weights",
    "reverse": "Reverse question",
}


def _as_text(facts: dict[str, Any]) -> str:
    labels = _LABELS | ({"critical_noise": "Critical factor on the noise"} if "rank" in facts else {})
    if facts.get("separable", False) is None:
        labels["convex"] = "Convex penalty, in Az"
    rows = [(labels.get(key, key), _shown(value)) for key, value in facts.items()]
    width = max(len(label) for label, _ in rows)
    return "\n".join(f"{label:{width}}  {value}" for label, value in rows)


def _shown(value: Any) -> str:
    if value is None:
        return "not defined"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(each)}" for key, each in value.items())
    if isinstance(value, list):
        inner = ", ".join(map(_shown, value))
        return "none" if not value else inner if isinstance(value[0], list) else f"({inner})"
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _as_json(facts: dict[str, Any]) -> str:
    return json.dumps(_strict(facts), indent=2)


def _strict(value: Any) -> Any:
    """JSON has no infinity, so it becomes the string "inf" or "-inf"."""
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    if isinstance(value, float) and not np.isfinite(value):
        return None if np.isnan(value) else str(float(value))
    return value
