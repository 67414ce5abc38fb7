"""Kernels that leave out most of a large prior, against the sum of all its parts."""

import numpy as np
import pytest
from scipy import integrate, special

import priorscope as ps
from priorscope.kernels.quadrature.split_noise import reobserved

MEASUREMENTS = [([[1, 0.4], [-0.2, 1]], 0.01), ([[1, 0], [0, 1]], 1), ([[1, 0.5]], 0.02)]


def assert_is_the_whole_sum(prior, weights, means, covs, A, noise):
    A, rng = np.array(A), np.random.default_rng(1)
    y = rng.normal(size=(60, len(A))) * np.geomspace(0.5, 30, 60)[:, None]
    found = ps.Estimator(prior, noise, A=A).posterior(y)
    spreads = A @ covs @ A.T + noise**2 * np.eye(len(A))
    precisions, volumes = np.linalg.inv(spreads), np.linalg.slogdet(2 * np.pi * spreads)[1]
    gains = covs @ A.T @ precisions
    for at, log_evidence, mean, cov in zip(y, found.log_evidence, found.mean, found.cov, strict=True):
        misses = at - means @ A.T
        logs = (
            np.log(weights / weights.sum())
            - (np.einsum("ki,kij,kj->k", misses, precisions, misses) + volumes) / 2
        )
        shares, parts = special.softmax(logs), means + np.einsum("kij,kj->ki", gains, misses)
        offsets = parts - shares @ parts
        spread = np.tensordot(shares, covs - gains @ A @ covs, 1) + offsets.T * shares @ offsets
        assert log_evidence == pytest.approx(special.logsumexp(logs), rel=1e-9, abs=1e-9)
        assert mean == pytest.approx(shares @ parts, abs=1e-9)
        assert cov == pytest.approx(spread, abs=1e-9)


@pytest.mark.parametrize(("A", "noise"), MEASUREMENTS)
def test_a_large_painting_with_empty_stretches(A, noise):
    rng = np.random.default_rng(0)
    cells = rng.random((270, 330)) ** 20 * (rng.random((270, 330)) < 0.03)
    cells[40:200, 70:250] = 0
    centres = np.array([-3, -2]) + 0.02 * np.argwhere(cells.T)
    covs = np.tile(0.02**2 * np.eye(2), (len(centres), 1, 1))
    painting = ps.Painted(origin=[-3, -2], spacing=0.02, weights=cells)
    assert_is_the_whole_sum(painting, cells.T[cells.T > 0], centres, covs, A, noise)


@pytest.mark.parametrize(("A", "noise"), MEASUREMENTS)
def test_many_atoms_in_the_plane(A, noise):
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(1500, 2)), rng.random(1500) ** 20
    atoms = ps.Atoms(points=points, weights=weights)
    assert_is_the_whole_sum(atoms, weights, points, np.zeros((1500, 2, 2)), A, noise)


def test_the_log_density_of_many_parts_keeps_their_tails_gaps_and_poles():
    places, z = np.arange(60.0), np.array([-2000, 0.25, 0.75, 59.25])
    laplaces = ps.Mixture(weights=places + 1, components=[ps.Laplace(loc=at, scale=1) for at in places])
    exact = special.logsumexp(-np.abs(z[:, None] - places), axis=1, b=(places + 1) / (2 * 1830))
    assert laplaces.log_density(z) == pytest.approx(exact, rel=1e-13)
    boxes = [ps.Uniform(low=at, high=at + 0.5) for at in places]
    heights = np.exp(ps.Mixture(weights=np.ones(60), components=boxes).log_density(z))
    assert heights == pytest.approx([0, 1 / 30, 0, 1 / 30], abs=0, rel=1e-13)
    assert (
        ps.Mixture(weights=np.ones(61), components=[*boxes, ps.Horseshoe(scale=1)]).log_density(0) == np.inf
    )


@pytest.mark.parametrize("gain", [3.9, 1.1, 0.05])
def test_the_lattice_of_a_drawing_serves_any_stronger_noise(gain):
    z, heights = [1, 2, 2.5, 4], [0, 1, 0.1, 0.6]
    source, u = ps.Drawn(z=z, density=heights).source(), 2.5 * gain + np.array([-12, -1, 0.3, 6])
    penalties, means, covs = reobserved(source, np.array([[gain]]), source.observed(np.array([[4.0]])))(
        u[None]
    )
    for at, penalty, mean, variance in zip(u, penalties, means[0], covs[0, 0], strict=True):

        def terms(t, at=at, mean=mean):
            odds = np.exp(((at - gain * mean) ** 2 - (at - gain * t) ** 2) / 2)
            return np.interp(t, z, heights) / np.trapezoid(heights, z) * odds * (t - mean) ** np.arange(3)

        sums = integrate.quad_vec(terms, 1, 4, points=z[1:-1], epsrel=1e-12)[0] * np.exp(penalty)
        assert sums == pytest.approx([1, 0, variance], abs=1e-10)
