"""The sentence above a 1-D scene."""

import numpy as np

from priorscope_app.marks.labelling import shortened
from priorscope_app.marks.marks import Sentence
from priorscope_app.marks.numerals import number
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.wording import describe, notice

# Past this many letters, the sentence would need very small type in a small window.
_LONGEST_PLACES = 70


def verdict(frame: LineFrame) -> Sentence:
    """In a family it says which curve it is about."""
    sentence = _about_live_curve(frame)
    name = next((each.name for each in frame.members if each.is_live), "")
    if frame.shows_family and sentence.tone != "notice":
        return sentence._replace(headline=f"{shortened(name)}: {sentence.headline}")
    return sentence


def _about_live_curve(frame: LineFrame) -> Sentence:
    profile, curves = frame.profile, frame.curves
    if profile is None:
        return Sentence(
            "notice", "The canvas is blank", "Draw a density in the first panel, or choose a prior."
        )
    if curves is None:
        return notice("There is no estimator", frame.trouble)
    if profile.is_single_atom:
        at = number(profile.spikes[0])
        return Sentence(
            "notice", "The prior is one atom", f"so ψ(y) = {at} for every y, and φ is finite only there."
        )
    critical = frame.critical_noise
    if not len(curves.failures["y"]):
        if profile.is_log_concave or critical == 0:
            return Sentence(
                "convex", "φ is convex", "at every noise level, because the prior is log-concave."
            )
        ending = f" It fails below σ* = {number(critical)}." if critical and critical < np.inf else ""
        return Sentence(
            "convex", "φ is convex", f"because the log evidence curves downward everywhere.{ending}"
        )
    where = {axis: describe(axis, curves.failures[axis]) for axis in "zy"}
    if len(where["z"] + where["y"]) > _LONGEST_PLACES:
        where["y"] = "at the matching y"
    if any(profile.heavy_tails):
        ending = " The tails are heavier than exponential, so no noise makes it convex."
    elif critical is None:
        ending = ""
    else:
        ending = (
            f" Convex from σ* = {number(critical)}." if critical < np.inf else " No noise makes it convex."
        )
    detail = f"{where['z']}, because the log evidence curves upward {where['y']}.{ending}"
    return Sentence("failure", "φ is not convex", detail + _cost(frame))


def _cost(frame: LineFrame) -> str:
    """How much the failure matters."""
    if frame.table is None:
        return ""
    excess = frame.rules["convex"].risk / max(frame.table.comparison.mmse, 1e-200) - 1
    if excess >= 99:
        return " The best convex penalty has over 100 times the error."
    percent = "under 0.01" if excess < 1e-4 else f"{float(f'{100 * excess:.2g}'):,g}"
    return f" The best convex penalty costs {percent}% more error."
