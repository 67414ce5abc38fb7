"""Marks that mean the same in every mode."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, Mask
from priorscope_app.marks.geometry import broken
from priorscope_app.marks.marks import Axis, Curve, Dash, Label, Mark, Shape

PENDING = "computed when you pause"
# Neighbours differ most.
_MEMBER_DASHES: tuple[Dash, ...] = (
    "solid",
    "dashed",
    "dash-dot",
    "dotted",
    "long dashes",
    "dash-dot-dot",
    "short dashes",
    "long and short",
    "dots in pairs",
)


def note(x: Axis, y: Axis, text: str) -> Label:
    return Label(x.at(0.5), y.at(0.5), text, anchor=(0.5, 0.5), backed=True)


def guide(x: ArrayLike, y: ArrayLike) -> Curve:
    """A faint line to read others against. One coordinate may be a single number."""
    across, up = np.array(np.broadcast_arrays(x, y), float)
    return Curve(across, up, "guide", 0.35)


def two_toned(
    x: Array, y: Array, failing: Mask, name: str, weight: float = 1.0, is_graph: bool = True
) -> list[Mark]:
    """A curve whose failing steps have the colour of failure."""
    tones = ((~failing, "estimate"), (failing, "failure"))
    return [Curve(*broken(x, y, keep), role, weight, name=name, is_graph=is_graph) for keep, role in tones]


class Pen(NamedTuple):
    role: str
    weight: float = 1.0
    dash: Dash = "solid"


def member_pen(place: int, weight: float = 0.8) -> Pen:
    """For one among several like curves. Its dash alone tells it from the others, for grey print."""
    return Pen(f"curve{place + 1}", weight, _MEMBER_DASHES[place])


class RuleLook(NamedTuple):
    """Dashes and shapes differ too, so that grey print keeps the rules apart."""

    role: str = "ink"
    dash: Dash = "dash-dot"
    shape: Shape = "left"


_RULE_LOOKS = {
    "convex": RuleLook("best_convex", "solid"),
    "map": RuleLook("map", "dotted", "diamond"),
    "soft": RuleLook("soft", "dashed", "up"),
    "hard": RuleLook("hard", "long dashes"),
    "ridge": RuleLook("ridge", "short dashes", "square"),
    "least_squares": RuleLook("least_squares", shape="ring"),
}


def look_of(rule: str) -> RuleLook:
    """A rule without a colour of its own is drawn in ink."""
    return _RULE_LOOKS.get(rule, RuleLook())


def rule_pen(rule: str) -> Pen:
    """The best convex rule is broad and pale, since the lasso often lies right on top of it."""
    return Pen(look_of(rule).role, 1.6 if rule == "convex" else 0.68, look_of(rule).dash)
