"""The nearest log-concave density, against what is known of it in closed form."""

import numpy as np
import pytest

import priorscope as ps
from priorscope.editing import nearest_log_concave

Z = np.linspace(-4, 4, 161)
FINE = np.linspace(-4, 4, 40_001)
SLAB = ps.Uniform(low=-4, high=4)


def wobbly_bell(seed):
    rng = np.random.default_rng(seed)
    return ps.Drawn(z=Z, density=np.exp(-(Z**2) / 2) + 0.02 + rng.uniform(-0.015, 0.015, len(Z)))


def expected_log(prior, other):
    return np.trapezoid(np.exp(prior.log_density(FINE)) * other.log_density(FINE), FINE)


@pytest.mark.parametrize("seed", range(3))
def test_a_wobbly_bell_becomes_convex_at_every_noise(seed):
    drawing = wobbly_bell(seed)
    nearest = nearest_log_concave(drawing)

    assert not ps.Estimator(drawing, noise_std=0.05).is_convex()
    assert ps.Estimator(nearest, noise_std=1).critical_noise() == 0
    # The verdict rests on a theorem, so the posterior is asked as well.
    for noise in (0.003, 0.05, 1):
        y = np.linspace(-5, 5, 2001)
        assert (np.diff(ps.Estimator(nearest, noise_std=noise).psi(y)) <= np.diff(y) * (1 + 1e-6)).all()


def test_no_log_concave_rival_is_nearer():
    drawing = wobbly_bell(0)
    nearest = nearest_log_concave(drawing)
    rivals = [ps.Gaussian(std=1.2), ps.Laplace(scale=0.9), ps.Uniform(low=-4, high=4)]
    for change in (0.03 * nearest.z, -0.03 * nearest.z, -0.01 * nearest.z**2, -0.05 * nearest.log_height):
        rivals.append(nearest.replace(log_height=nearest.log_height + change))

    assert expected_log(drawing, nearest) > max(expected_log(drawing, each) for each in rivals)
    assert nearest.moments()[0] == pytest.approx(drawing.moments()[0], abs=1e-3)
    assert nearest.moments()[1] <= drawing.moments()[1]


def test_two_equal_atoms_give_the_uniform_between_them():
    nearest = nearest_log_concave(ps.Atoms(points=[1e6, 1e6 + 4], weights=[1, 1]))
    assert np.exp(nearest.log_density(1e6 + np.linspace(0, 4, 9))) == pytest.approx(0.25, rel=1e-4)


def test_a_spike_on_a_slab_gives_the_laplace_of_the_same_mean_distance():
    nearest = nearest_log_concave(ps.Mixture.of([(0.9, ps.Atoms(points=[0], weights=[1])), (0.1, SLAB)]))
    z = np.linspace(-0.5, 0.5, 11)
    assert nearest.log_density(z) == pytest.approx(ps.Laplace(scale=0.2).log_density(z), abs=0.003)


def test_a_log_concave_prior_is_left_alone():
    assert nearest_log_concave(SLAB) is SLAB


def test_a_far_speck_leaves_a_narrow_bell_narrow():
    drawing = ps.Drawn(z=[-0.1, 0, 0.1, 49, 49.5, 50], density=[0, 1, 0, 0, 1e-7, 0])
    nearest = nearest_log_concave(drawing)
    assert nearest.is_log_concave
    assert nearest.moments()[1] == pytest.approx(0.1**2 / 6, rel=0.1)
