"""The point past which a prior is not known, so that an answer that depends on it must be refused."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError


class Horizon(NamedTuple):
    """Along the unit vector `outward`, the prior is known as far as `end`, and goes on to `last`.

    A posterior reaches past it if its mean lies beyond `fringe`, and within `stds` deviations of the end.
    """

    outward: Array
    fringe: float
    end: float
    last: float
    stds: float
    cause: str

    def mapped(self, loc: float, scale: float) -> "Horizon":
        """That of loc + scale·Z, on the line."""
        outward = self.outward * np.sign(scale)
        fringe, end, last = (outward.item() * loc + abs(scale) * each for each in self[1:4])
        return self._replace(outward=outward, fringe=fringe, end=end, last=last)

    def refuse_beyond(self, mean: Array, cov: Array | None = None) -> None:
        """Of posteriors, or without `cov` of points. The last axis runs over them."""
        reach = along = self.outward @ mean
        if cov is not None:
            reach = along + self.stds * np.sqrt(
                np.abs(np.einsum("i,ijn,j->n", self.outward, cov, self.outward))
            )
        if ((along > self.fringe) & (reach > self.end) & (along < self.last)).any():
            where = ", ".join(f"{each + 0:.6g}" for each in self.outward * self.end)
            raise InputError(f"the answer depends on the prior beyond z = {where}, where {self.cause}")
