"""What must hold for any prior, any A and any Σ."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import priorscope as ps
from priorscope.priors.base import FAMILIES
from priorscope.priors.catalogue import prior_from_dict
from priorscope.priors.parameters import Domain

seeded = settings(max_examples=40, deadline=None, derandomize=True, database=None)
# Thousandths keep out the denormal numbers that no one types.
number = st.integers(-3000, 3000).map(lambda each: each / 1000)
positive = st.integers(100, 3000).map(lambda each: each / 1000)


def arrays(elements, *shape):
    return st.lists(elements, min_size=int(np.prod(shape)), max_size=int(np.prod(shape))).map(
        lambda each: np.reshape(each, shape)
    )


def declared(kind):
    """Any member of a family, from its declared parameters."""
    values = {
        name: st.integers(*map(int, each.typical))
        if each.domain is Domain.COUNT
        else number
        if each.domain is Domain.LOCATION
        else st.floats(*each.typical)
        for name, each in FAMILIES[kind].parameters().items()
    }
    return st.fixed_dictionaries(values).map(lambda each: FAMILIES[kind](**each))


def mixtures(parts):
    return st.lists(st.tuples(positive, parts), min_size=2, max_size=3).map(ps.Mixture.of)


uniforms = st.builds(lambda low, size: ps.Uniform(low=low, high=low + size), number, positive)
log_concave = st.one_of(uniforms, *map(declared, ["gaussian", "laplace", "exponential"]))
drawings = st.builds(
    lambda steps, density: ps.Drawn(z=np.cumsum(steps) - 4, density=density),
    arrays(positive, 6),
    arrays(positive, 6),
)
others = [
    "student_t",
    "generalized_gaussian",
    "horseshoe",
    "bernoulli_gaussian",
    "bernoulli_laplace",
    "levels",
]
simple = st.one_of(log_concave, drawings, *map(declared, others))
line_priors = simple | mixtures(simple)
covariances = arrays(number, 2, 2).map(lambda factor: factor @ factor.T / 4 + 0.1 * np.eye(2))
plane_parts = st.one_of(
    st.builds(ps.MultivariateGaussian, mean=arrays(number, 2), cov=covariances),
    st.builds(ps.Product, factors=st.tuples(simple, simple), angle=number.map(lambda each: 30 * each)),
    st.builds(
        ps.Painted,
        origin=arrays(number, 2),
        spacing=positive.map(lambda each: each / 4),
        weights=arrays(positive, 3, 4),
    ),
)
plane_priors = plane_parts | mixtures(
    plane_parts | st.builds(ps.Atoms, points=arrays(number, 1, 2), weights=st.just([1]))
)
matrices = arrays(number, 2, 2).filter(lambda A: np.linalg.svd(A)[1][-1] > 0.2)
estimators = st.one_of(
    st.builds(ps.Estimator, line_priors, positive, A=positive.map(lambda a: [[a if a < 2 else -a]])),
    st.builds(ps.Estimator, plane_priors, A=matrices, noise_cov=covariances),
)


def observations(estimator, count=8):
    return 3 * np.random.default_rng(0).normal(size=(count, estimator.observation.rows))


@seeded
@given(estimators)
def test_psi_is_monotone_in_theta(estimator):
    y = observations(estimator, 30)
    theta = y @ np.linalg.solve(estimator.observation.noise_cov, estimator.observation.A)
    assert ((np.diff(theta, axis=0) * np.diff(estimator.psi(y), axis=0)).sum(axis=1) >= -1e-9).all()


@seeded
@given(estimators)
def test_psi_undoes_its_inverse_inside_the_image(estimator):
    z = estimator.psi(observations(estimator))
    z = 0.9 * z + 0.1 * z.mean(axis=0)
    assert estimator.psi(estimator.psi_inverse(z)) == pytest.approx(z, abs=1e-6)


@seeded
@given(estimators)
def test_no_point_has_a_lower_objective_than_psi(estimator):
    y = observations(estimator)
    z = estimator.psi(y)
    residuals = y[0] - z @ estimator.observation.A.T
    objective = (residuals @ np.linalg.inv(estimator.observation.noise_cov) * residuals).sum(
        axis=1
    ) / 2 + estimator.phi(z)
    assert (objective >= -estimator.log_evidence(y[0]) - 1e-6).all()


@seeded
@given(estimators, st.sampled_from([1e-7, 1e7]))
def test_results_follow_a_shift_and_a_change_of_unit(estimator, unit):
    A, y = estimator.observation.A, observations(estimator)
    shift = np.full(A.shape[1], 4096.0)
    moved = ps.Estimator(
        estimator.prior.shifted(shift), A=unit * A, noise_cov=unit**2 * estimator.observation.noise_cov
    )
    found = moved.posterior(unit * (y + A @ shift))

    assert found.mean - shift == pytest.approx(estimator.psi(y), abs=1e-7)
    assert found.log_evidence + len(A) * np.log(unit) == pytest.approx(estimator.log_evidence(y), abs=1e-6)


@seeded
@given(
    log_concave
    | st.builds(
        ps.Product, factors=st.tuples(log_concave, log_concave), angle=number.map(lambda each: 30 * each)
    ),
    positive,
)
def test_a_log_concave_prior_is_never_flagged(prior, noise):
    disguised = ps.Mixture(weights=[1, 1], components=[prior, prior])
    A = [[1, 0.4], [0, 1]] if prior.dimension == 2 else 1
    assert ps.Estimator(disguised, noise, A=A).is_convex()


@seeded
@given(line_priors | plane_priors)
def test_every_prior_survives_json(prior):
    assert prior_from_dict(json.loads(json.dumps(prior.to_dict()))) == prior
