import pickle

import mpmath as mp
import numpy as np
import pytest
from scipy import special

import priorscope as ps
from priorscope.priors import Profile


def mean_by_sum(log_density, z, y, noise):
    return special.softmax(log_density(z) - ((y - z) / noise) ** 2 / 2) @ z


@pytest.mark.parametrize(
    ("expression", "low", "exact", "far"),
    [
        ("exp(-z)-exp(-2*z)", 0, lambda z: mp.exp(-z) - mp.exp(-2 * z), [1e-20, 800]),
        ("tanh(z+2)-tanh(z-2)", None, lambda z: mp.tanh(z + 2) - mp.tanh(z - 2), [-400, 25]),
        ("exp(-z^2/2)*(1+erf(3*z))", None, lambda z: mp.npdf(z) * mp.erfc(-3 * z), [-50, -3]),
        ("erf(z+1)-erf(z-1)", None, lambda z: mp.erf(z + 1) - mp.erf(z - 1), [-30, 8]),
        ("1/(1+e^(-z-3))-1/(1+e^(3-z))", None, lambda z: 1 / (mp.cosh(z) + mp.cosh(3)), [-900, 60]),
        ("1-tanh(z)^2", None, lambda z: mp.sech(z) ** 2, [-500, 20]),
        ("log(1+exp(-z^2))", None, lambda z: mp.log1p(mp.exp(-z * z)), [7, 40]),
        ("z^2/(exp(z)-1)", 0, lambda z: z**2 / mp.expm1(z), [1e-18, 1000]),
    ],
)
def test_cancelling_tails_keep_their_digits_and_their_shape(expression, low, exact, far):
    prior, z = ps.Formula(expression=expression, low=low), np.array([1.0, *far])
    with mp.workdps(450):
        logs = np.array([float(mp.log(exact(mp.mpf(each)) / exact(mp.mpf(1)))) for each in z])
    error = prior.log_density_error(z)

    assert (np.abs(prior.log_density(z) - prior.log_density(z[:1]) - logs) <= error + error[0]).all()
    assert (error < 1e-13 * (1 + np.abs(logs))).all()
    assert prior.is_log_concave
    assert prior.support == (-np.inf if low is None else low, np.inf)


@pytest.mark.parametrize(
    ("expression", "low", "heavy", "order"),
    [
        ("atan(z+1)-atan(z-1)", None, (True, True), 1),
        ("exp(-1/z)/z^4", 0, (False, True), 3),
        ("exp(-log(z)^2/2)/z", 0, (False, True), np.inf),
        ("exp(-abs(z)^0.999)", None, (True, True), np.inf),
        ("exp(-z^2)+1e-30/(1+z^4)", None, (True, True), 3),
        ("(sqrt(z^2+1)-z)^3", 0, (False, True), 2),
        ("exp(-z)/sqrt(z)", 0, (False, False), np.inf),
        ("(2+sin(z))*exp(-abs(z))", None, (False, False), np.inf),
    ],
)
def test_heavy_tails_are_told_from_light_ones(expression, low, heavy, order):
    prior = ps.Formula(expression=expression, low=low)
    profile = Profile(prior)
    assert (profile.heavy_tails, profile.tail_order, prior.is_log_concave) == (heavy, order, False)


@pytest.mark.parametrize("seed", range(12))
def test_no_peak_is_too_narrow_or_distant(seed):
    rng = np.random.default_rng(seed)
    third, width = rng.choice([-1, 1]) * 10 ** rng.uniform(-1, 3), 10 ** rng.uniform(-5, -1)
    share, centre = 10 ** rng.uniform(-4, 0), 3 * third
    t = f"((z-3*({third}))/{width})"
    peak = [f"exp(-{t}^2/2)/sqrt(2*pi)", f"max(0,1-abs({t}))", f"(tanh({t}+1)-tanh({t}-1))/4"][seed % 3]
    prior = ps.Formula(expression=f"exp(-z^2/2)/sqrt(2*pi)+{share / width}*{peak}")

    mean = centre * share / (1 + share)
    assert prior.moments()[0] == pytest.approx(mean, rel=1e-6)
    assert not prior.is_log_concave


