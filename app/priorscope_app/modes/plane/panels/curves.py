"""With one measurement, log p_Y and ψ⁻¹ are curves."""

import numpy as np

from priorscope_app.marks.marks import Axis, Bands, Mark, Maths, Panel
from priorscope_app.modes.common_marks import guide, two_toned
from priorscope_app.modes.mode import drawing
from priorscope_app.modes.plane.edits import matrix_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.prior import probe_dot


def _y_axis(frame: PlaneFrame) -> Axis:
    note = ", in the range of A" if len(matrix_of(frame.scene)) > 1 else ""
    return Axis("y", frame.ranges["y"], Maths(f"$y${note}"))


def evidence_curve(frame: PlaneFrame) -> Panel:
    marks: list[Mark] = []
    if frame.chart:
        curve = frame.psi_curve
        marks += [
            Bands(curve.failures, "failure"),
            *two_toned(curve.y, curve.along.log_evidence, curve.failing, "log_evidence"),
        ]
        marks += probe_dot(frame, frame.probe_y[0], frame.probe.log_evidence)
    up = Axis("log_evidence", frame.ranges.get("log_evidence", (-10, 0)), Maths(r"$\log\,p_Y(y)$"))
    hint = "The log density of the one measurement."
    return drawing(Maths(r"$\log\,p_Y$"), "evidence", _y_axis(frame), up, marks, hint, is_square=True)


def inverse_curve(frame: PlaneFrame) -> Panel:
    marks: list[Mark] = []
    ends = np.array(frame.ranges["y"])
    if chart := frame.chart:
        curve = frame.psi_curve
        order = np.argsort(curve.y)
        marks.append(Bands(np.interp(curve.failures, curve.y[order], curve.measured[order]), "failure"))
        marks += [
            guide(ends, ends),
            *two_toned(curve.measured, curve.y, curve.failing, "psi_inverse"),
        ]
        marks += probe_dot(frame, (chart.A @ frame.probe.psi)[0], frame.probe_y[0])
    across = Axis("measured", frame.ranges.setdefault("measured", frame.ranges["y"]), Maths("$Az$"))
    hint = "The y whose estimate has the given Az."
    return drawing(
        Maths(r"$\psi^{-1}$"), "depends on Az alone", across, _y_axis(frame), marks, hint, is_square=True
    )
