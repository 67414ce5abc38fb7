"""`sample` and `log_density`, against each law as it is written out independently."""

import mpmath as mp
import numpy as np
import pytest
from scipy import special, stats

import plane_families
import priorscope as ps
from families import FAMILIES
from priorscope.priors.from_scipy import as_prior

COUNT = 40_000


def mass_below(function, breaks, end):
    end = min(end, breaks[-1])
    return mp.quad(function, [*(each for each in breaks if each < end), end]) if end > breaks[0] else 0


@pytest.mark.parametrize("name", FAMILIES)
def test_samples_and_density_follow_the_law(name):
    prior, law = as_prior(FAMILIES[name][0]), FAMILIES[name][1]
    z, at = prior.sample(COUNT, rng=1), [-2.3, -0.6, 0.1, 0.7, 1.7, 4.1]
    with mp.workdps(10):
        parts = [(w / mass_below(f, breaks, mp.inf), f, breaks) for w, f, breaks in law.densities]
        for end in at:
            below = sum(w * mass_below(f, breaks, end) for w, f, breaks in parts)
            below = min(float(below + sum(w for w, point in law.atoms if point <= end)), 1)
            assert abs((z <= end).mean() - below) <= 4 * np.sqrt(below * (1 - below) / COUNT) + 1e-6
        density = [float(sum(w * f(mp.mpf(x)) for w, f, ends in parts if ends[0] < x < ends[-1])) for x in at]
    assert np.exp(prior.log_density(at)) == pytest.approx(density, rel=1e-4)


@pytest.mark.parametrize(
    ("prior", "cdf"),
    [
        (
            ps.Formula(expression="z^2 * exp(-z)", low=0, loc=1, scale=-2),
            lambda z: stats.gamma(3).sf((1 - z) / 2),
        ),
        (ps.Formula(expression="1/(1 + z^2)"), stats.cauchy.cdf),
        (as_prior(stats.pareto(0.1)).mirrored(), lambda z: stats.pareto(0.1).sf(-z)),
        (ps.StudentT(df=0.05, scale=1), stats.t(0.05).cdf),
        (ps.GeneralizedGaussian(shape=100, scale=1), lambda z: stats.gennorm(100).cdf(z)),
        (ps.GeneralizedGaussian(shape=0.1, scale=1), stats.gennorm(0.1).cdf),
        (ps.Cut(prior=ps.Gaussian(std=1), gaps=[[None, 30]]), stats.truncnorm(30, np.inf).cdf),
        (ps.Cut(prior=stats.logistic(), gaps=[[0, None]]), lambda z: 2 * special.expit(z)),
        (ps.Exponential(loc=1e6, scale=1e-3, leftward=True), lambda z: np.exp((z - 1e6) / 1e-3)),
        (ps.Drawn(z=[0, 1], density=[0, 1]), np.square),
        (stats.gamma(0.1), stats.gamma(0.1).cdf),
    ],
)
def test_samples_follow_the_law_into_far_tails_and_poles(prior, cdf):
    assert stats.kstest(as_prior(prior).sample(COUNT, rng=2), cdf).pvalue > 1e-3


@pytest.mark.parametrize("name", plane_families.PRIORS)
def test_samples_in_the_plane_give_the_evidence(name):
    prior, y = plane_families.PRIORS[name], np.array([[0, 0], [-1.5, 0.3], [1, 1.2], [0.4, -1.5]])
    likelihoods = stats.norm.pdf(y - prior.sample(COUNT, rng=3)[:, None], scale=0.5).prod(axis=-1)
    miss = likelihoods.mean(axis=0) - np.exp(ps.Estimator(prior, 0.5).log_evidence(y))
    assert (np.abs(miss) < 4 * stats.sem(likelihoods)).all()


@pytest.mark.parametrize("name", ["gaussian", "painting", "laplace box"])
def test_the_density_in_the_plane_is_the_evidence_under_vanishing_noise(name):
    prior, z = plane_families.PRIORS[name], np.array([[0, 0], [-1.5, -0.3], [9, 4]])
    assert prior.log_density(z) == pytest.approx(ps.Estimator(prior, 1e-4).log_evidence(z), rel=1e-5)
    assert np.exp(prior.log_density(z[1])) == pytest.approx(prior.density_on_grid(z[1, :1], z[1, 1:]).item())


def test_atoms_and_lines_have_no_density():
    sparse = ps.Product(factors=[ps.BernoulliLaplace(share=0.5, scale=1), ps.Horseshoe(scale=1)])
    assert sparse.log_density([0, 1]) == pytest.approx(np.log(0.25) + sparse.factors[1].log_density(1))
    assert plane_families.PRIORS["atoms"].log_density([0, 0]) == -np.inf
    assert [each.mass for each in sparse.line_masses((-1, 1))] == [0.5]


@pytest.mark.parametrize(
    "prior",
    [
        *(as_prior(prior) for prior, _ in FAMILIES.values()),
        *plane_families.PRIORS.values(),
        ps.Gaussian(mean=[0, 1, 2], cov=np.eye(3)),
    ],
    ids=lambda prior: prior.kind,
)
def test_shapes_and_seeds(prior):
    axis = (prior.dimension,) * (prior.dimension > 1)
    assert np.array_equal(prior.sample(6, rng=5), prior.sample(6, np.random.default_rng(5)))
    assert prior.sample(0).shape == (0, *axis)
    assert prior.log_density(prior.sample(0)).shape == (0,)
    assert prior.log_density(prior.sample(6).reshape(2, 3, *axis).tolist()).shape == (2, 3)
    assert isinstance(prior.log_density(prior.sample(1)[0].tolist()), float)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda prior: prior.sample(-1), "count must lie between"),
        (lambda prior: prior.sample(2.5), "whole number"),
        (lambda prior: prior.sample(3, rng="seed"), "rng must be"),
        (lambda prior: prior.log_density([1, 2, 3]), "must have length 2"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(ps.InputError, match=cause):
        call(plane_families.BLOBS)


def test_a_density_narrower_than_a_float_draws_its_place():
    assert ps.Laplace(loc=1e40, scale=1).sample(3, 0).tolist() == [1e40] * 3
