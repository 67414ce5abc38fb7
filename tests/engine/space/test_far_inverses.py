"""φ where Newton's method struggles: in curved valleys far from the mass, and on the edge of the image."""

import numpy as np
import pytest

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


@pytest.mark.parametrize(("width", "radius"), [(1, 1e4), (1, 1e5), (1e-3, 4)])
def test_phi_is_found_between_two_parts_far_from_both(width, radius):
    est, z = blobs(width), ring_of(radius)
    y = est.psi_inverse(z)
    assert est.psi(y) == pytest.approx(z, abs=1e-4 * radius)
    misfit = np.einsum("ni,ij,nj->n", y - z, np.linalg.inv(NOISE), y - z) / 2
    assert est.phi(z) == pytest.approx(-misfit - est.log_evidence(y), rel=1e-6 / width)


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
