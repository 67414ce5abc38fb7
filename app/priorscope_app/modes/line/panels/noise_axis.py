"""What the panels that range over the noise share."""

import numpy as np

from priorscope_app.marks.marks import Axis, Label, Maths
from priorscope_app.modes.line.edits import noise_span
from priorscope_app.modes.line.frame import LineFrame

PENDING = "computed when you pause"


def noise_axis(frame: LineFrame) -> Axis:
    low, high = np.log10(noise_span(frame.scene))
    return Axis(
        "noise", frame.ranges.settle("noise", lambda: (low + 0.5, high - 0.3)), Maths(r"$\sigma$"), "log"
    )


def note(x: Axis, y: Axis, text: str) -> Label:
    return Label(x.at(0.5), y.at(0.5), text, anchor=(0.5, 0.5), backed=True)
