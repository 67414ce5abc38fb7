"""Short cuts for Gaussians and atoms must give what the whole sum does."""

import numpy as np
import pytest
from scipy import special

import priorscope as ps


@pytest.mark.parametrize("seed", range(20))
def test_psi_is_the_posteriors_mean_near_and_far(seed):
    rng = np.random.default_rng(seed)
    count, centre = rng.integers(1, 6), 1e6 * (seed % 5 == 0)
    covs = [each @ each.T + 0.01 * np.eye(2) for each in rng.normal(size=(count, 2, 2))]
    parts = [ps.Gaussian(mean=centre + rng.normal(0, 3, 2), cov=cov) for cov in covs]
    prior = ps.Mixture(weights=10 ** rng.uniform(-30, 0, count), components=parts)
    A = rng.normal(size=(rng.integers(1, 4), 2))
    estimator = ps.Estimator(prior, 10 ** rng.uniform(-2, 1), A=A)
    for reach in (0.1, 10, 1e3, 1e8):
        y = A @ [centre, centre] + reach * rng.normal(size=(5000, len(A)))
        np.testing.assert_allclose(estimator.psi(y), estimator.posterior(y).mean, rtol=1e-8, atol=1e-8)
    assert estimator.psi(np.empty((0, len(A)))).shape == (0, 2)


@pytest.mark.parametrize("noise", [1e-3, 0.1, 30])
def test_many_atoms_on_the_line_give_the_sum_over_all_of_them(noise):
    rng = np.random.default_rng(0)
    points, logs, y = rng.uniform(-20, 20, 900), rng.uniform(-200, 0, 900), rng.uniform(-30, 30, 1500)
    shares = special.softmax(logs - ((y[:, None] - points) / noise) ** 2 / 2, axis=1)
    mean = shares @ points
    _, found, variance = ps.Estimator(ps.Atoms(points=points, weights=np.exp(logs)), noise).posterior(y)

    assert found == pytest.approx(mean, abs=1e-8)
    assert variance == pytest.approx(
        (shares * (points - mean[:, None]) ** 2).sum(axis=1), rel=1e-6, abs=1e-20
    )


def test_a_painting_is_seen_from_any_distance():
    painting = ps.Painted(origin=[-3, -3], spacing=0.875, weights=np.ones((8, 8)))
    y = np.outer(np.geomspace(1e15, 1e40, 200), [1, 0])
    pull = 0.875**2 / (0.875**2 + 0.25)
    assert ps.Estimator(painting, 0.5).psi(y)[:, 0] == pytest.approx(pull * y[:, 0])


@pytest.mark.parametrize("noise", [1e-3, 0.5, 30])
def test_psi_on_the_line_is_the_conjugate_formula_near_and_far(noise):
    weights, means, stds = np.array([[1e-20, 0.3, 0.7], [-4, 0.5, 3], [2, 0.01, 0.7]])
    parts = [ps.Gaussian(mean=mean, std=std) for mean, std in zip(means, stds, strict=True)]
    far = np.geomspace(1e-3, 1e6, 3000)
    y, spread = np.concatenate([-far, far])[:, None], np.hypot(stds, noise)
    shares = special.softmax(np.log(weights / spread) - ((y - means) / spread) ** 2 / 2, axis=1)
    expected = (shares * (means + (stds / spread) ** 2 * (y - means))).sum(axis=1)

    found = ps.Estimator(ps.Mixture(weights=weights, components=parts), noise).psi(y[:, 0])
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)
