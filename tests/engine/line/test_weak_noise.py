"""Verdicts where the prior is nearly as wide as the limit allows."""

import numpy as np
import pytest

import priorscope as ps


@pytest.mark.parametrize("noise", [1e-7, 1e-8, 1e-9])
def test_two_laplaces_fail_between_their_kinks_and_nowhere_in_their_shared_tails(noise):
    """Between the kinks the log density is a log cosh, and beyond them it is straight."""
    prior = ps.Mixture(weights=[2, 1], components=[ps.Laplace(loc=at, scale=1) for at in (-2, 2)])
    assert np.ravel(ps.Estimator(prior, noise).nonconvex_intervals()) == pytest.approx([-2, 2], abs=8 * noise)


def test_a_part_that_is_outweighed_lends_the_search_none_of_its_rounding():
    """Between the parts the far one's log density is about −1e39. Only their tie can fail."""
    parts = [ps.GeneralizedGaussian(loc=1e6, scale=0.3, shape=6), ps.Atoms(points=[0], weights=[1])]
    estimator = ps.Estimator(ps.Mixture(weights=[1, 1], components=parts), 0.5)
    assert np.ravel(estimator.nonconvex_intervals()) == pytest.approx([5e5, 5e5], abs=10)
    assert len(estimator.problem.survey.samples.u) < 2000


def test_the_search_does_not_chase_the_rounding_of_a_distant_origin():
    parts = [ps.StudentT(loc=1e6, scale=1e6, df=1), ps.StudentT(scale=0.3, df=1e6)]
    estimator = ps.Estimator(ps.Mixture(weights=[1, 1], components=parts), 0.05)
    assert len(estimator.problem.survey.samples.u) < 2000
    # Near 0 the wide part is a level floor, which takes over from the peak about five widths out.
    ends = np.ravel(estimator.nonconvex_intervals())
    assert [np.searchsorted(ends, y) % 2 for y in (-1.7, 0, 1.7)] == [1, 0, 1]


def test_the_search_does_not_chase_the_rounding_of_a_vast_tie():
    z = 1e7 * np.array([-9, -5, -1, -1, 1, 1, 5, 9])
    estimator = ps.Estimator(ps.Drawn(z=z, density=[0, 2, 1, 0, 0, 1, 2, 0]), 0.7)
    assert np.ravel(estimator.nonconvex_intervals()) == pytest.approx([0, 0], abs=1e-5)
    assert len(estimator.problem.survey.samples.u) < 5000
