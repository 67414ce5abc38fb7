"""What a drag shows agrees with what follows it."""

import numpy as np
import pytest

import priorscope as ps
from priorscope.charts import Graph

Z = np.linspace(-5, 5, 101)
PRIORS = {
    "kink": ps.Laplace(loc=1, scale=0.7),
    "walls": ps.Uniform(low=-1, high=2),
    "atoms": ps.Binary(low=-1, high=2, share=0.3),
    "heavy": ps.StudentT(df=3, loc=0, scale=1),
    "jump": ps.Mixture.of([(1, ps.Gaussian(mean=-2, std=0.3)), (2, ps.Gaussian(mean=2, std=1))]),
    "gaps": ps.Drawn(z=Z, density=np.maximum(np.sin(2 * Z) + 0.5, 0) * np.exp(-(Z**2) / 8)),
}


@pytest.mark.parametrize("noise", [0.1, 0.7, 4])
@pytest.mark.parametrize("prior", PRIORS.values(), ids=PRIORS)
def test_drafted_errors_and_constants_are_right_to_the_digits_shown(prior, noise):
    estimator = ps.Estimator(prior, noise, A=-1.3)
    graph, x = Graph(estimator), np.linspace(-6, 6, 500)
    draft = graph.drafted_comparison()

    assert draft.risks() == pytest.approx(estimator.risks(), rel=4e-4)
    assert graph.drafted_constants() == pytest.approx(
        (estimator.lipschitz_constant(), estimator.weak_convexity()), rel=4e-4
    )
    for name in ("map", "soft", "hard"):
        gaps = np.abs(draft.rule(name).estimate(x) - estimator.comparison.rule(name).estimate(x))
        assert np.quantile(gaps, 0.99) < 0.02  # a point may fall on the other side of a jump
