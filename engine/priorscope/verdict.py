"""An answer about φ, with what it rests on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from priorscope.arrays import Array


@dataclass(frozen=True, eq=False)
class Verdict:
    """True or false as `holds` is."""

    holds: bool
    reason: str
    """A clause that can follow "because"."""
    is_proven: bool = True
    """False where the answer rests on a search that found nothing."""
    reach: float = np.inf
    """How far from the prior that search went, in standard deviations of the noise."""
    witness: Array | None = None
    """A y at which the property fails, where floats can show one."""

    def __bool__(self) -> bool:
        return self.holds

    @classmethod
    def searched(cls, reach: float, sought: str = "failure") -> Self:
        return cls(True, f"no {sought} was found within {reach:.3g} noise widths", False, float(reach))

    def at(self, witness: Array | None) -> Self:
        return replace(self, witness=witness)


LOG_CONCAVE = Verdict(True, "the prior is log-concave")
DOWNWARD = Verdict(True, "the log evidence curves downward everywhere")
UPWARD = Verdict(False, "the log evidence curves upward")
