"""A regression's estimates, as data and as a table."""

from typing import Any

import numpy as np

from priorscope.arrays import Array
from priorscope.learn import Estimate, Line
from priorscope_app.modes.mode import Recipe, Report
from priorscope_app.modes.regression.edits import study_of
from priorscope_app.modes.regression.verdict import BOUNDARIES, METHODS, NOT_UNIQUE
from priorscope_app.scene.dataset import INTERCEPT, Design, Study
from priorscope_app.scene.scene import Scene

_COLUMN = 15
_TOTALS = ("misfit", "penalty", "objective", "held_out_error")


def report(scene: Scene) -> Report:
    study = study_of(scene)
    if study.prior:
        facts = _prior_facts(study)
        return Report(facts, _prior_text(facts))
    facts = _ridge_facts(study)
    return Report(facts, _ridge_text(facts))


def recipe(scene: Scene) -> Recipe:
    study = study_of(scene)
    model, fit = study.design.model(), study.fit()
    remark = "The rows are reduced to R and Qᵀy of a QR factorisation, which gives the same posterior."
    if model.rank and not study.prior:
        return Recipe({"A": model.R, "noise_std": fit.noise_std}, model.reduced_y, remark)
    # A row of zeros tells nothing, so it can stand for no rows.
    X, y = (model.R, model.reduced_y) if model.rows else (np.zeros((1, model.features)), np.zeros(1))
    if study.prior:
        remark += " The features are standardised." * study.design.standardize
        arguments = {"X": X / model.scales, "intercept": False}
        return Recipe(arguments, y, remark, {"noise_std": fit.noise_std, "prior": study.prior})
    arguments = {"X": X, "prior_cov": model.prior_cov(fit), "intercept": False}
    return Recipe(arguments, y, remark, {"noise_std": fit.noise_std, "prior_std": 1})


def _by_name(design: Design, values: Array) -> dict[str, Any]:
    return dict(zip(design.terms, values.tolist(), strict=True))


def _described(design: Design, estimate: Estimate | Line) -> dict[str, Any]:
    own = {
        "intercept": design.intercept_of(estimate),
        "coefficients": _by_name(design, estimate.coefficients),
    }
    tested = {"held_out_error": design.test_error(estimate)} if len(design.test_rows) else {}
    return estimate._asdict() | own | tested


def _counts(design: Design) -> dict[str, int]:
    held = len(design.test_rows)
    return {"rows": design.model().rows, **({"held_out_rows": held} if held else {})}


def _ridge_facts(study: Study) -> dict[str, Any]:
    design, model, fit = study.design, study.design.model(), study.fit(refine=True)
    remarks = [BOUNDARIES[fit.boundary]] if fit.boundary else []
    if model.rank < model.features:
        remarks.append(NOT_UNIQUE)
    return {
        **_counts(design),
        "noise_std": fit.noise_std,
        "noise_variance": fit.noise_std**2,
        "prior_std": fit.prior_std,
        "weight": fit.weight,
        "degrees_of_freedom": fit.degrees_of_freedom,
        "log_evidence": fit.log_evidence,
        "leave_one_out": model.leave_one_out(fit.weight).item(),
        "bayes": _described(design, fit.bayes) | {"std": _by_name(design, fit.std)},
        "ols": _described(design, fit.ols),
        "remarks": remarks,
        "left_out": list(study.notes),
    }


def _prior_facts(study: Study) -> dict[str, Any]:
    assert study.prior
    design, fit = study.design, study.prior_fit()
    posterior = {"std": fit.std, "interval": fit.interval.T, "zero_chance": fit.zero_chance}
    return {
        **_counts(design),
        "noise_std": fit.noise_std,
        "prior": study.prior.to_dict(),
        "is_exact": fit.is_exact,
        "bayes": {"accuracy": "exact" if fit.is_exact else "approximate"}
        | _described(design, fit.bayes)
        | {key: _by_name(design, values) for key, values in posterior.items() if values is not None},
        **{key: _described(design, getattr(fit, key)) for key in ("ridge", "lasso", "ols")},
        "remarks": [METHODS[fit.is_exact]],
        "left_out": list(study.notes),
    }


def _ridge_text(facts: dict[str, Any]) -> str:
    bayes = facts["bayes"]
    columns = {
        "Bayes": _column(bayes),
        "posterior std": {name: f"{std:.3g}" for name, std in bayes["std"].items()},
        "least squares": _column(facts["ols"]),
    }
    formula = (
        f"objective = misfit + noise variance * penalty = misfit + {facts['noise_variance']:.6g} * penalty"
    )
    return "\n".join([*_summary(facts), "", *_table(columns), "", formula, *facts["remarks"]])


def _prior_text(facts: dict[str, Any]) -> str:
    bayes = facts["bayes"]
    columns = {
        "posterior mean": _column(bayes),
        "posterior std": {name: f"{std:.3g}" for name, std in bayes["std"].items()},
        "95% from": {name: f"{low:.3g}" for name, (low, _) in bayes["interval"].items()},
        "to": {name: f"{high:.3g}" for name, (_, high) in bayes["interval"].items()},
        "chance of zero": {name: f"{chance:.3f}" for name, chance in bayes.get("zero_chance", {}).items()},
    }
    posterior = {head: cells for head, cells in columns.items() if cells}
    others = {"ridge": _column(facts["ridge"]), "lasso": _column(facts["lasso"])}
    table = _table(posterior | others)
    over = f" {bayes['accuracy']} ".center(_COLUMN * len(posterior) - 1, "-")
    banner = over.rjust(len(table[0]) - _COLUMN * len(others))
    prior = f"{'prior':20}{facts['prior']['kind']}"
    return "\n".join([*_summary(facts), prior, "", banner, *table, "", *facts["remarks"]])


def _summary(facts: dict[str, Any]) -> list[str]:
    return [
        f"{key.replace('_', ' '):20}{value:.6g}"
        for key, value in facts.items()
        if isinstance(value, int | float) and not isinstance(value, bool)
    ]


def _column(estimate: dict[str, Any]) -> dict[str, str]:
    totals = {f"({key.replace('_', ' ')})": estimate[key] for key in _TOTALS if key in estimate}
    values = {INTERCEPT: estimate["intercept"]} | estimate["coefficients"] | totals
    return {name: f"{value:.6g}" for name, value in values.items()}


def _table(columns: dict[str, dict[str, str]]) -> list[str]:
    """The first column has a cell in every row."""
    names = next(iter(columns.values()))
    rows = [("", *columns), *((name, *(each.get(name, "") for each in columns.values())) for name in names)]
    width = max(map(len, names))
    return [name.ljust(width) + "".join(cell.rjust(_COLUMN) for cell in cells) for name, *cells in rows]
