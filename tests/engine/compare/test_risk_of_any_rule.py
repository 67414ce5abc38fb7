"""`risk(rule)` on the line and in the plane, and `risks()` in the plane."""

import numpy as np
import pytest
from scipy import integrate, stats

import priorscope as ps
from priorscope.compare import RULES, PlaneCase

BLOBS = ps.Mixture(
    weights=[0.6, 0.4],
    components=[
        ps.Gaussian(mean=[-2, 0], cov=[[0.4, 0.2], [0.2, 0.3]]),
        ps.Gaussian(mean=[2, 1], cov=np.eye(2)),
    ],
)
PRIORS = {
    "blobs": BLOBS,
    "atoms": ps.Atoms(points=[[-1, 0], [1, 0.5], [0, 2]], weights=[1, 2, 3]),
    "painting": ps.Painted(
        origin=[-1, -1], spacing=0.5, weights=[[1, 0, 3], [0, 0, 0], [2, 0, 0], [0, 0, 5]]
    ),
    "laplace box": ps.Product(factors=[ps.Laplace(scale=1), ps.Uniform(low=-1, high=2)], angle=20),
    "sparse": ps.Product(factors=[ps.BernoulliGaussian(share=0.3, std=2)] * 2),
}
MEASUREMENTS = {
    "one row": ([[1, 0.5]], [[0.3]]),
    "two rows": ([[1, 0.4], [-0.2, 1]], [[0.5, 0.2], [0.2, 0.4]]),
    "three rows": ([[1, 0], [0, 1], [1, 1]], [[0.5, 0.1, 0], [0.1, 0.4, -0.2], [0, -0.2, 0.9]]),
}


def draws(estimator, count):
    rng, observation = np.random.default_rng(5), estimator.observation
    z = estimator.prior.sample(count, rng).reshape(count, -1)
    return z, z @ observation.A.T + rng.multivariate_normal(
        np.zeros(observation.rows), observation.noise_cov, count
    )


def agrees(risk, estimates, z):
    losses = np.square(estimates - z).sum(axis=1)
    return abs(losses.mean() - risk) < 4 * stats.sem(losses)


@pytest.mark.parametrize("measurement", MEASUREMENTS)
@pytest.mark.parametrize("name", PRIORS)
def test_risks_in_the_plane_agree_with_sampling(name, measurement):
    A, cov = MEASUREMENTS[measurement]
    estimator = ps.Estimator(PRIORS[name], A=A, noise_cov=cov)
    risks, (z, y) = estimator.risks(), draws(estimator, 8000)
    whiten = np.linalg.inv(np.linalg.cholesky(cov))

    assert set(risks) == {"mmse", "least_squares", "ridge", "soft"} | ({"map"} if name != "sparse" else set())
    assert min(risks, key=risks.get) == "mmse"
    assert agrees(risks["mmse"], estimator.psi(y), z)
    assert agrees(risks["least_squares"], y @ (np.linalg.pinv(whiten @ A) @ whiten).T, z)
    case = PlaneCase(estimator.prior, whiten @ A, y @ whiten.T, estimator.psi(y))
    for rule in set(risks) & set(RULES):
        weight = estimator.plane_comparison.score(rule).weight
        assert agrees(risks[rule], RULES[rule].in_plane(case, weight), z), rule
        for factor in (0.7, 1.4) if weight else ():
            assert estimator.plane_comparison.score(rule, factor * weight).risk > risks[rule] * (1 - 1e-4)


def test_a_round_gaussian_has_closed_forms():
    A, cov = map(np.array, MEASUREMENTS["three rows"])
    precision = A.T @ np.linalg.solve(cov, A)
    risks = ps.Estimator(ps.Gaussian(mean=[100, -3], cov=2 * np.eye(2)), A=A, noise_cov=cov).risks()

    for rule in ("mmse", "ridge", "map"):
        assert risks[rule] == pytest.approx(np.trace(np.linalg.inv(precision + np.eye(2) / 2)), rel=3e-5)
    assert risks["least_squares"] == pytest.approx(np.trace(np.linalg.inv(precision)), rel=3e-5)


