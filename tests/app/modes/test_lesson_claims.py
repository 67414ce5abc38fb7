"""Every number in a bundled caption is recomputed here, in the order in which it is written."""

import re

import numpy as np
import pytest
from scipy.optimize import brentq

import priorscope as ps
from priorscope_app.export.typeset import words
from priorscope_app.io.lesson import open_lesson
from priorscope_app.marks.marks import Maths
from priorscope_app.modes.line.sensing import measurement_noise
from priorscope_resources import named

STEPS = {
    (name, k + 1): step
    for name, path in named("lessons").items()
    for k, step in enumerate(open_lesson(path).steps)
}
RIDGE, SURFACES = "ridge-is-a-prior", "surfaces-in-the-plane"


def noise(est):
    return np.sqrt(est.observation.noise_cov[0, 0])


def ends(est):
    return est.nonconvex_intervals()[-1]


def excess(est, rule):
    return 100 * (est.risks()[rule] / est.risks()["mmse"] - 1)


def correlation(est):
    cov = est.observation.noise_cov
    return cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1])


def widest_zero(rule):
    y = np.linspace(0, 3, 3001)
    return y[rule.estimate(y) == 0].max()


def limits(key, *decoders):
    scene = STEPS[key].scene
    errors = ps.sensing_errors(scene.problem.prior, scene.view.sensing.ratio, measurement_noise(scene))
    return [errors[name] for name in decoders]


def ratio(*key):
    return STEPS[key].scene.view.sensing.ratio


def crossing(est):
    def lead(ratio):
        errors = ps.sensing_errors(est.prior, ratio, noise(est))
        return errors["sparse_oracle"] - errors["least_squares"]

    return brentq(lead, 0.1, 0.2, xtol=1e-3)


