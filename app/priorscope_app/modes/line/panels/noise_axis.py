"""The axis of the panels that range over the noise."""

import numpy as np

from priorscope_app.marks.marks import Axis, Maths
from priorscope_app.modes.line.edits import noise_span
from priorscope_app.modes.line.frame import LineFrame


def noise_axis(frame: LineFrame) -> Axis:
    low, high = np.log10(noise_span(frame.scene))
    return Axis(
        "noise", frame.ranges.settle("noise", lambda: (low + 0.5, high - 0.3)), Maths(r"$\sigma$"), "log"
    )
