import numpy as np
import pytest
from scipy import stats

import priorscope as ps


def error_under(truth, fitted):
    y = np.linspace(-25, 25, 5001)
    log_evidence, mean, variance = truth.posterior(y)
    return np.trapezoid(np.exp(log_evidence) * (variance + (fitted.psi(y) - mean) ** 2), y)


@pytest.mark.parametrize("seed", range(4))
def test_empirical_bayes_comes_within_two_per_cent_of_the_true_prior(seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(20_000) < 0.1) * rng.normal(0, 3, 20_000) + rng.normal(size=20_000)
    truth = ps.Estimator(ps.BernoulliGaussian(share=0.1, std=3), 1)
    fitted = ps.Estimator(ps.prior_from_noisy_samples(y, 1), 1)

    assert error_under(truth, fitted) < 1.02 * truth.risks()["mmse"]
    assert fitted.log_evidence(y).mean() > truth.log_evidence(y).mean()


@pytest.mark.parametrize(
    "distribution", [stats.laplace(3, 1), stats.t(2), stats.uniform(-2, 5), stats.dgamma(4)]
)
def test_clean_samples_give_nearly_the_true_estimator(distribution):
    truth = ps.Estimator(distribution, 0.7)
    fitted = ps.Estimator(ps.prior_from_samples(distribution.rvs(4000, random_state=0)), 0.7)
    assert error_under(truth, fitted) < 1.02 * error_under(truth, truth)


def test_samples_on_a_ring_leave_its_hole_empty():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 2000)
    points = 2 * np.column_stack([np.cos(angles), np.sin(angles)]) + 0.15 * rng.normal(size=(2000, 2))
    hole, *ring = ps.Estimator(ps.prior_from_samples(points), 0.1).log_evidence(
        [[0, 0], [2, 0], [0, -2], [-1.4, 1.4]]
    )
    assert min(ring) > hole + 10


@pytest.mark.parametrize(
    ("formula", "known"),
    [
        ({"expression": "exp(-abs(z)^1.5)"}, ps.GeneralizedGaussian(shape=1.5, scale=1)),
        ({"expression": "1/(1 + Z^2)"}, ps.StudentT(df=1, scale=1)),
        ({"expression": "3*e^(-(z - 700)²/2e-4)"}, ps.Gaussian(mean=700, std=0.01)),
        ({"expression": "exp(-z)", "low": 0}, ps.Exponential(scale=1)),
        ({"expression": "1", "low": -1, "high": 2}, ps.Uniform(low=-1, high=2)),
        ({"expression": "max(0, 1 - abs(z - 0.3))"}, ps.Drawn(z=[-0.7, 0.3, 1.3], density=[0, 1, 0])),
        ({"expression": "(1 - z)/sqrt(z)", "low": 0, "high": 1}, stats.beta(0.5, 2)),
        ({"expression": "1/cosh(z)"}, stats.hypsecant()),
    ],
)
def test_a_formula_is_the_prior_that_it_spells(formula, known):
    typed, named = ps.Estimator(ps.Formula(**formula), 0.5), ps.Estimator(known, 0.5)
    y = np.array([-300, -2, 0.1, 1.5, 900])

    assert np.array(typed.posterior(y)) == pytest.approx(np.array(named.posterior(y)), rel=1e-7, abs=1e-9)
    assert np.array(typed.nonconvex_intervals()) == pytest.approx(
        np.array(named.nonconvex_intervals()), abs=1e-5
    )
    assert np.isinf(typed.phi(-3)) == np.isinf(named.phi(-3))


def test_a_rippling_formula_is_followed():
    z = np.linspace(-20, 20, 40_001)
    weights = (1 + np.cos(3 * z)) * np.exp(-(z**2) / 8) * stats.norm.pdf(1.3 - z, scale=0.4)
    estimator = ps.Estimator(ps.Formula(expression="(1 + cos(3*z)) * exp(-z^2/8)"), 0.4)
    assert estimator.psi(1.3) == pytest.approx(weights @ z / weights.sum())


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("sin(z)", "negative"),
        ("sqrt(z)", "not defined"),
        ("1", "no finite integral"),
        ("exp(z)", "no finite integral"),
        ("1/(1 + abs(z))", "no finite integral"),
        ("exp(-z^2)/abs(z)", "no finite integral"),
        ("exp(-z^2)/abs(z - 0.7)", "no finite integral"),
        ("0*z", "zero everywhere"),
        ("__import__('os').getcwd()", "not arithmetic"),
        ("z.real", "not arithmetic"),
        ("9^9^9^9", "no finite integral"),
        ("(" * 240 + "z" + ")" * 240, "nested too deeply"),
        ("z+" * 400 + "z", "at most"),
    ],
    ids=lambda text: text[:24],
)
def test_a_formula_that_is_no_density_gets_a_message(expression, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.Formula(expression=expression)
