"""`psi` of a small Gaussian mixture, against the tightest SciPy route to the mean alone."""

from functools import partial

import numpy as np
from scipy import special, stats

import priorscope as ps
from posterior_2d import grid
from timing import side_by_side, table


def scipy_line(y, log_weights, means, variances):
    """Components are rows, which keeps NumPy's loops long."""
    total = variances + 0.25
    offsets = y - means
    shares = special.softmax(log_weights - np.log(total) / 2 - offsets**2 / (2 * total), axis=0)
    return y - 0.25 * np.einsum("kn,kn->n", shares, offsets / total)


def scipy_plane(y, log_weights, means, covs, noise):
    points = y.reshape(-1, 2)
    logs = [stats.multivariate_normal.logpdf(points, *each) for each in zip(means, covs + noise, strict=True)]
    shares = special.softmax(np.array(logs) + log_weights[:, None], axis=0)
    gains = covs @ np.linalg.inv(covs + noise)
    slopes = (gains.reshape(-1, 4).T @ shares).reshape(2, 2, -1)
    intercepts = (means - np.einsum("kij,kj->ki", gains, means)).T @ shares
    return (intercepts + np.einsum("ijn,nj->in", slopes, points)).T.reshape(y.shape)


def cases():
    rng, noise = np.random.default_rng(), np.array([[0.5, 0.2], [0.2, 0.4]])
    for count in (2, 3, 8):
        weights, means, stds = (
            rng.dirichlet(np.ones(count)),
            rng.uniform(-5, 5, count),
            rng.uniform(0.2, 1, count),
        )
        parts = [ps.Gaussian(mean=mean, std=std) for mean, std in zip(means, stds, strict=True)]
        y, arrays = np.linspace(-8, 8, 2048), np.array([np.log(weights), means, stds**2])[:, :, None]
        estimator = ps.Estimator(ps.Mixture(weights=weights, components=parts), 0.5)
        yield f"{count} Gaussians, 2,048 points", partial(scipy_line, y, *arrays), partial(estimator.psi, y)
    for count in (2, 3, 8):
        means, factors = rng.uniform(-3, 3, (count, 2)), rng.normal(size=(count, 2, 2)) / 2
        covs, y = factors @ factors.mT + 0.05 * np.eye(2), grid(256)
        parts = [ps.Gaussian(mean=mean, cov=cov) for mean, cov in zip(means, covs, strict=True)]
        estimator = ps.Estimator(ps.Mixture(weights=np.ones(count), components=parts), noise_cov=noise)
        rival = partial(scipy_plane, y, np.zeros(count), means, covs, noise)
        yield f"{count} Gaussians, 256² points", rival, partial(estimator.psi, y)


def rows():
    for name, rival, own in cases():
        assert np.allclose(rival(), own())
        theirs, ours = side_by_side(rival, own)
        yield name, theirs, ours, theirs / ours


def main():
    table("ψ alone", ["Prior", "SciPy ms", "`psi` ms", "Ratio"], rows())


if __name__ == "__main__":
    main()
