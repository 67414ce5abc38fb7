"""What it costs to estimate with a pin's ψ, when the present prior and noise are the true ones."""

import math
from collections.abc import Iterator

from priorscope import InputError
from priorscope_app.modes.error_rows import error_rows
from priorscope_app.modes.line.edits import problem_in
from priorscope_app.modes.line.family import members
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.sampling.request import Effort
from priorscope_app.scene.controls import Control, Heading, Note, Readout
from priorscope_app.scene.family import MOST_CURVES
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene


def mismatched_risk(truth: ScalarProblem, believed: ScalarProblem) -> float:
    """NaN where that ψ is not known over all the y that can occur."""
    try:
        return truth.estimator().risk(believed.fresh_estimator().psi)
    except InputError:
        return math.nan


def _pins(scene: Scene) -> dict[str, ScalarProblem]:
    named = enumerate(zip(scene.view.pins, members(scene), strict=False), 1)
    return {f"{k}. {member.name}": pin.problem for k, (pin, member) in named}


def wrong_prior_facts(scene: Scene) -> dict[str, dict[str, float]]:
    risks = {name: mismatched_risk(problem_in(scene), pin) for name, pin in _pins(scene).items()}
    return {"wrong_prior": risks} if risks else {}


def wrong_prior_rows(frame: LineFrame) -> list[tuple[str, ...]]:
    if not frame.scene.view.pins:
        return []
    table = frame.table
    risks = {
        name: table
        and frame.deferred(mismatched_risk, frame.problem, pin, effort=Effort.COMPLETE, keep=MOST_CURVES)
        for name, pin in _pins(frame.scene).items()
    }
    return error_rows({"the right ψ": table.comparison.mmse if table else None} | risks)


def wrong_prior_controls(scene: Scene) -> Iterator[Control]:
    if scene.view.pins:
        yield Heading("wrong_prior", "Wrong prior")
        yield Note("wrong_prior.about", "Each pin's ψ, scored on the present prior and noise.")
        yield Readout("wrong_prior.table", "Errors of the pins")
