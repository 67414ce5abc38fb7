"""The sentence above a 2-D scene."""

import numpy as np

from priorscope_app.analysis.extras import extra
from priorscope_app.analysis.plane_frame import PlaneFrame
from priorscope_app.figures.line_verdict import describe, notice
from priorscope_app.figures.marks import Verdict
from priorscope_app.figures.numerals import number


def verdict(frame: PlaneFrame, critical: float | None) -> Verdict:
    if frame.scene.problem.prior is None:
        return Verdict("notice", "The canvas is blank", "Paint in the first panel, or choose a prior.")
    if frame.chart is None:
        return notice("There is no map of φ", frame.trouble)
    tone, headline, detail = _with_one_measurement(frame) if frame.rank == 1 else _with_two(frame)
    if tone == "failure" and critical:
        detail += (
            f" Convex from σ* = {number(critical)}." if critical < np.inf else " No noise makes it convex."
        )
    return Verdict(tone, headline, detail)


def _with_one_measurement(frame: PlaneFrame) -> Verdict:
    failures = frame.track.failures
    ending = "Off the curve of ψ, h sets its shape."
    if frame.scene.view.h == "convex" and frame.solvable is None:
        ending = "These tails are too heavy for the convex choice of h, so the squared distance is shown."
    if len(failures):
        return Verdict(
            "failure",
            "φ is not convex in Az",
            f"because the log evidence curves upward {describe('y', failures)}. {ending}",
        )
    return Verdict(
        "convex", "φ is convex in Az", f"because the log evidence curves downward everywhere. {ending}"
    )


def _with_two(frame: PlaneFrame) -> Verdict:
    problem, key = frame.known.problem, frame.scene.problem
    separable = extra(frame.request, ("separable", key), problem.is_separable)
    ending = "" if separable is None else " It is separable." if separable else " It is not separable."
    if problem.outline.is_log_concave:
        return Verdict(
            "convex", "φ is convex", f"at every noise level, because the prior is log-concave.{ending}"
        )
    evidence = frame.evidence
    if (failing := evidence.excess[-1] > 0).any():
        mass = np.exp(evidence.log_evidence - evidence.log_evidence.max())
        share = mass[failing].sum() / mass.sum()
        amount = f"{share:.0%}" if share > 0.01 else "under 1%"
        both = ", in places in both directions" if (evidence.excess[0] > 0).any() else ""
        return Verdict("failure", "φ is not convex", f"on {amount} of the evidence in view{both}.{ending}")
    if problem.has_heavy_tail:
        return Verdict(
            "failure", "φ is not convex", f"far out, because the tails are heavier than exponential.{ending}"
        )
    convex = extra(frame.request, ("convex", key), problem.is_convex)
    if convex is None:
        return Verdict("notice", "No failure in view", "The rest of the plane is searched when you pause.")
    if problem.is_decided_everywhere:
        if convex:
            return Verdict(
                "convex", "φ is convex", f"because the log evidence curves downward everywhere.{ending}"
            )
        return Verdict(
            "failure", "φ is not convex", f"because one of the two factors fails, out of view.{ending}"
        )
    witness, reach = problem.search
    if witness is None:
        return Verdict(
            "convex",
            "φ is convex",
            f"as far as was searched: no failure within {number(reach, 1)} noise widths.{ending}",
        )
    place = ", ".join(map(number, frame.known.y_of(witness[:, None])[:, 0]))
    return Verdict(
        "failure", "φ is not convex", f"because the log evidence curves upward at y = ({place}).{ending}"
    )
