"""The sentence above a 2-D scene."""

import numpy as np

import priorscope as ps
from priorscope_app.marks.marks import Sentence
from priorscope_app.marks.numerals import number
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.searches import CriticalLevel
from priorscope_app.modes.wording import describe, notice

_PENDING = Sentence("notice", "No failure in view", "The rest of the plane is searched when you pause.")


def verdict(frame: PlaneFrame) -> Sentence:
    if frame.scene.problem.prior is None:
        return Sentence("notice", "The canvas is blank", "Paint in the first panel, or choose a prior.")
    if frame.chart is None:
        return notice("There is no map of φ", frame.trouble)
    return _with_one_measurement(frame) if frame.rank == 1 else _with_two(frame)


def _with_one_measurement(frame: PlaneFrame) -> Sentence:
    """Of the φʰ that is shown. σ* is that of the log evidence, without which no h is convex."""
    h, estimator = frame.h, frame.known.estimator
    ending = ""
    if h != frame.scene.view.h:
        ending = " These tails are too heavy for the convex choice of h, so the squared distance is shown."
    if len(failures := frame.psi_curve.failures):
        where = f"because the log evidence curves upward {describe('y', failures)}."
        return _failure(where + _remedy(frame.critical_level, "That ends when the noise reaches") + ending)
    if h == "convex" and frame.known.problem.outline.is_log_concave:
        return _told(estimator.convexity(h), ending)
    found = frame.convexity
    ending = " The log evidence curves downward." + ending
    if found is not None and not found.holds:
        return _told(found, ending)
    # A map that is not on screen is not worth solving for.
    is_at_hand = h != "convex" or {"phi", "objective", "section"} & set(frame.scene.view.shown)
    if is_at_hand and len(frame.penalty.failures[0][0]):
        return _failure(f"because it bends down away from the curve of ψ.{ending}")
    return _PENDING if found is None else _told(found, ending)


def _with_two(frame: PlaneFrame) -> Sentence:
    chart = frame.known
    if chart.problem.outline.is_log_concave:
        detail = "at every noise level, because the prior is log-concave."
        return Sentence("convex", "φ is convex", detail + _separability(frame.separability))
    # A failure is news enough, unless the coupling was asked for.
    aside = _separability(frame.separability) if "coupling" in frame.scene.view.shown else ""
    ending = _remedy(frame.critical_level, "It becomes convex when the noise reaches") + aside
    if (frame.evidence.excess[-1] > 0).any():
        return _failure(
            "in the hatched regions: there the log evidence curves upward, "
            f"so ψ pulls nearby observations apart.{ending}"
        )
    if reason := chart.convexity.lasting_failure:
        return _failure(f"far out, because {reason}.{ending}")
    found = frame.convexity
    if found is None:
        return _PENDING
    if found.witness is not None:
        place = ", ".join(map(number, chart.y_of(found.witness[:, None])[:, 0]))
        return _failure(f"because the log evidence curves upward at y = ({place}).{ending}")
    return _told(found, _separability(frame.separability) if found.holds else ending)


def _told(found: ps.Verdict, ending: str) -> Sentence:
    if not found.holds:
        return _failure(f"because {found.reason}.{ending}")
    if found.is_proven:
        return Sentence("convex", "φ is convex", f"because {found.reason}.{ending}")
    searched = "as far as was searched: no failure turned up, but a search is not a proof."
    return Sentence("convex", "φ is convex", searched + ending)


def _failure(detail: str) -> Sentence:
    return Sentence("failure", "φ is not convex", detail)


def _remedy(critical: CriticalLevel | None, opening: str) -> str:
    if critical is None or not critical.value:
        return ""
    if critical.value == np.inf:
        return (
            " No noise makes it convex." if critical.is_proven else " It fails at every noise that was tried."
        )
    return (
        f" {opening} σ* = {number(critical.value)}{'' if critical.is_proven else ', as far as was searched'}."
    )


def _separability(found: ps.Verdict | None) -> str:
    if found is None:
        return ""
    if not found.holds:
        return f" It {'is' if found.is_proven else 'seems'} not separable: it ties z₁ to z₂."
    proviso = "" if found.is_proven else " as far as was searched"
    return f" It is separable{proviso}: a penalty on z₁ plus one on z₂."
