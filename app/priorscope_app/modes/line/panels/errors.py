"""Each rule's error against the noise."""

import numpy as np

from priorscope_app.marks.marks import Axis, Curve, Entry, Listed, Mark, Maths, Panel
from priorscope_app.modes.common_marks import PENDING, guide, note, rule_pen
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.noise_axis import noise_axis
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.comparing import RULE_NAMES

_ERROR_DECADES = 5


def compared_rules(frame: LineFrame) -> dict[str, Entry]:
    """The MMSE estimator and the overlaid rules, or all the rules if none is overlaid."""
    has_map = frame.profile is not None and frame.profile.has_mode
    return {"mmse": Entry("MMSE", "estimate")} | {
        name: Entry(title, *rule_pen(name))
        for name, title in RULE_NAMES.items()
        if name in (frame.scene.view.overlays or RULE_NAMES) and (name != "map" or has_map)
    }


@panel("errors", "Errors against noise", switch="Errors against noise")
def errors_panel(frame: LineFrame) -> Panel:
    """The mean squared error of each rule, as the noise grows. Ridge, the lasso and the hard threshold get
    their best weight at every noise level. No curve can pass below that of the MMSE estimator.

    Click to set the noise.
    """
    x, lines = noise_axis(frame), compared_rules(frame)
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
        for name in (each for each in lines if each in logs):
            text, role, weight, dash, _ = lines[name]
            listed = Listed(y.label, errors[name])
            marks.append(Curve(logs["noise"], logs[name], role, weight, dash, text, listed=listed))
    hint = "Each rule's error at its best weight. Click to set the noise."
    return drawing(
        Maths(r"$\mathrm{E}\,(f(Y) - Z)^2$"), "errors", x, y, marks, hint, legend=tuple(lines.values())
    )
