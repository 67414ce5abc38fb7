import numpy as np
import pytest
from scipy import integrate, optimize, stats

import priorscope as ps
from families import PRIORS
from plane_families import BLOBS, PAINTING
from priorscope.compare import RULES, PlaneCase
from priorscope.priors.profile import Profile
from priorscope.reverse.penalties import PENALTIES, PenaltyRule


def error_by_double_integral(rule, distribution, noise):
    """E (f(Z + b) − Z)², straight from its definition."""
    z = distribution.ppf((np.arange(1500) + 0.5) / 1500)
    b = np.linspace(-7, 7, 701)
    errors = (rule((z[:, None] + noise * b).ravel()).reshape(len(z), -1) - z[:, None]) ** 2
    return errors.mean(axis=0) @ stats.norm.pdf(b) * (b[1] - b[0])


@pytest.mark.parametrize(
    ("prior", "distribution"),
    [
        (ps.Uniform(low=-1, high=2), stats.uniform(-1, 3)),
        (ps.StudentT(df=1, scale=0.3), stats.cauchy(0, 0.3)),
        (ps.StudentT(df=0.4, scale=1), stats.t(0.4)),
    ],
)
@pytest.mark.parametrize("name", ["soft", "hard", "convex"])
def test_a_rules_risk_is_its_mean_squared_error(prior, distribution, name):
    rule = ps.Estimator(prior, 0.8).comparison.rule(name)
    assert rule.risk == pytest.approx(error_by_double_integral(rule.estimate, distribution, 0.8), rel=5e-4)


@pytest.mark.parametrize("name", PRIORS)
def test_each_rule_loses_to_psi_on_samples_by_what_its_risk_says(name):
    estimator, rng = ps.Estimator(PRIORS[name], 0.7), np.random.default_rng(0)
    z = estimator.prior.sample(10_000, rng)
    y = z + 0.7 * rng.normal(size=z.shape)
    least, risks = (estimator.psi(y) - z) ** 2, estimator.risks()

    assert abs(least.mean() - risks["mmse"]) < 4 * stats.sem(least)
    for rule in (each for each in RULES if risks.get(each, np.inf) < np.inf):
        loss = (estimator.comparison.rule(rule).estimate(y) - z) ** 2 - least
        assert abs(loss.mean() - (risks[rule] - risks["mmse"])) < 4 * stats.sem(loss) + 1e-6, rule


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("noise", [0.01, 0.7, 50])
def test_no_convex_rule_beats_the_best_convex(name, noise):
    estimator = ps.Estimator(PRIORS[name], noise)
    risks = estimator.risks()

    assert risks["convex"] <= min(risks["soft"], risks["ridge"]) * (1 + 1e-6)
    if estimator.is_convex():
        assert risks["convex"] == pytest.approx(risks["mmse"])


@pytest.mark.parametrize("name", ["cauchy", "drawn", "bernoulli-laplace", "horseshoe"])
def test_the_mmse_obeys_browns_identity(name):
    estimator = ps.Estimator(PRIORS[name], 0.6)
    information = integrate.tanhsinh(
        lambda y: (estimator.psi(y) - y) ** 2 * np.exp(estimator.log_evidence(y)),
        [-1e6, -5, 0, 5],
        [-5, 0, 5, 1e6],
    ).integral.sum()
    assert estimator.risks()["mmse"] == pytest.approx(0.36 - information, rel=1e-6)


def test_tuned_weights_are_the_best():
    comparison = ps.Estimator(ps.BernoulliGaussian(share=0.2, std=3), 1.5, A=-2).comparison
    for name in ("ridge", "soft", "hard"):
        tuned = comparison.rule(name)
        assert all(
            comparison.rule(name, tuned.weight * k).risk > tuned.risk for k in (0, 0.5, 0.98, 1.02, 2, 50)
        )


def test_the_map_of_a_laplace_prior_is_a_lasso_but_not_the_best_one():
    comparison = ps.Estimator(ps.Laplace(scale=0.8), 1.1).comparison
    mode, lasso, x = comparison.rule("map"), comparison.rule("soft", 1 / 0.8), np.linspace(-9, 9, 91)

    assert mode.estimate(x) == pytest.approx(lasso.estimate(x), abs=1e-6)
    assert mode.risk == pytest.approx(lasso.risk, rel=1e-6)
    assert mode.risk > comparison.rule("soft").risk > comparison.mmse


