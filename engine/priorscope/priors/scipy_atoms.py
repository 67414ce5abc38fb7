"""A discrete scipy.stats distribution on the integers, held as the atoms whose mass a float can hold."""

from typing import Any

import numpy as np

from priorscope.arrays import Interval, floats
from priorscope.errors import InputError
from priorscope.numeric.horizon import Horizon
from priorscope.priors.atoms import MOST_ATOMS, Atoms
from priorscope.priors.parameters import Numbers

_LOG_SMALLEST_MASS = -700  # floats turn denormal at exp(−708)
_FIRST_REACH = 200


class LatticeAtoms(Atoms):
    """Sorted atoms, which leave out `omitted` more to the left and to the right: perhaps infinitely many."""

    points: Numbers
    weights: Numbers
    omitted: Interval

    @property
    def endless_sides(self) -> tuple[bool, bool]:
        return self.omitted[0] == np.inf, self.omitted[1] == np.inf

    def horizons(self) -> list[Horizon]:
        found = []
        for side, omitted in zip((-1, 1), self.omitted, strict=True):
            if omitted:
                # A posterior piles up on the last atom, so the horizon lies just short of it.
                held = float((side * self.points).max())
                cause = "its masses are too small for floats"
                found.append(Horizon(floats([side]), -np.inf, held - 0.5, held + omitted + 0.5, 20, cause))
        return found

    def mirrored(self) -> "LatticeAtoms":
        return self.replace(
            points=0 - self.points[::-1], weights=self.weights[::-1], omitted=self.omitted[::-1]
        )

    def to_dict(self) -> dict[str, Any]:
        return Atoms(points=self.points, weights=self.weights).to_dict()


def lattice_atoms(distribution: Any) -> Atoms:
    low, high = map(float, distribution.support())
    median, reach = np.round(float(distribution.median())), _FIRST_REACH
    while True:
        points = np.arange(max(median - reach, low), min(median + reach, high) + 1)
        logs = floats(distribution.logpmf(points))
        present = logs > _LOG_SMALLEST_MASS
        if present.sum() > MOST_ATOMS:
            raise InputError(
                f"it takes more than {MOST_ATOMS:,} values, and a prior holds at most so many atoms"
            )
        mass = np.exp(logs[present]).sum()
        goes_on = (present[:2].any() and points[0] > low) or (present[-2:].any() and points[-1] < high)
        if not goes_on and abs(mass - 1) < 1e-6:
            break
        if reach > MOST_ATOMS:
            raise InputError(
                f"its mass is spread over more than {MOST_ATOMS:,} integers, or does not sum to 1"
            )
        reach *= 5
    points, logs = points[present], logs[present]
    # Masses that stop abruptly, short of the support's end, are true zeros.
    left, right = np.where(logs[[0, -1]] < -200, [points[0] - low, high - points[-1]], 0).tolist()
    return LatticeAtoms(points=points, weights=np.exp(logs), omitted=(left, right))