LAPLACE, MANY = "laplace-is-not-sparse", "convexity-with-many-unknowns"
CLAIMS = {
    (LAPLACE, 1): lambda est, y: [ratio(LAPLACE, 1)],
    (LAPLACE, 2): lambda est, y: limits((LAPLACE, 2), "least_squares", "soft", "sparse_oracle"),
    (LAPLACE, 3): lambda est, y: [crossing(est)],
    (LAPLACE, 4): lambda est, y: limits((LAPLACE, 4), "bayes", "least_squares"),
    (MANY, 1): lambda est, y: [est.prior.share, noise(est), excess(est, "convex")],
    (MANY, 2): lambda est, y: [
        ratio(MANY, 2),
        noise(est),
        *limits((MANY, 2), "bayes", "convex"),
        np.divide(*limits((MANY, 2), "convex", "bayes")),
    ],
    (MANY, 3): lambda est, y: [np.sqrt(0.2**2 + limits((MANY, 3), "bayes")[0] / ratio(MANY, 3)), *ends(est)],
    (MANY, 4): lambda est, y: [ps.recovery_threshold(est.prior, rule) for rule in ("bayes", "convex")],
    ("gaussian-gives-ridge", 1): lambda est, y: [est.prior.std, noise(est)],
    ("gaussian-gives-ridge", 2): lambda est, y: [est.psi(1), y, est.psi(y)],
    ("gaussian-gives-ridge", 3): lambda est, y: [est.hess_phi(0.7)],
    ("lasso-is-map-not-mmse", 1): lambda est, y: [widest_zero(est.comparison.rule("map"))],
    ("lasso-is-map-not-mmse", 2): lambda est, y: [
        est.risks()["map"],
        est.comparison.rule("soft").weight,
        est.risks()["soft"],
        est.risks()["mmse"],
    ],
    ("lasso-is-map-not-mmse", 3): lambda est, y: [ps.prior_for_penalty("lasso", noise(est)).gap],
    ("nonconvex-with-one-minimum", 1): lambda est, y: [est.prior.low, est.prior.high, noise(est)],
    ("nonconvex-with-one-minimum", 2): lambda est, y: [ends(est)[1]],
    ("nonconvex-with-one-minimum", 3): lambda est, y: [est.psi(y)],
    ("noise-restores-convexity", 1): lambda est, y: [noise(est), ends(est)[1]],
    ("noise-restores-convexity", 2): lambda est, y: [est.critical_noise()],
    ("noise-restores-convexity", 3): lambda est, y: [est.critical_noise()],
    ("price-of-convexity", 1): lambda est, y: [est.prior.share, *ends(est)],
    ("price-of-convexity", 2): lambda est, y: [
        est.risks()["mmse"],
        est.risks()["convex"],
        excess(est, "convex"),
        est.risks()["soft"],
    ],
    ("price-of-convexity", 3): lambda est, y: [noise(est), excess(est, "convex"), excess(est, "hard")],
    ("heavy-tails", 1): lambda est, y: [ends(est)[0]],
    ("heavy-tails", 2): lambda est, y: [noise(est), ends(est)[0]],
    ("heavy-tails", 3): lambda est, y: [ends(est)[0]],
    (SURFACES, 1): lambda est, y: [np.divide(*np.diag(est.hess_phi(y))[::-1])],
    (SURFACES, 2): lambda est, y: [noise(est)],
    (SURFACES, 4): lambda est, y: est.psi(y),
    (SURFACES, 5): lambda est, y: [est.critical_noise() * noise(est)],
    ("coloured-noise", 2): lambda est, y: [correlation(est)],
    ("fewer-measurements", 1): lambda est, y: [y, *est.psi([y])],
}
REGRESSION_CLAIMS = {
    (RIDGE, 1): lambda design, fit: [fit.prior_std, fit.noise_std],
    (RIDGE, 2): lambda design, fit: design.data.values[0, ::-1],
    (RIDGE, 3): lambda design, fit: fit.bayes.coefficients,
    (RIDGE, 4): lambda design, fit: [fit.weight],
    (RIDGE, 5): lambda design, fit: [
        fit.bayes.misfit,
        fit.ols.misfit,
        *np.linalg.norm([fit.bayes.coefficients, fit.ols.coefficients], axis=1),
    ],
    (RIDGE, 6): lambda design, fit: [design.prior_cov[0][1]],
}


def claimed(key):
    problem, probe = STEPS[key].scene.problem, STEPS[key].scene.view.probe
    if key in REGRESSION_CLAIMS:
        return REGRESSION_CLAIMS[key](problem.design, problem.fit())
    return CLAIMS[key](problem.estimator(), np.squeeze(probe)[()]) if key in CLAIMS else []


@pytest.mark.parametrize("key", STEPS, ids=str)
def test_the_numbers_in_a_caption_are_the_engines(key):
    step = STEPS[key]
    written = re.findall(r"(?<![\^_/\d.])-?\d+(?:\.\d+)?", step.text.replace("^{-1}", ""))
    computed = claimed(key)

    assert [
        f"{value:.{len(text.partition('.')[2])}f}" for value, text in zip(computed, written, strict=True)
    ] == written
    assert all(isinstance(word.text, Maths) for word in words(step.text) if "$" in word.text)


def test_the_verdicts_in_the_captions_hold():
    def estimator(*key):
        return STEPS[key].scene.problem.estimator()

    assert [estimator("coloured-noise", k).is_separable() for k in (1, 2, 3)] == [True, False, True]
    assert [estimator("noise-restores-convexity", k).is_convex() for k in (1, 2)] == [False, True]
    assert [estimator(SURFACES, k).is_convex() for k in range(1, 6)] == [True, False, False, False, True]
    assert estimator("heavy-tails", 2).critical_noise() == np.inf
    assert excess(estimator(MANY, 2), "convex") == pytest.approx(100, abs=1)
    assert ends(estimator("heavy-tails", 3))[0] > STEPS["heavy-tails", 3].scene.view.ranges["y"][1]
