"""The panels of a 2-D scene that are curves: with one measurement, and along a line."""

import numpy as np

from priorscope.arrays import Array, Mask
from priorscope_app.marks.geometry import broken
from priorscope_app.marks.marks import Axis, Bands, Curve, Dots, Mark, Maths, Panel
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.sampling.request import rounded_out


def _two_toned(x: Array, y: Array, failing: Mask, name: str) -> list[Mark]:
    return [
        Curve(*broken(x, y, keep), role, name=name)
        for keep, role in ((~failing, "estimate"), (failing, "failure"))
    ]


def _y_axis(frame: PlaneFrame) -> Axis:
    note = ", in the range of A" if len(np.array(frame.scene.problem.A)) > 1 else ""
    return Axis("y", frame.ranges["y"], Maths(f"$y${note}"))


def evidence_panel(frame: PlaneFrame) -> Panel:
    marks: list[Mark] = []
    if frame.chart:
        track = frame.track
        marks += [
            Bands(track.failures, "failure"),
            *_two_toned(track.y, track.along.log_evidence, track.failing, "log_evidence"),
        ]
        marks.append(Dots(frame.probe_y[0], frame.probe.log_evidence, "ink"))
    up = Axis("log_evidence", frame.ranges.get("log_evidence", (-10, 0)), Maths(r"$\log\,p_Y(y)$"))
    hint = "The log density of the one measurement."
    return Panel(
        "log_evidence", Maths(r"$\log\,p_Y$"), "evidence", _y_axis(frame), up, marks, hint, is_square=True
    )


def inverse_panel(frame: PlaneFrame) -> Panel:
    marks: list[Mark] = []
    ends = np.array(frame.ranges["y"])
    if chart := frame.chart:
        track = frame.track
        order = np.argsort(track.y)
        marks.append(Bands(np.interp(track.failures, track.y[order], track.measured[order]), "failure"))
        marks += [
            Curve(ends, ends, "guide", 0.35),
            *_two_toned(track.measured, track.y, track.failing, "psi_inverse"),
        ]
        marks.append(Dots((chart.A @ frame.probe.psi)[0], frame.probe_y[0], "ink"))
    across = Axis("measured", frame.ranges.settle("measured", lambda: frame.ranges["y"]), Maths("$Az$"))
    hint = "The y whose estimate has the given Az."
    return Panel(
        "psi_inverse",
        Maths(r"$\psi^{-1}$"),
        "depends on Az alone",
        across,
        _y_axis(frame),
        marks,
        hint,
        is_square=True,
    )


def section_panel(frame: PlaneFrame) -> Panel:
    marks: list[Mark] = []
    across, up = (0.0, 1.0), (0.0, 1.0)
    if frame.chart:
        along, phi, dented = frame.section
        across = frame.ranges.get("along", (0, along[-1] or 1))
        if (finite := phi[np.isfinite(phi)]).size:
            up = frame.ranges.settle(
                "section", lambda: rounded_out(finite.min(), np.quantile(finite, 0.97), 0.12)
            )
        failing = dented[:-1] & dented[1:]
        marks += [
            Bands(_runs(along, failing), "failure"),
            Bands(_runs(along, np.isnan(np.diff(phi))), "wall"),
        ]
        marks += _two_toned(along, phi, failing, "section")
    name = r"\varphi^h" if frame.rank == 1 else r"\varphi"
    x, y = Axis("along", across, "distance along the line"), Axis("section", up, Maths(f"${name}(z)$"))
    hint = "φ along the dashed line in its panel. Drag the line's handles."
    return Panel("section", Maths(f"${name}$"), "along the line", x, y, marks, hint, is_square=True)


def _runs(x: Array, steps: Mask) -> Array:
    return x[np.flatnonzero(np.diff(steps, prepend=False, append=False))].reshape(-1, 2)
