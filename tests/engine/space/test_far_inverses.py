"""φ where Newton's method struggles: in curved valleys far from the mass, and on the edge of the image."""

import numpy as np
import pytest
from scipy import optimize

import priorscope as ps
from priorscope.space.newton import Newton

MEANS = np.array([[-2, 0], [2, 1], [0, -2]])
COVS = np.array([[[0.4, 0.2], [0.2, 0.3]], [[0.15, -0.08], [-0.08, 0.5]], [[0.25, 0], [0, 0.08]]])
NOISE = np.array([[0.7, 0.25], [0.25, 0.55]])


def blobs(width=1.0):
    parts = [ps.Gaussian(mean=mean, cov=width**2 * cov) for mean, cov in zip(MEANS, COVS, strict=True)]
    return ps.Estimator(ps.Mixture(weights=[5, 3, 2], components=parts), noise_cov=NOISE)


def ring_of(radius):
    angles = np.linspace(0, 2 * np.pi, 300)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(("width", "radius"), [(1, 1e4), (1, 1e5), (1e-3, 4), (1e-4, 4)])
def test_phi_is_found_between_two_parts_far_from_both(width, radius):
    est, z = blobs(width), ring_of(radius)
    y = est.psi_inverse(z)
    assert est.psi(y) == pytest.approx(z, abs=1e-4 * radius)
    misfit = np.einsum("ni,ij,nj->n", y - z, np.linalg.inv(NOISE), y - z) / 2
    assert est.phi(z) == pytest.approx(-misfit - est.log_evidence(y), rel=1e-6 / width)


@pytest.mark.parametrize(("width", "radius"), [(1e-6, 4), (1, 1e8)])
def test_where_rounding_hides_the_tie_phi_is_still_the_cheapest_blend(width, radius):
    """K is then the largest of some quadratics, so its transform is the least over their weights."""
    precision, z = np.linalg.inv(NOISE), ring_of(radius)[::25]
    shrink = np.linalg.inv(np.eye(2) + width**2 * COVS @ precision)
    covs, means = shrink @ (width**2 * COVS), np.einsum("kij,kj->ki", shrink, MEANS)
    found = blobs(width).phi(z)

    def cost(weights, point, unit):
        offset = point - weights @ means
        tilt = np.linalg.solve(np.tensordot(weights, covs, 1), offset)
        slopes = -means @ tilt - np.einsum("i,kij,j->k", tilt, covs, tilt) / 2
        return offset @ tilt / 2 / unit, slopes / unit

    simplex = {"bounds": [(0, 1)] * 3, "constraints": optimize.LinearConstraint(np.ones(3), 1, 1)}
    for point, phi in zip(z, found, strict=True):
        unit = cost(even := np.ones(3) / 3, point, 1)[0]
        least = unit * optimize.minimize(cost, even, (point, unit), jac=True, tol=1e-13, **simplex).fun
        assert phi == pytest.approx(least - point @ precision @ point / 2, rel=1e-8)


def test_beside_an_atom_phi_is_a_cone_when_the_other_part_is_remote():
    """A share w = ‖z‖/distance of the remote Gaussian, carried to z/w, is the cheapest way to that mean."""
    parts = [ps.Atoms(points=[[0, 0]], weights=[1]), ps.Gaussian(mean=[1e6, 0], cov=np.eye(2) / 4)]
    est, z = ps.Estimator(ps.Mixture(weights=[1, 1], components=parts), 1), ring_of(1.3)[::25]
    variance, mean, level = 0.2, 0.8e6, 0.4e12
    cone = np.hypot(*z.T) * np.sqrt(mean**2 + 2 * variance * level) / variance - mean * z[:, 0] / variance
    assert est.phi(z) == pytest.approx(cone, rel=1e-5)


@pytest.mark.parametrize("std", [1e-12, 1e-20, 1e-40])
@pytest.mark.parametrize("narrow", [0, 1])
@pytest.mark.parametrize("A", [np.eye(2), [[2, 1], [-1, 0.6]], [[1e-20, 0], [0, 2]]])
def test_a_gaussian_that_barely_varies_in_one_coordinate_is_still_ridge(std, narrow, A):
    factor = np.roll([[std], [1.1]], narrow) * [[1, 0], [0.6, 0.8]]
    est, white = (
        ps.Estimator(ps.Gaussian(mean=[0, 0], cov=factor @ factor.T), noise_cov=NOISE, A=A),
        ring_of(5),
    )
    assert est.phi(white[::25] @ factor.T) - est.phi([0, 0]) == pytest.approx(np.full(12, 12.5), rel=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_at_a_corner_phi_is_that_of_its_atom(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(0, 2, (3, 2)), 10 ** rng.uniform(-4, 0, 3)
    est = ps.Estimator(ps.Atoms(points=points, weights=weights), 0.1, A=rng.normal(size=(2, 2)))
    assert est.phi(points) == pytest.approx(np.log(0.02 * np.pi * weights.sum() / weights), abs=1e-4)


def test_what_is_not_found_is_not_given_as_a_value(monkeypatch):
    est, z = blobs(), ring_of(1e4)
    whole, solve = est.phi(z), Newton.solve
    monkeypatch.setattr(Newton, "solve", lambda self, z: solve(self, z, most_steps=20))
    hurried = est.phi(z)
    lost = np.isnan(hurried)
    assert lost.any() and np.isnan(est.psi_inverse(z[lost])).all()
    assert hurried[~lost] == pytest.approx(whole[~lost], rel=1e-9)


@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize("atom", [0.5, 0.01, 0])
def test_on_an_edge_phi_is_that_of_the_mass_there(angle, atom):
    def estimator(first):
        return ps.Estimator(ps.Product(factors=[first, ps.Laplace(scale=1)], angle=angle), noise_cov=NOISE)

    spike = ps.Atoms(points=[0], weights=[1])
    est = estimator(ps.Mixture(weights=[atom, 1 - atom], components=[spike, ps.Uniform(low=0, high=2)]))
    along = est.prior.turn[:, 1]
    precision, t = along @ np.linalg.solve(NOISE, along), np.array([-2, 0.3, 4])
    on_the_edge = ps.Estimator(ps.Laplace(scale=1), precision**-0.5).phi(t)
    normalisers = np.log(2 * np.pi * precision * np.linalg.det(NOISE)) / 2
    expected = on_the_edge + normalisers - np.log(atom) if atom else np.full(3, np.inf)
    assert est.phi(np.outer(t, along)) == pytest.approx(expected, abs=1e-4)
