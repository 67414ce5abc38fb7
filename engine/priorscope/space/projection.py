"""One measurement of a prior in more dimensions, as a problem on the line."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.priors.outline import Outline


class Projection(NamedTuple):
    """What the search for failures needs to know of a prior in more dimensions, seen along one."""

    landmarks: Array
    span: float
    support: Interval
    heavy_tails: tuple[bool, bool]
    is_log_concave: bool

    @classmethod
    def of(cls, outline: Outline) -> "Projection":
        marks, corners, rays, heavy, is_log_concave = outline
        low = -np.inf if (rays < 0).any() else float(corners.min())
        high = np.inf if (rays > 0).any() else float(corners.max())
        tails = bool((heavy < 0).any()), bool((heavy > 0).any())
        return cls(np.unique(marks), float(np.ptp(marks)), (low, high), tails, is_log_concave or low == high)
