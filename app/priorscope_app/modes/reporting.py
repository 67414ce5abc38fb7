"""An estimator's facts as a table of two columns."""

from collections.abc import Mapping
from typing import Any

from priorscope_app.modes.mode import Report

_LABELS = {
    "prior": "Prior",
    "convex": "Convex penalty",
    "nonconvex_intervals": "Fails for y in",
    "critical_noise": "Critical noise",
}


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
