"""Phrases that the verdicts of several modes share."""

import math

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.marks import Sentence
from priorscope_app.marks.numerals import digits_for, number

_MOST_NAMED = 2


def notice(headline: str, cause: str) -> Sentence:
    return Sentence("notice", headline, f"because {cause}.")


def describe(name: str, intervals: Array) -> str:
    """Such as "for 0.51 < |z| < 3.83"."""
    count = len(intervals)
    ends = intervals.ravel().tolist()
    if all(
        math.isclose(end, -mirror, rel_tol=1e-4) for end, mirror in zip(ends, reversed(ends), strict=True)
    ):
        name, intervals = f"|{name}|", intervals[count // 2 :].copy()
        intervals[0, 0] = -np.inf if count % 2 else intervals[0, 0]
    if len(intervals) > _MOST_NAMED:
        return f"on {count} intervals with {_inequality(name, intervals[0, 0], intervals[-1, 1])}"
    return "for " + " and ".join(_inequality(name, low, high) for low, high in intervals)


def _inequality(name: str, low: float, high: float) -> str:
    # An end that is zero but for the precision of the search is written as zero.
    tiny = 1e-6 * (high - low) if math.isfinite(high - low) else 0
    first, last = (number(end * (abs(end) > tiny), digits_for(end, high - low)) for end in (low, high))
    if np.isinf(low):
        return f"{name} < {last}" if np.isfinite(high) else f"{name} of any size"
    return f"{name} > {first}" if np.isinf(high) else f"{first} < {name} < {last}"
