import numpy as np

import priorscope as ps
from priorscope.space.newton import Newton
from priorscope.space.problem import SpaceProblem


def test_a_search_that_rounding_has_stopped_gives_up():
    """Where two narrow Gaussians tie, a hundred million widths from both."""
    parts = [ps.Gaussian(mean=[0, 0], cov=np.diag(each)) for each in ([2, 0.05], [0.05, 2])]
    problem, calls = SpaceProblem(ps.Mixture(components=parts, weights=[1, 1]), np.eye(2)), []

    def kernel(u):
        calls.append(u.shape[1])
        return problem.kernel(u)

    z = np.random.default_rng(0).uniform(-1e8, 1e8, (2, 100))
    found = Newton(kernel, problem.gain, np.eye(2)).solve(z, most_steps=12_000)
    assert sum(calls) < 100 * 12_000 / 10
    assert np.isfinite(found.moments.penalty).all()
