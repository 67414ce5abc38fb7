"""Is a given rule the MMSE rule of some prior?"""

import numpy as np
import pytest

import priorscope as ps
from families import PRIORS
from priorscope.reverse.penalties import PenaltyRule


def test_ridge_gives_back_its_gaussian():
    y = np.linspace(-5, 5, 50)
    sampled = ps.prior_for_rule(y, ps.Estimator(ps.Gaussian(mean=1, std=2), 0.7, A=-3).psi(y), 0.7, A=-3)

    assert ps.prior_for_penalty("ridge", 0.7, weight=0.25)[::2] == (True, ps.Gaussian(std=2))
    assert sampled.is_mmse
    assert (sampled.prior.mean, sampled.prior.std) == pytest.approx((1, 2))


@pytest.mark.parametrize("name", ["laplace", "atoms", "bernoulli-gaussian", "drawn", "cauchy", "uniform"])
@pytest.mark.parametrize("noise", [0.3, 1])
def test_a_known_priors_rule_comes_back(name, noise):
    y = np.linspace(-6, 6, 301)
    known = ps.Estimator(PRIORS[name], noise)
    answer = ps.prior_for_rule(y, known.psi(y), noise)

    assert answer.is_mmse
    assert ps.Estimator(answer.prior, noise).psi(y[1:] - 0.02) == pytest.approx(
        known.psi(y[1:] - 0.02), abs=1e-3
    )


@pytest.mark.parametrize(
    ("name", "cause"), [("lasso", "flat"), ("huber", "kink"), ("l0", "jumps"), ("scad", "flat")]
)
def test_a_rule_that_no_prior_has_is_refused_with_its_reason(name, cause):
    y = np.linspace(-6, 6, 200)
    for answer in (ps.prior_for_penalty(name, 1), ps.prior_for_rule(y, PenaltyRule(name, 1)(y), 1)):
        assert not answer.is_mmse
        assert cause in answer.reason
        assert 1e-3 < answer.gap < 1


def test_a_smooth_rule_can_be_refused_too():
    y = np.linspace(-6, 6, 200)
    assert "no mixture" in ps.prior_for_rule(y, 0.5 * y + 0.1 * np.sin(4 * y), 1).reason
    assert "falls" in ps.prior_for_rule(y, np.sin(y), 1).reason


@pytest.mark.parametrize("name", ["uniform", "levels", "bernoulli-laplace", "cut gaussian", "drawn"])
@pytest.mark.parametrize(("noise", "count"), [(0.05, 401), (0.1, 1201), (0.01, 201), (1e-4, 101)])
def test_a_known_rule_is_recognised_under_weak_noise(name, noise, count):
    y = np.linspace(-10, 10, count)
    estimates = ps.Estimator(PRIORS[name], noise).psi(y)
    answer = ps.prior_for_rule(y, estimates, noise)

    assert answer.is_mmse
    assert ps.Estimator(answer.prior, noise).psi(y) == pytest.approx(estimates, rel=0, abs=1e-3 * noise)


@pytest.mark.parametrize("noise", [0.01, 0.05, 0.3])
def test_thresholding_is_refused_under_weak_noise(noise):
    y = np.linspace(-10, 10, 401)
    for estimates in (y - np.clip(y, -1, 1), y * (np.abs(y) > 1)):
        assert not ps.prior_for_rule(y, estimates, noise).is_mmse


@pytest.mark.parametrize("prior", [ps.BernoulliGaussian(share=0.1, std=3), ps.Laplace(scale=1)])
def test_a_measured_rule_is_judged_within_its_stated_error(prior):
    y = np.repeat(np.linspace(-6, 6, 81), [1, 2, 1] * 27)
    errors = 0.02 * np.random.default_rng(0).normal(size=len(y))
    measured, lasso = ps.Estimator(prior, 1).psi(y) + errors, y - np.clip(y, -1.5, 1.5) + errors

    assert ps.prior_for_rule(y, measured, 1, error=0.02).is_mmse
    assert not ps.prior_for_rule(y, measured, 1, error=0.005).is_mmse
    assert not ps.prior_for_rule(y, lasso, 1, error=0.02).is_mmse
    assert "falls" in ps.prior_for_rule(y, np.sin(y) + errors, 1, error=0.02).reason
    with pytest.raises(ps.InputError, match="must not be negative"):
        ps.prior_for_rule(y, measured, 1, error=-1)
