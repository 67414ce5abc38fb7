"""A regression's estimates, as data and as a table."""

from typing import Any

from priorscope.learn import Estimate
from priorscope_app.modes.mode import Recipe, Report
from priorscope_app.modes.regression.edits import study_of
from priorscope_app.modes.regression.verdict import BOUNDARIES, NOT_UNIQUE
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.scene import Scene


def report(scene: Scene) -> Report:
    facts = _facts(study_of(scene))
    return Report(facts, _as_text(facts))


def recipe(scene: Scene) -> Recipe:
    study = study_of(scene)
    remark = "The rows are reduced to R and Qᵀy of a QR factorisation, which gives the same posterior."
    arguments = {"A": study.estimator().observation.A, "noise_std": study.fit().noise_std}
    return Recipe(arguments, study.design.model().reduced_y, remark)


def _facts(study: Study) -> dict[str, Any]:
    model, fit, names = study.design.model(), study.fit(refine=True), study.design.features

    held = len(study.design.test_rows)

    def described(estimate: Estimate) -> dict[str, Any]:
        coefficients = dict(zip(names, estimate.coefficients.tolist(), strict=True))
        tested = {"held_out_error": study.design.test_error(estimate)} if held else {}
        return estimate._asdict() | {"coefficients": coefficients} | tested

    remarks = [BOUNDARIES[fit.boundary]] if fit.boundary else []
    if model.rank < model.features:
        remarks.append(NOT_UNIQUE)
    return {
        "rows": model.rows,
        **({"held_out_rows": held} if held else {}),
        "noise_std": fit.noise_std,
        "noise_variance": fit.noise_std**2,
        "prior_std": fit.prior_std,
        "weight": fit.weight,
        "degrees_of_freedom": fit.degrees_of_freedom,
        "log_evidence": fit.log_evidence,
        "leave_one_out": model.leave_one_out(fit.weight).item(),
        "bayes": described(fit.bayes) | {"std": dict(zip(names, fit.std.tolist(), strict=True))},
        "ols": described(fit.ols),
        "remarks": remarks,
        "left_out": list(study.notes),
    }


def _as_text(facts: dict[str, Any]) -> str:
    bayes, ols = facts["bayes"], facts["ols"]
    rows = [
        ("", "Bayes", "posterior std", "least squares"),
        ("(intercept)", f"{bayes['intercept']:.6g}", "", f"{ols['intercept']:.6g}"),
    ]
    rows += [
        (name, f"{value:.6g}", f"{bayes['std'][name]:.3g}", f"{ols['coefficients'][name]:.6g}")
        for name, value in bayes["coefficients"].items()
    ]
    rows += [
        (f"({key.replace('_', ' ')})", f"{bayes[key]:.6g}", "", f"{ols[key]:.6g}")
        for key in ("misfit", "penalty", "objective", "held_out_error")
        if key in bayes
    ]
    width = max(len(row[0]) for row in rows)
    summary = [
        f"{key.replace('_', ' '):20}{value:.6g}"
        for key, value in facts.items()
        if isinstance(value, int | float)
    ]
    table = [f"{name:{width}}{a:>15}{b:>15}{c:>15}" for name, a, b, c in rows]
    formula = (
        f"objective = misfit + noise variance * penalty = misfit + {facts['noise_variance']:.6g} * penalty"
    )
    return "\n".join([*summary, "", *table, "", formula, *facts["remarks"]])
