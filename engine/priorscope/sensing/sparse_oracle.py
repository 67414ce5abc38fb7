"""Least squares on the share κ of largest unknowns, which it is told, at its best κ."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.priors.profile import Profile
from priorscope.sensing.quantiles import discretised

# Shares that are tried at each ratio. A whole curve must be live, and gets the fewest.
_CANDIDATES = (150, 4000)


class SparseOracle:
    def __init__(self, profile: Profile) -> None:
        points, masses = discretised(profile)
        order, (mean, variance) = np.argsort(np.abs(points)), profile.moments
        self._nonzero = 1 - profile.mass_at(0)
        # Shares of the largest unknowns, and the second moment that is left in the rest.
        self._shares = np.append(0, np.cumsum(masses[order][::-1]))
        left = np.cumsum(np.append(0, (masses * points**2)[order])[:-1])
        self._left = np.append(mean**2 + variance, left[::-1])

    def __call__(self, ratios: Array, noise: float) -> Array:
        ratio = ratios[:, None]
        whole_support = np.where(self._nonzero < ratio, self._nonzero, 0)
        fractions = np.linspace(0, 1, max(_CANDIDATES[0], _CANDIDATES[1] // len(ratios)))
        kept = np.hstack([np.minimum(ratio * (1 - 1e-9), 1) * fractions, whole_support])
        rest = np.where(kept < self._nonzero, np.interp(kept, self._shares, self._left), 0)
        return floats(np.min(rest + (noise**2 + rest / ratio) * kept * ratio / (ratio - kept), axis=1))
