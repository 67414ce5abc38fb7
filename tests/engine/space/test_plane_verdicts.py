"""Verdicts in two and more dimensions, against Hessians that share no code with the engine."""

import copy
import pickle

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import priorscope as ps
from plane_families import BLOBS, COLOURED, MEASUREMENTS, PRIORS

SHEAR = np.array([[1, 0.5], [0, 1]])
LAPLACE = ps.Laplace(scale=1)
BINARY = ps.Binary(low=-1, high=1, share=0.5)


def mixture(weights, means, covs):
    parts = [
        ps.Gaussian(mean=mean, cov=cov) if np.any(cov) else ps.Atoms(points=[mean], weights=[1])
        for mean, cov in zip(means, covs, strict=True)
    ]
    return ps.Mixture(weights=weights, components=parts)


def upright(*components):
    means, variances = zip(*components, strict=True)
    return np.ones(len(means)), np.array(means, float), np.array([np.diag(each) for each in variances], float)


def random_case(seed):
    """Atoms, one covariance, nested covariances, or any."""
    rng = np.random.default_rng(seed)
    dimension, count, kind = rng.choice([2, 2, 3, 5]), rng.integers(2, 6), seed % 4
    factors = rng.normal(size=(count, dimension, dimension)) * 10 ** rng.uniform(-1, 0, (count, 1, 1))
    covs = factors @ factors.mT + 0.01 * np.eye(dimension)
    if kind < 2:
        covs[:] = kind * covs[0]
    if kind == 2:
        covs[0] = covs.sum(axis=0)
        covs[-1] *= rng.integers(2)
    means = rng.normal(size=(count, dimension)) * 10 ** rng.uniform(-1, 0.5)
    A = rng.normal(size=(dimension - (seed % 5 == 0), dimension))
    return (10 ** rng.uniform(-2, 0, count), means, covs), A


def curvature(parts, A, noise, y):
    """The largest eigenvalue of the Hessian of log p_Y, by differences at 120 digits."""
    with mp.workdps(120):
        A, terms = mp.matrix(np.asarray(A, float).tolist()), []
        for weight, mean, cov in zip(*parts, strict=True):
            spread = A * mp.matrix(cov.tolist()) * A.T + mp.mpf(noise) ** 2 * mp.eye(A.rows)
            terms.append((float(weight) / mp.sqrt(mp.det(spread)), A * mp.matrix(mean.tolist()), spread**-1))

        def log_evidence(y):
            return mp.log(sum(w * mp.exp(-((y - m).T * P * (y - m))[0] / 2) for w, m, P in terms))

        return top_curvature(log_evidence, y)


def top_curvature(function, y):
    y, size, step = mp.matrix(y.tolist()), len(y), mp.mpf(10) ** -25
    steps, hessian = step * mp.eye(size), mp.matrix(size)
    for i in range(size):
        for j in range(i + 1):
            corners = (
                a * b * function(y + a * steps[:, i] + b * steps[:, j]) for a in (1, -1) for b in (1, -1)
            )
            hessian[i, j] = hessian[j, i] = sum(corners) / (4 * step**2)
    return max(mp.eigsy(hessian, eigvals_only=True))


def sampled_excess(parts, A, noise, count=4000):
    """The textbook Hessian, at points near and far."""
    weights, means, covs = parts
    rng, spreads = np.random.default_rng(1), A @ covs @ A.T + noise**2 * np.eye(len(A))
    y = (
        rng.normal(size=(count, len(A)))
        @ np.linalg.cholesky(spreads[0]).T
        * np.geomspace(0.3, 100, count)[:, None]
    )
    offsets, precisions = y[:, None] - (means - means.mean(axis=0)) @ A.T, np.linalg.inv(spreads)
    scores = np.einsum("kij,nkj->nki", precisions, offsets)
    logs = np.log(weights) - np.linalg.slogdet(spreads)[1] / 2 - (scores * offsets).sum(axis=2) / 2
    shares = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    scores -= np.einsum("nk,nki->ni", shares, scores)[:, None]
    return np.linalg.eigvalsh(
        np.einsum("nk,nkij->nij", shares, scores[..., None] * scores[:, :, None] - precisions)
    ).max()


