"""What is drawn over the curves of a 1-D scene: other rules, pins, and the reverse question."""

from collections.abc import Callable, Iterator

import numpy as np

from priorscope.arrays import Array, interior_points
from priorscope_app.marks.geometry import broken, steps_in_view
from priorscope_app.marks.marks import Axis, Curve, Dash, Dots, Listed
from priorscope_app.modes.common_marks import look_of
from priorscope_app.modes.line.curves import Curves
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.measures import summit
from priorscope_app.scene.comparing import RULE_NAMES

_PIN_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dash-dot")
_WEIGHT = 0.68


def overlay_marks(frame: LineFrame, key: str, x: Axis, y: Axis) -> Iterator[Curve | Dots]:
    for index, (name, curves) in enumerate(frame.pins):
        yield Curve(*_ghost(curves, x, y), "pin", 0.5, _PIN_DASHES[index % len(_PIN_DASHES)], name, name)
    if key not in ("psi", "phi"):
        return
    for name, rule in frame.rules.items():
        if name not in frame.scene.view.overlays:
            continue
        if (name, key) == ("map", "phi"):
            yield from _log_prior_marks(frame, x, y)
        else:
            yield from _rule_marks(
                frame, key, x, y, rule.estimate, rule.penalty, *look_of(name)[:2], RULE_NAMES[name]
            )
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
    if key == "psi":
        along = _across(frame, x)
        # Jumps are pinned down, so that they stand upright.
        steep = np.flatnonzero(np.abs(np.diff(estimate(along / frame.a))) > y.size / 40)
        along = np.union1d(along, interior_points(along[steep], along[steep + 1], np.full(len(steep), 16)))
        yield Curve(along, estimate(along / frame.a), role, _WEIGHT, dash, label, label)
    elif penalty:
        # Each of these penalties has a minimum of 0 as it is.
        yield from _penalty_marks(frame, x, y, penalty, role, dash, label, label, "penalty − min")


def _log_prior_marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Curve | Dots]:
    """Lowered to a minimum of 0. At a pole it has no minimum, and is lowered by as much as φ is."""
    profile, name = frame.profile, "−log prior"
    assert profile
    assert frame.curves
    least, label, quantity = -summit(profile)[1], name, f"{name} − min"
    if least == -np.inf:
        least = frame.curves.least_phi
        label = quantity = f"{name} − min φ"
    yield from _penalty_marks(
        frame, x, y, lambda z: -profile.log_height(z) - least, *look_of("map")[:2], name, label, quantity
    )


def _penalty_marks(
    frame: LineFrame,
    x: Axis,
    y: Axis,
    penalty: Callable[[Array], Array],
    role: str,
    dash: Dash,
    name: str,
    label: str,
    quantity: str,
) -> Iterator[Curve | Dots]:
    marks = [0, *frame.profile.landmarks, summit(frame.profile)[0]] if frame.profile else [0]
    along = np.union1d(_across(frame, x), np.array(marks) + x.size * np.array([[-1e-6], [0], [1e-6]]))
    values = penalty(along)
    finite = np.isfinite(values)
    alone = finite & ~np.append(finite[1:], False) & ~np.append(False, finite[:-1])
    if alone.any():
        listed = Listed(quantity, values[alone])
        yield Dots(along[alone], values[alone], role, "square", 0.8, name=name, listed=listed)
    if not alone[finite].all():
        heights = np.clip(values, y.at(-3), y.at(4))
        yield Curve(along, heights, role, _WEIGHT, dash, name, label, Listed(quantity, values))


def _across(frame: LineFrame, x: Axis) -> Array:
    return np.linspace(*x.span, int(min(frame.request.size[0], 1200) / 2))
