"""The lattice behind the maps, where the kernel's numbers have lost their digits."""

import numpy as np

import priorscope as ps
from priorscope.arrays import lattice
from priorscope.space.problem import SpaceProblem
from priorscope.space.sweep import Sweep, Views


def test_a_view_may_lie_where_the_penalty_swallows_a_one():
    """Each node's height, 1 + φ − min φ, divides its error. It must not round to zero at the lowest."""
    side = np.array([1e9, 2e9])
    views = Views(lattice(side, side), None, 1.0)
    problem = SpaceProblem(ps.Gaussian(mean=[0, 0], cov=np.eye(2)), np.eye(2))
    with np.errstate(divide="raise", invalid="raise"):
        sweep = Sweep.over(problem, views, None)
    assert sweep.least > 1e16
    assert (sweep.moments.mean.min(axis=1) <= side[0]).all()
    assert (sweep.moments.mean.max(axis=1) >= side[1]).all()


def test_a_sweep_stays_near_a_view_that_a_light_tail_hems_in():
    """The box of the view, in the turned basis, holds means that only a vast tilt could reach."""
    factors = [ps.BernoulliLaplace(share=0.3, scale=0.3), ps.GeneralizedGaussian(shape=3, scale=0.7)]
    problem = SpaceProblem(ps.Product(factors=factors), np.array([[2, 1.6], [0, 1.2]]))
    side = np.array([-2.5, 2.5])
    sweep = Sweep.over(problem, Views(lattice(side, side), None, 1.0), None)
    assert 2.5 < np.abs(sweep.moments.mean).max() < 1e3
