"""How finely a 2-D frame is sampled. In a drag that depends on what the last frame cost."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from priorscope_app.sampling.request import Effort


class _Level(NamedTuple):
    side: int
    finer_under: float
    coarser_over: float
    """Seconds. The gap between the two keeps the level from flickering."""


# Each side is one more than a multiple of 16, so that the warped grid's lines lie on nodes.
FULL_SIDE = 129
_LEVELS = (
    _Level(17, 0.016, math.inf),
    _Level(33, 0.01, 0.048),
    _Level(49, 0.01, 0.022),
    _Level(65, 0, 0.022),
)
# If the coarsest frame would take this long, a middling one comes before the full one.
_SLOW_SECONDS = 0.07


@dataclass
class LevelOfDetail:
    level: int = 1
    is_slow: bool = False

    def side(self, effort: Effort) -> int:
        """The number of nodes along an axis."""
        if effort == Effort.LIVE:
            return _LEVELS[self.level].side
        return _LEVELS[2].side if self.is_slow and effort == Effort.FULL else FULL_SIDE

    def learn(self, seconds: float) -> None:
        """From the cost of a live frame at the present level."""
        level = _LEVELS[self.level]
        self.is_slow = seconds * (_LEVELS[0].side / level.side) ** 2 > _SLOW_SECONDS
        if seconds > level.coarser_over:
            self.level -= 1
        elif seconds < level.finer_under:
            self.level += 1
