"""`posterior` at 2,048 points, against norm.logpdf and logsumexp."""

from functools import partial

import numpy as np
from scipy import special, stats

import priorscope as ps
from timing import side_by_side, table

Y = np.linspace(-8, 8, 2048)


def scipy_posterior(y, weights, means, stds, noise):
    variances = stds**2 + noise**2
    logs = np.log(weights) + stats.norm.logpdf(y[:, None], means, np.sqrt(variances))
    log_evidence = special.logsumexp(logs, axis=1)
    shares = np.exp(logs - log_evidence[:, None])
    parts = means + stds**2 / variances * (y[:, None] - means)
    mean = (shares * parts).sum(axis=1)
    return (
        log_evidence,
        mean,
        (shares * parts**2).sum(axis=1) + shares @ (stds**2 * noise**2 / variances) - mean**2,
    )


def cases():
    rng = np.random.default_rng()
    for count in (2, 8, 80):
        weights, means, stds = (
            rng.dirichlet(np.ones(count)),
            rng.uniform(-5, 5, count),
            rng.uniform(0.2, 1, count),
        )
        parts = [ps.Gaussian(mean=mean, std=std) for mean, std in zip(means, stds, strict=True)]
        yield f"{count} Gaussians", ps.Mixture(weights=weights, components=parts), (weights, means, stds), 0.5
    for count, noise in ((256, 0.03), (256, 0.1), (256, 0.5), (256, 2), (2560, 0.5)):
        z = np.linspace(-6, 6, count)
        density = np.exp(-((z + 2) ** 2)) + np.exp(-((z - 2) ** 2) / 2) + 0.05 * rng.random(count)
        yield (
            f"{count}-knot drawing",
            ps.Drawn(z=z, density=density),
            (density / density.sum(), z, 0 * z),
            noise,
        )


def rows():
    for name, prior, arrays, noise in cases():
        built = ps.Estimator(prior, noise)
        baseline, reused, fresh = side_by_side(
            partial(scipy_posterior, Y, *arrays, noise),
            partial(built.posterior, Y),
            lambda prior=prior, noise=noise: ps.Estimator(prior, noise).posterior(Y),
        )
        yield name, noise, baseline, reused, baseline / reused, fresh, baseline / fresh


def main():
    header = ["Prior", "σ", "SciPy ms", "`posterior` ms", "Ratio", "With set-up ms", "Ratio"]
    table("1-D posterior at 2,048 points", header, rows())


if __name__ == "__main__":
    main()
