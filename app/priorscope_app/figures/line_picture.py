"""All that is shown of a 1-D scene."""

from collections.abc import Callable
from functools import partial

import numpy as np

from priorscope_app.analysis.line_frame import LineFrame
from priorscope_app.analysis.request import Request
from priorscope_app.figures.line_curves import HEADINGS, curve_panel
from priorscope_app.figures.line_prior import prior_panel
from priorscope_app.figures.line_verdict import verdict
from priorscope_app.figures.marks import Panel, Picture
from priorscope_app.figures.numerals import digits_for, number

PANELS: dict[str, Callable[[LineFrame], Panel]] = {"prior": prior_panel} | {
    key: partial(curve_panel, key=key) for key in HEADINGS
}


def picture(request: Request) -> Picture:
    frame = LineFrame(request)
    critical = frame.critical_noise
    return Picture(
        [PANELS[key](frame) for key in request.scene.view.shown],
        verdict(frame),
        frame.ranges,
        {"probe.values": _probe_rows(frame)},
        {"noise": {} if critical is None else {"σ*": critical}},
    )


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
