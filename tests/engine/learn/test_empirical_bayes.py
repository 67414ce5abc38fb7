"""Priors from noisy samples are the most likely ones, whatever each sample's noise."""

import numpy as np
import pytest
from scipy.stats import norm

import priorscope as ps


@pytest.mark.parametrize("count", [7, 300, 5000])
@pytest.mark.parametrize("spread", [0, 1])
def test_no_further_atom_would_make_the_samples_more_likely(count, spread):
    rng = np.random.default_rng(count)
    stds = np.exp(spread * rng.normal(size=count))
    y = rng.choice([-3.37, 0, 4.21], count) + rng.laplace(size=count) / 2 + stds * rng.normal(size=count)
    prior = ps.prior_from_noisy_samples(y, stds)
    density = norm.pdf(y[:, None], prior.points, stds[:, None]) @ prior.weights
    gains = [np.mean(norm.pdf(y, place, stds) / density) for place in np.linspace(-9, 9, 301)]
    assert max(gains) < 1.005  # Lindsay's bound on the mean log likelihood that is left to gain


def test_an_atom_sits_at_its_samples_weighted_mean_and_on_no_grid():
    y, stds = np.array([0.123, 0.456, 0.2, 50.777, 50.31]), np.array([1, 2, 0.5, 1, 3])
    prior = ps.prior_from_noisy_samples(y, stds)
    means = [np.average(y[part], weights=stds[part] ** -2.0) for part in (slice(3), slice(3, 5))]
    assert prior.points == pytest.approx(means, abs=1e-6)
    assert prior.weights == pytest.approx([0.6, 0.4])


def test_each_samples_posterior_is_the_estimators_under_its_own_noise():
    y, stds = [-4, -3.5, 0.5, 4, 4.5, 9], [1, 0.5, 6, 1, 0.5, 8]
    prior = ps.prior_from_noisy_samples(y, stds)
    for value, std, mean, spread in zip(y, stds, *ps.posteriors_of_samples(prior, y, stds), strict=True):
        estimator = ps.Estimator(prior, std)
        assert (mean, spread**2) == pytest.approx((estimator.psi(value), estimator.posterior_cov(value)))


@pytest.mark.parametrize(
    ("stds", "cause"), [([1, 2], "3 samples but 2"), ([1, 0, 1], "positive"), (-1, "positive")]
)
def test_unusable_noise_is_refused(stds, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.prior_from_noisy_samples([1, 2, 3], stds)
