"""All that is shown of a 1-D scene."""

import numpy as np

from priorscope import Laplace
from priorscope_app.marks.marks import Picture
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.error_rows import error_rows
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.catalogue import PANELS
from priorscope_app.modes.line.panels.sensing import sensing_readouts
from priorscope_app.modes.line.panels.simulation import simulation_rows
from priorscope_app.modes.line.question import in_words
from priorscope_app.modes.line.verdict import verdict
from priorscope_app.modes.line.wrong_prior import wrong_prior_rows
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.comparing import RULE_NAMES, WEIGHTED

# Where a title is too long for the table, the rule goes by its name.
_SHORT_NAMES = {name: title if len(title) < 12 else name for name, title in RULE_NAMES.items()}


def picture(request: Request, cache: Cache) -> Picture:
    frame = LineFrame(request, cache)
    panels = [PANELS[key](frame) for key in request.scene.view.shown]
    readouts = {"probe.values": _probe_rows(frame), "errors.table": _error_rows(frame)} | _answer_rows(frame)
    readouts["simulation.table"] = simulation_rows(frame)
    readouts["wrong_prior.table"] = wrong_prior_rows(frame)
    readouts |= sensing_readouts(frame)
    readouts |= {each.key: [(each.name,)] for each in frame.members}
    return Picture(panels, verdict(frame), frame.ranges, readouts, _slider_marks(frame), frame.is_complete)


def _slider_marks(frame: LineFrame) -> dict[str, dict[str, float]]:
    critical, prior = frame.critical_noise, frame.scene.problem.prior
    marks = {"noise": {} if critical is None else {"σ*": critical}}
    for name in WEIGHTED:
        tuned = frame.table.comparison.rule(name, None).weight if frame.table else None
        marks[f"weight.{name}"] = {} if tuned is None else {"tuned": tuned}
    if isinstance(prior, Laplace) and prior.loc == 0:
        marks["weight.soft"] = {"MAP": 1 / prior.scale} | marks["weight.soft"]
    return marks


def _error_rows(frame: LineFrame) -> list[tuple[str, ...]]:
    table = frame.table
    if table is None:
        return error_rows(dict.fromkeys(("MMSE", *_SHORT_NAMES.values())))
    rules = {text: frame.rules.get(name) for name, text in _SHORT_NAMES.items()}
    risks = {text: rule.risk if rule else np.nan for text, rule in rules.items()}
    return [
        *error_rows({"MMSE": table.comparison.mmse} | risks),
        ("Lipschitz constant of ψ", number(table.lipschitz)),
        ("Weak convexity of φ", number(table.weak_convexity)),
    ]


def _answer_rows(frame: LineFrame) -> dict[str, list[tuple[str, ...]]]:
    if not (frame.question and (answer := frame.question.answer)):
        return {"reverse.answer": [("…",)]}
    return {
        "reverse.answer": [(in_words(answer),)],
        "reverse.gap": [("Gap to the nearest prior", number(answer.gap))],
    }


def _probe_rows(frame: LineFrame) -> list[tuple[str, ...]]:
    if frame.curves is None:
        return []
    probe = frame.curves.probe
    return [
        ("Estimate ψ(y)", number(probe["z"], digits_for(probe["z"], np.ptp(frame.ranges["z"]) / 1000))),
        ("Posterior std", number(np.sqrt(probe["variance"]))),
        ("Slope ψ′(y)", number(probe["psi_slope"])),
        ("Log evidence", number(probe["log_evidence"])),
        ("φ − min φ", number(max(probe["phi"], 0))),
    ]
