"""Bayesian ridge regression: y = Xw + intercept + noise, with w ~ N(0, Σ₀) and Σ₀ = prior_std²·prior_cov.

This is y = Az + b with a Gaussian prior. One QR factorisation and one SVD reduce it to scalar problems,
after which no weight, noise level or prior width costs anything that grows with the rows.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import SMALLEST, Array, Interval, covariance_factor, floats, numbers
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.learn.any_prior import Line, PriorFit, posterior_marginals
from priorscope.learn.exact import exact_product
from priorscope.learn.lasso import lasso
from priorscope.learn.spectrum import spectrum, squares_outside
from priorscope.priors.base import Prior, PriorLike
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian
from priorscope.priors.profile import Profile
from priorscope.progress import tracked

_BLOCK_ELEMENTS = 100_000
_DECADES_BEYOND = 8
_DECADE_STEP = 0.1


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
    """The noise ν and the prior's width s, and the estimates that they give."""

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
        """The ridge weight ν²/s²."""
        return (self.noise_std / self.prior_std) ** 2

    @property
    def is_exact(self) -> bool:
        return True


class Regression:
    """Bayesian ridge: y = Xw + c + noise of std ν, with w ~ N(0, Σ₀) and Σ₀ = s²·prior_cov.

        w = (XᵀX + ν²Σ₀⁻¹)⁻¹Xᵀy,   for centred X and y

    `X` has a row for each of `y`, and a column for each feature. `prior_cov` is the identity unless
    given. With `intercept`, c is fitted and not penalised. With `standardize`, the prior is on the
    coefficients of features of unit sample variance; results are always in the columns' own units.
    Without an intercept there may be no rows, and the posterior is then the prior.

    >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
    >>> model.fit(noise_std=1, prior_std=1).bayes.coefficients.round(3)
    array([1.333])
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        prior_cov: ArrayLike | None = None,
        intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.X, targets = _columns("X", X), _columns("y", y)
        if targets.shape[1] != 1:
            raise InputError(f"y must be one column of numbers, but it has {targets.shape[1]}")
        self.y: Array = targets[:, 0]
        self.rows, self.features = self.X.shape
        self.has_intercept = intercept
        self._dimensions = self.rows - intercept
        if len(self.y) != self.rows:
            raise InputError(f"X has {self.rows} rows but y has {len(self.y)}")
        if not self.features:
            raise InputError("a regression needs at least one feature")
        if intercept and self.rows < 2:
            raise InputError("an intercept with no prior needs at least 2 complete rows")
        # Measured from the first row, a constant column centres to zero and an offset costs no digits.
        self._first = np.append(self.X[0], self.y[0]) if intercept else np.zeros(self.features + 1)
        self._rest = np.zeros_like(self._first)
        if intercept:
            self._rest = sum(self._centred(block).sum(axis=0) for block in self._blocks()) / np.array(
                self.rows
            )
        self.means: Array = (self._first + self._rest)[:-1]
        stds = (
            np.std(self.X - self.X[0], axis=0, ddof=1)
            if standardize and self.rows > 1
            else np.ones(self.features)
        )
        self.scales: Array = np.where(stds > 0, stds, 1)
        cov = None if prior_cov is None else numbers("prior_cov", prior_cov, 2)
        if cov is not None and len(covariance_factor("prior_cov", cov)) != self.features:
            raise InputError(f"prior_cov is {len(cov)} × {len(cov)}, for {self.features} features")

        triangle = np.empty((0, self.features + 1))
        for block in tracked(self._blocks(4 * self.features)):
            triangle = floats(np.linalg.qr(np.vstack([triangle, self._centred(block)]), mode="r"))
        self.R, self.reduced_y = triangle[:, :-1], triangle[:, -1]
        """The misfit is ‖reduced_y − Rw‖², at every w."""
        # w = units·(factor @ v), where v is white under a prior of unit width.
        self._units = (1 if cov is None else np.sqrt(np.diag(cov))) / self.scales
        design = self._in_units(self.R.T).T
        self._factor = None if cov is None else _correlation_factor(cov, np.linalg.norm(design, axis=0))
        self._sizes, self._right, self._targets, self._least_misfit, self._condition = spectrum(
            design, self.reduced_y, self._dimensions, self._factor
        )
        self._directions = self._from_white(self._right)
        self.rank = len(self._sizes)
        if self.rank == self._dimensions:
            self._least_misfit = 0.0  # the fit is exact, and what is left is rounding

    def coefficients(self, weights: ArrayLike) -> Array:
        """The ridge path: a row of coefficients for each of the `weights` ν²/s².

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> model.coefficients([0, 2]).round(6)
        array([[2.],
               [1.]])
        """
        return floats(self._sizes * self._targets / self._spectrum(weights) @ self._directions.T)

    def degrees_of_freedom(self, weights: ArrayLike) -> Array:
        """Σ d²/(d² + λ) over the singular values d of the design, at each of the `weights` λ.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> model.degrees_of_freedom([0, 2]).round(6)
        array([1. , 0.5])
        """
        return floats((self._sizes**2 / self._spectrum(weights)).sum(axis=-1))

    def leave_one_out(self, weights: ArrayLike) -> Array:
        """The mean squared error of predicting each row from all the others, at each of the `weights`.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> model.leave_one_out([0, 2]).round(3)
        array([0.  , 3.84])
        """
        inverse = 1 / self._spectrum(np.atleast_1d(floats(weights))).T
        fitted, total = inverse * (self._sizes * self._targets)[:, None], np.zeros(inverse.shape[1])
        for block in tracked(self._blocks()):
            centred = self._centred(block)
            scores = centred[:, :-1] @ self._directions
            errors = scores @ fitted
            errors -= centred[:, -1:]
            errors /= np.maximum(self._dimensions / self.rows - scores**2 @ inverse, 1e-15)
            total += np.einsum("nw,nw->w", errors, errors)
        return floats(total / (self.rows or np.nan))

    def log_evidence(
        self, weights: ArrayLike, noise_std: float | None = None, prior_std: float | None = None
    ) -> Array:
        """log p(y) at each of the `weights` ν²/s², with `noise_std` or `prior_std` held, or else the best ν.

        The intercept is integrated out, which leaves one dimension fewer than there are rows.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> model.log_evidence([2], noise_std=1).round(3)
        array([-4.184])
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

    @overload
    def fit(
        self, noise_std: float | None = None, prior_std: float | None = None, *, refine: bool = True
    ) -> Fit: ...

    @overload
    def fit(self, noise_std: float | None = None, *, prior: PriorLike) -> PriorFit: ...

    def fit(
        self,
        noise_std: float | None = None,
        prior_std: float | None = None,
        *,
        refine: bool = True,
        prior: PriorLike | None = None,
    ) -> Fit | PriorFit:
        """The posterior at `noise_std` ν and `prior_std` s. What is not given has the largest evidence.

        With a `prior_cov`, s is 1 unless given. `refine` polishes ill-conditioned estimates against the
        rows, in twice the precision.

        A 1-D `prior` goes on each coefficient in place of the Gaussian, and gives a `PriorFit`. That is
        exact if it multiplies out to at most 4,096 Gaussians, and otherwise by expectation propagation.
        ν is then ridge's unless given.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> fit = model.fit(noise_std=2, prior_std=1)
        >>> fit.weight, fit.ols.coefficients.round(6), fit.std.round(3)
        (4.0, array([2.]), array([0.816]))
        >>> sparse = model.fit(noise_std=2, prior=ps.BernoulliGaussian(share=0.5, std=1))
        >>> sparse.is_exact, sparse.zero_chance.round(3)
        (True, array([0.467]))
        """
        if prior is not None:
            if prior_std is not None or self._factor is not None:
                raise InputError("a prior on each coefficient takes the place of prior_std and prior_cov")
            # Where the target is all zero, so is ridge, at any width.
            ridge = self.fit(noise_std, None if self.reduced_y.any() else 1, refine=False)
            return self._fit_with(as_prior(prior), ridge)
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

    def covariances(self, fit: Fit, chosen: Sequence[int]) -> tuple[Array, Array]:
        """Of the `chosen` coefficients under the prior, and under the posterior of a `fit`.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> [cov.round(3) for cov in model.covariances(model.fit(1, 1), [0])]
        [array([[1.]]), array([[0.333]])]
        """
        picked = list(chosen)
        rows = floats(np.c_[picked] == np.arange(self.features))
        rows = (rows if self._factor is None else self._factor[picked]) * self._units[picked, None]
        seen = self._directions[picked]
        unseen = fit.prior_std * (rows - seen @ self._right.T) * (self.rank < self.features)
        posterior = fit.noise_std**2 * seen / self._spectrum(fit.weight) @ seen.T + unseen @ unseen.T
        return fit.prior_std**2 * rows @ rows.T, posterior

    def penalty_rows(self, fit: Fit, coefficients: Array) -> Array:
        """Σ₀^(−½)·w, for w as a vector or as columns."""
        scaled = (coefficients.T / self._units).T / fit.prior_std
        return floats(scaled if self._factor is None else np.linalg.solve(self._factor, scaled))

    def estimator(self, fit: Fit) -> Estimator:
        """The problem of a `fit` in the general engine: its ψ at `reduced_y` is the Bayesian estimate.

        >>> model = ps.Regression([1, 2, 3], [2, 4, 6])
        >>> model.estimator(model.fit(1, 1)).psi(model.reduced_y).round(3)
        array([1.333])
        """
        cov = self.prior_cov(fit)
        prior = (
            MultivariateGaussian(mean=np.zeros(len(cov)), cov=cov)
            if len(cov) > 1
            else Gaussian(std=cov.item() ** 0.5)
        )
        return Estimator(prior, fit.noise_std, A=self.R)

    def _fit_with(self, prior: Prior, ridge: Fit) -> PriorFit:
        noise = ridge.noise_std
        gain, u = self.R / (self.scales * noise), self.reduced_y / noise
        (mean, std, interval, zero_chance), is_exact = posterior_marginals(prior, gain, u, self.rank)
        profile = Profile.of(prior)
        second = profile.moments[0] ** 2 + profile.moments[1]
        sparse = lasso(gain, u, np.sqrt(2 / (second if 0 < second < np.inf else ridge.prior_std**2)))

        def line(w: Array) -> Line:
            return Line(self._intercept(w), w, float(np.square(self.reduced_y - self.R @ w).sum()))

        return PriorFit(
            noise,
            line(mean / self.scales),
            std / self.scales,
            interval / self.scales,
            zero_chance if profile.mass_at(0) else None,
            is_exact,
            *map(line, (ridge.bayes.coefficients, sparse / self.scales, ridge.ols.coefficients)),
        )

    def _blocks(self, least: int = 256) -> list[slice]:
        size = max(_BLOCK_ELEMENTS // self.features, least)
        return [slice(start, start + size) for start in range(0, self.rows, size)]

    def _centred(self, block: slice) -> Array:
        """These rows of X, with y as a last column."""
        rows = np.column_stack([self.X[block], self.y[block]])
        rows -= self._first
        rows -= self._rest
        return rows

    def _from_white(self, columns: Array) -> Array:
        return self._in_units(columns if self._factor is None else self._factor @ columns)

    def _in_units(self, columns: Array) -> Array:
        """Not copied where nothing changes, since they can be as large as X."""
        return columns if (self._units == 1).all() else columns * self._units[:, None]

    @cached_property
    def _unseen_variances(self) -> Array:
        """What no row tells of each coefficient, for a prior of unit width."""
        return floats(self._units**2 * squares_outside(self._right, self._factor))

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
        from scipy.optimize import minimize_scalar

        if not self.reduced_y.any():
            cause = "the target does not vary" if self.rows else "there are no rows"
            raise InputError(f"{cause}, so the evidence cannot choose the noise or the prior's width")
        spread = float(self.reduced_y @ self.reduced_y) / self._dimensions
        natural = (
            spread / prior_std**2
            if prior_std
            else self.weight_span[0] * min((noise_std or np.inf) ** 2 / spread, 1)
        )
        ends = np.log10([*self.weight_span, natural])
        logs = np.arange(ends.min() - _DECADES_BEYOND, ends.max() + _DECADES_BEYOND, _DECADE_STEP)
        values = self.log_evidence(10**logs, noise_std, prior_std)
        for end, boundary in ((-1, "no signal"), (0, "no noise")):
            if values[end] >= values.max() - 1e-8:
                return float(10 ** logs[end]), boundary  # type: ignore[return-value]
        best = 10 ** logs[np.argmax(values)]
        peak = minimize_scalar(
            lambda step: -self.log_evidence(best * 10**step, noise_std, prior_std).item(),
            bounds=(-_DECADE_STEP, _DECADE_STEP),
            options={"xatol": 1e-8},
        )
        return float(best * 10**peak.x), ""

    def _estimate(self, weight: float, noise: float, width: float, refine: bool) -> Estimate:
        white = self._sizes * self._targets / self._spectrum(weight)
        misfit = self._least_misfit + float(np.square(self._targets * weight / self._spectrum(weight)).sum())
        penalty = float(white @ white) / width**2
        w = self._directions @ white
        if refine and self._condition > 100 and self.rank == self.features:
            w = self._refined(w, weight)
        return Estimate(self._intercept(w), w, misfit, penalty, misfit + noise**2 * penalty)

    def _intercept(self, w: Array) -> float:
        return float((self._first + self._rest) @ np.append(-w, 1))

    def _refined(self, w: Array, weight: float) -> Array:
        """Newton steps on the objective. Only its gradient needs the extra digits."""
        table = np.column_stack([self.X, np.ones(self.rows), self.y])
        to_white = np.eye(self.features) if self._factor is None else np.linalg.inv(self._factor)
        to_white = to_white / self._units
        for _ in tracked(range(2)):
            residuals = exact_product(table, np.append(-w, [-self._intercept(w), 1]))
            residuals -= residuals.mean() * self.has_intercept
            sums = exact_product(table[:, :-1].T, residuals)
            gradient = sums[:-1] - self.means * sums[-1] - weight * to_white.T @ (to_white @ w)
            w = w + self._directions @ (self._directions.T @ gradient / self._spectrum(weight))
        return w


def _columns(name: str, values: ArrayLike) -> Array:
    """A vector is one column, and true and false are 1 and 0."""
    with suppress(ValueError):
        table = np.asarray(values)
        # A data frame that mixes booleans and numbers comes as objects.
        table = np.array(table.tolist()) if table.dtype == object else table
        values = (
            table.astype(float) if table.dtype == bool else table if table.dtype.kind in "iuf" else values
        )
    array = numbers(name, values, 1, 2)
    return array[:, None] if array.ndim == 1 else array


def _correlation_factor(cov: Array, sizes: Array) -> Array:
    """Cholesky's, with the largest columns taken first, so that none is added into a smaller one."""
    order, stds = np.argsort(-sizes), np.sqrt(np.diag(cov))
    factor = covariance_factor("prior_cov", cov[np.ix_(order, order)])
    return floats(factor[np.argsort(order)] / stds[:, None])