@pytest.mark.parametrize("name", ["cusp", "cauchy", "drawn", "uniform", "nested", "cut gaussian", "atoms"])
def test_map_takes_the_global_minimum(name):
    profile, x = Profile(PRIORS[name]), np.linspace(-6, 6, 61)
    z = np.union1d(np.linspace(-7, 7, 20_001), profile.landmarks)
    found = ps.Estimator(PRIORS[name], 1).comparison.rule("map").estimate(x)

    def objective(z):
        return (x - z) ** 2 / 2 - profile.log_height(z)

    assert (objective(found) <= objective(z[:, None]).min(axis=0) + 1e-6).all()


def test_infinite_and_undefined_errors():
    cauchy = ps.Estimator(ps.StudentT(df=1, scale=1), 2)
    assert cauchy.risks()["ridge"] == 4
    assert cauchy.comparison.rule("ridge", 0.1).risk == np.inf
    assert ps.Estimator(ps.Horseshoe(scale=1), 1).risks()["map"] == np.inf
    assert "map" not in ps.Estimator(ps.BernoulliGaussian(share=0.5, std=1), 1).risks()


def test_risks_follow_a_change_of_unit_and_origin():
    home = ps.Estimator(ps.Binary(low=-1, high=1, share=0.3), 0.7).risks()
    away = ps.Estimator(ps.Binary(low=1 - 1e-6, high=1 + 1e-6, share=0.3), 0.7e-6).risks()
    for name in ("mmse", "convex", "ridge", "map"):
        assert away[name] == pytest.approx(1e-12 * home[name], rel=1e-4, abs=0)


def test_the_constants_for_plug_and_play():
    atoms = ps.Estimator(ps.Binary(low=-1, high=1, share=0.2), 1, A=-2)
    laplace = ps.Estimator(ps.Laplace(scale=1), 1)

    assert (atoms.lipschitz_constant(), atoms.weak_convexity()) == pytest.approx((2, 3))
    assert (laplace.lipschitz_constant(), laplace.weak_convexity()) == pytest.approx((1, 0))


@pytest.mark.parametrize("name", PENALTIES)
@pytest.mark.parametrize("noise", [0.5, 1.5, 3**0.5, 3])
def test_a_penaltys_rule_is_its_global_minimiser(name, noise):
    rule, x, z = (
        PenaltyRule(name, noise, weight=0.8),
        np.linspace(-12, 12, 97),
        np.linspace(-13, 13, 26_001)[:, None],
    )
    z[13_000] = 0

    def objective(z):
        return ((x - z) / noise) ** 2 / 2 + rule.penalty(z)

    assert (objective(rule(x)) <= objective(z).min(axis=0) + 1e-7).all()


@pytest.mark.parametrize("gain", [[[1, 0.8], [0.2, 1.5]], [[1, -0.5]]])
def test_the_planes_estimates_minimise_their_objectives(gain):
    gain = np.array(gain)
    u = gain @ [1.4, -0.3]

    def estimate(name, prior, weight=None):
        return RULES[name].in_plane(PlaneCase(prior, gain, u, np.zeros(2)), weight)

    def misfit(z):
        return np.square(u - z @ gain.T).sum(axis=-1) / 2

    def lasso_objective(z):
        return misfit(z) + 0.6 * np.abs(z).sum()

    assert (
        lasso_objective(estimate("soft", BLOBS, 0.6))
        <= optimize.minimize(lasso_objective, [3, 3], method="Nelder-Mead").fun
    )
    axis = np.linspace(-4, 4, 801)
    values = misfit(np.stack(np.meshgrid(axis, axis), -1)) - np.log(
        PAINTING.density_on_grid(axis, axis) + 1e-300
    )
    row, column = np.unravel_index(values.argmin(), values.shape)
    assert estimate("map", PAINTING) == pytest.approx([axis[column], axis[row]], abs=0.02)
    assert estimate("map", BLOBS) is None


def test_a_component_narrower_than_a_float_scores_as_an_atom():
    wide = ps.Gaussian(mean=-1, std=0.5)
    narrow, atom = ps.Gaussian(mean=2, std=1e-40), ps.Atoms(points=[2], weights=[1])
    found, exact = (
        ps.Estimator(ps.Mixture(components=[wide, each], weights=[1, 1]), 1).risks()
        for each in (narrow, atom)
    )
    for rule in ("mmse", "ridge", "soft"):
        assert found[rule] == pytest.approx(exact[rule], rel=1e-4)
