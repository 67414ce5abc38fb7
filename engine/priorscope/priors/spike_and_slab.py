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
    """(1 − share)·δ₀ + share·N(0, std²).

    `share`, from 0 to 1, is the probability of a non-zero, and `std` is positive.

    >>> print(ps.Estimator(ps.BernoulliGaussian(share=0.1, std=3), noise_std=1).psi(3).round(2))
    1.8
    """

    kind = "bernoulli_gaussian"
    title = "Bernoulli-Gaussian"

    share: float = share("Share of non-zeros")
    std: float = width("Slab width")

    def expanded(self) -> Prior:
        return _spike_and_slab(self.share, Gaussian(std=self.std))


class BernoulliLaplace(Named):
    """(1 − share)·δ₀ + share·exp(−|z|/scale)/(2·scale).

    `share`, from 0 to 1, is the probability of a non-zero, and `scale` is positive.

    >>> ps.BernoulliLaplace(share=0.25, scale=1).atoms()
    (array([[0.]]), array([0.75]))
    """

    kind = "bernoulli_laplace"
    title = "Spike and Laplace slab"

    share: float = share("Share of non-zeros")
    scale: float = width("Slab scale")

    def expanded(self) -> Prior:
        return _spike_and_slab(self.share, Laplace(scale=self.scale))
