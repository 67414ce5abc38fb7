"""Each method for products by itself, against a plain double integral; each bound, against what is lost."""

from functools import cache, partial

import numpy as np
import pytest
from scipy import special, stats

import priorscope as ps
from priorscope.arrays import lattice
from priorscope.kernels.products.conditioned import conditioned
from priorscope.kernels.products.diagonal_sum import DiagonalSum
from priorscope.kernels.products.hubbard_stratonovich import HubbardStratonovich, log_cell_bounds
from priorscope.kernels.products.interpolant import interpolant
from priorscope.kernels.products.one_piece import within_one_piece
from priorscope.kernels.products.split_noise import Lattice
from priorscope.kernels.products.windowed_sum import WindowedSum
from priorscope.progress import Cancelled, watched_by


def rule(edges, *laws):
    """Gauss-Legendre nodes, and their log masses under an even mixture of the laws."""
    roots, weights = np.polynomial.legendre.leggauss(12)
    half = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + half * (roots + 1)).ravel()
    logs = special.logsumexp([each.logpdf(nodes) for each in laws], axis=0) - np.log(len(laws))
    return nodes, np.log(half * weights).ravel() + logs


def even(*parts):
    return ps.Mixture.of([(1, each) for each in parts])


LINE = np.arange(-24.0, 25)
FACTORS = {
    "laplace": (ps.Laplace(scale=0.5), rule(LINE, stats.laplace(0, 0.5))),
    "box": (ps.Uniform(low=-1, high=2), rule(np.linspace(-1, 2, 7), stats.uniform(-1, 3))),
    "student": (ps.StudentT(df=3, scale=0.7), rule(np.union1d(2 * LINE, LINE / 2), stats.t(3, 0, 0.7))),
    "humps": (
        even(ps.Uniform(low=-6, high=-5), ps.Uniform(low=4, high=6)),
        rule(np.arange(-6, 6.5, 0.5), stats.uniform(-6, 1), stats.uniform(4, 2)),
    ),
    "atoms": (
        ps.Atoms(points=[-4, 0, 3], weights=[1, 2, 1]),
        (np.array([-4.0, 0, 3]), np.log([0.25, 0.5, 0.25])),
    ),
    "gaussians": (
        even(ps.Gaussian(mean=-2, std=0.5), ps.Gaussian(mean=1, std=1)),
        rule(LINE / 2, stats.norm(-2, 0.5), stats.norm(1, 1)),
    ),
}
PAIRS = [("laplace", "box"), ("student", "humps"), ("atoms", "laplace"), ("box", "gaussians")]
GAINS = {
    "uncoupled": np.array([[1.2, 0.8], [-1.2, 0.8]]),
    "sheared": np.array([[1.5, 0.9], [-0.2, 1.2]]),
    "opposed": np.array([[1.5, -1.2], [0.0, 0.8]]),
    "nearly parallel": np.array([[1.5, 1.45], [1.5, 1.5]]),
    "one row": np.array([[1.5, -0.9]]),
}


def pair_of(names):
    return ps.Product(factors=[FACTORS[each][0] for each in names]).pair()


def bayes(points, log_masses, gain, u):
    """The log evidence, mean and covariance of a cloud of weighted points."""
    logs = log_masses - np.square(u[:, None] - gain @ points).sum(axis=0) / 2
    weights = np.exp(np.maximum(logs - logs.max(), -300))
    mean = points @ weights / weights.sum()
    offsets = points - mean[:, None]
    return logs.max() + np.log(weights.sum()), mean, offsets * weights @ offsets.T / weights.sum()


def by_rule(names, gain, u):
    (first, logs), (second, other_logs) = (FACTORS[each][1] for each in names)
    points, log_masses = np.reshape(np.meshgrid(first, second), (2, -1)), (logs + other_logs[:, None]).ravel()
    found = (bayes(points, log_masses, gain, at) for at in u.T)
    return [np.stack(each, axis=-1) for each in zip(*found, strict=True)]


@cache
def double_integral(names, measurement):
    gain, rng = GAINS[measurement], np.random.default_rng(0)
    u = gain @ rng.uniform(-5, 5, (2, 24)) + rng.normal(size=(len(gain), 24))
    return u, by_rule(names, gain, u)


def log_evidence(moments, gain, u):
    return -moments.penalty - np.square(u - gain @ moments.mean).sum(axis=0) / 2


