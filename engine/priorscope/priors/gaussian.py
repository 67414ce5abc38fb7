"""The Gaussian prior, whose estimator is ridge."""

from typing import TYPE_CHECKING, Any

import numpy as np

from priorscope.arrays import Array, Listed, covariance_factor, floats, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.priors.base import Density, Prior
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import Numbers, location, width
from priorscope.priors.tails import LIGHT


class Gaussian(Density):
    """N(mean, std²), whose estimator is ridge: ψ(y) = mean + std²(y − mean)/(std² + σ²).

    `mean` is 0 unless given, and `std` is positive. Given a list for `mean` and a matrix `cov` in place
    of `std`, this makes a `MultivariateGaussian`.

    >>> print(ps.Estimator(ps.Gaussian(std=2), noise_std=1).psi(5).round(6))
    4.0
    >>> ps.Gaussian(mean=[0, 0], cov=[[1, 0.5], [0.5, 1]]).dimension
    2
    """

    kind = "gaussian"
    title = "Gaussian"
    tails = LIGHT, LIGHT
    is_log_concave = True

    mean: float = location("Mean")
    std: float = width("Width")

    if TYPE_CHECKING:

        def __init__(self, *, mean: Listed = 0, std: float = ..., cov: Listed = ...) -> None: ...

    def __new__(cls, **fields: Any) -> Any:
        return MultivariateGaussian(**fields) if "cov" in fields else super().__new__(cls)

    def log_pdf(self, z: Array) -> Array:
        return self._log_peak - np.square((z - self.mean) / self.std) / 2

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        return rng.normal(self.mean, self.std, count)

    def landmarks(self) -> Array:
        return self.mean + self.std * np.arange(-3.0, 4.0)

    def source(self) -> GaussianSet:
        return GaussianSet(np.zeros(1), np.array([[self.mean]]), np.array([[[self.std]]]))

    def piecewise(self) -> Pieces:
        return Pieces.of((-np.inf, np.inf, self.mean, self._log_peak, 0, self.std**-2))

    @property
    def _log_peak(self) -> float:
        return -float(np.log(np.sqrt(2 * np.pi) * self.std))


class MultivariateGaussian(Prior, listed=False):
    """p(z) ∝ exp(−½(z − mean)ᵀcov⁻¹(z − mean)), in two or more dimensions.

    `mean` is a list, and `cov` a symmetric positive definite matrix.

    >>> prior = ps.MultivariateGaussian(mean=[0, 0], cov=[[1, 0], [0, 3]])
    >>> ps.Estimator(prior, noise_std=1).psi([4, 4])
    array([2., 3.])
    """

    kind = "gaussian"
    title = "Gaussian"

    mean: Numbers
    cov: Numbers

    def __post_init__(self) -> None:
        self._set("mean", frozen(numbers("mean", self.mean, 1)))
        self._set("cov", frozen(numbers("cov", self.cov, 2)))
        size = len(covariance_factor("cov", self.cov))
        if size != len(self.mean):
            raise InputError(f"cov is {size} × {size}, but mean has {len(self.mean)} coordinates")
        if size == 1:
            raise InputError("a 1-D Gaussian takes a number for mean, and std in place of cov")

    @property
    def dimension(self) -> int:
        return len(self.mean)

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        return self.mean + rng.normal(size=(count, self.dimension)) @ np.linalg.cholesky(self.cov).T

    def log_pdf(self, z: Array) -> Array:
        factor = np.linalg.cholesky(self.cov)
        white = np.linalg.inv(factor) @ (z.T - self.mean[:, None])
        return floats(-np.square(white).sum(axis=0) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(factor)).sum())

    def density_on_grid(self, across: Array, up: Array) -> Array:
        (a, _), (b, c) = np.linalg.inv(np.linalg.cholesky(self.cov))
        x, y = across - self.mean[0], up[:, None] - self.mean[1]
        return floats(np.exp(np.log(a * c / (2 * np.pi)) - (a * x) ** 2 / 2 - (b * x + c * y) ** 2 / 2))

    def source(self) -> GaussianSet:
        return GaussianSet(np.zeros(1), self.mean[None], np.linalg.cholesky(self.cov).astype(float)[None])

    def outline(self) -> Outline:
        variances, axes = np.linalg.eigh(self.cov)
        steps = np.vstack(
            [(axes * np.sqrt(np.abs(variances))).T, self.cov / np.sqrt(np.diag(self.cov))[:, None]]
        )
        return Outline.unbounded(
            self.mean + np.vstack([0 * self.mean, 2.5 * steps, -2.5 * steps]), is_log_concave=True
        )

    def shifted(self, offset: Array) -> "MultivariateGaussian":
        return self.replace(mean=self.mean + offset)

    def mirrored(self) -> "MultivariateGaussian":
        return self.replace(mean=-self.mean)
