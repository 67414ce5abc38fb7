import mpmath as mp
import numpy as np
import pytest
from scipy import linalg, optimize, stats
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV

import priorscope as ps

SHAPES = [(40, 1), (40, 5), (12, 30)]


def problem(rows, features, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)) * rng.uniform(0.5, 3, features) + rng.normal(size=features)
    return X, 2 + X @ rng.normal(size=features) + rng.normal(size=rows)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_notes_three_forms_the_minimiser_and_the_general_engine_agree(shape):
    X, y = problem(*shape)
    cov, noise = stats.wishart(shape[1] + 3, np.eye(shape[1])).rvs(random_state=1) * np.ones((1, 1)) / 10, 0.7
    model = ps.Regression(X, y, prior_cov=cov, intercept=False)
    fit = model.fit(noise)
    precision, eye = np.linalg.inv(cov), np.eye(shape[1])
    stacked = np.vstack([X, noise * np.linalg.cholesky(precision).T])
    forms = [
        cov @ X.T @ np.linalg.solve(X @ cov @ X.T + noise**2 * np.eye(len(y)), y),
        cov @ np.linalg.solve(eye + X.T @ X @ cov / noise**2, X.T @ y / noise**2),
        np.linalg.solve(X.T @ X + noise**2 * precision, X.T @ y),
        optimize.lsq_linear(stacked, np.pad(y, (0, shape[1]))).x,
        model.estimator(fit).psi(model.reduced_y),
    ]
    for form in forms:
        assert fit.bayes.coefficients == pytest.approx(form, rel=1e-9, abs=1e-10)
    assert fit.std**2 == pytest.approx(np.diag(model.estimator(fit).posterior_cov(model.reduced_y)))
    assert fit.log_evidence == pytest.approx(
        stats.multivariate_normal.logpdf(y, cov=X @ cov @ X.T + noise**2 * np.eye(len(y)))
    )
    assert fit.bayes.misfit > fit.ols.misfit
    assert fit.bayes.penalty < fit.ols.penalty
    assert fit.bayes.objective < fit.ols.objective


@pytest.mark.parametrize("shape", [*SHAPES, (30_000, 8)])
@pytest.mark.parametrize("intercept", [True, False])
def test_results_match_scikit_learn(shape, intercept):
    X, y = problem(*shape)
    model = ps.Regression(X, y, intercept=intercept)
    fit, weights = model.fit(3, 2), [0.1, 2.25, 50]
    for ours, theirs in (
        (fit.bayes, Ridge(2.25, fit_intercept=intercept)),
        (fit.ols, LinearRegression(fit_intercept=intercept)),
    ):
        theirs.fit(X, y)
        assert [ours.intercept, *ours.coefficients] == pytest.approx(
            [theirs.intercept_, *theirs.coef_], rel=1e-9, abs=1e-11
        )
    held_out = RidgeCV(weights, fit_intercept=intercept, store_cv_results=True).fit(X, y).cv_results_
    assert model.leave_one_out(weights) == pytest.approx(held_out.mean(axis=0))


@pytest.mark.parametrize("seed", range(4))
def test_nearly_collinear_columns_of_very_different_scales_match_an_exact_solve(seed):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(30, 1)) + 1e-5 * rng.normal(size=(30, 5)) + 3) * [1e-6, 1e7, 1, 1e3, 1e-2]
    y = X @ [1e5, 1e-7, 1, -1e-3, 50] + 1e-3 * rng.normal(size=30)
    fit = ps.Regression(X, y).fit(1e-3, 10)
    with mp.workdps(80):
        design = mp.matrix(np.column_stack([np.ones(30), X]).tolist())
        for estimate, weight in ((fit.bayes, fit.weight), (fit.ols, 0)):
            exact = mp.lu_solve(
                design.T * design + mp.diag([0] + [weight] * 5), design.T * mp.matrix(y.tolist())
            )
            assert estimate.coefficients == pytest.approx(
                np.array(exact[1:].tolist(), float).ravel(), rel=1e-9, abs=0
            )


@pytest.mark.parametrize("shape", [(300, 120), (120, 300)])
@pytest.mark.parametrize("is_repeated", [False, True])
def test_a_large_design_matches_scikit_learn_whether_or_not_it_is_singular(shape, is_repeated):
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=shape) * rng.uniform(0.1, 10, shape[1]), rng.normal(size=shape[0])
    if is_repeated:
        X[:, 1] = X[:, 0]
        X[1] = X[0]
    model = ps.Regression(X, y)
    fit, ols = model.fit(noise_std=2, prior_std=1), LinearRegression().fit(X, y)
    assert model.rank == np.linalg.matrix_rank(X - X.mean(axis=0))
    assert fit.bayes.coefficients == pytest.approx(Ridge(alpha=4).fit(X, y).coef_, abs=1e-11)
    assert fit.ols.coefficients == pytest.approx(ols.coef_, abs=1e-11)
    assert fit.ols.misfit == pytest.approx(np.square(y - ols.predict(X)).sum(), abs=1e-9)


