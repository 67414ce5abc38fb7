"""Any 1-D prior, seen as spikes plus a density."""

from functools import cached_property, lru_cache

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.priors.base import Density, Prior
from priorscope.priors.compound import mixed_log_pdf
from priorscope.priors.scaled import ScaledDensity


class Profile:
    def __init__(self, prior: Prior) -> None:
        parts = list(prior.parts())
        self.densities = [(weight, part) for weight, part in parts if isinstance(part, Density)]
        self._endless_sides = [part.endless_sides for _, part in parts]
        self.horizons = prior.horizons()
        points, masses = prior.atoms()
        self.spikes, spike = np.unique(points[:, 0], return_inverse=True)
        self.masses: Array = np.bincount(spike, masses).astype(float)
        if masses.sum() + sum(weight for weight, _ in self.densities) < 1 - 1e-9:
            raise TypeError(f"the 1-D prior {type(prior).__name__} must be made of atoms and `Density`s")

    @staticmethod
    @lru_cache(maxsize=24)
    def of(prior: Prior) -> "Profile":
        """Many steps of one frame ask for the same profile."""
        return Profile(prior)

    @cached_property
    def support(self) -> Interval:
        """The smallest interval that holds all the mass. Its interior is the image of ψ."""
        ends = np.concatenate([self.spikes, *(part.support for _, part in self.densities)])
        return float(ends.min()), float(ends.max())

    @cached_property
    def landmarks(self) -> Array:
        return np.unique(np.concatenate([self.spikes, *(part.landmarks() for _, part in self.densities)]))

    @property
    def span(self) -> float:
        return float(self.landmarks[-1] - self.landmarks[0])

    @property
    def is_single_atom(self) -> bool:
        return not self.densities and len(self.spikes) == 1

    @property
    def is_log_concave(self) -> bool:
        """True only where that is certain."""
        if len(self.spikes):
            return self.is_single_atom
        return len(self.densities) == 1 and self.densities[0][1].is_log_concave

    @property
    def has_one_peak(self) -> bool:
        """True only where that is certain."""
        is_alone = len(self.densities) == 1 and not len(self.spikes)
        return self.is_log_concave or (is_alone and isinstance(self.densities[0][1], ScaledDensity))

    @cached_property
    def heavy_tails(self) -> tuple[bool, bool]:
        left, right = (any(part.tails[side].is_heavy for _, part in self.densities) for side in (0, 1))
        return left, right

    @cached_property
    def failing_by_kind(self) -> tuple[bool, bool]:
        """Tails that always fail: a heavy one, and a lattice without end, whose ripple never dies."""
        left, right = np.any([self.heavy_tails, *self._endless_sides], axis=0).tolist()
        return left, right

    @property
    def tail_order(self) -> float:
        """Moments below this order exist."""
        return min((tail.order for _, part in self.densities for tail in part.tails), default=np.inf)

    def log_density(self, z: Array) -> Array:
        """Of the part that has a density; spikes are left out."""
        return mixed_log_pdf(self.densities, z) if self.densities else np.full(z.shape, -np.inf)

    @property
    def has_mode(self) -> bool:
        """Masses and densities cannot be compared, so a mixture of both has no highest point."""
        return not (self.densities and len(self.spikes))

    def log_height(self, z: Array) -> Array:
        """The log density or, for a prior of atoms alone, the log mass."""
        if self.densities:
            return self.log_density(z)
        index = np.minimum(np.searchsorted(self.spikes, z), len(self.spikes) - 1)
        return np.where(self.spikes[index] == z, np.log(self.masses[index]), -np.inf)

    @cached_property
    def moments(self) -> tuple[float, float]:
        """Mean and variance. Where there is no mean, a centre stands in for it."""
        rows = [(weight, *part.moments()) for weight, part in self.densities]
        weights, means, variances = np.array(
            [*rows, *zip(self.masses, self.spikes, 0 * self.spikes, strict=True)]
        ).T
        mean = float(weights @ means)
        return mean, float(weights @ (variances + (means - mean) ** 2))

    def mass_at(self, z: float) -> float:
        return float(self.masses[self.spikes == z].sum())
