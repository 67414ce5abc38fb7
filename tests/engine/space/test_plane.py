"""Corollaries 1 and 2, Theorem 2 and Lemma 2, for y = Az + b."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import priorscope as ps
from plane_families import BLOBS, COLOURED, MEASUREMENTS, PAINTING, PRIORS
from priorscope.arrays import lattice
from priorscope.matrices import rotation


def observed(estimator, *z):
    return np.array(z) @ estimator.observation.A.T


def brute_force(points, log_masses, estimator, y):
    """Bayes' rule on a cloud of weighted points."""
    observation = estimator.observation
    white = np.linalg.solve(
        factor := np.linalg.cholesky(observation.noise_cov), (y - points @ observation.A.T).T
    )
    logs = log_masses + stats.norm.logpdf(white).sum(axis=0) - np.log(np.diag(factor)).sum()
    weights = special.softmax(logs)
    return special.logsumexp(logs), weights @ points, np.cov(points.T, aweights=weights, bias=True)


def gauss_nodes(edges, distribution):
    roots, weights = np.polynomial.legendre.leggauss(12)
    widths = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + widths * (roots + 1)).ravel()
    return nodes, np.log(widths * weights).ravel() + distribution.logpdf(nodes)


@pytest.mark.parametrize("measurement", MEASUREMENTS)
@pytest.mark.parametrize("noise_factor", [0.08, 1, 6])
def test_a_product_matches_a_plain_double_integral(measurement, noise_factor):
    given = dict(MEASUREMENTS[measurement])
    key = "noise_std" if "noise_std" in given else "noise_cov"
    given[key] = np.multiply(given[key], noise_factor if key == "noise_std" else noise_factor**2)
    estimator = ps.Estimator(PRIORS["laplace box"], **given)
    reach = np.concatenate([np.arange(0, 8, 0.04), np.arange(8, 60.0)])
    first = gauss_nodes(0.3 + np.unique([-reach, reach]), stats.laplace(0.3, 0.8))
    second = gauss_nodes(np.linspace(-1.5, 1, 25 if noise_factor >= 1 else 50), stats.uniform(-1.5, 2.5))
    points = np.stack(np.meshgrid(first[0], second[0]), axis=-1).reshape(-1, 2) @ rotation(25).T
    log_masses = (first[1] + second[1][:, None]).ravel()

    y = observed(estimator, 2.2, 2.1)
    for found, exact in zip(
        estimator.posterior(y), brute_force(points, log_masses, estimator, y), strict=True
    ):
        assert found == pytest.approx(exact, rel=1e-8, abs=1e-9)


def hidden_gaussian(mean=0.0, std=1.0):
    """Shape 2 is a Gaussian that the engine does not recognise, so it takes the general path."""
    return ps.GeneralizedGaussian(shape=2, loc=mean, scale=np.sqrt(2) * std)


@pytest.mark.parametrize("measurement", MEASUREMENTS)
@pytest.mark.parametrize("noise", [0.01, 1, 100])
def test_hidden_gaussians_give_the_closed_form(measurement, noise):
    A = MEASUREMENTS[measurement].get("A", [[1, 0.3], [0, 1]])

    def estimator(slab):
        spiked = ps.Mixture(weights=[1, 1], components=[slab, ps.Atoms(points=[-2, 3], weights=[1, 2])])
        return ps.Estimator(ps.Product(factors=[spiked, slab], angle=-40), noise * np.abs(A).max(), A=A)

    general = estimator(hidden_gaussian())
    y = observed(general, [0, 0], [1, -2], [-4, 2.5], [30, 45])
    for found, exact in zip(general.posterior(y), estimator(ps.Gaussian(std=1)).posterior(y), strict=True):
        assert found == pytest.approx(exact, rel=1e-7, abs=1e-8)


