"""Priors that mix simpler ones, and answer by asking those."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.kernels.moments import LOG_NEGLIGIBLE, chunks
from priorscope.numeric.horizon import Horizon
from priorscope.priors.base import Prior
from priorscope.priors.outline import LineMass, Outline

_AT_ONCE = 24  # parts


def mixed_log_pdf(parts: Sequence[tuple[float, Prior]], z: Array) -> Array:
    def logs(some: slice) -> list[Array]:
        return [np.log(weight) + part.log_pdf(z) for weight, part in parts[some]]

    if len(parts) <= _AT_ONCE:
        return floats(reduce(np.logaddexp, logs(slice(None))))
    return floats(reduce(np.logaddexp, (_log_sum(logs(some)) for some in chunks(len(parts), _AT_ONCE))))


def _log_sum(rows: list[Array]) -> Array:
    """It takes one logarithm in all, where `logaddexp` takes one a row."""
    top, total = reduce(np.maximum, rows), np.zeros_like(rows[0])
    with np.errstate(invalid="ignore"):
        for row in rows:
            total += np.exp(np.fmax(row - top, LOG_NEGLIGIBLE))
    return floats(top + np.log(total))


class Compound(Prior):
    """Its `parts` are other priors than itself."""

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        weights, parts = zip(*self.parts(), strict=True)
        shares = zip(parts, rng.multinomial(count, weights), strict=True)
        return rng.permutation(np.concatenate([part.variates(share, rng) for part, share in shares]))

    def log_pdf(self, z: Array) -> Array:
        return mixed_log_pdf(list(self.parts()), z)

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
