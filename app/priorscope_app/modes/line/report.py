"""A 1-D scene in a report, and in a script."""

from typing import Any

from priorscope.charts import Graph
from priorscope_app.modes.line.edits import probe_of, problem_in
from priorscope_app.modes.line.question import answer_in
from priorscope_app.modes.line.sensing import sensing_facts
from priorscope_app.modes.line.wrong_prior import wrong_prior_facts
from priorscope_app.modes.mode import Recipe, Report
from priorscope_app.modes.reporting import error_facts, tabulated
from priorscope_app.scene.comparing import WEIGHTED
from priorscope_app.scene.scene import Scene

_LABELS = {
    "nonconvex_intervals_z": "Fails for z in",
    "image": "Image of psi",
    "critical_noise_is_proven": "That factor is proven",
    "lipschitz_constant": "Lipschitz constant of psi",
    "weak_convexity": "Weak convexity of phi",
    "reverse": "Reverse question",
    "wrong_prior": "Error of each pin's psi",
    "many_unknowns": "Many unknowns, random Gaussian A",
    "sensing_errors": "Error for each unknown",
    "recovery_thresholds": "Exact without noise from ratio",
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
    rule = estimator.comparison.rule
    facts: dict[str, Any] = {
        "lipschitz_constant": estimator.lipschitz_constant(),
        "weak_convexity": estimator.weak_convexity(),
    }
    facts |= error_facts(
        estimator.risks(),
        {name: rule(name).weight for name in WEIGHTED},
        {name: rule(name, weight).risk for name, weight in view.weights.items()},
    )
    if view.question:
        found = answer_in(scene)
        facts["reverse"] = {"is_mmse": found.is_mmse, "reason": found.reason, "gap": found.gap}
    return facts | wrong_prior_facts(scene) | (sensing_facts(scene) if "sensing" in view.panels else {})