@pytest.mark.parametrize("measurement", MEASUREMENTS)
@pytest.mark.parametrize("noise", [1e-4, 0.3, 100])
@pytest.mark.parametrize("order", [1, -1])
def test_a_density_beside_gaussians_and_atoms_gives_the_closed_form(measurement, noise, order):
    A = MEASUREMENTS[measurement].get("A", [[1, 0.3], [0, 1]])
    plain = ps.Mixture.of([(1, ps.Gaussian(mean=1, std=0.4)), (2, ps.Atoms(points=[-2, 3], weights=[1, 2]))])
    general, closed = (
        ps.Estimator(ps.Product(factors=[other, plain][::order], angle=15), noise * np.abs(A).max(), A=A)
        for other in (hidden_gaussian(), ps.Gaussian(std=1))
    )
    y = observed(general, *np.random.default_rng(0).normal(0, 3, (40, 2)))
    for found, exact in zip(general.posterior(y), closed.posterior(y), strict=True):
        assert found == pytest.approx(exact, rel=1e-7, abs=1e-8 * min(noise, 1) ** 2)


@pytest.mark.parametrize("correlation", [0.1, -0.7, 0.96])
@pytest.mark.parametrize("noise", [0.02, 0.15])
def test_weak_noise_misses_no_distant_mode_of_a_product(correlation, noise):
    def estimator(gaussian):
        humps = ps.Mixture.of([(1, gaussian(mean=-2, std=0.1)), (3, gaussian(mean=2, std=0.2))])
        cov = noise**2 * np.array([[1, correlation], [correlation, 1]])
        return ps.Estimator(ps.Product(factors=[humps, gaussian(std=1)]), noise_cov=cov)

    y = np.column_stack([np.linspace(-4, 4, 161), np.random.default_rng(0).uniform(-5, 5, 161)])
    for found, exact in zip(
        estimator(hidden_gaussian).posterior(y), estimator(ps.Gaussian).posterior(y), strict=True
    ):
        assert found == pytest.approx(exact, rel=1e-7, abs=1e-8 * noise**2)


@pytest.mark.parametrize("seed", range(40))
def test_a_product_with_many_atoms_is_the_mixture_of_its_lines(seed):
    """Between two atoms the posterior can have two peaks, far apart and far from y."""
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(0, 3, 13), 10 ** rng.uniform(-3, 0, 13)
    spread = [ps.Laplace(scale=1), ps.Exponential(loc=0, scale=0.3), ps.Uniform(low=-1, high=1)][seed % 3]
    A = rng.normal(size=(1 + (seed % 4 > 0), 2)) * 10 ** rng.uniform(0.5, 2)
    whole = ps.Product(factors=[spread, ps.Atoms(points=points, weights=weights)])
    lines = [ps.Product(factors=[spread, ps.Atoms(points=[each], weights=[1])]) for each in points]
    y = rng.normal(0, 5, (300, 2)) @ A.T
    found, exact = (
        ps.Estimator(each, 1, A=A).posterior(y)
        for each in (whole, ps.Mixture(weights=weights, components=lines))
    )
    assert found.log_evidence == pytest.approx(exact.log_evidence, rel=1e-9, abs=1e-9)
    assert found.mean == pytest.approx(exact.mean, abs=1e-7)


