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
