"""The critical noise against one parameter of the prior."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Listed, Mark, Maths, Panel, Region
from priorscope_app.modes.common_marks import PENDING, note
from priorscope_app.modes.line.edits import phase_slider, prior_sliders
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.noise_axis import noise_axis
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.scene.controls import Choice, Control
from priorscope_app.scene.scene import Scene


def _choice_of_parameter(scene: Scene) -> Iterator[Control]:
    if chosen := phase_slider(scene):
        names = {each.key: f"{k + 1}. {each.label}" for k, each in enumerate(prior_sliders(scene))}
        entries = {name: partial(Scene.with_view, phase_parameter=key) for key, name in names.items()}
        yield Choice("phase.parameter", "Against", names[chosen.key], entries)


@panel("phase", "Phase diagram", switch="Phase diagram of σ*", controls=_choice_of_parameter)
def phase_panel(frame: LineFrame) -> Panel:
    """The curve is σ*, the least noise at which φ is convex, against one parameter of the prior. Below it,
    in the hatching, φ is not convex. The dot is the present scene.

    Click to set both the parameter and the noise.
    """
    slider, y = phase_slider(frame.scene), noise_axis(frame)
    hint = "The critical noise against one parameter of the prior. Click to set both."
    diagram = partial(drawing, Maths(r"$\sigma^*$"), "phase diagram", hint=hint)
    if slider is None or frame.curves is None:
        x = Axis("parameter", (0, 1))
        return diagram(x, y, [note(x, y, "this prior has no parameter")])
    is_log = slider.scale == "log"
    place = np.log10 if is_log else np.positive
    low, high = place(slider.reach)
    x = Axis("parameter", (low, high), slider.label.lower(), "log" if is_log else "linear")
    marks: list[Mark] = [note(x, y, PENDING)]
    if found := frame.phase_boundary(slider):
        known = ~np.isnan(found[1])
        along = place(found[0][known])
        level = np.clip(np.log10(np.maximum(found[1][known], 1e-200)), y.at(-0.5), y.at(1.5))
        floor = np.full(2, y.at(-1))
        marks = [
            Region(
                np.concatenate([along, along[[-1, 0, 0]]]),
                np.concatenate([level, floor, level[:1]]),
                "failure",
            ),
            Curve(along, level, "failure", name="critical noise", listed=Listed("σ*", found[1][known])),
        ]
        for text, share, seen in (
            ("convex", 0.97, level.max() < y.at(0.88)),
            ("σ* = ∞ throughout", 0.97, np.isinf(found[1][known]).all()),
            ("σ* = 0 throughout", 0.1, not found[1][known].any()),
            ("not convex", 0.1, level.min() > y.at(0.12)),
        ):
            marks += [Label(x.at(0.5), y.at(share), text, anchor=(0.5, 1), backed=True)] * bool(seen)
    marks.append(
        Dots(place([max(slider.value, 1e-200) if is_log else slider.value]), np.log10([frame.noise]), "ink")
    )
    return diagram(x, y, marks)