@pytest.mark.parametrize("noise", [0.05, 0.8, 5])
@pytest.mark.parametrize(
    "factor", [ps.Laplace(scale=1), ps.StudentT(df=3, scale=1), ps.StudentT(df=1, scale=1)], ids=repr
)
def test_a_pair_in_white_noise_errs_twice_as_much_as_its_factor(factor, noise):
    single, pair = (
        ps.Estimator(factor, noise).risks(),
        ps.Estimator(ps.Product(factors=[factor] * 2), noise).risks(),
    )
    for rule in ("mmse", "ridge", "soft", "map"):
        assert pair[rule] == pytest.approx(2 * single[rule], rel=3e-3 if rule == "map" else 5e-4), rule


@pytest.mark.parametrize("name", ["convex", "soft", "hard", "ridge"])
def test_rules_with_kinks_and_jumps_on_the_line(name):
    estimator = ps.Estimator(ps.BernoulliGaussian(share=0.1, std=3), 0.7, A=-2)
    rule = estimator.comparison.rule(name)
    assert estimator.risk(lambda y: rule.estimate(y / -2)) == pytest.approx(rule.risk, rel=1e-5)


def test_a_decision_errs_as_often_as_the_noise_crosses_over():
    assert ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), 0.4).risk(np.sign) == pytest.approx(
        4 * stats.norm.sf(2.5), rel=1e-7
    )
    ends = np.array([0.6, 0.8])
    estimator = ps.Estimator(ps.Atoms(points=[ends, -ends], weights=[1, 1]), 0.4)
    risk = estimator.risk(lambda y: np.outer(np.sign(y @ ends), ends))
    assert risk == pytest.approx(4 * stats.norm.sf(2.5), rel=5e-4)


def test_a_rule_may_heed_the_noise_outside_the_range_of_A():
    A, cov = MEASUREMENTS["three rows"]
    estimator = ps.Estimator(BLOBS, A=A, noise_cov=cov)
    assert estimator.risk(lambda y: y[:, :2]) == pytest.approx(0.9, rel=5e-4)
    assert estimator.risk(estimator.psi) == pytest.approx(estimator.plane_comparison.score("mmse").risk)

    repeated = ps.Estimator(ps.Laplace(scale=1), 1, A=[[1], [1], [1]])
    of_median = integrate.quad(
        lambda t: 6 * t**2 * stats.norm.pdf(t) * stats.norm.cdf(t) * stats.norm.sf(t), -9, 9
    )
    assert repeated.risk(lambda y: np.median(y, axis=1)) == pytest.approx(of_median[0], rel=1e-3)


def test_heavy_tails_give_infinite_errors_only_where_they_are():
    cauchy = ps.Estimator(ps.StudentT(df=1, scale=1), 0.5)
    assert cauchy.risk(lambda y: 0.99 * y) == np.inf
    assert cauchy.risk(lambda y: y) == pytest.approx(0.25, rel=1e-6)
    assert ps.Estimator(ps.StudentT(df=2.5, scale=1), 1).risk(np.zeros_like) == pytest.approx(5, rel=1e-4)

    pair = ps.Product(factors=[ps.StudentT(df=1, scale=1), ps.Gaussian(std=1)])
    risks = ps.Estimator(pair, 0.5, A=[[1, 0.5]]).risks()
    assert risks["least_squares"] == risks["ridge"] == np.inf
    assert risks["mmse"] < risks["soft"] < np.inf
    both = ps.Product(factors=[ps.StudentT(df=1, scale=1)] * 2)
    assert ps.Estimator(both, 0.5, A=[[1, 0.5]]).plane_comparison.score("mmse").risk == np.inf


@pytest.mark.parametrize("name", ["atoms", "sparse", "blobs"])
def test_faint_noise_loses_no_mass(name):
    prior = PRIORS[name]
    estimator = ps.Estimator(prior, 1e-4, A=[[1, 0.4], [-0.2, 1]])
    assert agrees(estimator.risk(np.zeros_like), 0, prior.sample(50_000, 1))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda y: y[:, 0], r"one estimate for each y: given shape \(\d+, 2\), it returned \(\d+,\)"),
        (lambda y: y.T, "one estimate for each y"),
        (lambda y: np.where(y > 1, np.nan, y), r"returned NaN at y = \["),
        (lambda y: np.where(y > 1, np.inf, y), "returned infinity"),
        (lambda y: None, "real numbers"),
        ("soft", "must be a function"),
    ],
)
def test_a_faulty_rule_is_named_as_such(rule, message):
    with pytest.raises(ps.InputError, match=message):
        ps.Estimator(BLOBS, 1).risk(rule)
