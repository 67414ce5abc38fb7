import mpmath
import numpy as np
import pytest

import priorscope as ps


def test_the_log_density_is_as_exact_as_it_claims_from_the_pole_to_the_far_tail():
    prior, z = ps.Horseshoe(scale=1), np.append(np.geomspace(1e-15, 1e8, 100), np.linspace(1, 4, 100))
    with mpmath.workdps(50):
        halves = (mpmath.mpf(each) ** 2 / 2 for each in z)
        exact = [float(x + mpmath.log(mpmath.e1(x) / mpmath.sqrt(2 * mpmath.pi**3))) for x in halves]

    # Repeated, so that it takes more than one chunk.
    assert (np.abs(prior.log_density(np.tile(z, (20, 1))) - exact) <= prior.log_density_error(z)).all()


@pytest.mark.parametrize("angle", [0, 30, 45])
def test_a_grid_that_passes_through_the_poles_of_a_pair_holds_its_mass(angle):
    prior, axis = ps.Product(factors=[ps.Horseshoe(scale=1)] * 2, angle=angle), np.linspace(-8, 8, 129)
    inside = (np.abs(prior.variates(40_000, np.random.default_rng(0))) < 8).all(axis=1).mean()
    assert prior.density_on_grid(axis, axis).sum() / 64 == pytest.approx(inside, rel=0.05)
