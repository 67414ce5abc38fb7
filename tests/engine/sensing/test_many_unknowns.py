"""State evolution against closed forms, the plain iteration, and simulations of its own."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import Lasso

import priorscope as ps
from priorscope.sensing import StateEvolution, Trial

SPARSE = ps.BernoulliGaussian(share=0.1, std=3)
PRIORS = {
    "sparse": SPARSE,
    "laplace": ps.Laplace(scale=1),
    "binary": ps.Binary(low=-1, high=1, share=0.5),
    "student": ps.StudentT(df=3, scale=1),
    "off centre": ps.Binary(low=50, high=51, share=0.1),
    "drawn": ps.Drawn(z=[-2, -1, 0, 1, 3], density=[0, 1, 0, 2, 0]),
}


def iterated(prior, key, ratio, noise):
    variance = 1e6
    for _ in range(300):
        comparison = ps.Estimator(prior, variance**0.5).comparison
        risk = comparison.mmse if key == "bayes" else comparison.rule(key).risk
        previous, variance = variance, noise**2 + risk / ratio
        if previous - variance < 1e-7 * (variance - noise**2) + 1e-14:
            break
    return risk


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize(("ratio", "noise"), [(0.12, 0.1), (0.8, 0.3)])
def test_the_curves_and_the_exact_errors_are_where_the_iteration_stops(name, ratio, noise):
    exact = ps.sensing_errors(PRIORS[name], ratio, noise)
    curves = StateEvolution(PRIORS[name], noise).errors(np.array([ratio]))
    for key in ("bayes", "soft"):
        assert exact[key] == pytest.approx(iterated(PRIORS[name], key, ratio, noise), rel=1e-4, abs=1e-12)
    assert {key: each.item() for key, each in curves.items()} == pytest.approx(exact, rel=5e-3, abs=1e-7)
    assert exact["bayes"] <= exact["convex"] * (1 + 1e-6) <= min(exact["soft"], exact["ridge"]) * (1 + 1e-4)


@pytest.mark.parametrize(
    ("ratio", "noise"), [(0.3, 0.5), (1, 0.1), (2, 0.5), (0.5, 0), (1e-4, 1), (1e4, 1e-3)]
)
def test_a_gaussian_prior_gives_the_marchenko_pastur_error(ratio, noise):
    linear = noise**2 + 4 / ratio - 4
    effective = (linear + np.sqrt(linear**2 + 16 * noise**2)) / 2
    errors = ps.sensing_errors(ps.Gaussian(std=2), ratio, noise)
    assert [errors[key] for key in ("bayes", "convex", "ridge")] == pytest.approx(
        [4 * effective / (4 + effective)] * 3, rel=1e-5
    )


@pytest.mark.parametrize(("share", "bayes"), [(0.1, 0.208), (0.2, 0.355), (0.4, 0.589)])
def test_the_lasso_recovers_from_donoho_and_tanners_curve_and_message_passing_sooner(share, bayes):
    def worst(t):
        return share * (1 + t**2) + 2 * (1 - share) * ((1 + t**2) * stats.norm.sf(t) - t * stats.norm.pdf(t))

    prior = ps.BernoulliGaussian(share=share, std=2)
    lasso = optimize.minimize_scalar(worst, bounds=(0, 5)).fun
    assert ps.recovery_threshold(prior, "soft") == pytest.approx(lasso, rel=1e-4)
    assert ps.recovery_threshold(prior, "bayes") == pytest.approx(bayes, abs=1e-3)
    assert (
        ps.sensing_errors(prior, 1.01 * bayes, 0)["bayes"]
        == 0
        < ps.sensing_errors(prior, 0.99 * bayes, 0)["bayes"]
    )


def test_a_density_needs_as_many_measurements_as_unknowns():
    assert ps.recovery_threshold(stats.gamma(0.3), "bayes") == 1


def test_least_squares_beats_the_sparse_oracle_for_a_laplace_prior_below_the_papers_ratio():
    below, above = (ps.sensing_errors(ps.Laplace(scale=1), ratio, 0) for ratio in (0.148, 0.151))
    assert below["least_squares"] < below["sparse_oracle"]
    assert above["least_squares"] > above["sparse_oracle"]


def test_a_simulation_that_shares_no_code_lands_on_the_curves():
    rng, count, rows, noise = np.random.default_rng(1), 1500, 750, 0.3
    z = np.append(3 * stats.norm.ppf((np.arange(150) + 0.5) / 150), np.zeros(count - 150))
    A = rng.normal(size=(rows, count)) / np.sqrt(rows)
    y = A @ z + noise * rng.normal(size=rows)
    lasso = min(
        np.mean((Lasso(weight / rows, fit_intercept=False).fit(A, y).coef_ - z) ** 2)
        for weight in (0.2, 0.25, 0.3)
    )
    kept = np.abs(z) > noise
    told = np.sum((np.linalg.lstsq(A[:, kept], y)[0] - z[kept]) ** 2) + np.sum(z[~kept] ** 2)
    found = [lasso, np.mean((np.linalg.lstsq(A, y)[0] - z) ** 2), told / count]

    errors = ps.sensing_errors(SPARSE, rows / count, noise)
    assert found == pytest.approx(
        [errors[key] for key in ("soft", "least_squares", "sparse_oracle")], rel=0.15
    )


def test_a_trial_lands_on_the_curves_and_its_lasso_is_a_lasso():
    trial, errors = Trial(SPARSE, 0.3, 0.2), ps.sensing_errors(SPARSE, 0.3, 0.2)
    (*_, bayes), (*_, lasso) = trial.message_passing(), trial.lasso()
    found = [trial.error(each) for each in (bayes, lasso, trial.least_squares())]
    pulls = trial.A.T @ (trial.y - trial.A @ lasso)

    assert found == pytest.approx([errors[key] for key in ("bayes", "soft", "least_squares")], rel=0.2)
    assert pulls[lasso != 0] == pytest.approx(np.abs(pulls).max() * np.sign(lasso[lasso != 0]), rel=0.1)


@pytest.mark.parametrize(
    ("prior", "ratio", "noise", "cause"),
    [
        (ps.StudentT(df=2, scale=1), 0.5, 1, "no variance"),
        (ps.Atoms(points=[1], weights=[1]), 0.5, 1, "one atom"),
        (ps.Product(factors=[SPARSE, SPARSE]), 0.5, 1, "1-D prior"),
        (SPARSE, 0, 1, "ratio"),
        (SPARSE, 0.5, -1, "negative"),
    ],
)
def test_what_has_no_limit_is_refused(prior, ratio, noise, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.sensing_errors(prior, ratio, noise)


@pytest.mark.parametrize("noise", [1e3, 1e9, 1e40])
def test_under_overwhelming_noise_the_tuned_decoders_fall_back_on_a_constant(noise):
    errors = ps.sensing_errors(ps.Laplace(loc=1, scale=1), 0.3, noise)
    assert [errors[key] for key in ("bayes", "convex", "ridge", "soft")] == pytest.approx(
        [2, 2, 2, 3], rel=1e-4
    )