@pytest.mark.parametrize(
    ("expression", "log_density", "y"),
    [
        ("exp(-(z^2-400)^2)", lambda z: -((z**2 - 400) ** 2), 19.0),
        ("exp(-z^2/50-1e5*sin(z)^2)", lambda z: -(z**2) / 50 - 1e5 * np.sin(z) ** 2, 17.2),
        (
            "exp(-abs(z))*(1-0.99*exp(-(z-61/3)^2*1e6))",
            lambda z: -z + np.log1p(-0.99 * np.exp(-((z - 61 / 3) ** 2) * 1e6)),
            20.0,
        ),
    ],
)
def test_peaks_and_notches_move_the_mean(expression, log_density, y):
    estimator = ps.Estimator(ps.Formula(expression=expression), 1)
    z = np.linspace(y - 10, y + 10, 200_001)
    assert estimator.psi(y) == pytest.approx(mean_by_sum(log_density, z, y, 1), abs=1e-8)


def test_a_sharp_pole_keeps_its_mass():
    prior = ps.Formula(expression="exp(-abs(z-0.7))*abs(z-0.7)^-0.9")
    assert prior.log_density(np.array([1.7])) == pytest.approx(-1 - np.log(2 * special.gamma(0.1)))


@pytest.mark.parametrize("y", [1e3, 1e5, 1e7, 1e9, 1e15])
def test_the_variance_keeps_its_digits_deep_in_a_tail(y):
    estimator = ps.Estimator(ps.Formula(expression="exp(-z^2/2)"), 1)
    assert estimator.posterior_cov(y) == pytest.approx(0.5, rel=1e-7)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("exp(-z^2)+1e20*exp(-(z-pi)^2*1e40)", "too narrow"),
        ("exp(-abs(z))*log(cosh(cosh(z)))^2", "no finite integral"),
        ("sin(z)^2/z^2", "give it an interval"),
        ("exp(-z^2)*(1-2*exp(-(z-pi)^2*1e8))", "negative"),
    ],
)
def test_what_cannot_be_followed_is_refused(expression, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.Formula(expression=expression)


def test_a_used_cut_of_a_formula_pickles():
    cut = ps.Cut(prior=ps.Formula(expression="1-tanh(z)^2"), gaps=[[0, 1]])
    mean = ps.Estimator(cut, 1).psi(0.3)
    assert ps.Estimator(pickle.loads(pickle.dumps(cut)), 1).psi(0.3) == mean


def test_beyond_the_ripples_that_are_followed_the_mean_is_refused():
    estimator = ps.Estimator(ps.Formula(expression="max(0,cos(z))*exp(-z^2/4)"), 0.3)
    z = np.linspace(11.5 * np.pi, 12.5 * np.pi, 20_001)[1:-1]
    mean = mean_by_sum(lambda z: np.log(np.cos(z)) - z**2 / 4, z, 39, 0.3)
    assert estimator.psi(39.0) == pytest.approx(mean)
    with pytest.raises(ps.InputError, match="ripples"):
        estimator.psi(100.0)


@pytest.mark.parametrize(
    ("roundabout", "plain"),
    [
        ("exp(-max(abs(z),z))", ps.Laplace(scale=1)),
        ("exp(-sqrt(z^2-2*z+1))", ps.Laplace(loc=1, scale=1)),
        ("exp(-abs(z))*max(1,z-(z-1))", ps.Laplace(scale=1)),
        ("sign(z+1)-sign(z-1)", ps.Uniform(low=-1, high=1)),
    ],
)
def test_a_formula_in_which_z_cancels_is_its_plain_form(roundabout, plain):
    y = np.array([-3, 0.8, 5])
    found = ps.Estimator(ps.Formula(expression=roundabout), 0.7).psi(y)
    assert found == pytest.approx(ps.Estimator(plain, 0.7).psi(y), abs=1e-7)


@pytest.mark.parametrize(("text", "depth"), [("cosh(z)", mp.cosh), ("z^8", lambda z: z**8)])
def test_the_variance_keeps_its_digits_far_down_a_steep_tail(text, depth):
    y = np.geomspace(1e6, 1e11, 6)
    _, means, variances = ps.Estimator(ps.Formula(expression=f"exp(-{text})"), 0.25).posterior(y)

    with mp.workdps(50):
        for at, mean, variance in zip(*(map(mp.mpf, each) for each in (y, means, variances)), strict=True):
            steps = [mp.sqrt(variance) * k / 2 for k in range(-24, 25)]
            weights = [mp.exp(depth(mean) - depth(mean + d) + 16 * d * (at - mean - d / 2)) for d in steps]
            first, second = (mp.fdot(weights, [d**k for d in steps]) / sum(weights) for k in (1, 2))
            assert abs((second - first**2) / variance - 1) < 1e-8
