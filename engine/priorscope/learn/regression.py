"""Bayesian ridge regression: y = Xw + intercept + noise, with w ~ N(0, Σ₀) and Σ₀ = prior_std²·prior_cov.

This is y = Az + b with a Gaussian prior. One QR factorisation and one SVD reduce it to scalar problems,
after which no weight, noise level or prior width costs anything that grows with the rows.
"""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import SMALLEST, Array, Interval, covariance_factor, floats, numbers
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian
from priorscope.progress import tracked

_BLOCK_ELEMENTS = 100_000
_RANK_TOLERANCE = 1e-13
_DECADES_BEYOND = 8


class Estimate(NamedTuple):
    """In the columns' own units."""

    intercept: float
    coefficients: Array
    misfit: float
    """‖y − Xw − intercept‖²."""
    penalty: float
    """wᵀΣ₀⁻¹w."""
    objective: float
    """misfit + ν²·penalty, which the Bayesian estimate minimises."""


class Fit(NamedTuple):
    noise_std: float
    prior_std: float
    bayes: Estimate
    ols: Estimate
    """Of least norm where it is not unique."""
    std: Array
    """Of each coefficient, under the posterior."""
    log_evidence: float
    degrees_of_freedom: float
    boundary: Literal["", "no noise", "no signal"]
    """Where the evidence keeps rising, if it has no peak."""

    @property
    def weight(self) -> float:
        return (self.noise_std / self.prior_std) ** 2


