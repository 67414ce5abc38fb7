"""Priors that mix simpler ones, and answer by asking those."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.numeric.horizon import Horizon
from priorscope.priors.base import Prior
from priorscope.priors.outline import LineMass, Outline


def mixed_log_pdf(parts: Iterable[tuple[float, Prior]], z: Array) -> Array:
    return floats(reduce(np.logaddexp, (np.log(weight) + part.log_pdf(z) for weight, part in parts)))


class Compound(Prior):
    """Its `parts` are other priors than itself."""

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        weights, parts = zip(*self.parts(), strict=True)
        shares = zip(parts, rng.multinomial(count, weights), strict=True)
        return rng.permutation(np.concatenate([part.variates(share, rng) for part, share in shares]))

    def log_pdf(self, z: Array) -> Array:
        return mixed_log_pdf(self.parts(), z)

    def outline(self) -> Outline:
        return Outline.join([part.outline() for _, part in self.parts()])

    def atoms(self) -> tuple[Array, Array]:
        found = [(weight, *part.atoms()) for weight, part in self.parts()]
        masses = np.concatenate([weight * each for weight, _, each in found])
        return np.vstack([points for _, points, _ in found])[masses > 0], masses[masses > 0]

    def line_masses(self, reach: Interval) -> list[LineMass]:
        lines = ((weight, each) for weight, part in self.parts() for each in part.line_masses(reach))
        return [each._replace(mass=weight * each.mass) for weight, each in lines]

    def density_on_grid(self, across: Array, up: Array) -> Array:
        return floats(sum(weight * part.density_on_grid(across, up) for weight, part in self.parts()))

    def has_pole(self) -> bool:
        return any(part.has_pole() for _, part in self.parts())

    def horizons(self) -> list[Horizon]:
        return [each for _, part in self.parts() for each in part.horizons()]
