import numpy as np
import pytest

import priorscope as ps

POINTS = np.array([[0.3, 0.2], [1, -0.5], [-0.7, 0.8], [0, 0]])


@pytest.mark.parametrize("faint", [1e-8, np.cos(np.pi / 2), 1e-40])
@pytest.mark.parametrize("rows", [2, 3])
@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_a_coordinate_that_is_barely_seen_keeps_a_gaussians_quadratic_penalty(faint, rows, order):
    cov = np.array([[2, 0.6], [0.6, 1]])
    A = np.array([[1, 0], [-1.1, faint], [0.4, 2 * faint]])[:rows, order]
    phi = ps.Estimator(ps.Gaussian(mean=[0, 0], cov=cov), noise_std=0.5, A=A).phi(POINTS)
    assert phi - phi[-1] == pytest.approx((POINTS @ np.linalg.inv(cov) * POINTS).sum(axis=1) / 2, abs=1e-9)


def test_a_faint_first_column_under_correlated_noise():
    prior, noise = ps.Gaussian(mean=[0, 0], cov=0.4 * np.eye(2)), [[0.9, -0.15], [-0.15, 0.7]]
    phi = ps.Estimator(prior, noise_cov=noise, A=[[1e-40, 0], [0, 1]]).phi(POINTS)
    assert phi - phi[-1] == pytest.approx(np.square(POINTS).sum(axis=1) / 0.8, abs=1e-9)