@pytest.mark.parametrize("measurement", MEASUREMENTS)
def test_a_painting_is_its_mixture_of_gaussians(measurement):
    cells = np.argwhere(PAINTING.weights)
    parts = [ps.Gaussian(mean=PAINTING.origin + 0.3 * cell[::-1], cov=0.09 * np.eye(2)) for cell in cells]
    spelt_out = ps.Mixture(weights=PAINTING.weights[PAINTING.weights > 0], components=parts)
    painted, mixed = (ps.Estimator(prior, **MEASUREMENTS[measurement]) for prior in (PAINTING, spelt_out))
    y = observed(painted, *np.random.default_rng(0).normal(size=(60, 2)) * np.geomspace(1, 1e4, 60)[:, None])

    for found, exact in zip(painted.posterior(y), mixed.posterior(y), strict=True):
        assert found == pytest.approx(exact, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("other", [ps.StudentT(df=3, scale=0.6), ps.Laplace(scale=1), ps.Horseshoe(scale=1)])
def test_one_measurement_of_a_heavy_tail_fails_out_to_infinity(other):
    estimator = ps.Estimator(ps.Product(factors=[ps.StudentT(df=3, scale=0.6), other]), 0.5, A=[[1, 0.6]])
    (first, left), (right, last) = estimator.nonconvex_intervals()
    assert (first, left, last) == pytest.approx((-np.inf, -right, np.inf), rel=1e-5)


def test_far_out_one_of_two_heavy_tails_explains_the_measurement():
    """Their shares tend to those of the tails of z₁ and of 0.6·z₂."""
    student = stats.t(3, scale=0.6)
    estimator = ps.Estimator(ps.Product(factors=[ps.StudentT(df=3, scale=0.6)] * 2), 0.5, A=[[1, 0.6]])
    y = np.geomspace(1e5, 1e8, 4)
    found = estimator.posterior(y[:, None])
    assert found.log_evidence == pytest.approx(student.logpdf(y) + np.log(1 + 0.6**3), abs=1e-7)
    assert found.mean[:, 0] == pytest.approx(y / (1 + 0.6**3), rel=1e-7)


def test_arms_that_one_measurement_cannot_tell_apart_are_quickly_found_convex():
    arms = [ps.Gaussian(mean=[0, 0], cov=np.diag(each)) for each in ([4, 0.04], [0.04, 4])]
    estimator = ps.Estimator(ps.Mixture(weights=[1, 1], components=arms), 0.3, A=[[1, 1]])
    assert estimator.is_convex()
    assert len(estimator.judge.survey.samples.u) < 1000


def test_a_painting_on_its_own_lattice_matches_point_by_point():
    kernel = ps.Estimator(PAINTING, 0.03, A=[[1, 0.9], [-0.4, 1.2]]).problem.kernel
    axes = np.linspace(-400, 400, 30), np.linspace(-300, 500, 20)
    for found, exact in zip(kernel.on_lattice(*axes), kernel(kernel.to_u @ lattice(*axes)), strict=True):
        assert found == pytest.approx(exact, rel=1e-10, abs=1e-10)


def minimise_from_afar(estimator, y, **choice):
    precision = np.linalg.inv(estimator.observation.noise_cov)

    def objective(z):
        residual = y - estimator.observation.A @ z
        return residual @ precision @ residual / 2 + estimator.phi(z, **choice)

    start = np.array([-1.1, -0.85])
    options = {"xatol": 1e-4, "fatol": 1e-7, "initial_simplex": start + 0.3 * np.eye(3, 2)}
    return optimize.minimize(objective, start, method="Nelder-Mead", options=options).x


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("measurement", MEASUREMENTS)
def test_psi_minimises_the_objective(name, measurement):
    estimator = ps.Estimator(PRIORS[name], **MEASUREMENTS[measurement])
    y = observed(estimator, 1.2, 0.7)
    assert minimise_from_afar(estimator, y) == pytest.approx(estimator.psi(y), abs=5e-4)


@pytest.mark.parametrize("name", ["blobs", "atoms", "painting", "laplace box"])
@pytest.mark.parametrize("h", ["absolute", "convex", lambda z, psi: np.cosh(z - psi).sum(axis=-1) - 1])
def test_the_minimum_does_not_depend_on_h(name, h):
    estimator = ps.Estimator(PRIORS[name], **MEASUREMENTS["wide"])
    y = np.array([0.9])
    z = estimator.psi(y)
    assert minimise_from_afar(estimator, y, h=h) == pytest.approx(z, abs=2e-3)
    assert estimator.phi(z, h) == pytest.approx(estimator.phi(z), abs=1e-8)


def test_the_convex_choice_for_a_gaussian_is_ridge():
    prior = PRIORS["gaussian"]
    estimator = ps.Estimator(prior, **MEASUREMENTS["wide"])
    z = np.random.default_rng(0).normal(size=(9, 2)) * 3
    assert (
        np.ptp(estimator.phi(z, "convex") + stats.multivariate_normal(prior.mean, prior.cov).logpdf(z)) < 1e-7
    )


@pytest.mark.parametrize(
    ("measurement", "h"),
    [
        ("sheared", "squared"),
        *(("wide", h) for h in ("squared", "absolute", "convex", lambda z, p: (z - p) ** 4)),
    ],
)
def test_the_derivatives_of_the_penalty_match_its_differences(measurement, h):
    estimator = ps.Estimator(BLOBS, **MEASUREMENTS[measurement])
    z, steps = np.array([0.4, 1.3]), 1e-4 * np.eye(2)
    for function, derivative in (
        (estimator.phi, estimator.grad_phi),
        (estimator.grad_phi, estimator.hess_phi),
    ):
        difference = (function(z + steps, h) - function(z - steps, h)) / 2e-4
        assert difference == pytest.approx(derivative(z, h), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("noise", [0.01, 0.5, 30])
def test_psi_inverse_reaches_all_of_the_image(name, noise):
    estimator = ps.Estimator(PRIORS[name], noise, A=[[1, 0.5], [0, 1]])
    z = np.random.default_rng(1).uniform(-3, 3, (30, 2))
    inside = np.isfinite(estimator.phi(z))

    assert inside.all() == (name not in ("atoms", "laplace box"))
    assert estimator.psi(estimator.psi_inverse(z[inside])) == pytest.approx(z[inside], abs=1e-7)


def test_whitening_the_noise_leaves_the_estimator_unchanged():
    """Corollary 1: ψ(y) = L·ψ_white(L⁻¹y) for the prior of L⁻¹Z."""
    factor = np.linalg.cholesky(COLOURED)
    undo = np.linalg.inv(factor)
    parts = [
        *(ps.Gaussian(mean=undo @ each.mean, cov=undo @ each.cov @ undo.T) for each in BLOBS.components[:2]),
        ps.Atoms(points=BLOBS.components[2].points @ undo.T, weights=[1]),
    ]
    white, coloured = (
        ps.Estimator(BLOBS.replace(components=parts), 1),
        ps.Estimator(BLOBS, noise_cov=COLOURED),
    )
    y = np.random.default_rng(2).normal(size=(20, 2)) * 2

    assert coloured.psi(y) == pytest.approx(white.psi(y @ undo.T) @ factor.T)
    assert coloured.phi(y) == pytest.approx(white.phi(y @ undo.T) + np.log(np.linalg.det(factor)))


@pytest.mark.parametrize("name", ["gaussian", "atoms", "painting", "laplace box"])
@pytest.mark.parametrize("noise", [0.4, 4])
def test_phi_is_convex_exactly_when_the_evidence_is_log_concave(name, noise):
    estimator = ps.Estimator(PRIORS[name], noise, A=[[1, 0.4], [0, 1]])
    ends = np.random.default_rng(3).uniform(-2.5, 2.5, (2, 150, 2))

    def midpoint_convex(function, ends):
        return (function(ends.mean(axis=0)) <= function(ends).mean(axis=0) + 1e-9).all()

    assert midpoint_convex(lambda y: -estimator.log_evidence(y), ends) == estimator.is_convex()
    assert midpoint_convex(estimator.phi, estimator.psi(ends)) == estimator.is_convex()


@pytest.mark.parametrize("angle", [0, 20, 90])
def test_phi_is_a_sum_exactly_when_the_evidence_is_a_product(angle):
    factors = [ps.BernoulliGaussian(share=0.4, std=2), ps.Laplace(scale=1)]
    disguised = ps.Mixture(weights=[1], components=[ps.Product(factors=factors, angle=angle)])
    estimator = ps.Estimator(disguised, 0.7)
    box = np.array([[0.3, -1], [1.5, 0.8], [0.3, 0.8], [1.5, -1]])
    for function in (estimator.phi, estimator.log_evidence):
        assert (abs(function(box) @ [1, 1, -1, -1]) < 1e-9) == estimator.is_separable() == (angle != 20)


def test_a_cross_fails_far_away_at_every_noise_level():
    arms = [ps.Gaussian(mean=[0, 0], cov=np.diag(each)) for each in ([4, 0.04], [0.04, 4])]
    estimator = ps.Estimator(ps.Mixture(weights=[1, 1], components=arms), 10)
    assert not estimator.is_convex()
    assert estimator.critical_noise() == np.inf


@pytest.mark.parametrize("dimension", [2, 3, 6])
def test_two_atoms_turn_convex_at_half_their_whitened_distance(dimension):
    rng = np.random.default_rng(dimension)
    points, A = rng.normal(size=(2, dimension)), rng.normal(size=(dimension, dimension))
    estimator = ps.Estimator(ps.Atoms(points=points, weights=[1, 30]), 0.5, A=A)
    assert estimator.critical_noise() == pytest.approx(np.linalg.norm(A @ (points[0] - points[1])), rel=1e-5)


def test_a_degenerate_prior_has_a_finite_penalty_only_on_its_line():
    plane = ps.Estimator(ps.Atoms(points=[[0, 0], [3, 4]], weights=[1, 1]), 2)
    line = ps.Estimator(ps.Binary(low=0, high=5, share=0.5), 2)

    assert plane.phi([[0.6, 0.8], [3, 4]]) - np.log(8 * np.pi) / 2 == pytest.approx(line.phi([1, 5]))
    assert plane.phi([[0.6, 0.9], [6, 8]]).tolist() == [np.inf, np.inf]
    with pytest.raises(ps.InputError, match="degenerate"):
        plane.hess_phi([0.6, 0.8])


def test_atoms_in_many_dimensions_have_a_bounded_image():
    estimator = ps.Estimator(ps.Atoms(points=np.vstack([np.eye(7), np.zeros(7)]), weights=np.ones(8)), 0.5)
    assert np.isfinite(estimator.phi([np.full(7, 0.1), np.full(7, 0.2)])).tolist() == [True, False]


def test_the_edge_of_a_density_is_a_wall():
    square = ps.Estimator(ps.Product(factors=[ps.Uniform(low=-1, high=1)] * 2), noise_cov=COLOURED)
    assert np.isfinite(square.phi([[1, 0], [0.9999, 0]])).tolist() == [False, True]


def test_far_outside_a_square_the_estimate_is_its_corner():
    square = ps.Estimator(ps.Product(factors=[ps.Uniform(low=-1, high=1)] * 2), noise_cov=COLOURED)
    assert square.psi(np.outer(np.geomspace(1e7, 1e16, 4), [1, 0.3])) == pytest.approx(np.ones((4, 2)))


def test_one_measurement_gives_intervals():
    estimator = ps.Estimator(ps.Atoms(points=[[-1, 5], [1, -3]], weights=[1, 1]), 0.5, A=[[1, 0]])
    [found] = estimator.nonconvex_intervals()
    assert found == pytest.approx(np.array([-1, 1]) * np.arccosh(2) / 4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ps.Estimator(BLOBS, noise_cov=[[1, 1], [1, 1]]), "singular"),
        (lambda: ps.Estimator(BLOBS, noise_cov=[[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: ps.Estimator(BLOBS, 1, A=[[0, 0]]), "A is zero"),
        (lambda: ps.Estimator(BLOBS, 1).psi([1, 2, 3]), "last axis"),
        (lambda: ps.Estimator(BLOBS, 1, A=[[1, 0]]).is_separable(), "not defined"),
        (lambda: ps.Estimator(PRIORS["sparse student"], 1, A=[[1, 1]]).phi([0, 0], "convex"), "tails"),
        (
            lambda: ps.Estimator(
                ps.Product(factors=[ps.Laplace(scale=1), ps.StudentT(df=1, scale=1)]), 1, A=[[1, 0]]
            ),
            "does not see the second factor.*mean does not exist",
        ),
    ],
)
def test_what_cannot_be_computed_is_refused_with_its_cause(make, cause):
    with pytest.raises(ps.InputError, match=cause):
        make()
