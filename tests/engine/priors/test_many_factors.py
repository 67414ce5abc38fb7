"""Products of more than two factors."""

import pickle
from itertools import product

import numpy as np
import pytest
from scipy import special, stats

import priorscope as ps

SPARSE = ps.BernoulliGaussian(share=0.2, std=2)
WIDE = np.random.default_rng(0).normal(size=(3, 5))


def by_supports(A, noise, y):
    levels, means = [], []
    for support in map(np.array, product((0, 1), repeat=A.shape[1])):
        cov = 4 * (A * support) @ A.T + noise**2 * np.eye(len(A))
        levels.append(
            stats.multivariate_normal.logpdf(y, cov=cov) + stats.bernoulli.logpmf(support, 0.2).sum()
        )
        means.append(4 * support * (A.T @ np.linalg.solve(cov, y)))
    return special.logsumexp(levels), special.softmax(levels) @ means


def test_five_sparse_unknowns_from_three_measurements():
    estimator, y = ps.Estimator(ps.Product(factors=[SPARSE] * 5), 0.3, A=WIDE), np.array([1.2, 0.1, -0.6])
    log_evidence, psi = by_supports(WIDE, 0.3, y)

    assert [estimator.log_evidence(y), *estimator.psi(y)] == pytest.approx([log_evidence, *psi], abs=1e-10)
    assert estimator.phi(psi) == pytest.approx(-log_evidence - np.sum((y - WIDE @ psi) ** 2) / 0.18, abs=1e-8)
    assert not estimator.is_convex() and not estimator.is_convex("convex")
    assert pickle.loads(pickle.dumps(estimator)).psi(y) == pytest.approx(psi)


def test_uncoupled_factors_of_any_kind_are_each_their_own_problem():
    factors = [ps.Laplace(scale=1), SPARSE, ps.Uniform(low=0, high=1), ps.Binary(low=-1, high=1, share=0.5)]
    gains, y = np.array([1, 2, -1, 0.5]), np.array([0.3, -2, -0.4, 0.2])
    whole = ps.Estimator(ps.Product(factors=factors), 0.5, A=np.diag(gains))
    parts = [ps.Estimator(each, 0.5, A=a) for each, a in zip(factors, gains, strict=True)]
    z = whole.psi(y)

    assert z == pytest.approx([each.psi(at) for each, at in zip(parts, y, strict=True)])
    assert whole.phi(z) == pytest.approx(sum(each.phi(at) for each, at in zip(parts, z, strict=True)))
    assert whole.phi([0, 0, 1.1, 0]) == np.inf
    assert whole.critical_noise() == pytest.approx(
        max(each.critical_noise() for each in parts) / 0.5, rel=1e-5
    )
    assert whole.separability().holds and whole.separability().is_proven


def test_the_critical_noise_of_hundreds_of_gaussians_is_where_a_failure_ends():
    A = np.eye(8) + 0.2 * np.random.default_rng(1).normal(size=(8, 8))
    prior = ps.Product(factors=[SPARSE] * 8)
    critical = ps.Estimator(prior, 1, A=A).critical_noise()
    below = ps.Estimator(prior, 0.999 * critical, A=A)
    y = below.convexity().witness
    direction = np.linalg.eigh(A @ below.posterior_cov(y) @ A.T)[1][:, -1]
    before, middle, after = (by_supports(A, 0.999 * critical, y + k * direction)[0] for k in (-0.01, 0, 0.01))

    assert before + after > 2 * middle
    assert ps.Estimator(prior, 1.001 * critical, A=A).is_convex()


def test_a_product_samples_and_has_a_density_in_any_dimension():
    prior = ps.Product(factors=[ps.Laplace(scale=1), stats.gamma(3), ps.Gaussian(std=2)])
    assert prior.sample(20_000, 0).var(axis=0) == pytest.approx([2, 3, 4], rel=0.06)
    assert prior.log_density([0, 1, 0]) == pytest.approx(
        np.log(0.5 * stats.gamma.pdf(1, 3) * stats.norm.pdf(0, 0, 2))
    )
    assert ps.Product(factors=[SPARSE]) == SPARSE


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: ps.Estimator(ps.Product(factors=[ps.Laplace(scale=1)] * 5), 1, A=WIDE), "not all of these"),
        (
            lambda: ps.Estimator(ps.Product(factors=[SPARSE] * 13), 1, A=np.ones((1, 13))),
            "multiply out to 8,192",
        ),
        (lambda: ps.Product(factors=[SPARSE] * 3, angle=10), "turns two factors"),
        (lambda: ps.Product(factors=[]), "1 to 64"),
        (lambda: ps.Estimator(ps.Product(factors=[ps.Uniform(low=0, high=1)] * 30), 1), "at most 12 bounded"),
    ],
)
def test_what_cannot_be_exact_is_refused_with_the_reason(build, cause):
    with pytest.raises(ps.InputError, match=cause):
        build()
