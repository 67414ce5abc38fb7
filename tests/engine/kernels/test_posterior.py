import numpy as np
import pytest

import oracle
import priorscope as ps
from families import FAMILIES, PRIORS

CASES = [(1e-3, 0.7512), (1e-3, -3.0), (0.4, -0.3), (0.4, 60.0), (1e3, 4e6)]


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize(("noise", "y"), CASES)
def test_posterior_and_penalty_match_the_defining_integrals(name, noise, y):
    prior, law = FAMILIES[name]
    estimator = ps.Estimator(prior, noise_std=noise)
    log_evidence, mean, variance = estimator.posterior(y)
    spread = np.sqrt(variance) + 1e-9 * noise
    exact = oracle.posterior(law, y, noise, near=(mean, spread))

    assert log_evidence == pytest.approx(exact[0], rel=1e-10, abs=1e-10)
    assert mean == pytest.approx(exact[1], abs=1e-8 * spread + 1e-14 * abs(mean))
    assert variance == pytest.approx(exact[2], abs=1e-8 * spread**2)
    if variance > 1e-16:
        assert estimator.phi(exact[1]) == pytest.approx(exact[3], rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("noise", [1e-3, 0.05, 1, 30, 1e3])
def test_psi_is_finite_and_rises_everywhere(name, noise):
    far = np.geomspace(1e-3, 1e12, 120)
    y = np.sort(np.concatenate([-far, far, np.linspace(-5, 5, 300)]))
    log_evidence, mean, variance = ps.Estimator(PRIORS[name], noise_std=noise).posterior(y)

    assert np.isfinite([log_evidence, mean, variance]).all()
    assert (variance >= 0).all()
    assert (np.diff(mean) >= -1e-12 * (1 + np.abs(mean[1:]))).all()


@pytest.mark.parametrize("weight", [1e-20, 1e-50, 1e-80])
@pytest.mark.parametrize("noise", [0.1, 6])
def test_a_faint_tail_takes_over_far_from_a_drawing(weight, noise):
    parts = [ps.Drawn(z=[1.1, 1.15, 1.27], density=[1, 0.3, 0.1]), ps.StudentT(df=20, scale=0.6)]
    y = noise * np.linspace(-80, 80, 1601)
    drawn, faint = (ps.Estimator(each, noise).log_evidence(y) for each in parts)
    mixed = ps.Estimator(ps.Mixture(weights=[1 - weight, weight], components=parts), noise)

    exact = np.logaddexp(drawn + np.log1p(-weight), faint + np.log(weight))
    assert mixed.log_evidence(y) == pytest.approx(exact, rel=1e-10)


@pytest.mark.parametrize("name", PRIORS)
def test_a_result_does_not_depend_on_the_rest_of_the_batch(name):
    estimator = ps.Estimator(PRIORS[name], noise_std=0.02)
    y = np.random.default_rng(1).uniform(-6, 6, 3000)
    alone = np.array([estimator.posterior(each) for each in y[:25]]).T

    assert np.array(estimator.posterior(y))[:, :25] == pytest.approx(alone, rel=1e-10, abs=1e-13)


@pytest.mark.parametrize("name", [name for name in PRIORS if "scipy" not in name])
def test_a_prior_far_from_zero_keeps_its_digits(name):
    offset = 2.0**30
    y = np.linspace(-4, 4, 33)
    home = ps.Estimator(PRIORS[name], noise_std=0.3)
    away = ps.Estimator(PRIORS[name].shifted(np.array([offset])), noise_std=0.3)

    assert away.log_evidence(y + offset) == pytest.approx(home.log_evidence(y), abs=1e-10)
    assert away.psi(y + offset) - offset == pytest.approx(home.psi(y), abs=np.spacing(offset))
    ends = np.array(away.nonconvex_intervals()) - offset
    assert ends == pytest.approx(np.array(home.nonconvex_intervals()), abs=1e-3)


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("gain", [-2.0, 1e-9, 1e9])
def test_a_gain_only_changes_the_unit_of_y(name, gain):
    y = np.linspace(-4, 4, 17)
    plain = ps.Estimator(PRIORS[name], noise_std=0.5)
    scaled = ps.Estimator(PRIORS[name], noise_std=0.5 * abs(gain), A=gain)

    assert scaled.psi(gain * y) == pytest.approx(plain.psi(y), abs=1e-11)
    assert scaled.log_evidence(gain * y) + np.log(abs(gain)) == pytest.approx(plain.log_evidence(y))
    ends = np.sort(np.ravel(scaled.nonconvex_intervals()) / gain)
    assert ends == pytest.approx(np.ravel(plain.nonconvex_intervals()), abs=1e-4)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_any_unit_gives_the_same_answer(unit):
    def estimator(unit):
        parts = [
            ps.Horseshoe(scale=unit),
            ps.Drawn(z=np.array([1, 2, 4]) * unit, density=[0, 1, 0]),
            ps.Cut(prior=ps.Laplace(scale=unit), gaps=[[-unit, 0]]),
            ps.Atoms(points=[-3 * unit], weights=[1]),
        ]
        return ps.Estimator(ps.Mixture(weights=[1, 1, 1, 1], components=parts), noise_std=0.3 * unit)

    plain, scaled, z = estimator(1.0), estimator(unit), np.linspace(-5, 5, 21)
    assert scaled.psi(z * unit) / unit == pytest.approx(plain.psi(z), abs=1e-11)
    assert scaled.phi(z * unit) - np.log(unit) == pytest.approx(plain.phi(z), abs=1e-9)
    assert np.array(scaled.nonconvex_intervals()) / unit == pytest.approx(
        np.array(plain.nonconvex_intervals())
    )


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 3)])
def test_scalar_problems_work_elementwise(shape):
    estimator = ps.Estimator(ps.StudentT(df=3, scale=1), noise_std=1)
    for function in ("psi", "log_evidence", "posterior_cov", "psi_inverse", "phi", "grad_phi", "hess_phi"):
        assert np.shape(getattr(estimator, function)(np.ones(shape))) == shape


def test_repeated_measurements_act_as_their_average():
    prior = ps.BernoulliGaussian(share=0.3, std=2)
    twice = ps.Estimator(prior, A=[[1], [1]], noise_std=np.sqrt(2))
    once = ps.Estimator(prior, noise_std=1)

    assert twice.psi([[1, 3], [0, -1]]) == pytest.approx(once.psi([[2], [-0.5]]))
    assert twice.psi_inverse([once.psi(2)]) == pytest.approx([2, 2])


@pytest.mark.parametrize("noise", [1e-3, 0.02])
def test_many_observations_of_a_fine_drawing_get_what_each_gets_alone(noise):
    rng = np.random.default_rng(0)
    drawing = ps.Drawn(z=np.linspace(-5, 5, 3000), density=rng.random(3000) * (np.arange(3000) % 500 < 300))
    estimator, y = ps.Estimator(drawing, noise), rng.uniform(-6, 6, 3000)

    alone = np.array([estimator.posterior(each) for each in y[::60]]).T
    np.testing.assert_allclose(np.array(estimator.posterior(y))[:, ::60], alone, rtol=1e-10)
