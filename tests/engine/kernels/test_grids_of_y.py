"""A painting notices a grid among the points that it is given, however far it reaches."""

import numpy as np
import pytest

import priorscope as ps
from plane_families import PAINTING

ACROSS, UP = np.linspace(-40, 30, 23), np.geomspace(1, 50, 19) - 9


@pytest.mark.parametrize("indexing", ["xy", "ij"])
@pytest.mark.parametrize("up", [UP, UP[::-1], np.append(UP, UP[3:6])], ids=["rising", "falling", "repeats"])
@pytest.mark.parametrize("noise", [0.03, 1])
def test_a_grid_gives_what_its_shuffled_points_do(indexing, up, noise):
    estimator = ps.Estimator(PAINTING, noise, A=[[1, 0], [0, -2]])
    y = np.stack(np.meshgrid(ACROSS, up, indexing=indexing), axis=-1).reshape(-1, 2)
    order = np.random.default_rng(0).permutation(len(y))
    for found, exact in zip(estimator.posterior(y), estimator.posterior(y[order]), strict=True):
        assert found[order] == pytest.approx(exact, rel=1e-10, abs=1e-10)


def test_one_point_off_the_grid_is_answered_where_it_lies():
    estimator, y = ps.Estimator(PAINTING, 0.5), np.stack(np.meshgrid(ACROSS / 9, UP / 9), axis=-1)
    y[7, 9] += 0.3
    assert estimator.psi(y)[7, 9] == pytest.approx(estimator.psi(y[7, 9]), abs=1e-10)


@pytest.mark.parametrize("reach", [300, 1e4, 1e7])
@pytest.mark.parametrize("A", [np.eye(2), [[-8, -0.8], [0, 1]]])
def test_far_from_a_ragged_painting_it_is_still_its_gaussians(reach, A):
    rng = np.random.default_rng(0)
    weights = np.exp(rng.uniform(-90, 0, (9, 12))) * (rng.random((9, 12)) < 0.5)
    painting = ps.Painted(origin=[-1, 0], spacing=0.2, weights=weights)
    cells = [
        (weight, ps.Gaussian(mean=[0.2 * j - 1, 0.2 * i], cov=0.04 * np.eye(2)))
        for (i, j), weight in np.ndenumerate(weights)
        if weight
    ]
    y = reach * np.stack(np.meshgrid(ACROSS, UP), axis=-1)
    found, exact = (ps.Estimator(each, 0.3, A=A).posterior(y) for each in (painting, ps.Mixture.of(cells)))
    for mine, true in zip(found, exact, strict=True):
        assert mine == pytest.approx(true, rel=1e-9, abs=1e-9)
