"""The probe's observation on the prior's panel: y, its likelihood, the estimate, and the z that was drawn."""

from collections.abc import Iterator

import numpy as np

from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.simulation import last_draw

# A likelihood has no scale of its own, so its peak stands at this share of the panel's height.
_PEAK = 0.6
_WIDTHS = np.linspace(-3.5, 3.5, 43)


def observation_marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    assert frame.curves
    em, line = np.array([x.size, y.size]) * frame.request.em / frame.request.size

    def name(text: str, z: float, height: float, role: str) -> Iterator[Label]:
        if x.span[0] <= z <= x.span[1]:
            half = text_width(text) * em / 2
            yield Label(min(max(z, x.span[0] + half), x.span[1] - half), height, text, role, (0.5, 0), True)

    observed, estimate = frame.curves.probe["y"], frame.curves.probe["z"]
    centre, peak = observed / frame.a, y.at(_PEAK)
    z = centre + frame.noise / abs(frame.a) * _WIDTHS
    yield Curve(z, peak * np.exp(-(_WIDTHS**2) / 2), "muted", 0.45, "dotted")
    yield Curve(np.full(2, centre), np.array([0, peak]), "muted", 0.25)
    yield from name("likelihood", centre, peak + 0.1 * line, "muted")
    yield from name("y" if frame.a == 1 else "y/a", centre, 0.65 * peak, "muted")
    yield from name("ψ(y)", estimate, 0.55 * line, "ink")
    if "simulation" in frame.scene.view.panels and (drawn := last_draw(frame.scene)).y.item() == observed:
        yield Curve(np.repeat(drawn.z, 2), np.array([0, 2.4 * line]), "ink", 0.35)
        yield Dots(drawn.z, np.array([2.4 * line]), "ink", "ring", 0.9)
        yield from name("true z", drawn.z.item(), 2.9 * line, "ink")