class Regression:
    """With `standardize`, the prior is on the coefficients of features of unit sample variance."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        prior_cov: ArrayLike | None = None,
        intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.X, self.y = numbers("X", X, 2), numbers("y", y, 1)
        self.rows, self.features = self.X.shape
        self.has_intercept = intercept
        self._dimensions = self.rows - intercept
        if len(self.y) != self.rows:
            raise InputError(f"X has {self.rows} rows but y has {len(self.y)}")
        if not self.features or self._dimensions < 1:
            raise InputError(f"a regression needs at least one feature and {1 + intercept} complete rows")
        self.means: Array = _mean(self.X) if intercept else np.zeros(self.features)
        self._y_mean = float(_mean(self.y)) if intercept else 0.0
        stds = (
            np.std(self.X - self.X[0], axis=0, ddof=1)
            if standardize and self.rows > 1
            else np.ones(self.features)
        )
        self.scales: Array = np.where(stds > 0, stds, 1)
        self._factor = (
            None if prior_cov is None else covariance_factor("prior_cov", numbers("prior_cov", prior_cov, 2))
        )
        if self._factor is not None and len(self._factor) != self.features:
            raise InputError(
                f"prior_cov is {len(self._factor)} × {len(self._factor)}, for {self.features} features"
            )

        triangle = np.empty((0, self.features + 1))
        for block in tracked(self._blocks()):
            centred = np.column_stack([self.X[block] - self.means, self.y[block] - self._y_mean])
            triangle = floats(np.linalg.qr(np.vstack([triangle, centred]), mode="r"))
        self.R, self.reduced_y = triangle[:, :-1], triangle[:, -1]
        """The misfit is ‖reduced_y − Rw‖², at every w."""
        design = self.R / self.scales if self._factor is None else self.R / self.scales @ self._factor
        left, self._sizes, right, self._condition = _decomposition(design)
        self._directions = self._from_white(right)
        self._targets = left.T @ self.reduced_y
        self._least_misfit = float(np.square(self.reduced_y - left @ self._targets).sum())
        self.rank = len(self._sizes)
        if self.rank == self._dimensions:
            self._least_misfit = 0.0  # the fit is exact, and what is left is rounding

    def coefficients(self, weights: ArrayLike) -> Array:
        """The ridge path: one row for each weight ν²/prior_std²."""
        return floats(self._sizes * self._targets / self._spectrum(weights) @ self._directions.T)

    def degrees_of_freedom(self, weights: ArrayLike) -> Array:
        return floats((self._sizes**2 / self._spectrum(weights)).sum(axis=-1))

    def leave_one_out(self, weights: ArrayLike) -> Array:
        """The mean squared error of predicting each row from all the others."""
        inverse = 1 / self._spectrum(np.atleast_1d(floats(weights))).T
        fitted, total = inverse * (self._sizes * self._targets)[:, None], np.zeros(inverse.shape[1])
        for block in tracked(self._blocks()):
            scores = (self.X[block] - self.means) @ self._directions
            errors = scores @ fitted
            errors -= (self.y[block] - self._y_mean)[:, None]
            errors /= np.maximum(self._dimensions / self.rows - scores**2 @ inverse, 1e-15)
            total += np.einsum("nw,nw->w", errors, errors)
        return floats(total / self.rows)

    def log_evidence(
        self, weights: ArrayLike, noise_std: float | None = None, prior_std: float | None = None
    ) -> Array:
        """At each weight, with the given width held and the other following; or else with the best noise.

        The intercept is integrated out, which leaves one dimension fewer than there are rows.
        """
        weights = floats(weights)
        variance = self._noise_variance(weights, noise_std, prior_std)
        volume = np.log1p(self._sizes**2 / weights[..., None]).sum(axis=-1)
        return floats(
            -(self._dimensions * np.log(2 * np.pi * variance) + volume + self._objective(weights) / variance)
            / 2
        )

    @property
    def weight_span(self) -> Interval:
        """Between these weights the estimate moves from least squares to zero."""
        squares = self._sizes**2 if self.rank else np.ones(1)
        return float(squares.min() / 100), float(squares.max() * 100)

    def fit(
        self, noise_std: float | None = None, prior_std: float | None = None, *, refine: bool = True
    ) -> Fit:
        """What is not given comes from the largest evidence. With a `prior_cov`, the width defaults to 1.

        `refine` polishes ill-conditioned estimates against the rows, in extended precision.
        """
        prior_std = 1.0 if prior_std is None and self._factor is not None else prior_std
        for name, value in (("noise_std", noise_std), ("prior_std", prior_std)):
            if value is not None and numbers(name, value, 0) < SMALLEST:
                raise InputError(f"{name} must be positive, not {value:g}")
        weight, boundary = self._best_weight(noise_std, prior_std)
        noise = float(noise_std or np.sqrt(self._noise_variance(np.array(weight), None, prior_std)))
        width = float(prior_std or noise / np.sqrt(weight))
        bayes, ols = (self._estimate(each, noise, width, refine) for each in (weight, 0.0))
        evidence, freedom = self.log_evidence(weight, noise).item(), self.degrees_of_freedom(weight).item()
        variances = (
            noise**2 * (self._directions**2 @ (1 / self._spectrum(weight)))
            + width**2 * self._unseen_variances
        )
        return Fit(noise, width, bayes, ols, np.sqrt(variances), evidence, freedom, boundary)

    def prior_cov(self, fit: Fit) -> Array:
        """Σ₀, in the columns' own units."""
        factor = self._from_white(np.eye(self.features))
        return fit.prior_std**2 * factor @ factor.T

    def penalty_rows(self, fit: Fit, coefficients: Array) -> Array:
        """Σ₀^(−½)·w, for w as a vector or as columns."""
        scaled = (coefficients.T * self.scales).T / fit.prior_std
        return floats(scaled if self._factor is None else np.linalg.solve(self._factor, scaled))

    def estimator(self, fit: Fit) -> Estimator:
        """The same problem in the general engine: its ψ at `reduced_y` is the Bayesian estimate."""
        cov = self.prior_cov(fit)
        prior = (
            MultivariateGaussian(mean=np.zeros(len(cov)), cov=cov)
            if len(cov) > 1
            else Gaussian(std=cov.item() ** 0.5)
        )
        return Estimator(prior, fit.noise_std, A=self.R)

    def _blocks(self) -> list[slice]:
        size = max(_BLOCK_ELEMENTS // self.features, 4 * self.features)
        return [slice(start, start + size) for start in range(0, self.rows, size)]

    def _from_white(self, columns: Array) -> Array:
        return (columns if self._factor is None else self._factor @ columns) / self.scales[:, None]

    @cached_property
    def _unseen_variances(self) -> Array:
        """What no row tells of each coefficient, for a prior of unit width."""
        whole = (1 if self._factor is None else np.square(self._factor).sum(axis=1)) / self.scales**2
        return floats(
            np.maximum(whole - np.square(self._directions).sum(axis=1), 0) * (self.rank < self.features)
        )

    def _spectrum(self, weights: ArrayLike) -> Array:
        return self._sizes**2 + floats(weights)[..., None]

    def _objective(self, weights: Array) -> Array:
        return floats(
            self._least_misfit + (self._targets**2 / self._spectrum(weights)).sum(axis=-1) * weights
        )

    def _noise_variance(self, weights: Array, noise_std: float | None, prior_std: float | None) -> Array:
        if noise_std or prior_std:
            return np.full_like(weights, noise_std**2) if noise_std else weights * (prior_std or 1) ** 2
        return floats(np.maximum(self._objective(weights) / self._dimensions, 1e-200))

    def _best_weight(
        self, noise_std: float | None, prior_std: float | None
    ) -> tuple[float, Literal["", "no noise", "no signal"]]:
        if noise_std and prior_std:
            return (noise_std / prior_std) ** 2, ""
        if not self.reduced_y.any():
            raise InputError(
                "the target does not vary, so the evidence cannot choose the noise or the prior's width"
            )
        spread = float(self.reduced_y @ self.reduced_y) / self._dimensions
        natural = (
            spread / prior_std**2
            if prior_std
            else self.weight_span[0] * min((noise_std or np.inf) ** 2 / spread, 1)
        )
        ends = np.log10([*self.weight_span, natural])
        logs = np.arange(ends.min() - _DECADES_BEYOND, ends.max() + _DECADES_BEYOND, 0.1)
        values = self.log_evidence(10**logs, noise_std, prior_std)
        for end, boundary in ((-1, "no signal"), (0, "no noise")):
            if values[end] >= values.max() - 1e-8:
                return float(10 ** logs[end]), boundary  # type: ignore[return-value]
        for _ in range(7):
            best = int(np.clip(np.argmax(values), 1, len(logs) - 2))
            logs = np.linspace(logs[best - 1], logs[best + 1], 21)
            values = self.log_evidence(10**logs, noise_std, prior_std)
        return float(10 ** logs[np.argmax(values)]), ""

    def _estimate(self, weight: float, noise: float, width: float, refine: bool) -> Estimate:
        white = self._sizes * self._targets / self._spectrum(weight)
        misfit = self._least_misfit + float(np.square(self._targets * weight / self._spectrum(weight)).sum())
        penalty = float(white @ white) / width**2
        w = self._directions @ white
        if refine and self._condition > 100 and self.rank == self.features:
            w = self._refined(w, weight)
        return Estimate(self._y_mean - float(self.means @ w), w, misfit, penalty, misfit + noise**2 * penalty)

    def _refined(self, w: Array, weight: float) -> Array:
        """Newton steps on the objective. Only its gradient needs the extra digits."""
        exact = w.astype(np.longdouble)
        means = self.X.mean(axis=0, dtype=np.longdouble) * self.has_intercept
        y_mean = self.y.mean(dtype=np.longdouble) * self.has_intercept
        to_white = np.linalg.inv(self._from_white(np.eye(self.features))).astype(np.longdouble)
        for _ in range(2):
            gradient = -weight * to_white.T @ (to_white @ exact)
            for block in tracked(self._blocks()):
                centred = self.X[block] - means
                gradient += (self.y[block] - y_mean - centred @ exact) @ centred
            exact += self._directions @ (self._directions.T @ gradient / self._spectrum(weight))
        return floats(exact)


def _mean(values: Array) -> Array:
    """Exact for a constant column, which must centre to zero and not to rounding."""
    return floats(values[0] + (values - values[0]).mean(axis=0))


def _decomposition(design: Array) -> tuple[Array, Array, Array, float]:
    """The SVD without its null part, and the condition number that is left once columns are scaled."""
    from scipy.linalg.lapack import dgejsv

    if design.shape[0] >= design.shape[1] and design.any():
        # Jacobi's method keeps small singular values exact however the columns are scaled.
        sizes, left, right, work, *_ = dgejsv(design, joba=0, jobp=0)
        sizes = sizes * (work[0] / work[1])
    else:
        left, sizes, rows = np.linalg.svd(design, full_matrices=False)
        right = rows.T
    rounding = np.linalg.norm(right * np.linalg.norm(design, axis=0)[:, None], axis=0)
    kept = sizes > _RANK_TOLERANCE * (rounding if design.shape[0] >= design.shape[1] else sizes.max())
    return left[:, kept], sizes[kept], right[:, kept], float((rounding[kept] / sizes[kept]).max(initial=1))
