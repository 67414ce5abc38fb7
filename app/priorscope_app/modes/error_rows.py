"""The table of errors, as the sidebar shows it."""

import math
from collections.abc import Mapping

from priorscope_app.marks.numerals import number

_NOTHING = 1e-200
_DIGITS = 3


def rounded_to(value: float, doubt: float) -> float:
    return round(value, -_last_place(doubt)) if 0 < doubt < math.inf else value


def _last_place(doubt: float) -> int:
    """The power of ten of the last digit worth showing. Doubts are on the safe side by more than this 3."""
    return math.ceil(math.log10(doubt / 3))


def _true_digits(risk: float | None, doubt: float) -> int:
    if not (risk and 0 < risk < math.inf and 0 < doubt < math.inf):
        return _DIGITS
    return min(max(math.floor(math.log10(risk)) - _last_place(doubt) + 1, 1), _DIGITS)


def error_rows(
    risks: Mapping[str, float | None], doubts: Mapping[str, float] | None = None
) -> list[tuple[str, ...]]:
    """By title, with the MMSE first. A risk is None while it is awaited, and NaN where it is not defined."""
    digits = {title: _true_digits(risk, (doubts or {}).get(title, 0)) for title, risk in risks.items()}
    (first, least), *others = risks.items()
    return [
        ("", "error", "excess", "dB"),
        (first, *_cells(least, None, digits[first], 0)),
        *(
            (title, *_cells(risk, least, digits[title], _DIGITS - min(digits[title], digits[first])))
            for title, risk in others
        ),
    ]


def _cells(risk: float | None, least: float | None, digits: int, lost: int) -> tuple[str, ...]:
    """The ratio of the two has `lost` digits fewer than usual."""
    if risk is None:
        return "…", "", ""
    if not math.isfinite(risk):
        return ("not defined" if math.isnan(risk) else "infinite",)
    error = number(risk, digits) if risk > _NOTHING else "0"
    if least is None or lost > 1:
        return error, "", ""
    ratio = max(risk / max(least, _NOTHING), 1)
    excess = f"{ratio - 1:.{1 - lost if ratio < 2 else 0}%}" if ratio < 100 else ">10⁴%"
    return error, excess, f"{10 * math.log10(ratio):.{2 - lost if ratio < 10 else 0}f}"
