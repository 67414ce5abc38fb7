"""`risks()` against scipy.integrate.quad, and the slow panels."""

import warnings
from functools import partial

import numpy as np
from scipy import integrate

import priorscope as ps
from priorscope_app.io.gallery import gallery
from timing import side_by_side, table
from window_timing import full_quality_ms, show


def by_quad(estimator, rules):
    """The same integrals. The rival is handed the tuned rules, and the engine's posterior."""

    def integrand(y, rule):
        log_evidence, mean, variance = estimator.posterior(y)
        return np.exp(log_evidence) * (variance if rule is None else (rule(np.array([y])).item() - mean) ** 2)

    with warnings.catch_warnings(action="ignore"):
        return [
            integrate.quad(integrand, -np.inf, np.inf, (rule,), epsrel=1e-6)[0] for rule in (None, *rules)
        ]


def panel_ms(scene, key):
    """A new gain defeats the caches."""
    show(scene.with_view(panels=(key,)))
    return full_quality_ms("gain", 0.7)


def rows():
    for entry in gallery("1-D")[:-1]:
        prior, noise = entry.scene.problem.prior, entry.scene.problem.noise
        estimator = ps.Estimator(prior, noise)
        rules = [estimator.comparison.rule(name).estimate for name in estimator.risks() if name != "mmse"]
        rival, ours = side_by_side(
            partial(by_quad, estimator, rules),
            lambda prior=prior, noise=noise: ps.Estimator(prior, noise).risks(),
            seconds=0,
            least=3,
        )
        maps = [panel_ms(entry.scene, key) for key in ("noise_map", "phase", "errors")]
        yield entry.title, ours, rival / ours, *maps


def main():
    table(
        "Errors and maps",
        ["Prior", "`risks()` ms", "× quad", "Noise map ms", "Phase diagram ms", "Error curves ms"],
        rows(),
    )


if __name__ == "__main__":
    main()
