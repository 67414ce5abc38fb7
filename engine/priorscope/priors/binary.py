"""Two values."""

import dataclasses

import numpy as np

from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.named import Named
from priorscope.priors.parameters import location, share


class Binary(Named):
    """`high` with probability `share`, and otherwise `low`. φ is convex from σ = |high − low|/2 up.

    >>> round(ps.Estimator(ps.Binary(low=-1, high=2, share=0.1), noise_std=1).critical_noise(), 4)
    1.5
    """

    kind = "binary"
    title = "Binary"

    low: float = location("Low value", dataclasses.MISSING)
    high: float = location("High value", dataclasses.MISSING)
    share: float = share("Share of high")

    def expanded(self) -> Prior:
        return Atoms(points=np.array([self.low, self.high]), weights=np.array([1 - self.share, self.share]))
