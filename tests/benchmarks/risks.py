"""`risks()` against scipy.integrate.quad, and the slow panels."""

import warnings
from functools import partial
from itertools import count

import numpy as np
from scipy import integrate

import priorscope as ps
from priorscope_app.io.gallery import gallery
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.request import Request
from timing import side_by_side, table


def by_quad(estimator, rules):
    """The same integrals. The rival is handed the tuned rules, and the engine's posterior."""

    def integrand(y, rule):
        log_evidence, mean, variance = estimator.posterior(y)
        return np.exp(log_evidence) * (variance if rule is None else (rule(np.array([y])).item() - mean) ** 2)

    with warnings.catch_warnings(action="ignore"):
        return [
            integrate.quad(integrand, -np.inf, np.inf, (rule,), epsrel=1e-6)[0] for rule in (None, *rules)
        ]


def rows():
    nudges = count(1)
    for entry in gallery("1-D")[:-1]:
        prior, noise = entry.scene.problem.prior, entry.scene.problem.noise
        estimator = ps.Estimator(prior, noise)
        rules = [estimator.comparison.rule(name).estimate for name in estimator.risks() if name != "mmse"]

        def panel(key, scene=entry.scene):
            """A fresh gain each time defeats the caches."""
            picture(Request(scene.with_view(panels=(key,)).with_problem(A=1 + 1e-6 * next(nudges))))

        rival, ours, *maps = side_by_side(
            partial(by_quad, estimator, rules),
            lambda prior=prior, noise=noise: ps.Estimator(prior, noise).risks(),
            *(partial(panel, key) for key in ("noise_map", "phase", "errors")),
            seconds=0,
            least=1,
        )
        yield entry.title, ours, rival / ours, *maps


def main():
    table(
        "Errors and maps",
        ["Prior", "`risks()` ms", "× quad", "Noise map ms", "Phase diagram ms", "Error curves ms"],
        rows(),
    )


if __name__ == "__main__":
    main()