def check_mixture(seed):
    parts, A = random_case(seed)
    prior = mixture(*parts)
    critical = ps.Estimator(prior, 1, A=A).critical_noise()
    near = critical * np.array([0.5, 0.999, 1.001, 2]) if 0 < critical < np.inf else []
    for noise in [1e-5, 0.1, 3, 100, *near]:
        verdict = ps.Estimator(prior, noise, A=A).convexity()
        assert verdict.holds == (noise > critical)
        if verdict.holds:
            assert sampled_excess(parts, A, noise) < 0
        else:
            assert curvature(parts, A, noise, verdict.witness) > 0


@pytest.mark.parametrize("seed", range(10))
def test_a_mixture_fails_below_its_critical_noise_at_a_point_that_a_hessian_confirms(seed):
    check_mixture(seed)


@pytest.mark.parametrize(
    "parts",
    [
        upright(([0, 0], [4, 0.04]), ([0, 0], [0.04, 4])),
        upright(([-0.1, 0], [1, 1]), ([0.1, 0], [1, 4])),
        upright(([5, -2], [1.2, 1.2]), ([-2, -2], [0.7, 0.4]), ([0, 1], [0.2, 1.3])),
        upright(([0, 0, 0], [1, 1, 1]), ([0, 0, 0], [1.2, 0.25, 0.25])),
    ],
)
def test_widths_that_tie_out_to_infinity_fail_at_every_noise(parts):
    estimator = ps.Estimator(mixture(*parts), 20)
    verdict = estimator.convexity()
    assert (verdict.holds, verdict.is_proven, estimator.critical_noise()) == (False, True, np.inf)
    assert curvature(parts, estimator.observation.A, 20, verdict.witness) > 0


@pytest.mark.parametrize("noise", [5.33, 5.38, 5.43])
def test_a_failure_at_the_end_of_a_long_ridge_is_found_at_each_noise(noise):
    parts, A = random_case(134)
    assert curvature(parts, A, noise, ps.Estimator(mixture(*parts), noise, A=A).convexity().witness) > 0


def test_a_bounded_part_does_not_mend_a_cross():
    cross = mixture(*upright(([0, 0], [4, 1]), ([0, 0], [1, 4])))
    prior = ps.Mixture.of(
        [(1, cross), (1, PRIORS["laplace box"].replace(factors=[ps.Uniform(low=0, high=1)] * 2))]
    )
    assert ps.Estimator(prior, 1).critical_noise() == np.inf


def test_a_few_atoms_in_many_dimensions_are_judged_in_their_own_plane():
    parts = upright(([1, 1], [0, 0]), ([5, 1], [0, 0]), ([3, 2], [0, 0]))
    lift = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 2)))[0]
    estimator = ps.Estimator(ps.Atoms(points=parts[1] @ lift.T + 1, weights=parts[0]), 1.9)
    assert 1.9 * estimator.critical_noise() == pytest.approx(2, rel=1e-5)
    assert curvature(parts, np.eye(2), 1.9, (estimator.convexity().witness - 1) @ lift) > 0


def test_a_narrow_component_between_two_wide_ones_can_be_hidden():
    parts = upright(([-1, 0], [1, 4]), ([1, 0], [1, 4]), ([0.5, 0], [1, 1]))
    assert ps.Estimator(mixture(*parts), 1).critical_noise() < 5


@pytest.mark.parametrize("noise", [1e-6, 1, 1e4])
def test_two_components_of_one_covariance_have_the_closed_form(noise):
    def estimator(mean):
        return ps.Estimator(mixture(*upright(([-mean, 0], [1, 3]), ([mean, 0], [1, 3]))), noise)

    assert noise * estimator(1.25).critical_noise() == pytest.approx(0.75, rel=1e-5)
    assert estimator(0.99).critical_noise() == 0
    assert estimator(1.25).convexity().is_proven
    assert estimator(0.99).convexity().is_proven


def test_a_round_spike_and_slab_turns_convex_as_its_radial_section_does():
    plane = ps.Estimator(mixture([9, 1], [[0, 0]] * 2, [np.zeros((2, 2)), 9 * np.eye(2)]), 1)
    critical = plane.critical_noise()
    # Across the section, the slab's weight is divided by its width.
    section = ps.Mixture.of(
        [(9, ps.Atoms(points=[0], weights=[1])), (critical / np.hypot(critical, 3), ps.Gaussian(std=3))]
    )
    assert ps.Estimator(section, 1).critical_noise() == pytest.approx(critical, rel=1e-5)


