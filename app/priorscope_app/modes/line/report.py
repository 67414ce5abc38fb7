"""A 1-D scene in a report, and in a script."""

from typing import Any

import numpy as np

from priorscope.charts import Graph
from priorscope_app.modes.line.edits import probe_of, problem_in
from priorscope_app.modes.line.question import answer
from priorscope_app.modes.mode import Recipe, Report
from priorscope_app.modes.reporting import tabulated
from priorscope_app.scene.comparing import WEIGHTED
from priorscope_app.scene.scene import Scene

_LABELS = {
    "nonconvex_intervals_z": "Fails for z in",
    "image": "Image of psi",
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


def recipe(scene: Scene) -> Recipe:
    problem = problem_in(scene)
    return Recipe({"noise_std": problem.noise} if problem.A == 1 else problem.arguments(), probe_of(scene))


def report(scene: Scene) -> Report:
    estimator = scene.problem.estimator()
    graph = Graph(estimator)
    failures = graph.failure_intervals(graph.failures())
    facts = {
        "prior": estimator.prior.title,
        "convex": estimator.is_convex(),
        "nonconvex_intervals": failures["y"].tolist(),
        "nonconvex_intervals_z": failures["z"].tolist(),
        "image": [end + graph.origin for end in graph.problem.profile.support],
        "critical_noise": estimator.critical_noise(),
    }
    return tabulated(facts | _comparisons(scene), _LABELS)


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
        found = answer(view.question, problem_in(scene).A, problem_in(scene).noise)
        facts["reverse"] = {"is_mmse": found.is_mmse, "reason": found.reason, "gap": found.gap}
    return facts
