"""How a density decays on one side. Verdicts and risks rest on this, so it has no default."""

from math import inf
from typing import NamedTuple


class Tail(NamedTuple):
    is_heavy: bool
    """Whether it falls more slowly than any exponential."""
    order: float
    """Moments below this order exist."""


LIGHT = Tail(False, inf)
"""It ends, or falls at least as fast as an exponential."""
SUBEXPONENTIAL = Tail(True, inf)
"""Slower than any exponential and faster than any power, as exp(−√z)."""


def power_law(order: float) -> Tail:
    """The density falls as |z|^−(order + 1)."""
    return Tail(True, order)
