"""Posteriors on 256² points, against SciPy."""

from functools import partial

import numpy as np
from scipy import signal, special, stats

import priorscope as ps
from timing import side_by_side, table


def grid(side, reach=5):
    return np.stack(np.meshgrid(*[np.linspace(-reach, reach, side)] * 2), axis=-1)


def scipy_mixture(y, log_weights, means, covs, noise):
    """Evidence, mean and covariance of a Gaussian mixture, for A = I."""
    logs = [
        stats.multivariate_normal.logpdf(y, mean, cov + noise) for mean, cov in zip(means, covs, strict=True)
    ]
    logs = np.array(logs) + log_weights[:, None, None]
    log_evidence = special.logsumexp(logs, axis=0)
    shares = np.exp(logs - log_evidence)
    gains = covs @ np.linalg.inv(covs + noise)
    parts = means[:, None, None] + (y - means[:, None, None]) @ gains.mT[:, None]
    mean = np.einsum("kab,kabi->abi", shares, parts)
    second = np.einsum("kab,kabi,kabj->abij", shares, parts, parts) + np.tensordot(
        shares, covs - gains @ covs, (0, 0)
    )
    return log_evidence, mean, second - mean[..., None] * mean[..., None, :]


def scipy_evidence(y, log_weights, means, covs, noise):
    logs = [
        stats.multivariate_normal.logpdf(y, mean, cov + noise) for mean, cov in zip(means, covs, strict=True)
    ]
    return special.logsumexp(np.array(logs) + log_weights[:, None, None], axis=0)


def fft_moments(density, noise):
    z = grid(len(density))
    kernel = stats.multivariate_normal.pdf(z, cov=noise)
    powers = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
    return [
        signal.fftconvolve(density * z[..., 0] ** i * z[..., 1] ** j, kernel, mode="same") for i, j in powers
    ]


def rows():
    rng, y = np.random.default_rng(), grid(256)
    noise = np.array([[0.5, 0.2], [0.2, 0.4]])
    for count in (8, 10, 100):
        means, factors = rng.uniform(-3, 3, (count, 2)), rng.normal(size=(count, 2, 2)) / 2
        covs = factors @ factors.mT + 0.05 * np.eye(2)
        parts = [ps.Gaussian(mean=mean, cov=cov) for mean, cov in zip(means, covs, strict=True)]
        prior, arrays = (
            ps.Mixture(weights=np.ones(count), components=parts),
            (np.zeros(count), means, covs, noise),
        )
        full, bare, ours = side_by_side(
            partial(scipy_mixture, y, *arrays),
            partial(scipy_evidence, y, *arrays),
            lambda prior=prior: ps.Estimator(prior, noise_cov=noise).posterior(y),
            least=3,
        )
        yield f"{count} Gaussians", "logpdf + logsumexp, and moments", full, ours, full / ours
        yield f"{count} Gaussians", "logpdf + logsumexp alone", bare, ours, bare / ours
    painting = ps.Painted(origin=[-4, -4], spacing=1 / 12, weights=rng.random((96, 96)))
    measurements = {
        "white noise 0.5": {"noise_std": 0.5},
        "white noise 0.05": {"noise_std": 0.05},
        "general A and Σ": {"A": [[1, 0.4], [-0.2, 1]], "noise_cov": noise},
    }
    for name, measurement in measurements.items():
        rival, own = side_by_side(
            partial(fft_moments, rng.random((256, 256)), noise),
            lambda measurement=measurement: ps.Estimator(painting, **measurement).posterior(y),
        )
        yield f"96² painting, {name}", "six fftconvolve", rival, own, rival / own


def main():
    table(
        "2-D posterior at 256² points, set-up included",
        ["Prior", "SciPy's route", "SciPy ms", "Ours ms", "Ratio"],
        rows(),
    )


if __name__ == "__main__":
    main()