@pytest.mark.parametrize("noise", [0.3, 0.995])
def test_atoms_times_a_density_fail_where_the_density_meets_its_wall(noise):
    estimator = ps.Estimator(ps.Product(factors=[BINARY, ps.Exponential(scale=1)]), noise, A=SHEAR)

    def log_evidence(y):
        total, size = 0, mp.mpf(1.25) / noise**2
        for atom in (-1, 1):
            slope = ((y[0] - atom) / 2 + y[1]) / noise**2 - 1
            height = slope**2 / size / 2 - ((y[0] - atom) ** 2 + y[1] ** 2) / noise**2 / 2
            total += mp.exp(height) * mp.ncdf(slope / mp.sqrt(size))
        return mp.log(total)

    with mp.workdps(90):
        assert top_curvature(log_evidence, estimator.convexity().witness) > 0


def test_a_gaussian_factor_is_only_more_noise():
    estimator = ps.Estimator(ps.Product(factors=[BINARY, ps.Gaussian(std=2)]), 1, A=SHEAR)
    spread = estimator.critical_noise() ** 2 * np.eye(2) + 4 * np.outer(SHEAR[:, 1], SHEAR[:, 1])
    assert np.linalg.inv(spread)[0, 0] == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    ("share", "weight"), [(0.1, 0.5), (0.5, 0.5), (0.9, 0.5), (0.5, 0.9), (0.1, -3), (0.5, 1)]
)
def test_one_measurement_of_a_sparse_pair_fails_for_ever_where_its_second_exponential_adds(share, weight):
    def log_evidence(y):
        """Of Laplace densities of scales 1 and b, each absent or present. Their sum is a signed mixture."""
        b, p = abs(mp.mpf(weight)) + mp.mpf(10) ** -30, mp.mpf(share)

        def blurred(scale):
            sides = (mp.exp(-x / scale) * mp.ncdf(x - 1 / scale) for x in (y[0], -y[0]))
            return mp.exp(1 / scale**2 / 2) * sum(sides) / 2 / scale

        both = (blurred(mp.mpf(1)) - b**2 * blurred(b)) / (1 - b**2)
        return mp.log(
            (1 - p) ** 2 * mp.npdf(y[0]) + p * (1 - p) * (blurred(mp.mpf(1)) + blurred(b)) + p**2 * both
        )

    with mp.workdps(150):
        lasts = top_curvature(log_evidence, np.array([60.0])) > 0
    estimator = ps.Estimator(
        ps.Product(factors=[ps.BernoulliLaplace(share=share, scale=1)] * 2), 1, A=[[1, weight]]
    )
    assert any(np.isinf(estimator.nonconvex_intervals()).flat) == lasts
    if lasts:
        assert estimator.critical_noise() == np.inf
        assert not ps.Estimator(estimator.prior, 300, A=[[1, weight]]).is_convex()


def test_a_factor_that_fails_for_ever_does_so_under_coupled_noise():
    prior = ps.Product(factors=[ps.BernoulliLaplace(share=0.1, scale=1), LAPLACE], angle=20)
    estimator = ps.Estimator(prior, 500, A=SHEAR)
    assert (estimator.is_convex(), estimator.critical_noise()) == (False, np.inf)


def test_a_search_that_finds_nothing_says_so():
    verdict = ps.Estimator(ps.Product(factors=[BINARY, LAPLACE]), 3, A=SHEAR).convexity()
    assert (bool(verdict), verdict.is_proven, verdict.witness) == (True, False, None)
    assert 1e3 < verdict.reach < np.inf


@pytest.mark.parametrize(
    ("prior", "holds"),
    [
        (ps.Product(factors=[LAPLACE, LAPLACE]), {"squared": False, "absolute": False, "convex": True}),
        (PRIORS["gaussian"], {"squared": True, "absolute": True, "convex": True}),
        (BLOBS, {"squared": False, "absolute": False, "convex": False}),
        # Their seen parts hide each other only while the outer two cannot be tilted above the middle one.
        (
            mixture(
                *upright(
                    ([-0.5, -1], [0.2, 0.2]),
                    ([-1, 2], [0.2, 0.2]),
                    ([0, 2], [0.2, 0.2]),
                    ([1, 0], [0.2, 0.2]),
                )
            ),
            {"squared": False, "convex": False},
        ),
    ],
)
def test_each_h_has_a_verdict_of_its_own(prior, holds):
    estimator = ps.Estimator(prior, 0.5, A=[[1, 0.5]])
    rng = np.random.default_rng(0)
    z, step = rng.uniform(-4, 4, (300, 2)), rng.normal(0, 0.1, (300, 2))
    for h, expected in holds.items():
        left, middle, right = (estimator.phi(z + side * step, h) for side in (-1, 0, 1))
        assert estimator.is_convex(h) == (middle <= (left + right) / 2 + 1e-8).all() == expected


