"""`risk(rule)` on the line and in the plane, and `risks()` in the plane."""

import numpy as np
import pytest
from scipy import integrate, stats

import priorscope as ps
from priorscope.compare import RULES, PlaneCase, cubature, scoring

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


@pytest.mark.parametrize("A", [[[1, 0.95], [1, 1]], [[1, 1e6], [0, 1]]], ids=["nearly parallel", "lopsided"])
def test_a_flattened_laplace_pair_has_the_lasso_for_its_mode(A):
    estimator = ps.Estimator(ps.Product(factors=[ps.Laplace(scale=1)] * 2), 0.5, A=A)
    comparison, (z, y) = estimator.plane_comparison, draws(estimator, 50_000)
    lasso = comparison.score("soft", 1.0).risk
    assert agrees(lasso, RULES["soft"].in_plane(PlaneCase(estimator.prior, 2 * np.array(A), 2 * y, z), 1), z)
    assert comparison.score("map").risk == pytest.approx(lasso, abs=comparison.doubt("map") + 2e-4 * lasso)


def test_two_heavy_tails_under_one_measurement_have_their_mode_near_an_axis():
    """Reweighted least squares climbs to a mode from either axis, and from between them."""
    row, y = np.array([1, 0.6]), np.sinh(np.linspace(0, 10.5, 700))
    estimator = ps.Estimator(ps.Product(factors=[ps.StudentT(df=3, scale=0.6)] * 2), 0.5, A=[row])
    z = np.array([[1, 0], [0, 1], [0.5, 0.5]])[:, None] / row * y[:, None]
    for _ in range(300):
        variances = (1.08 + z**2) / 4
        z = variances * row * (y / (0.25 + variances @ row**2))[..., None]
    costs = 2 * (y - z @ row) ** 2 + 2 * np.log1p(z**2 / 1.08).sum(axis=-1)
    modes, posterior = z[costs.argmin(axis=0), np.arange(len(y))], estimator.posterior(y[:, None])
    errors = np.trace(posterior.cov, axis1=1, axis2=2) + np.square(modes - posterior.mean).sum(axis=1)
    risk = 2 * integrate.simpson(errors * np.exp(posterior.log_evidence), x=y)
    assert estimator.plane_comparison.score("map").risk == pytest.approx(risk, rel=1e-3)


@pytest.mark.parametrize("measurement", ["one row", "two rows"])
def test_the_mode_of_a_painting_is_as_high_as_any_point_of_a_fine_grid(measurement):
    prior, gain = PRIORS["painting"], 2 * np.array(MEASUREMENTS[measurement][0])
    u = np.random.default_rng(1).normal(0, 3, (40, len(gain)))
    cells = prior.origin + prior.spacing * np.argwhere(prior.weights.T)

    def cost(z):
        bumps = np.exp(-np.square(z[..., None, :] - cells).sum(axis=-1) / (2 * prior.spacing**2))
        return np.square(u - z @ gain.T).sum(axis=-1) / 2 - np.log(
            bumps @ prior.weights.T[prior.weights.T > 0]
        )

    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 150)] * 2), axis=-1).reshape(-1, 1, 2)
    modes = RULES["map"].in_plane(PlaneCase(prior, gain, u, ps.Estimator(prior, 1, A=gain).psi(u)), 0)
    assert (cost(modes) <= cost(grid).min(axis=0) + 1e-9).all()


def test_many_modes_of_a_painting_over_a_pair_are_as_high_as_any_point_of_a_fine_grid():
    prior = ps.Mixture(components=[PRIORS["painting"], PRIORS["laplace box"]], weights=[2, 1])
    gain, rng = 2 * np.array(MEASUREMENTS["two rows"][0]), np.random.default_rng(2)
    u = prior.sample(100, rng) @ gain.T + rng.normal(size=(100, 2))

    def cost(z):
        return np.square(u - z @ gain.T).sum(axis=-1) / 2 - prior.log_density(z)

    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 150)] * 2), axis=-1).reshape(-1, 1, 2)
    modes = RULES["map"].in_plane(PlaneCase(prior, gain, u, ps.Estimator(prior, 1, A=gain).psi(u)), 0)
    assert (cost(modes) <= cost(grid).min(axis=0) + 1e-9).all()


def test_ridge_on_a_turned_pair_errs_as_its_integral_says():
    A, cov = MEASUREMENTS["two rows"]
    estimator = ps.Estimator(PRIORS["laplace box"], A=A, noise_cov=cov)
    weighted, mean = np.linalg.solve(cov, A), PRIORS["laplace box"].turn @ [0, 0.5]
    pull = weighted @ np.linalg.inv(weighted.T @ A + 0.7 * np.eye(2))
    integral = estimator.risk(lambda y: mean + (y - A @ mean) @ pull)
    assert estimator.plane_comparison.score("ridge", 0.7).risk == pytest.approx(integral, rel=3e-5)


@pytest.mark.parametrize("is_sampled", [False, True])
def test_the_doubt_covers_the_error_of_work_cut_short(monkeypatch, is_sampled):
    monkeypatch.setitem(cubature._PLANS, (2, 2), cubature._PLANS[2, 2]._replace(most_boxes=4))
    monkeypatch.setattr(scoring, "_LOST_MASS", 0 if is_sampled else 1)
    factor = ps.Gaussian(std=2)
    comparison = ps.Estimator(ps.Product(factors=[factor] * 2), 1).plane_comparison
    exact = 2 * ps.Estimator(factor, 1).comparison.rule("soft", 1.3).risk
    assert abs(comparison.score("soft", 1.3).risk - exact) < comparison.doubt("soft", 1.3) < 0.1 * exact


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
