"""Verdicts where the prior is nearly as wide as the limit allows."""

import numpy as np
import pytest

import priorscope as ps


@pytest.mark.parametrize("noise", [1e-7, 1e-8, 1e-9])
def test_two_laplaces_fail_between_their_kinks_and_nowhere_in_their_shared_tails(noise):
    """Between the kinks the log density is a log cosh, and beyond them it is straight."""
    prior = ps.Mixture(weights=[2, 1], components=[ps.Laplace(loc=at, scale=1) for at in (-2, 2)])
    assert np.ravel(ps.Estimator(prior, noise).nonconvex_intervals()) == pytest.approx([-2, 2], abs=8 * noise)
