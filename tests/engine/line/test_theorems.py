"""Theorem 1 and Lemma 2 of Gribonval and Machart, for every 1-D family."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import priorscope as ps
from families import HEAVY, LOG_CONCAVE, PRIORS

NOISE = 0.6


@pytest.fixture(params=PRIORS)
def estimator(request):
    return ps.Estimator(PRIORS[request.param], noise_std=NOISE)


def test_psi_minimises_the_objective(estimator):
    image = estimator.psi([-30, 30])
    for y in (-1.3, 0.2, 1.9):
        found = optimize.minimize_scalar(
            lambda z, y=y: (y - z) ** 2 / (2 * NOISE**2) + estimator.phi(z),
            bounds=image,
            options={"xatol": 1e-9},
        )
        assert found.x == pytest.approx(estimator.psi(y), abs=1e-5)


def test_psi_inverse_undoes_psi(estimator):
    y = np.linspace(-2.5, 2.5, 41)
    assert estimator.psi_inverse(estimator.psi(y)) == pytest.approx(y, abs=1e-8)


def test_the_penalty_is_unique_up_to_a_constant(estimator):
    ends = estimator.psi([-1, 1.5])
    area = integrate.tanhsinh(lambda z: estimator.psi_inverse(z) - z, *ends, atol=1e-11).integral
    assert area == pytest.approx(NOISE**2 * np.diff(estimator.phi(ends)).item(), abs=1e-8)


def test_the_derivatives_of_the_penalty_match_its_differences(estimator):
    y = np.linspace(-1, 1.5, 9)
    z, step = estimator.psi(y), 1e-4 * estimator.posterior_cov(y)
    for function, derivative in (
        (estimator.phi, estimator.grad_phi),
        (estimator.grad_phi, estimator.hess_phi),
    ):
        difference = (function(z + step) - function(z - step)) / (2 * step)
        assert difference == pytest.approx(derivative(z), rel=1e-5, abs=1e-5)


def test_phi_is_nonconvex_exactly_where_the_evidence_is_not_log_concave(estimator):
    y, step = np.linspace(-2, 3, 251), 1e-2
    below, middle, above = (estimator.log_evidence(y + k * step) for k in (-1, 0, 1))
    bend = (below - 2 * middle + above) / step**2
    clear = np.abs(bend) > 1e-3
    flagged = np.array(
        [any(low < each < high for low, high in estimator.nonconvex_intervals()) for each in y]
    )

    assert (flagged == (bend > 0))[clear].all()
    # φ against its own chords, from its values alone.
    left, right = estimator.psi(y - step), estimator.psi(y + step)
    rise = estimator.phi((left + right) / 2) - (estimator.phi(left) + estimator.phi(right)) / 2
    assert (flagged == (rise > 0))[np.abs(bend) > 1e-2].all()
    if (bend > 1e-3).any():
        assert not estimator.is_convex()


@pytest.mark.parametrize("name", LOG_CONCAVE)
@pytest.mark.parametrize("noise", [1e-3, 0.03, 1, 30, 1e3])
def test_a_log_concave_prior_is_never_flagged(name, noise):
    # Mixing the prior with itself hides that it is log-concave, so the search really runs.
    disguised = ps.Mixture(weights=[1, 2], components=[PRIORS[name]] * 2)
    assert ps.Estimator(disguised, noise_std=noise).nonconvex_intervals() == []


@pytest.mark.parametrize("name", HEAVY)
@pytest.mark.parametrize("noise", [1e-3, 1, 1e3])
def test_a_heavy_tail_fails_out_to_infinity(name, noise):
    estimator = ps.Estimator(PRIORS[name], noise_std=noise)
    start, end = estimator.nonconvex_intervals()[-1]

    assert end == np.inf
    assert estimator.posterior_cov(start) / noise**2 == pytest.approx(1, abs=1e-6)
    assert estimator.critical_noise() == np.inf


@pytest.mark.parametrize("name", [name for name in PRIORS if name not in [*HEAVY, "bernoulli-laplace"]])
def test_the_critical_noise_separates_failure_from_convexity(name):
    critical = ps.Estimator(PRIORS[name], noise_std=1).critical_noise()
    if name in LOG_CONCAVE:
        assert critical == 0
    else:
        assert not ps.Estimator(PRIORS[name], noise_std=critical * 0.9999).is_convex()
        assert ps.Estimator(PRIORS[name], noise_std=critical * 1.0001).is_convex()


@pytest.mark.parametrize("share", [0.5, 1e-3, 1e-100])
def test_two_atoms_turn_convex_at_half_their_distance(share):
    estimator = ps.Estimator(ps.Binary(low=1, high=4, share=share), noise_std=1, A=-2)
    assert estimator.critical_noise() == pytest.approx(3, rel=1e-6)


def test_a_rare_wide_component_is_found_far_from_the_bulk():
    parts = [ps.Gaussian(std=1), ps.Gaussian(std=1.01)]
    estimator = ps.Estimator(ps.Mixture(weights=[1, 1e-200], components=parts), noise_std=0.1)
    [(low, high)] = [each for each in estimator.nonconvex_intervals() if each[0] > 0]

    narrow, wide = np.hypot([1, 1.01], 0.1)
    takeover = optimize.brentq(
        lambda y: stats.norm.logpdf(y, scale=narrow) - stats.norm.logpdf(y, scale=wide) - np.log(1e-200),
        0,
        1e4,
    )
    assert 200 < low < takeover < high < low + 5


@pytest.mark.parametrize("seed", range(12))
def test_the_search_agrees_with_a_dense_scan_on_random_drawings(seed):
    rng = np.random.default_rng(seed)
    count, noise = rng.integers(5, 120), 10 ** rng.uniform(-2, 0)
    drawing = ps.Drawn(z=np.sort(rng.uniform(-3, 3, count)), density=np.maximum(rng.normal(1, 1, count), 0))
    prior = ps.Mixture(weights=[5, rng.random()], components=[drawing, ps.Atoms(points=[1], weights=[1])])
    estimator = ps.Estimator(prior, noise_std=noise)
    y = np.linspace(-5, 5, 20_001)
    excess = estimator.posterior_cov(y) / noise**2 - 1
    flagged = np.searchsorted(np.ravel(estimator.nonconvex_intervals()), y) % 2 == 1

    assert (flagged == (excess > 0))[np.abs(excess) > 1e-6].all()


def test_the_penalty_takes_its_limits_on_the_edge_of_the_image():
    atoms = ps.Estimator(ps.Binary(low=-1, high=1, share=0.25), noise_std=0.1)
    uniform = ps.Estimator(ps.Uniform(low=0, high=1), noise_std=0.1)
    normaliser = np.log(0.1 * np.sqrt(2 * np.pi))

    assert atoms.phi([-1, 1, 1.001]) == pytest.approx(
        [normaliser - np.log(0.75), normaliser - np.log(0.25), np.inf]
    )
    assert atoms.phi(1 - 1e-13) == pytest.approx(atoms.phi(1))
    assert atoms.psi_inverse([-1, 1, 2]) == pytest.approx([-np.inf, np.inf, np.nan], nan_ok=True)
    assert uniform.phi(0) == np.inf
    # Next to a wall the posterior is exponential, and φ is its relative entropy.
    assert uniform.phi(1e-12) == pytest.approx(normaliser - np.log(1e-12) - 1, abs=1e-8)
