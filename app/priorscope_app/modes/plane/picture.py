"""All that is shown of a 2-D scene."""

import dataclasses

import numpy as np

from priorscope_app.marks.marks import Picture
from priorscope_app.marks.numerals import number
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.catalogue import PANELS
from priorscope_app.modes.plane.verdict import verdict
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request


def picture(request: Request, cache: Cache) -> Picture:
    frame = PlaneFrame(request, cache)
    panels = [PANELS[key](frame) for key in request.scene.view.shown]
    if frame.chart is None:
        panels = [dataclasses.replace(each, is_missing=each.key != "prior") for each in panels]
    critical, sentence = frame.critical_level, verdict(frame)
    marks = {"noise": {} if critical is None else {"σ*": critical.value}}
    if frame.chart and frame.matched_weights:
        marks |= {f"weight.{name}": {"matched": weight} for name, weight in frame.matched_weights.items()}
    return Picture(
        panels, sentence, frame.ranges, {"probe.values": _probe_rows(frame)}, marks, frame.is_complete
    )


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