def assert_exact(kernel, names, measurement):
    u, exact = double_integral(names, measurement)
    moments = kernel(u)
    for found, true in zip((log_evidence(moments, GAINS[measurement], u), *moments[1:]), exact, strict=True):
        assert found == pytest.approx(true, rel=1e-9, abs=1e-9)


def windowed(names, measurement, count, reach):
    factors = pair_of(names).factors
    method = partial(WindowedSum, reach=reach, is_log_concave=[each.is_log_concave for each in factors])
    return Lattice(factors, GAINS[measurement], np.full(2, count), method)


@pytest.mark.parametrize("names", PAIRS)
def test_uncoupled_factors(names):
    assert_exact(pair_of(names).observed(GAINS["uncoupled"]), names, "uncoupled")


@pytest.mark.parametrize("names", [("box", "gaussians"), ("laplace", "atoms")])
@pytest.mark.parametrize("measurement", GAINS)
def test_conditioning_on_gaussians(names, measurement):
    first, second = pair_of(names).factors
    assert_exact(conditioned(first, second.source, GAINS[measurement]), names, measurement)


@pytest.mark.parametrize("names", [("box", "laplace"), ("laplace", "box"), ("laplace", "laplace")])
@pytest.mark.parametrize("measurement", ["sheared", "opposed"])
def test_one_straight_piece_answers_only_where_it_holds_the_posterior(names, measurement):
    """The oracle is a fine rule about the middle of the posterior, with an edge at every kink."""
    (first, second), gain = pair_of(names).factors, 12 * GAINS[measurement]
    u = gain @ np.linspace([0.3, -2.5], [-0.1, 2.5], 25).T
    found = within_one_piece(first.source, second.source, gain)(u)
    answers = np.flatnonzero(~np.isnan(found.penalty))
    assert 2 < len(answers) < 25
    laws = {"box": stats.uniform(-1, 3), "laplace": stats.laplace(0, 0.5)}
    for k in answers:
        middle = np.rint(8 * found.mean[:, k])
        (x, logs), (y, more) = (rule((middle[i] + np.arange(-12, 13)) / 8, laws[names[i]]) for i in (0, 1))
        exact = bayes(np.reshape(np.meshgrid(x, y), (2, -1)), (logs + more[:, None]).ravel(), gain, u[:, k])
        for mine, true in zip((log_evidence(found, gain, u), *found[1:]), exact, strict=True):
            assert mine[..., k] == pytest.approx(true, rel=1e-9, abs=1e-11)


@pytest.mark.parametrize("names", PAIRS)
@pytest.mark.parametrize("measurement", list(GAINS)[1:])
def test_the_hubbard_stratonovich_integral_before_and_after_it_interpolates(names, measurement):
    kernel = HubbardStratonovich(pair_of(names).factors, GAINS[measurement])
    assert_exact(kernel, names, measurement)
    kernel(np.tile(double_integral(names, measurement)[0], 10))
    assert_exact(kernel, names, measurement)


@pytest.mark.parametrize("measurement", list(GAINS)[1:])
def test_one_rule_for_two_bounded_factors(measurement):
    names = "box", "humps"
    assert_exact(HubbardStratonovich(pair_of(names).factors, GAINS[measurement]), names, measurement)


