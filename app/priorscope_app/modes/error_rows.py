"""The table of errors, as the sidebar shows it."""

import math
from collections.abc import Mapping

from priorscope_app.marks.numerals import number

_NOTHING = 1e-200


def error_rows(risks: Mapping[str, float | None]) -> list[tuple[str, ...]]:
    """By title, with the MMSE first. A risk is None while it is awaited, and NaN where it is not defined."""
    (first, least), *others = risks.items()
    return [
        ("", "error", "excess", "dB"),
        (first, *_cells(least, None)),
        *((title, *_cells(risk, least)) for title, risk in others),
    ]


def _cells(risk: float | None, least: float | None) -> tuple[str, ...]:
    if risk is None:
        return "…", "", ""
    if not math.isfinite(risk):
        return ("not defined" if math.isnan(risk) else "infinite",)
    error = number(risk) if risk > _NOTHING else "0"
    if least is None:
        return error, "", ""
    ratio = max(risk / max(least, _NOTHING), 1)
    excess = f"{ratio - 1:.1%}" if ratio < 2 else f"{ratio - 1:.0%}" if ratio < 100 else ">10⁴%"
    return error, excess, f"{10 * math.log10(ratio):.{2 if ratio < 10 else 0}f}"
