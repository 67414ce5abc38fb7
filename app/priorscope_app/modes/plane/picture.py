"""All that is shown of a 2-D scene."""

import dataclasses
from collections.abc import Callable
from functools import partial

import numpy as np

from priorscope_app.marks.marks import Panel, Picture
from priorscope_app.marks.numerals import number
from priorscope_app.modes.plane.edits import noise_level
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels import curves as plane_curves
from priorscope_app.modes.plane.panels import maps as plane_maps
from priorscope_app.modes.plane.panels import warps as plane_warps
from priorscope_app.modes.plane.panels.prior import prior_panel
from priorscope_app.modes.plane.verdict import verdict
from priorscope_app.sampling.deferred import extra
from priorscope_app.sampling.request import Request

PANELS: dict[str, Callable[[PlaneFrame], Panel]] = {
    "prior": prior_panel,
    "log_evidence": plane_maps.evidence_panel,
    "psi": plane_warps.psi_panel,
    "psi_inverse": plane_warps.inverse_panel,
    "phi": plane_maps.phi_panel,
    "objective": plane_maps.objective_panel,
    "section": plane_curves.section_panel,
    "coupling": plane_maps.coupling_panel,
}
_WITH_ONE_MEASUREMENT = PANELS | {
    "log_evidence": plane_curves.evidence_panel,
    "psi_inverse": plane_curves.inverse_panel,
}


def picture(request: Request) -> Picture:
    frame = PlaneFrame(request)
    draw = PANELS if frame.rank == 2 else _WITH_ONE_MEASUREMENT
    panels = [draw[key](frame) for key in request.scene.view.shown]
    if frame.chart is None:
        panels = [dataclasses.replace(each, is_missing=each.key != "prior") for each in panels]
    critical = _critical_level(frame)
    sentence = verdict(frame, critical)
    frame.keep_pace()
    marks = {"noise": {} if critical is None else {"σ*": critical}}
    if frame.chart and frame.matched_weights:
        marks |= {f"weight.{name}": {"matched": weight} for name, weight in frame.matched_weights[1].items()}
    return Picture(panels, sentence, frame.ranges, {"probe.values": _probe_rows(frame)}, marks)


def _critical_level(frame: PlaneFrame) -> float | None:
    if frame.chart is None:
        return None
    problem, level, solver = frame.scene.problem, noise_level(frame.scene), frame.chart.convexity
    shape = tuple(np.round(np.ravel(problem.noise) / level**2, 9).tolist())
    critical_factor = partial(solver.critical_factor, precision=2e-3)
    return extra(
        frame.request,
        ("critical level", problem.prior, problem.A, shape),
        lambda: level * critical_factor(),
        slow=True,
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
