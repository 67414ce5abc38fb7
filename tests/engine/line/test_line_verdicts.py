"""No tolerance decides a 1-D verdict, an interval's end or σ*, at weak noise or strong."""

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

import priorscope as ps
from exact_evidence import excess, sign
from priorscope.line.by_parts import ByParts
from priorscope.priors import Profile

INF = np.inf


def mix(*components, weights=None):
    return ps.Mixture(weights=weights or [1] * len(components), components=components)


def spike(at):
    return ps.Atoms(points=[at], weights=[1])


def random_prior(rng):
    def part():
        at, size = rng.uniform(-3, 3), 10 ** rng.uniform(-0.7, 0.4)
        return [
            spike(at),
            ps.Gaussian(mean=at, std=size),
            ps.Gaussian(mean=at, std=size),
            ps.Uniform(low=at, high=at + 2 * size),
            ps.Drawn(z=at + size * np.arange(5), density=rng.integers(1, 4, 5)),
            ps.Exponential(loc=at, scale=size, leftward=bool(rng.integers(2))),
            ps.Laplace(loc=at, scale=size),
        ][rng.integers(7)]

    count = rng.integers(2, 4)
    return mix(*(part() for _ in range(count)), weights=list(10 ** rng.uniform(-2, 0, count)))


def assert_ends_are_zeros(prior, noise, within=1e-5):
    intervals = ps.Estimator(prior, noise).nonconvex_intervals()
    for low, high in intervals:
        for end, inward in ((low, 1), (high, -1)):
            if np.isfinite(end):
                step = inward * min(within * (noise + abs(end)), (high - low) / 4)
                assert (sign(prior, end - step, noise), sign(prior, end + step, noise)) in ((-1, 1), (0, 0))
    return intervals


@pytest.mark.parametrize("seed", range(16))
def test_every_failure_is_confirmed_and_none_is_missed(seed):
    rng = np.random.default_rng(seed)
    prior, noise = random_prior(rng), 10 ** rng.uniform(-1.7, 0.7)
    ends = np.ravel(assert_ends_are_zeros(prior, noise))
    for y in rng.uniform(-8, 8, 30) * (1 + noise):
        assert sign(prior, y, noise) in (0, 1 if np.searchsorted(ends, y) % 2 else -1)


@pytest.mark.parametrize("seed", range(16))
def test_the_verdict_is_monotone_in_the_noise_and_agrees_with_the_critical_noise(seed):
    prior = random_prior(np.random.default_rng(seed))
    critical = ps.Estimator(prior, 1).critical_noise()
    near = critical * np.array([0.9999, 1.0001]) if 0 < critical < INF else []
    for noise in [*np.geomspace(1e-8, 1e4, 9), *near]:
        assert ps.Estimator(prior, noise).is_convex() == (noise > critical)


FOR_EVER = {
    "spike and slab": (ps.BernoulliLaplace(share=0.1, scale=1), [True, True]),
    "a spike to one side": (mix(spike(1), ps.Laplace(scale=1)), [False, True]),
    "a faint spike": (mix(spike(2), ps.Exponential(loc=2, scale=1), weights=[1e-12, 1]), [False, True]),
    "Gaussian and Laplace": (mix(ps.Gaussian(std=1), ps.Laplace(scale=1)), [True, True]),
    "two Laplace widths": (mix(ps.Laplace(scale=1), ps.Laplace(scale=0.99)), [True, True]),
    "drawn over": (
        mix(ps.Cut(prior=ps.Laplace(scale=1), gaps=[[0, 1]]), ps.Drawn(z=[0, 0.5, 1], density=[1, 2, 1])),
        [False, True],
    ),
    "shape one": (mix(spike(0), ps.GeneralizedGaussian(shape=1, scale=2)), [True, True]),
    "a typed slab": (mix(spike(0), ps.Formula(expression="exp(-abs(z))")), [True, True]),
    "typed whole": (ps.Formula(expression="exp(-abs(z))+exp(-z^2)"), [True, True]),
    "a log-convex exponential tail": (stats.gamma(0.5), [False, True]),
    "inverse Gaussian": (stats.invgauss(1), [False, True]),
}


