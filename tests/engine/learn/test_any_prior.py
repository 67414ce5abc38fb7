"""A prior on each coefficient, against sums over every support and a long Gibbs run."""

from itertools import product

import numpy as np
import pytest
from scipy import special, stats
from sklearn.linear_model import Lasso

import priorscope as ps
from priorscope.learn.expectation_propagation import approximate_marginals

NOISE = 0.7
SPIKE = ps.BernoulliGaussian(share=0.3, std=1)


def data(rows, features, seed=0):
    """Features that correlate at 0.4, of which three matter."""
    rng = np.random.default_rng(seed)
    X = np.sqrt(0.6) * rng.normal(size=(rows, features)) + np.sqrt(0.4) * rng.normal(size=(rows, 1))
    return X, X[:, :3] @ [0.8, -0.4, 0.25] + NOISE * rng.normal(size=rows)


def by_supports(X, y):
    found = []
    for support in map(np.array, product((0, 1), repeat=X.shape[1])):
        seen = X * support
        cov = seen @ seen.T + NOISE**2 * np.eye(len(y))
        gain = np.linalg.solve(cov, seen).T
        level = stats.multivariate_normal.logpdf(y, cov=cov) + stats.bernoulli.logpmf(support, 0.3).sum()
        found.append((level, gain @ y, support - np.diag(gain @ seen), 1 - support))
    levels, means, variances, zeros = map(np.array, zip(*found, strict=True))
    weights = special.softmax(levels)
    mean = weights @ means

    def cdf(w):
        return weights @ np.where(zeros, w >= 0, special.ndtr((w - means) / np.sqrt(variances + zeros)))

    return mean, np.sqrt(weights @ (variances + (means - mean) ** 2)), weights @ zeros, cdf


def by_gibbs(X, y, scale, chains=400, sweeps=500):
    """Park and Casella's sampler, in which a Laplace variable is a Gaussian of random variance."""
    rng, count = np.random.default_rng(0), X.shape[1]
    precisions, draws = np.ones((chains, count)), []
    for _ in range(sweeps):
        cov = np.linalg.inv(X.T @ X / NOISE**2 + precisions[:, None] * np.eye(count))
        w = (
            cov @ (X.T @ y / NOISE**2)
            + (np.linalg.cholesky(cov) @ rng.normal(size=(chains, count, 1)))[..., 0]
        )
        precisions = rng.wald(1 / (scale * np.abs(w)), scale**-2)
        draws.append(w)
    return np.concatenate(draws[20:])


@pytest.mark.parametrize("rows", [30, 4])
def test_a_spike_and_slab_is_the_sum_over_every_support(rows):
    X, y = data(rows, 6)
    fit = ps.Regression(X, y, intercept=False).fit(NOISE, prior=SPIKE)
    mean, std, zero_chance, cdf = by_supports(X, y)

    assert fit.is_exact
    assert [fit.bayes.coefficients, fit.std, fit.zero_chance] == pytest.approx(
        np.array([mean, std, zero_chance]), abs=1e-10
    )
    for end, share in zip(fit.interval, (0.025, 0.975), strict=True):
        assert (cdf(end - 1e-8) <= share).all() and (share <= cdf(end + 1e-8)).all()


@pytest.mark.parametrize("rows", [40, 5])
def test_a_laplace_prior_is_close_to_a_long_gibbs_run(rows):
    X, y = data(rows, 6)
    fit = ps.Regression(X, y, intercept=False).fit(NOISE, prior=ps.Laplace(scale=0.3))
    draws = by_gibbs(X, y, 0.3)
    std = draws.std(axis=0)

    assert not fit.is_exact and fit.zero_chance is None
    assert (np.abs(fit.bayes.coefficients - draws.mean(axis=0)) < 0.02 * std).all()
    assert fit.std == pytest.approx(std, rel=0.03)
    assert (np.abs(fit.interval - np.quantile(draws, [0.025, 0.975], axis=0)) < 0.1 * std).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_approximation_of_a_spike_and_slab_is_near_the_exact_sum(seed):
    X, y = data(60, 7, seed)
    mean, std, zero_chance, _ = by_supports(X, y)
    found = approximate_marginals(SPIKE, X / NOISE, y / NOISE)
    assert (np.abs(found.mean - mean) < 0.3 * std).all()
    assert found.zero_chance == pytest.approx(zero_chance, abs=0.1)


