"""Each rule's error against the noise."""

import numpy as np

from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.marks import Axis, Curve, Listed, Mark, Maths, Panel
from priorscope_app.modes.common_marks import PENDING, guide, look_of, note
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.noise_axis import noise_axis
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.comparing import RULE_NAMES

_ERROR_DECADES = 5


@panel("errors", "Errors against noise", switch="Errors against noise")
def errors_panel(frame: LineFrame) -> Panel:
    scene, x = frame.scene, noise_axis(frame)
    errors = frame.errors_by_noise(x.span) if frame.curves else None
    y = Axis(
        "error",
        frame.ranges.get("error") or frame.request.previous.get("error", (-3, 1)),
        "mean squared error",
        "log",
    )
    marks: list[Mark] = [note(x, y, PENDING)] if frame.curves else []
    if errors:
        logs = {name: np.log10(np.clip(values, 1e-200, 1e200)) for name, values in errors.items()}
        top = float(logs["ridge"].max()) + 0.3
        y = y._replace(
            span=frame.ranges.settle(
                "error", lambda: rounded_out(max(logs["mmse"].min(), top - _ERROR_DECADES), top)
            )
        )
        marks = [guide(np.log10(frame.noise), y.span)]
        rivals = [each for each in RULE_NAMES if each in logs and each in (scene.view.overlays or RULE_NAMES)]
        for name in ("mmse", *rivals):
            role, dash = look_of(name)[:2] if name in rivals else ("estimate", "solid")
            weight, text = (0.68, RULE_NAMES[name]) if name in rivals else (1, "MMSE")
            listed = Listed(y.label, errors[name])
            marks.append(Curve(logs["noise"], logs[name], role, weight, dash, text, text, listed))
        marks += direct_labels(marks, x, y, frame.request)
    hint = "Each rule's error at its best weight. Click to set the noise."
    return drawing(Maths(r"$\mathrm{E}\,(f(Y) - Z)^2$"), "errors", x, y, marks, hint)
