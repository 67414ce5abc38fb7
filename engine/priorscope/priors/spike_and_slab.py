"""Sparse priors: an atom at zero, and a density."""

import numpy as np

from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.laplace import Laplace
from priorscope.priors.mixture import Mixture
from priorscope.priors.named import Named
from priorscope.priors.parameters import share, width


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