@pytest.mark.parametrize(
    "prior", [ps.StudentT(df=1, scale=0.2), ps.BernoulliLaplace(share=0.3, scale=1), stats.gamma(2)]
)
def test_orthogonal_features_are_denoised_one_by_one(prior):
    X = 2 * np.linalg.qr(np.random.default_rng(0).normal(size=(9, 4)))[0]
    y = X @ [3, 0.1, -1, 0.8]
    fit = ps.Regression(X, y, intercept=False).fit(NOISE, prior=prior)
    _, mean, variance = ps.Estimator(prior, NOISE / 2).posterior([3, 0.1, -1, 0.8])
    assert [fit.bayes.coefficients, fit.std] == pytest.approx(np.array([mean, np.sqrt(variance)]), abs=1e-6)


def test_a_gaussian_prior_is_ridge_in_any_units():
    X, y = data(20, 5)
    model = ps.Regression(X * [1, 1e4, 1e-3, 1, 0] + 7, y + 3, standardize=True)
    ridge, fit = model.fit(NOISE, 0.5), model.fit(NOISE, prior=ps.Gaussian(std=0.5))
    assert [*fit.bayes.coefficients, *fit.std] == pytest.approx([*ridge.bayes.coefficients, *ridge.std])
    assert (fit.bayes.intercept, fit.bayes.misfit) == pytest.approx(
        (ridge.bayes.intercept, ridge.bayes.misfit)
    )


def test_a_feature_that_never_varies_keeps_its_prior():
    X, y = data(20, 4)
    fit = ps.Regression(X * [1, 1, 1, 0], y).fit(NOISE, prior=ps.Laplace(loc=1, scale=1))
    assert (fit.bayes.coefficients[-1], fit.std[-1]) == pytest.approx((1, np.sqrt(2)), rel=1e-4)


@pytest.mark.parametrize("rows", [40, 6])
def test_the_lasso_beside_it_is_the_laplace_priors_map_estimate(rows):
    X, y = data(rows, 9)
    fit = ps.Regression(X, y).fit(NOISE, prior=ps.Laplace(scale=0.3))
    theirs = Lasso(NOISE**2 / 0.3 / rows, tol=1e-13, max_iter=100_000).fit(X, y)
    assert [fit.lasso.intercept, *fit.lasso.coefficients] == pytest.approx(
        [theirs.intercept_, *theirs.coef_], abs=1e-8
    )


def test_an_approximation_that_does_not_settle_is_refused():
    with pytest.raises(ps.InputError, match="does not settle"):
        ps.Regression(*data(6, 20)).fit(0.01, prior=ps.BernoulliGaussian(share=0.1, std=1))


def test_a_prior_without_variance_needs_enough_rows():
    with pytest.raises(ps.InputError, match="no variance"):
        ps.Regression(*data(4, 6)).fit(NOISE, prior=ps.StudentT(df=1, scale=1))


def test_widths_beyond_the_reach_of_floats_give_a_point_or_a_refusal():
    X = np.random.default_rng(0).normal(size=(16, 40))
    fit = ps.Regression(X[:, :2], X[:, :2] @ [1, -2]).fit(1e-20, prior=ps.Laplace(scale=1))
    assert fit.interval == pytest.approx(np.array([[1, -2], [1, -2]]))
    with pytest.raises(ps.InputError, match="does not settle"):
        ps.Regression(X, X[:, 0]).fit(1, prior=ps.Uniform(low=-2, high=1e40))
    with pytest.raises(ps.InputError, match="too narrow"):
        ps.Regression(X[:, 0], X[:, 1]).fit(1, prior=ps.StudentT(df=3, loc=1e40, scale=1))
