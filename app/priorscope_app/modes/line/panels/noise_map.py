"""Where convexity fails, against y and the noise."""

from collections.abc import Iterator

import numpy as np

from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel, Region
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import PENDING, note
from priorscope_app.modes.line.comparisons import FailureMap
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.curves import arrows
from priorscope_app.modes.line.panels.noise_axis import noise_axis
from priorscope_app.modes.mode import drawing, panel


@panel("noise_map", "Failure against noise", switch="Failure against noise")
def noise_map_panel(frame: LineFrame) -> Panel:
    """Each row is one noise level, hatched at the y for which convexity fails. From σ* upward nothing fails.
    An arrow points to a failure beyond the edge.

    Click to set the noise and the probe.
    """
    x, y = Axis("y", frame.ranges["y"], Maths("$y$")), noise_axis(frame)
    critical, ends = frame.critical_noise, np.array(x.span)
    marks: list[Mark] = [note(x, y, PENDING)] if frame.curves else []
    if critical is not None and frame.curves:
        if found := frame.failure_map(x.span, y.span, critical):
            marks = [Region(*found.region, "failure")] if len(found.region[0]) else []
            marks += [*_critical_marks(critical, x, y), *_failures_off_the_map(frame, found, x, y)]
        here = np.log10([frame.noise, frame.noise])
        marks.append(Curve(ends, here, "ink", 0.35))
        marks += [Dots(np.array([frame.curves.probe["y"]]), here[:1], "ink")] * frame.request.with_probe
    return drawing(
        Maths(r"$\mathrm{Failure}$"),
        "against noise",
        x,
        y,
        marks,
        "Where convexity fails. Arrows point to failures beyond the edge. Click to set the noise.",
    )


def _critical_marks(critical: float, x: Axis, y: Axis) -> Iterator[Mark]:
    """σ* is told wherever it lies."""
    if critical == 0:
        yield note(x, y, "no failure at any noise")
        return
    level, text = float(np.log10(critical)), f"σ* = {number(critical)}"
    if level <= y.span[0]:
        yield note(x, y, f"fails only below {text}")
    elif level >= y.span[1]:
        text = f"fails at every noise: {text}" if critical == np.inf else f"fails up to {text}"
        yield Label(x.at(0.5), y.at(0.02), text, "failure", (0.5, 0), backed=True)
    else:
        yield Curve(np.array(x.span), np.full(2, level), "failure", 0.5, "dashed")
        yield Label(x.at(0.02), level, text, "failure", (0, float(level > y.at(0.9))))


def _failures_off_the_map(frame: LineFrame, found: FailureMap, x: Axis, y: Axis) -> list[Mark]:
    """Arrows on as many rows as have room, so that a clear row is not taken for a convex one."""
    line = 1.5 * y.size * frame.request.em / frame.request.size[1]
    marks: list[Mark] = []
    top = max(found.rows, default=y.span[0])
    free_below = top - 0.35 * line
    for level, failures in reversed(found.rows.items()):
        if y.span[0] + line / 2 < level < free_below and (row := list(arrows(frame, failures, x, level))):
            free_below = level - line
            marks += row
    # A clear strip too thin for a number still gets its arrows.
    return marks or list(arrows(frame, found.rows.get(top, np.empty((0, 2))), x, top))