@pytest.mark.parametrize("name", FOR_EVER)
@pytest.mark.parametrize("noise", [1e-4, 1, 150])
def test_a_failure_that_only_fades_runs_to_infinity(name, noise):
    prior, sides = FOR_EVER[name]
    estimator = ps.Estimator(prior, noise)
    intervals = estimator.nonconvex_intervals()

    assert np.isinf([intervals[0][0], intervals[-1][1]]).tolist() == sides
    assert estimator.critical_noise() == INF
    assert not estimator.is_convex()


@pytest.mark.parametrize(
    "prior",
    [
        mix(spike(-1), ps.Exponential(scale=1)),
        mix(ps.Laplace(loc=-3, scale=1), ps.Laplace(loc=3, scale=1)),
        mix(spike(0), stats.logistic()),
        mix(spike(0), stats.gamma(3), weights=[1, 1e-9]),
    ],
)
def test_an_exponential_tail_whose_outermost_part_is_concave_turns_convex(prior):
    critical = ps.Estimator(prior, 1).critical_noise()
    assert 0 < critical < INF
    assert np.isfinite(ps.Estimator(prior, 0.9 * critical).nonconvex_intervals()).all()
    assert ps.Estimator(prior, 1.001 * critical).is_convex()


@pytest.mark.parametrize(
    ("prior", "noise"),
    [
        (ps.BernoulliLaplace(share=0.1, scale=1).expanded(), 60),
        (ps.BernoulliLaplace(share=0.9, scale=1).expanded(), 2.5),
        (mix(spike(0.2), ps.Uniform(low=-1, high=1)), 0.02),
        (mix(ps.Uniform(low=-1, high=1), ps.Uniform(low=0, high=2), weights=[1, 3]), 0.02),
        (mix(ps.Gaussian(std=1), ps.Drawn(z=[-2, 0, 1, 3], density=[1, 5, 2, 3])), 1e-6),
        (ps.Drawn(z=[0, 1, 2, 3, 4], density=[2, 1, 1, 3, 3]), 0.02),
        (mix(ps.Gaussian(mean=-3, std=1), ps.Gaussian(mean=3, std=1)), 1e-9),
        (mix(ps.Gaussian(mean=-3, std=0.5), ps.Laplace(loc=3, scale=1)), 1e-7),
    ],
)
def test_an_end_is_a_zero_of_the_excess_however_faint_that_is(prior, noise):
    assert assert_ends_are_zeros(prior, noise, within=1e-7)


@pytest.mark.parametrize("noise", [1e-3, 1e-6, 1e-9])
def test_weak_noise_shows_the_curvature_of_a_density_known_by_its_values(noise):
    student = ps.Estimator(ps.StudentT(df=4, scale=1), noise).nonconvex_intervals()
    [(low, high)] = ps.Estimator(ps.Formula(expression="exp(-z^4+z^2)"), noise).nonconvex_intervals()

    assert np.ravel(student) == pytest.approx([-INF, -2, 2, INF], rel=1e-4)
    assert [low, high] == pytest.approx([-(6**-0.5), 6**-0.5], rel=1e-4)


@pytest.mark.parametrize("count", [8, 16, 64])
def test_even_levels_turn_convex_when_their_ripple_loses_to_their_ends(count):
    prior = ps.Levels(count=count, spacing=1)
    critical = optimize.brentq(lambda noise: sign(prior.expanded(), 0, noise), 0.6, 3, xtol=1e-7)

    assert ps.Estimator(prior, 1).critical_noise() == pytest.approx(critical, rel=1e-6)
    assert_ends_are_zeros(prior.expanded(), 0.98 * critical)


