import pickle

import numpy as np
import pytest
from scipy import special, stats

import priorscope as ps

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)


def mean_of(z, log_masses, y, noise):
    weights = special.softmax(log_masses - ((y - z) / noise) ** 2 / 2)
    return weights @ z


def mean_by_panels(distribution, y, noise, breaks=()):
    """Gauss panels about y, ever narrower towards the support's ends and the breaks."""
    low, high = np.clip([y - 14 * noise, y + 14 * noise], *distribution.support())
    closing = noise * np.geomspace(1e-13, 1, 50)
    edges = np.add.outer([low, high, *breaks], [0, *closing, *-closing])
    edges = np.unique(np.clip([*edges.ravel(), *np.linspace(low, high, 600)], low, high))
    half = np.diff(edges)[:, None] / 2
    z = (edges[:-1, None] + half * (1 + NODES)).ravel()
    with np.errstate(all="ignore"):
        logs = np.log(distribution.pdf(z) * (half * WEIGHTS).ravel())
    return mean_of(z, np.nan_to_num(logs, nan=-np.inf, posinf=-np.inf), y, noise)


@pytest.mark.parametrize(
    ("name", "shapes", "log_concave", "orders"),
    [
        ("invgamma", (3,), False, (None, 3)),
        ("wald", (), False, (None, None)),
        ("levy_l", (), False, (0.5, None)),
        ("fatiguelife", (29,), False, (None, None)),
        ("rice", (2,), True, (None, None)),
        ("moyal", (), True, (None, None)),
        ("hypsecant", (), True, (None, None)),
        ("cosine", (), True, (None, None)),
        ("kstwobign", (), True, (None, None)),
        ("gumbel_r", (), True, (None, None)),
        ("foldnorm", (1.05,), False, (None, None)),
        ("norminvgauss", (1.25, 0.5), False, (None, None)),
        ("johnsonsu", (0, 1), False, (np.inf, np.inf)),
        ("lognorm", (0.1,), False, (None, np.inf)),
        ("weibull_min", (0.99,), False, (None, np.inf)),
        ("jf_skew_t", (8, 4), False, (16, 8)),
        ("crystalball", (2, 3), False, (2, None)),
    ],
)
def test_a_density_has_its_own_shape_and_mean(name, shapes, log_concave, orders):
    """An order of None is a tail that is not heavy."""
    distribution = getattr(stats, name)(*shapes, loc=0.3, scale=1.7)
    estimator = ps.Estimator(distribution, 0.5)
    prior = estimator.prior

    assert prior.support == distribution.support()
    assert prior.is_log_concave == log_concave
    is_heavy, found = zip(*prior.tails, strict=True)
    assert is_heavy == tuple(order is not None for order in orders)
    assert found == pytest.approx([order or np.inf for order in orders])
    for y in distribution.ppf([0.05, 0.5, 0.9]):
        assert estimator.psi(y) == pytest.approx(mean_by_panels(distribution, y, 0.5), abs=1e-7)


@pytest.mark.parametrize("skew", [-2, -1, 0.5])
def test_a_density_may_end_inside_its_stated_support(skew):
    estimator, end = ps.Estimator(stats.pearson3(skew), 0.5), -2 / skew
    assert estimator.prior.support == pytest.approx(sorted([end, np.inf * skew]))
    assert estimator.prior.is_log_concave
    assert estimator.psi(end) == pytest.approx(mean_by_panels(stats.pearson3(skew), end, 0.5, [end]))


@pytest.mark.parametrize("shapes", [(0.1, 0.1), (0.02, 3), (2, 0.3)])
def test_a_sharp_pole_keeps_its_mass(shapes):
    z, weights = special.roots_sh_jacobi(60, sum(shapes) - 1, shapes[0])
    mean = ps.Estimator(stats.beta(*shapes), 0.4).psi(0.7)
    assert mean == pytest.approx(mean_of(z, np.log(weights), 0.7, 0.4), rel=1e-6)


@pytest.mark.parametrize(
    "standard", [stats.binom(10, 0.5), stats.poisson(3), stats.dlaplace(0.8), stats.skellam(15, 8)]
)
@pytest.mark.parametrize("loc", [0, 0.1, -7.3])
def test_shifted_atoms_are_all_kept(standard, loc):
    k = np.arange(-60.0, 60)
    estimator = ps.Estimator(standard.dist(*standard.args, loc=loc), 0.5)
    assert estimator.psi(1.0) == pytest.approx(mean_of(k + loc, standard.logpmf(k), 1, 0.5))
    assert estimator.prior.endless_sides == tuple(np.isinf(standard.support()))
    assert estimator.prior.mirrored().endless_sides == tuple(np.isinf(standard.support()))[::-1]


@pytest.mark.parametrize("frozen", [{}, {"loc": 1, "scale": 0.5}, None])
def test_a_histogram_keeps_every_bin(frozen):
    counts, edges = np.histogram(np.random.default_rng(0).laplace(size=2000), 100)
    histogram = stats.rv_histogram((counts, edges), density=False)
    given = histogram if frozen is None else histogram(**frozen)
    breaks = 1 + edges / 2 if frozen else edges
    assert ps.Estimator(given, 0.3).psi(4.0) == pytest.approx(mean_by_panels(given, 4, 0.3, breaks))