@pytest.mark.parametrize("names", [*PAIRS[:2], ("laplace", "student")])
@pytest.mark.parametrize("lean", [1, 4])
def test_points_on_a_line_share_one_integral(names, lean):
    gain, tilts = GAINS["nearly parallel"], np.array([-0.06, 0, 0.02, 0.1]) / lean
    integral, u = HubbardStratonovich(pair_of(names).factors, gain, lean), gain @ [[-3, 1], [0.5, 2]]
    found, along = integral.on_lines(u, tilts), np.linalg.solve(gain.T, integral.v)
    u = np.hstack([u + tilt * along[:, None] for tilt in tilts])
    exact = by_rule(names, gain, u)
    for mine, true in zip((log_evidence(found, gain, u), *found[1:]), exact, strict=True):
        assert mine == pytest.approx(true, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("factor", [FACTORS["student"][0], ps.BernoulliLaplace(share=0.3, scale=1)], ids=repr)
@pytest.mark.parametrize("view", [(1, 1), (1, 30)])
def test_a_lattice_of_lines_is_the_kernel_however_far_it_is_tilted(factor, view):
    gain = 20 * GAINS["nearly parallel"]
    kernel = ps.Product(factors=[FACTORS["laplace"][0], factor], angle=10).pair().observed(gain)
    lines, across, up = (
        kernel.near(np.linalg.svd(gain * view)[0]),
        np.r_[-90, 2, 40],
        np.sinh(np.r_[-9:9:11j]),
    )
    found, exact = lines.on_lattice(across, up), kernel(lines.to_u @ lattice(across, up))
    for mine, true in zip(found, exact, strict=True):
        assert mine == pytest.approx(true, rel=1e-8, abs=1e-10)


def test_a_mixture_under_weak_noise_is_the_sum_of_its_parts():
    """Near the origin all four pairs of an atom and a density count."""
    sparse, gain = ps.BernoulliLaplace(share=0.99, scale=1), 100 * GAINS["sheared"]
    x, logs = rule(np.arange(-12, 13) / 100, stats.laplace())
    x, logs = np.append(x, 0), np.append(logs + np.log(0.99), np.log(0.01))
    u = np.array([[0.5], [-1]])
    found = ps.Product(factors=[sparse, sparse]).pair().observed(gain)(u)
    exact = bayes(np.reshape(np.meshgrid(x, x), (2, -1)), (logs + logs[:, None]).ravel(), gain, u[:, 0])
    for mine, true in zip((log_evidence(found, gain, u), *found[1:]), exact, strict=True):
        assert mine[..., 0] == pytest.approx(true, rel=1e-9)


@pytest.mark.parametrize("names", PAIRS)
@pytest.mark.parametrize("measurement", ["sheared", "opposed"])
def test_the_windowed_sum(names, measurement):
    assert_exact(windowed(names, measurement, 600, 16), names, measurement)


@pytest.mark.parametrize("names", PAIRS)
def test_the_diagonal_sum(names):
    assert_exact(
        Lattice(pair_of(names).factors, GAINS["one row"], np.full(2, 500), DiagonalSum), names, "one row"
    )


def assert_bounded(lattices, names, measurement):
    """Between them, the lattices must lose something under a claim that says something."""
    u, (exact, _, _) = double_integral(names, measurement)
    telling = 0
    for each in lattices:
        moments, log_claimed = each.truncated(u)
        lost = np.expm1(np.minimum(exact - log_evidence(moments, GAINS[measurement], u), 100))
        assert (lost <= np.exp(np.minimum(log_claimed, 101)) + 1e-9).all()
        telling += ((lost > 1e-9) & (log_claimed < 0)).sum()
    assert telling


@pytest.mark.parametrize("names", PAIRS)
@pytest.mark.parametrize("measurement", ["sheared", "opposed"])
def test_a_window_that_is_too_small_loses_no_more_than_it_says(names, measurement):
    sizes = [(count, reach) for count in (31, 60, 300) for reach in (2, 3, 4, 5, 7)]
    assert_bounded((windowed(names, measurement, *each) for each in sizes), names, measurement)


@pytest.mark.parametrize("names", [*PAIRS, ("laplace", "student")])
def test_diagonals_that_are_too_short_lose_no_more_than_they_say(names):
    factors, gain = pair_of(names).factors, GAINS["one row"]
    landmarks = np.array([np.ptp(each.landmarks) for each in factors]) * np.abs(gain[0]) * 3.3  # in nodes
    lattices = (Lattice(factors, gain, landmarks + spare, DiagonalSum) for spare in range(2, 60, 3))
    assert_bounded(lattices, names, "one row")


def test_a_faint_tail_past_the_lattice_is_not_overlooked():
    """On the lattice the prior falls like its narrow Gaussian. Beyond, the wide one explains y far better."""
    faint = ps.Mixture.of([(1, ps.Gaussian(std=0.7)), (1e-60, ps.Gaussian(std=30))])
    pair, gain = ps.Product(factors=[FACTORS["laplace"][0], faint]).pair(), GAINS["sheared"]
    u = gain @ np.array([np.zeros(30), np.linspace(0, 29, 30)])
    method = partial(WindowedSum, reach=10, is_log_concave=[True, False])
    found = Lattice(pair.factors, gain, np.full(2, 111), method)(u)
    vouched = ~np.isnan(found.penalty)
    assert vouched.any()
    assert found.mean[:, vouched] == pytest.approx(pair.observed(gain)(u).mean[:, vouched], abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_no_cell_holds_more_than_its_bound(seed):
    """The integrand is a mixture of unit Gaussians: a few far apart, or so many that it is log-concave."""
    rng = np.random.default_rng(seed)
    centres = rng.uniform(-60, 60, 5) if seed % 2 else np.arange(-90, 90, 0.5)
    log_weights = rng.uniform(-30, 0, 5) if seed % 2 else -np.abs(centres) * rng.uniform(0.1, 3)
    edges = np.sort(12.0 * rng.choice(np.arange(-6, 7), 6, replace=False))[:, None]
    terms = log_weights - (edges - centres) ** 2 / 2
    logs, slopes = (
        special.logsumexp(terms, axis=1)[:, None],
        special.softmax(terms, axis=1) @ centres[:, None] - edges,
    )
    shares = np.diff(special.ndtr(edges - centres), axis=0)
    bounds = log_cell_bounds(edges, logs, slopes, np.ptp(centres) * (seed % 2))
    assert (np.sqrt(2 * np.pi) * shares @ np.exp(log_weights) <= np.exp(np.minimum(bounds[:, 0], 100))).all()


@pytest.mark.parametrize("df", [1, 3])
@pytest.mark.parametrize("scale", [2, 30])
@pytest.mark.parametrize("u", [0.3, 70, 1e4])
def test_one_measurement_of_two_heavy_tails(df, scale, u):
    """The oracle runs over z₁ and the noise, on cells that widen away from each factor's peak."""
    gain, law = scale * np.array([[1, 0.6]]), stats.t(df)
    steps = np.sinh(np.arange(-30, 30, 0.4)) / 2
    first, logs = rule(np.union1d(steps, u / scale + steps), law)
    noise, noise_logs = (each[:, None] for each in rule(np.arange(-9.0, 10), stats.norm()))
    second = ((u - noise) / scale - first) / 0.6
    log_masses = logs + noise_logs + law.logpdf(second) + np.log(np.sqrt(2 * np.pi) / gain[0, 1])
    points = np.array(np.broadcast_arrays(first, second)).reshape(2, -1)
    evidence, mean, cov = bayes(points, log_masses.ravel(), np.zeros((1, 2)), np.zeros(1))

    found = ps.Product(factors=[ps.StudentT(df=df, scale=1)] * 2).pair().observed(gain)(np.array([[u]]))
    assert log_evidence(found, gain, u) == pytest.approx(evidence, abs=1e-9)
    assert found.mean[:, 0] == pytest.approx(mean, rel=1e-8, abs=1e-9)
    assert found.cov[..., 0] == pytest.approx(cov, rel=1e-8)


@pytest.mark.parametrize("name", FACTORS)
@pytest.mark.parametrize("gain", [0.05, 3, 1e3])
def test_an_interpolant_is_the_kernel_wherever_it_answers(name, gain):
    factor = pair_of([name, name]).factors[0]
    kernel, rng = factor.source.observed(np.array([[gain]])), np.random.default_rng(0)
    u = rng.choice(gain * factor.landmarks, (1, 2000)) + np.sinh(
        rng.uniform(-8, 8, 2000) * rng.choice([1, 4], 2000)
    )
    found, exact = interpolant(kernel, gain * factor.landmarks)(u), kernel(u)
    answers = ~np.isnan(found.penalty)
    assert answers.mean() > 0.2
    for mine, true, unit in zip(found, exact, (1, 1 / gain, gain**-2), strict=True):
        assert mine[..., answers] == pytest.approx(true[..., answers], rel=1e-9, abs=1e-10 * unit)


def test_the_integral_can_be_stopped_within_one_observation():
    def stop(_):
        raise Cancelled

    kernel = HubbardStratonovich(pair_of(PAIRS[0]).factors, GAINS["one row"])
    with watched_by(stop), pytest.raises(Cancelled):
        kernel(np.zeros((1, 1)))


def test_what_one_measurement_remembers_is_what_it_would_compute():
    pair, gain = pair_of(["student", "student"]), GAINS["one row"]
    kernel, u = pair.observed(gain), np.array([[3, -40, 0.5, 3, 700]])
    kernel(u[:, 1:3]).mean[:] = np.nan
    for mine, true in zip(kernel(u), HubbardStratonovich(pair.factors, gain)(u), strict=True):
        assert mine == pytest.approx(true, rel=1e-9)
