"""Well-known mixtures, under the parameters by which they are known."""

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.moments import Source
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.laplace import Laplace
from priorscope.priors.mixture import Mixture
from priorscope.priors.parameters import Domain, Parameter, declare, location, share, width


class Named(Prior):
    @abstractmethod
    def expanded(self) -> Prior:
        """The same law, spelt out."""

    def parts(self) -> Iterator[tuple[float, Prior]]:
        return self.expanded().parts()

    def source(self) -> Source:
        return self.expanded().source()

    def shifted(self, offset: Array) -> Prior:
        return self.expanded().shifted(offset)

    def mirrored(self) -> Prior:
        return self.expanded().mirrored()


def _spike_and_slab(slab_share: float, slab: Prior) -> Prior:
    return Mixture.of([(1 - slab_share, Atoms(points=np.zeros(1), weights=np.ones(1))), (slab_share, slab)])


class BernoulliGaussian(Named):
    """Zero, or with probability `share` a centred Gaussian."""

    kind = "bernoulli_gaussian"
    title = "Bernoulli-Gaussian"

    share: float = share("Share of non-zeros")
    std: float = width("Slab width")

    def expanded(self) -> Prior:
        return _spike_and_slab(self.share, Gaussian(std=self.std))


class BernoulliLaplace(Named):
    """Zero, or with probability `share` a centred Laplace variable."""

    kind = "bernoulli_laplace"
    title = "Spike and Laplace slab"

    share: float = share("Share of non-zeros")
    scale: float = width("Slab scale")

    def expanded(self) -> Prior:
        return _spike_and_slab(self.share, Laplace(scale=self.scale))


class Binary(Named):
    """`high` with probability `share`, and otherwise `low`."""

    kind = "binary"
    title = "Binary"

    low: float = location("Low value", dataclasses.MISSING)
    high: float = location("High value", dataclasses.MISSING)
    share: float = share("Share of high")

    def expanded(self) -> Prior:
        return Atoms(points=np.array([self.low, self.high]), weights=np.array([1 - self.share, self.share]))


class Levels(Named):
    """Equally likely, equally spaced values about `loc`."""

    kind = "levels"
    title = "Levels"

    count: int = declare(Parameter("Levels", Domain.COUNT, (2, 16), limits=(1, 4096)))
    spacing: float = width("Spacing")
    loc: float = location()

    def expanded(self) -> Prior:
        steps = np.arange(self.count) - (self.count - 1) / 2
        return Atoms(points=self.loc + self.spacing * steps, weights=np.ones(self.count))