@pytest.mark.parametrize(
    "variable",
    [
        stats.Normal(),
        -2 * stats.Normal(mu=1, sigma=0.3) + 1,
        stats.Uniform(a=-1, b=2),
        stats.truncate(stats.Normal(), 0.5, 3),
        stats.exp(stats.Normal()),
        stats.abs(stats.Normal(mu=1, sigma=1)),
        stats.Normal() ** 2,
        stats.order_statistic(stats.Normal(), r=2, n=5),
        3 - stats.make_distribution(stats.gamma)(a=2.5),
        stats.Mixture([stats.Normal(mu=3, sigma=0.2), stats.Normal()], weights=[0.3, 0.7]),
    ],
)
def test_the_newer_interface_gives_the_same_means(variable):
    assert ps.Estimator(variable, 0.5).psi(1.6) == pytest.approx(mean_by_panels(variable, 1.6, 0.5))


def test_tables_binomials_and_normals_in_the_plane():
    table, k = stats.rv_discrete(values=([-1.5, 1.5], [0.5, 0.5])), np.arange(11.0)
    assert ps.Estimator(table, 1).psi(1.0) == pytest.approx(1.5 * np.tanh(1.5))
    assert ps.Estimator(table(loc=0.1), 1).psi(1.1) == pytest.approx(0.1 + 1.5 * np.tanh(1.5))
    binomial = ps.Estimator(stats.Binomial(n=10, p=0.3), 0.5)
    assert binomial.psi(1.2) == pytest.approx(mean_of(k, stats.binom.logpmf(k, 10, 0.3), 1.2, 0.5))
    plane = ps.Estimator(stats.multivariate_normal([0, 1], [1, 3]), 1)
    assert plane.psi([1, 5]) == pytest.approx([0.5, 4])


class Spiked(stats.rv_continuous):
    def _pdf(self, x):
        return 0.9 * stats.norm.pdf(x) + 0.1 * stats.norm.pdf(x, 6.283, 1e-5)

    def _ppf(self, q):
        return special.ndtri(q)


@pytest.mark.parametrize(
    ("distribution", "cause"),
    [
        (stats.vonmises(4), "circular"),
        (stats.zipf(3), "more than 100,000 values"),
        (stats.gamma, "call it with its parameters"),
        (stats.gamma(-1), "valid number"),
        (stats.Normal(mu=[0, 1], sigma=1), "one valid number"),
        (stats.dirichlet([1, 2]), "only 1-D"),
        (Spiked(), "integrates to 0.9"),
    ],
)
def test_a_refusal_names_its_cause(distribution, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.Estimator(distribution, 1)


@pytest.mark.parametrize("distribution", [stats.rice(2), stats.poisson(2), stats.Uniform(a=0, b=1)])
def test_a_used_prior_pickles(distribution):
    estimator = ps.Estimator(distribution, 0.5)
    mean = estimator.psi(1.3)
    assert ps.Estimator(pickle.loads(pickle.dumps(estimator.prior)), 0.5).psi(1.3) == mean


def test_a_straight_tail_goes_on_past_underflow_but_is_not_vouched_for():
    estimator = ps.Estimator(stats.hypsecant(), 2)
    assert estimator.psi(5000.0) == pytest.approx(4996, abs=1e-6)
    near, far = estimator.prior.log_density_error(np.array([3.0, 5000]))
    assert near < 1e-13
    assert far == np.inf


@pytest.mark.parametrize(
    ("distribution", "near", "far"),
    [(stats.poisson(2), 100, 400), (stats.geom(0.5), 900, 2000), (stats.binom(3000, 0.5), 700, 0)],
)
def test_past_the_atoms_held_the_mean_is_refused(distribution, near, far):
    estimator, k = ps.Estimator(distribution, 0.5), np.arange(3000.0)
    assert estimator.psi(near + 0.3) == pytest.approx(mean_of(k, distribution.logpmf(k), near + 0.3, 0.5))
    with pytest.raises(ps.InputError, match="too small for floats"):
        estimator.psi(far)
    with pytest.raises(ps.InputError, match="too small for floats"):
        estimator.phi(far + 0.5)
    assert estimator.phi(-1) == np.inf


def test_past_underflow_a_curved_tail_is_refused_wherever_it_is_used():
    rice, z = stats.rice(2), np.linspace(20, 40, 4001)
    logs = np.log(z * special.i0e(2 * z)) - (z - 2) ** 2 / 2
    assert ps.Estimator(rice, 1).psi(60.0) == pytest.approx(mean_of(z, logs, 60, 1))
    mixed = ps.Mixture(weights=[1, 1], components=[rice, ps.Gaussian(std=0.5)])
    turned = ps.Product(factors=[rice, ps.Gaussian(std=1)], angle=90)
    for prior, y in [(rice, 200), (mixed, 200), (mixed.mirrored(), -200), (turned, [0, 200])]:
        with pytest.raises(ps.InputError, match="logpdf underflows"):
            ps.Estimator(prior, 1).psi(y)


@pytest.mark.parametrize("distribution", [stats.moyal(), stats.levy(), stats.invgamma(3), stats.kstwobign()])
def test_a_steep_side_is_not_refused_needlessly(distribution):
    mean = ps.Estimator(distribution, 0.5).psi(-3.0)
    assert mean == pytest.approx(mean_by_panels(distribution, -3, 0.5), abs=1e-7)
