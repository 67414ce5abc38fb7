"""What is drawn over the curves of a 1-D scene: other rules, pins, and the reverse question."""

from collections.abc import Callable, Iterator

import numpy as np

from priorscope.arrays import Array, interior_points
from priorscope_app.analysis.line_curves import Curves
from priorscope_app.analysis.line_frame import LineFrame
from priorscope_app.document.comparing import RULE_NAMES
from priorscope_app.figures.geometry import broken, steps_in_view
from priorscope_app.figures.marks import Axis, Curve, Dash, Dots

# Each rule differs in its dashes too, so that grey print keeps them apart.
STYLES: dict[str, tuple[str, Dash]] = {
    "convex": ("best_convex", "dash-dot"),
    "map": ("map", "dotted"),
    "soft": ("soft", "dashed"),
    "hard": ("hard", "long dashes"),
    "ridge": ("ridge", "short dashes"),
}
_PIN_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dash-dot")
_WEIGHT = 0.68


def overlay_marks(frame: LineFrame, key: str, x: Axis, y: Axis) -> Iterator[Curve | Dots]:
    for index, (name, curves) in enumerate(frame.pins):
        yield Curve(*_ghost(curves, x, y), "pin", 0.5, _PIN_DASHES[index % len(_PIN_DASHES)], name, name)
    if key not in ("psi", "phi"):
        return
    for name, rule in frame.rules.items():
        if name in frame.scene.view.overlays:
            label = "−log prior" if (name, key) == ("map", "phi") else RULE_NAMES[name]
            yield from _rule_marks(frame, key, x, y, rule.estimate, rule.penalty, *STYLES[name], label)
    if question := frame.question:
        yield from _rule_marks(
            frame, key, x, y, question.estimate, question.penalty, "ink", "dashed", question.title
        )
        if question.nearest:
            yield Curve(
                *_ghost(question.nearest, x, y),
                "posterior",
                _WEIGHT,
                name="nearest prior",
                label="nearest prior",
            )


def _ghost(curves: Curves, x: Axis, y: Axis) -> tuple[Array, Array]:
    across, up = curves.values[x.name], curves.values[y.name]
    return broken(across, up, steps_in_view(across, up, x.span, y.span))


def _rule_marks(
    frame: LineFrame,
    key: str,
    x: Axis,
    y: Axis,
    estimate: Callable[[Array], Array],
    penalty: Callable[[Array], Array] | None,
    role: str,
    dash: Dash,
    label: str,
) -> Iterator[Curve | Dots]:
    along = np.linspace(*x.span, int(min(frame.request.size[0], 1200) / 2))
    if key == "psi":
        # Jumps are pinned down, so that they stand upright.
        steep = np.flatnonzero(np.abs(np.diff(estimate(along / frame.a))) > y.size / 40)
        along = np.union1d(along, interior_points(along[steep], along[steep + 1], np.full(len(steep), 16)))
        yield Curve(along, estimate(along / frame.a), role, _WEIGHT, dash, label, label)
    elif penalty:
        marks = np.append(frame.profile.landmarks if frame.profile else [], 0)
        along = np.union1d(along, marks + x.size * np.array([[-1e-6], [0], [1e-6]]))
        values = penalty(along)
        finite = np.isfinite(values)
        values = np.clip(
            values - values[finite].min(initial=np.inf if finite.any() else 0), y.at(-3), y.at(4)
        )
        alone = finite & ~np.append(finite[1:], False) & ~np.append(False, finite[:-1])
        if alone.any():
            yield Dots(along[alone], values[alone], role, "square", 0.8)
        if not alone[finite].all():
            yield Curve(along, values, role, _WEIGHT, dash, label, label)