@pytest.mark.parametrize("width", [1e-3, 1, 1e3])
def test_the_hessian_for_a_wide_A_holds_in_mixed_units(width):
    """On the curve of ψ it is f″ + m′² along z₁, for f the 1-D penalty and m the regression line."""
    atoms = ps.Atoms(points=[[-width, -3 / width], [width, 3 / width]], weights=[1, 2])
    line = ps.Estimator(ps.Binary(low=-width, high=width, share=2 / 3), width)
    z, slope = width * np.array([0.3, 1 - 1e-7]), 3 / width**2
    found = ps.Estimator(atoms, width, A=[[1, 0]]).hess_phi(np.outer(z, [1, slope]))
    assert found[:, 0, 0] == pytest.approx(line.hess_phi(z) + slope**2, rel=1e-5)
    assert found[:, 0, 1] == pytest.approx([-slope] * 2, rel=1e-3)


def test_a_straight_curve_of_psi_keeps_any_convex_distance_convex():
    estimator = ps.Estimator(ps.Product(factors=[LAPLACE, LAPLACE]), 0.5, A=[[1, 1]])
    assert estimator.is_convex("squared")
    assert estimator.is_convex(lambda z, psi: (z - psi) ** 4)
    assert not estimator.is_convex(lambda z, psi: np.log1p((z - psi) ** 2))


@pytest.mark.parametrize("noise", [1e-5, 0.03, 1, 1e4])
@pytest.mark.parametrize(
    ("prior", "A", "holds"),
    [
        (mixture(*upright(([-50, 0], [1, 1]), ([50, 0], [1, 4]))), np.eye(2), False),
        (mixture(*upright(([-50, 0], [1, 1]), ([50, 0], [1, 4]))), SHEAR, False),
        (mixture(*upright(([-50, 0], [1, 4]), ([50, 0], [2, 4]))), SHEAR, True),
        (ps.Gaussian(mean=[0, 0], cov=[[1, 1e-10], [1e-10, 1]]), np.eye(2), False),
        (ps.Product(factors=[ps.Gaussian(std=1)] * 2, angle=30), SHEAR, True),
        (ps.Product(factors=[LAPLACE, ps.Gaussian(std=1)]), SHEAR, True),
        (ps.Product(factors=[LAPLACE, LAPLACE]), SHEAR, False),
        (ps.Product(factors=[LAPLACE, LAPLACE], angle=20), np.eye(2), False),
        (ps.Painted(origin=[0, 0], spacing=1, weights=np.outer([1, 0, 3], [2, 5, 1])), np.eye(2), True),
    ],
)
def test_separability_does_not_depend_on_the_level_of_the_noise(prior, A, holds, noise):
    assert ps.Estimator(prior, noise, A=A).is_separable() == holds


def test_the_lipschitz_constant_is_the_steepest_gradient_under_coloured_noise():
    """ψ(y) = tanh(AᵀΣ⁻¹y)."""
    estimator = ps.Estimator(BINARY, A=[[1], [-3]], noise_cov=COLOURED)
    gradient = np.linalg.solve(COLOURED, [1, -3])
    assert estimator.lipschitz_constant() == pytest.approx(np.linalg.norm(gradient))


@pytest.mark.parametrize(
    ("prior", "given"),
    [
        *zip(PRIORS.values(), [*MEASUREMENTS.values(), {"noise_std": 1}], strict=True),
        (stats.gamma(3), {"noise_std": 1}),
        (ps.Formula(expression="exp(-z^4)"), {"A": [[1], [2]], "noise_cov": COLOURED}),
    ],
)
def test_an_estimator_pickles_and_copies_before_and_after_use(prior, given):
    estimator = ps.Estimator(prior, **given)
    y, fresh = np.full(estimator.observation.rows, 0.3), pickle.dumps(estimator)
    psi, convex = estimator.psi(y), estimator.is_convex()
    for twin in (pickle.loads(fresh), pickle.loads(pickle.dumps(estimator)), copy.deepcopy(estimator)):
        assert np.array_equal(twin.psi(y), psi)
    assert twin.is_convex() == convex
