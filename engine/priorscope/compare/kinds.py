"""What a rule declares about itself."""

from collections.abc import Callable
from typing import NamedTuple

from priorscope.arrays import Array
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase, Spread
from priorscope.priors.base import Prior


class RuleKind(NamedTuple):
    title: str
    on_line: Callable[[LineCase, float | None], Rule]
    """At a given weight, or with None at its best."""
    weight_power: int | None = None
    """The power of z's unit that its weight carries. None if it has no weight."""
    why_undefined: Callable[[LineCase], str | None] = lambda _: None
    matched_weight: Callable[[Spread], float] = lambda _: 0.0
    """In the plane, the weight at which its penalty is that of a prior of this variance."""
    in_plane: Callable[[PlaneCase, float], Array | None] | None = None
    """Its estimates, shaped like `psi`, or None for a prior that has none."""
    plane_risk: Callable[[Prior, Array, float], float | None] = lambda prior, gain, weight: None
    """Their error in closed form, where it has one. It spares an integral over y."""
    is_slow: bool = False
    """Whether `in_plane` takes longer than a frame."""