@pytest.mark.parametrize("tilt", [0, 0.3])
def test_the_score_of_even_levels_ripples_with_their_excess(tilt):
    """Were it smooth, the search would chase the mismatch until it ran out of samples."""
    points, u = 0.9 * np.arange(-15, 16), np.linspace(0.05, 0.8, 4)
    profile = Profile(ps.Atoms(points=points, weights=np.exp(tilt * points)))

    def exact(at):
        weights = [mpmath.exp(tilt * mpmath.mpf(z) - (mpmath.mpf(at) - z) ** 2 / 2) for z in points]
        mean, square = (
            mpmath.fdot(weights, [mpmath.mpf(z) ** k for z in points]) / sum(weights) for k in (1, 2)
        )
        return float(mean - at - tilt), float(square - mean**2 - 1)

    with mpmath.workdps(40):
        ripple, curvature = np.array([exact(each) for each in u]).T
    readings = ByParts(profile, 1).read(u)
    assert readings.score - tilt == pytest.approx(ripple, abs=1e-14)
    assert readings.excess == pytest.approx(curvature, abs=1e-14)


@pytest.mark.parametrize("prior", [stats.geom(0.6), stats.poisson(2)])
def test_a_lattice_without_end_ripples_for_ever(prior):
    estimator = ps.Estimator(prior, 30)
    assert not estimator.is_convex()
    assert estimator.critical_noise() == estimator.nonconvex_intervals()[-1][1] == INF


def test_a_ripple_fails_for_ever_on_an_exponential_tail_but_not_on_a_gaussian_one():
    assert ps.Estimator(ps.Formula(expression="exp(-abs(z))*(2+sin(5*z))"), 3).critical_noise() == INF
    assert ps.Estimator(ps.Formula(expression="exp(-z^2/8)*(2+sin(5*z))"), 3).critical_noise() < 1


def test_no_failure_of_a_long_ripple_is_skipped():
    """Away from zero p_Y is an exponential times a ripple of the prior's period."""
    estimator = ps.Estimator(ps.Formula(expression="exp(-abs(z))*(2+sin(2*z))"), 1)
    starts = np.array(estimator.nonconvex_intervals())[:, 0]
    for outward in (starts, -starts[::-1]):
        steps = np.diff(outward[(outward > 20) & (outward < 600)])
        assert len(steps) > 180
        assert steps == pytest.approx(np.pi, abs=1e-4)


def test_no_stretch_of_an_endless_ripple_is_called_convex_for_longer_than_its_period():
    estimator = ps.Estimator(ps.Formula(expression="exp(-abs(z))*(2+cos(z))"), 1)
    starts, ends = np.array(estimator.nonconvex_intervals()).T
    assert (starts[0], ends[-1]) == (-INF, INF)
    assert (starts[1:] - ends[:-1]).max() < 2 * np.pi


def test_a_failure_narrower_than_a_float_is_found_from_the_jump_of_the_score():
    prior = mix(ps.Gaussian(mean=0, std=1), ps.Gaussian(mean=3e9, std=1), weights=[1, 2])
    [(low, high)] = ps.Estimator(prior, 1).nonconvex_intervals()
    assert [low, high] == pytest.approx([1.5e9, 1.5e9])


@pytest.mark.parametrize(
    ("prior", "limit"),
    [
        (ps.GeneralizedGaussian(shape=1.95, scale=1), 1),
        (ps.GeneralizedGaussian(shape=1.9999, scale=1), 1),
        (ps.GeneralizedGaussian(shape=2, scale=2), 2 / 3),
        (stats.weibull_min(1.9), 1),
        (ps.Gaussian(std=20), 400 / 401),
        (stats.chi(3), 1 / 2),
        (ps.Formula(expression="exp(-z^2/2-abs(z)^1.5)"), 1 / 2),
    ],
)
def test_the_lipschitz_constant_takes_the_limit_in_a_tail(prior, limit):
    assert ps.Estimator(prior, 1).lipschitz_constant() == pytest.approx(limit, rel=1e-6)


def test_weak_convexity_keeps_its_digits_under_weak_noise():
    prior = mix(ps.Gaussian(mean=-3, std=1), ps.Gaussian(mean=3, std=1))
    assert ps.Estimator(prior, 1e-8).weak_convexity() == pytest.approx(float(excess(prior, 0, 1e-8)) * 1e16)
