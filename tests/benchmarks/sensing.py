"""The panel of many unknowns, against `quad` inside a fixed-point loop at each ratio."""

import warnings

import numpy as np
from scipy import integrate, optimize, special

import priorscope as ps
from priorscope_app.io.gallery import gallery
from priorscope_app.marks.marks import Curve
from priorscope_app.modes.line.sensing import DECODERS
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene, View
from timing import now, side_by_side, table

SHARE, STD, NOISE = 0.1, 3.0, 0.2
TIMED_RATIOS = (0.15, 0.4, 0.7, 1.05, 1.4)
# Those of the panel that are evenly spaced. It has as many again towards zero.
RATIOS = 200
FRESH = np.random.default_rng(0)


def gaussian(y, variance):
    return np.exp(-y * y / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def posterior(y, tau):
    """The evidence and ψ, in closed form."""
    slab = SHARE * gaussian(y, STD**2 + tau**2)
    evidence = slab + (1 - SHARE) * gaussian(y, tau**2)
    return evidence, slab / (evidence + 1e-300) * y * STD**2 / (STD**2 + tau**2)


def mmse(tau):
    def integrand(y):
        evidence, mean = posterior(y, tau)
        return evidence * (y - mean) ** 2

    reach = 8 * np.hypot(STD, tau)
    return tau**2 - 2 * integrate.quad(integrand, 0, reach, points=[3 * tau, 6 * tau], epsrel=1e-5)[0]


def convex(tau):
    """An isotonic regression needs a grid."""
    y = 8 * np.hypot(STD, tau) * np.linspace(-1, 1, 2001)
    evidence, mean = posterior(y, tau)
    pull = optimize.isotonic_regression(y - mean, weights=evidence + 1e-300).x
    return mmse(tau) + evidence @ (y - mean - pull) ** 2 / evidence.sum()


def soft(tau):
    def at(z, t):
        """In units of the noise."""
        inside = special.ndtr(t - z) - special.ndtr(-t - z)
        return (
            1
            + t * t
            + (z * z - t * t - 1) * inside
            - (t - z) * gaussian(t + z, 1)
            - (t + z) * gaussian(t - z, 1)
        )

    def risk(t):
        slab = integrate.quad(lambda z: gaussian(z, STD**2) * at(z / tau, t), 0, 8 * STD, epsrel=1e-5)[0]
        return tau**2 * ((1 - SHARE) * at(0, t) + 2 * SHARE * slab)

    return optimize.minimize_scalar(risk, bounds=(0, 6), options={"xatol": 1e-2}).fun


def fixed_point(risk, ratio):
    error = SHARE * STD**2
    while True:
        previous, error = error, risk(np.sqrt(NOISE**2 + error / ratio))
        if previous - error < 1e-4 * error:
            return error


def whole_panel(prior, effort=Effort.COMPLETE):
    """With the verdict and the sidebar's tables. The last effort only makes its table exact."""
    scene = Scene(ScalarProblem(prior, NOISE), View(panels=("sensing",)))
    return picture(Request(scene, effort=effort)).panels[0]


def against_quad():
    """The rival's time is scaled up from five ratios. It is spared three cheap curves and the thresholds."""

    def ours():
        # A prior not seen before defeats the caches.
        return whole_panel(ps.BernoulliGaussian(share=SHARE, std=STD + 1e-9 * FRESH.random()))

    rules = {"bayes": mmse, "convex": convex, "soft": soft}
    curves = {mark.name: mark for mark in ours().marks if isinstance(mark, Curve)}
    start = now()
    with warnings.catch_warnings(action="ignore"):
        errors = {name: [fixed_point(risk, ratio) for ratio in TIMED_RATIOS] for name, risk in rules.items()}
    each_ratio = 1e3 * (now() - start) / len(TIMED_RATIOS)
    for name, values in errors.items():
        curve = curves[DECODERS[name]]
        np.testing.assert_allclose(np.interp(TIMED_RATIOS, curve.x, curve.listed.values), values, rtol=5e-3)
    [panel] = side_by_side(ours)
    yield panel, each_ratio, RATIOS, RATIOS * each_ratio / panel


def pauses():
    z = np.linspace(-4, 4, 200)
    drawing = ps.Drawn(
        z=z, density=np.exp(-2 * (z - 1.5) ** 2) + np.exp(-((z + 1.5) ** 2)) + FRESH.random(200) / 50
    )
    priors = {entry.title: entry.scene.problem.prior for entry in gallery("1-D")[:-1]}
    priors |= {
        f"Generalized Gaussian of shape {p}": ps.GeneralizedGaussian(shape=p, scale=1) for p in (0.3, 4)
    }
    for title, prior in (priors | {"A drawing of 200 knots": drawing}).items():
        [time] = side_by_side(
            lambda prior=prior: whole_panel(prior.shifted(1e-9 * FRESH.random(1)), Effort.FULL),
            seconds=0,
            least=3,
        )
        yield title, time


def main():
    table("Many unknowns", ["Whole panel ms", "quad ms a ratio", "Ratios", "× quad"], against_quad())
    table("The panel after a change of the prior", ["Prior", "ms"], pauses())


if __name__ == "__main__":
    main()
