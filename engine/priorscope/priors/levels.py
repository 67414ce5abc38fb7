"""Evenly spaced values, as in a digital constellation."""

import numpy as np

from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.named import Named
from priorscope.priors.parameters import Domain, Parameter, declare, location, width


class Levels(Named):
    """loc + spacing·(k − (count − 1)/2) for k = 0, …, count − 1, all equally likely.

    `count` lies from 1 to 4,096, `spacing` is positive, and `loc` is 0 unless given.

    >>> ps.Levels(count=4, spacing=2).atoms()[0].ravel()
    array([-3., -1.,  1.,  3.])
    """

    kind = "levels"
    title = "Levels"

    count: int = declare(Parameter("Levels", Domain.COUNT, (2, 16), limits=(1, 4096)))
    spacing: float = width("Spacing")
    loc: float = location()

    def expanded(self) -> Prior:
        steps = np.arange(self.count) - (self.count - 1) / 2
        return Atoms(points=self.loc + self.spacing * steps, weights=np.ones(self.count))
