"""The sentence above a 1-D scene."""

import math

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.marks import Verdict
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.line.frame import LineFrame

_MOST_NAMED = 2


def verdict(frame: LineFrame) -> Verdict:
    profile, curves = frame.profile, frame.curves
    if profile is None:
        return Verdict(
            "notice", "The canvas is blank", "Draw a density in the first panel, or choose a prior."
        )
    if curves is None:
        return notice("There is no estimator", frame.trouble)
    if profile.is_single_atom:
        at = number(profile.spikes[0])
        return Verdict(
            "notice", "The prior is one atom", f"so ψ(y) = {at} for every y, and φ is finite only there."
        )
    critical = frame.critical_noise
    if not len(curves.failures["y"]):
        if profile.is_log_concave or critical == 0:
            return Verdict("convex", "φ is convex", "at every noise level, because the prior is log-concave.")
        ending = f" It fails below σ* = {number(critical)}." if critical and critical < np.inf else ""
        return Verdict(
            "convex", "φ is convex", f"because the log evidence curves downward everywhere.{ending}"
        )
    where = {axis: describe(axis, curves.failures[axis]) for axis in "zy"}
    if any(profile.heavy_tails):
        ending = " The tails are heavier than exponential, so no noise makes it convex."
    elif critical is None:
        ending = ""
    else:
        ending = (
            f" Convex from σ* = {number(critical)}." if critical < np.inf else " No noise makes it convex."
        )
    detail = f"{where['z']}, because the log evidence curves upward {where['y']}.{ending}"
    return Verdict("failure", "φ is not convex", detail)


def notice(headline: str, cause: str) -> Verdict:
    return Verdict("notice", headline, f"because {cause}.")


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
