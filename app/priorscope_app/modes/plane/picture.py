"""All that is shown of a 2-D scene."""

import dataclasses

import numpy as np

from priorscope_app.marks.marks import Picture
from priorscope_app.marks.numerals import number
from priorscope_app.modes.plane.errors import table_rows, tuned_weight
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.catalogue import PANELS
from priorscope_app.modes.plane.verdict import verdict
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request


def picture(request: Request, cache: Cache) -> Picture:
    frame = PlaneFrame(request, cache)
    panels = [PANELS[key](frame) for key in request.scene.view.shown]
    # A passing fault leaves the last good panels on screen, but a blank canvas starts afresh.
    if frame.chart is None and request.scene.problem.prior:
        panels = [dataclasses.replace(each, is_missing=each.key != "prior") for each in panels]
    critical, sentence = frame.critical_level, verdict(frame)
    marks = {"noise": {} if critical is None else {"σ*": critical.value}}
    if frame.chart and frame.matched_weights:
        for name, weight in frame.matched_weights.items():
            marks[f"weight.{name}"] = {"matched": weight} | tuned_weight(frame, name)
    readouts = {"probe.values": _probe_rows(frame), "errors.table": table_rows(frame)}
    return Picture(panels, sentence, frame.ranges, readouts, marks, frame.is_complete)


def _probe_rows(frame: PlaneFrame) -> list[tuple[str, ...]]:
    if frame.chart is None:
        return []
    probe = frame.probe
    return [
        ("Estimate ψ(y)", *map(number, probe.psi[:, 0])),
        ("Posterior std", *map(number, np.sqrt(np.diag(probe.cov[..., 0])))),
        ("Log evidence", number(probe.log_evidence.item())),
        ("φ at ψ(y)", number(probe.phi.item())),
    ]
