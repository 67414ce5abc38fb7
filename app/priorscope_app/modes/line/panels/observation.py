"""The probe's observation on the prior's panel: y, its likelihood, the estimate, and the z that was drawn."""

from collections.abc import Iterator, Sequence

import numpy as np

from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.simulation import last_draw

# A likelihood has no scale of its own, so its peak stands at this share of the panel's height.
_PEAK = 0.72
_WIDTHS = np.linspace(-3.5, 3.5, 43)


def observation_marks(frame: LineFrame, x: Axis, y: Axis, others: Sequence[Mark]) -> list[Mark]:
    marks = list(_marks(frame, x, y))
    return [*marks, *direct_labels([*others, *marks], x, y, frame.request)]


def _marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    assert frame.curves
    observed, estimate = frame.curves.probe["y"], frame.curves.probe["z"]
    centre, peak = observed / frame.a, y.at(_PEAK)
    line = y.size * frame.request.em / frame.request.size[1]
    z = centre + frame.noise / abs(frame.a) * _WIDTHS
    yield Curve(z, peak * np.exp(-(_WIDTHS**2) / 2), "muted", 0.45, "dotted", label="likelihood")
    yield Curve(np.full(2, centre), np.array([0, peak]), "guide", 0.35)
    yield Label(centre, peak + 0.1 * line, "y" if frame.a == 1 else "y/a", "muted", (0.5, 0), backed=True)
    yield Label(estimate, 0.55 * line, "ψ(y)", "ink", (0.5, 0), backed=True)
    if "simulation" in frame.scene.view.panels and (drawn := last_draw(frame.scene)).y.item() == observed:
        yield Curve(np.repeat(drawn.z, 2), np.array([0, 2.4 * line]), "ink", 0.35)
        yield Dots(drawn.z, np.array([2.4 * line]), "ink", "ring", 0.9)
        yield Label(drawn.z.item(), 2.9 * line, "true z", "ink", (0.5, 0), backed=True)