@pytest.mark.parametrize("shape", [(200, 120), (120, 120), (120, 300)])
@pytest.mark.parametrize("condition", [300, 9e4])
def test_a_large_design_keeps_ten_digits_where_its_gram_matrix_would_not(shape, condition):
    """It is built from its singular vectors, which give the exact answer."""
    rng, sizes = np.random.default_rng(0), np.geomspace(1, 1 / condition, 120)
    left, right = (np.linalg.qr(rng.normal(size=(count, 120))).Q for count in shape)
    white, noise = rng.normal(size=120), 1 / condition
    fit = ps.Regression(left * sizes @ right.T, left @ (sizes * white), intercept=False).fit(
        noise, 1, refine=False
    )
    kept = sizes**2 / (sizes**2 + noise**2)
    assert fit.ols.coefficients == pytest.approx(right @ white, abs=2e-10)
    assert fit.bayes.coefficients == pytest.approx(right @ (kept * white), abs=2e-10)
    assert fit.std**2 == pytest.approx(1 - right**2 @ kept, abs=2e-10)


def test_standardising_changes_the_prior_but_not_the_units():
    X, y = problem(40, 5)
    stds = X.std(axis=0, ddof=1)
    fit = ps.Regression(X, y, standardize=True).fit(1, 0.2)
    assert fit.bayes.coefficients == pytest.approx(Ridge(25).fit(X / stds, y).coef_ / stds)


@pytest.mark.parametrize("given", [{}, {"noise_std": 2}, {"prior_std": 0.3}])
def test_the_defaults_maximise_the_evidence(given):
    X, y = problem(40, 5)
    contrasts = linalg.null_space(np.ones((1, 40))).T

    def evidence(noise_std, prior_std):
        cov = prior_std**2 * contrasts @ X @ X.T @ contrasts.T + noise_std**2 * np.eye(39)
        return stats.multivariate_normal.logpdf(contrasts @ y, cov=cov)

    fit = ps.Regression(X, y).fit(**given)
    best = {"noise_std": fit.noise_std, "prior_std": fit.prior_std}
    assert fit.log_evidence == pytest.approx(evidence(**best))
    for name in best.keys() - given.keys():
        assert all(evidence(**best | {name: best[name] * k}) < fit.log_evidence for k in (0.999, 1.001))


def test_an_evidence_without_a_peak_says_so():
    x = np.array([[-1.0], [0], [1], [2]])
    assert ps.Regression(x, 2 * x[:, 0]).fit().boundary == "no noise"
    assert ps.Regression(x, [1, -1, -1, 1]).fit().boundary == "no signal"


def test_constant_and_repeated_columns_share_or_get_nothing():
    X, y = problem(20, 1)
    fit = ps.Regression(np.hstack([X, X, np.full_like(X, 0.1)]), y, standardize=True).fit()
    slope = np.polyfit(X[:, 0], y, 1)[0]
    assert fit.ols.coefficients == pytest.approx([slope / 2, slope / 2, 0])


def exact_posterior(X, y, noise, cov, intercept):
    with mp.workdps(120):
        design, ones = mp.matrix(X.tolist()), mp.ones(len(X))
        design -= ones * design / len(X) * int(intercept)
        posterior = (design.T * design / noise**2 + mp.matrix(cov.tolist()) ** -1) ** -1
        mean = posterior * design.T * mp.matrix(y.tolist()) / noise**2
        return np.array([[mean[k], mp.sqrt(posterior[k, k])] for k in range(len(cov))], float).T


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("prior", ["white", "correlated", "standardized"])
@pytest.mark.parametrize("shape", ["wide", "tall", "repeated", "summed"])
def test_the_posterior_keeps_its_digits_in_mixed_units(shape, prior, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-999, 999, (6 if shape == "wide" else 20, 10)) + rng.choice([0.0, 1e7], 10)
    if shape in ("repeated", "summed"):
        X[:, 3], X[:, 8] = X[:, 5], X[:, 1] + X[:, 2] * (shape == "summed")
    y = X[:, :3] @ [0.002, 0.001, -0.003] + rng.normal(size=len(X))
    X *= 2.0 ** rng.choice([-40, -10, -10, -10, 0, 20, 45], 10)
    given = stats.wishart(13, np.eye(10)).rvs(random_state=seed) if prior == "correlated" else None
    cov = np.diag(X.var(axis=0, ddof=1) ** -float(prior == "standardized")) if given is None else given
    intercept = seed > 0

    fit = ps.Regression(X, y, prior_cov=given, intercept=intercept, standardize=prior == "standardized").fit(
        0.5, 1
    )
    mean, std = exact_posterior(X, y, 0.5, cov, intercept)
    assert fit.std == pytest.approx(std, rel=1e-8, abs=0)
    assert (np.abs(fit.bayes.coefficients - mean) < 1e-8 * (np.abs(mean) + std)).all()


def test_vectors_columns_and_booleans_are_taken_as_meant():
    x, y = np.array([1.0, 2, 3, 4]), np.array([2.2, 3.9, 6.1, 8.2])
    mixed = np.array([[value, bool(value > 2)] for value in x], object)

    assert ps.Regression(x, y[:, None]).fit().ols.coefficients == pytest.approx([2.02])
    assert ps.Regression(x > 2, y).fit().ols.coefficients == pytest.approx([4.1])
    assert ps.Regression(mixed, y).fit().ols.coefficients == pytest.approx([1.9, 0.3])
    with pytest.raises(ps.InputError, match="one column"):
        ps.Regression(x, mixed)
    with pytest.raises(ps.InputError, match="X must be"):
        ps.Regression(["1", "2", "3", "4"], y)


def test_features_that_never_vary_keep_their_prior():
    fit = ps.Regression(np.ones((4, 2)), [1, 2, 3, 5]).fit(1, 3)
    assert (*fit.bayes.coefficients, *fit.std) == (0, 0, 3, 3)
