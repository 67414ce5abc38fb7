"""Products at their extremes: a factor that goes unseen, and data far outside the support."""

import numpy as np
import pytest
from scipy import stats

import priorscope as ps

SEEN = ps.Laplace(scale=1)


@pytest.mark.parametrize(("angle", "rows"), [(0, [1]), (30, [1]), (90, [1, -2]), (-45, [3, 1])])
@pytest.mark.parametrize(
    ("factor", "law"),
    [
        (ps.StudentT(df=5, scale=1), stats.t(5)),
        (ps.StudentT(df=2.01, loc=1, scale=2), stats.t(2.01, 1, 2)),
        (ps.GeneralizedGaussian(shape=0.7, scale=1), stats.gennorm(0.7)),
        (ps.Drawn(z=[0, 1, 4], density=[0, 1, 0]), stats.triang(0.25, 0, 4)),
        (ps.Uniform(low=-1, high=2), stats.uniform(-1, 3)),
        (stats.lognorm(1), stats.lognorm(1)),
    ],
)
def test_an_unseen_factor_keeps_its_mean_and_variance(factor, law, angle, rows):
    prior, y = ps.Product(factors=[SEEN, factor], angle=angle), np.ones(len(rows))
    estimator = ps.Estimator(prior, 0.5, A=np.outer(rows, prior.turn[:, 0]))
    found, alone = estimator.posterior(y), ps.Estimator(SEEN, 0.5, A=np.c_[rows]).posterior(y)

    assert found.log_evidence == pytest.approx(alone.log_evidence)
    assert found.mean @ prior.turn == pytest.approx([alone.mean.item(), law.mean()], abs=1e-9)
    assert prior.turn.T @ found.cov @ prior.turn == pytest.approx(
        np.diag([alone.cov.item(), law.var()]), abs=1e-9
    )
    assert np.isfinite(estimator.phi(found.mean))


@pytest.mark.parametrize("distance", [1e3, 1e4])
def test_the_variance_keeps_its_digits_far_outside_a_bounded_product(distance):
    """Past a corner the posterior is a pair of exponentials. So many points get their own grid."""
    side, A = ps.Uniform(low=-1, high=1), np.array([[1, 0.5], [0, 1]])
    rates = distance * np.random.default_rng(0).uniform(0.5, 1, (400, 2))
    y = A @ [1, 1] + rates @ np.linalg.inv(A)
    cov = ps.Estimator(ps.Product(factors=[side, side]), 1, A=A).posterior_cov(y)
    assert np.einsum("nii->ni", cov) * rates**2 == pytest.approx(1, rel=50 / distance**2)


@pytest.mark.parametrize("correlation", [-0.6, 0.3, 0.9])
@pytest.mark.parametrize("noise", [0.1, 0.7, 5])
def test_the_penalty_is_infinite_on_an_edge_without_mass(correlation, noise):
    side, cov = ps.Uniform(low=-1, high=1), noise**2 * np.array([[1, correlation], [correlation, 1]])
    square = ps.Estimator(ps.Product(factors=[side, side]), noise_cov=cov)
    assert np.isinf(square.phi([[1, 0], [-1, 0.4], [0.7, 1], [1, -1]])).all()
