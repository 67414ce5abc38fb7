"""Two values."""

import dataclasses

import numpy as np

from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.named import Named
from priorscope.priors.parameters import location, share


class Binary(Named):
    """`high` with probability `share`, and otherwise `low`."""

    kind = "binary"
    title = "Binary"

    low: float = location("Low value", dataclasses.MISSING)
    high: float = location("High value", dataclasses.MISSING)
    share: float = share("Share of high")

    def expanded(self) -> Prior:
        return Atoms(points=np.array([self.low, self.high]), weights=np.array([1 - self.share, self.share]))
