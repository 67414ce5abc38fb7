"""An estimator's facts as a table of two columns."""

import math
from collections.abc import Mapping
from typing import Any

from priorscope_app.modes.mode import Report

_LABELS = {
    "prior": "Prior",
    "convex": "Convex penalty",
    "nonconvex_intervals": "Fails for y in",
    "critical_noise": "Critical noise",
    "risks": "Mean squared error",
    "excess_percent": "Excess over the MMSE, %",
    "excess_db": "Excess over the MMSE, dB",
    "tuned_weights": "Tuned weights",
    "risks_at_own_weights": "Error at the scene's weights",
}


def error_facts(
    risks: dict[str, float], tuned_weights: dict[str, float | None], at_own_weights: dict[str, float]
) -> dict[str, Any]:
    least = max(risks["mmse"], 1e-300)
    ratios = {
        name: max(risk / least, 1) for name, risk in risks.items() if name != "mmse" and least < math.inf
    }
    facts = {
        "risks": risks,
        "excess_percent": {name: 100 * (ratio - 1) for name, ratio in ratios.items()},
        "excess_db": {name: 10 * math.log10(ratio) for name, ratio in ratios.items()},
        "tuned_weights": tuned_weights,
    }
    return facts | ({"risks_at_own_weights": at_own_weights} if at_own_weights else {})


def tabulated(facts: dict[str, Any], labels: Mapping[str, str]) -> Report:
    rows = [({**_LABELS, **labels}[key], _shown(value)) for key, value in facts.items()]
    width = max(len(label) for label, _ in rows)
    return Report(facts, "\n".join(f"{label:{width}}  {value}" for label, value in rows))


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
