"""A smooth prior from clean samples: a Gaussian mixture, grown one split at a time and chosen by BIC."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, floats, numbers
from priorscope.errors import InputError
from priorscope.kernels.moments import exponentiate
from priorscope.priors.atoms import MOST_ATOMS, Atoms
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian
from priorscope.priors.mixture import Mixture
from priorscope.progress import checkpoint, tracked

_MOST_COMPONENTS = 16
_PATIENCE = 3
_SAMPLES_FOR_CHOOSING = 5000
# Fewer distinct values than this are exact levels. More, if they repeat, were rounded.
_FEWEST_ROUNDED = 3
_LEAST_REPEATING = 0.2


class _Model(NamedTuple):
    weights: Array
    means: Array
    covs: Array
    log_likelihood: float = -np.inf


def prior_from_samples(samples: ArrayLike, *, exact: bool = False) -> Prior:
    """A mixture of Gaussians fitted to clean `samples`: a list of numbers, or of rows.

    It maximises the likelihood, and has as many components as BIC supports.
    Values that repeat are taken as rounded. With `exact`, each distinct one becomes an atom instead.

    >>> prior = ps.prior_from_samples(np.random.default_rng(0).normal(5, 2, 4000))
    >>> round(prior.mean), round(prior.std)
    (5, 2)
    """
    points = numbers("samples", samples, 1, 2)
    if len(points) < 2:
        raise InputError("a prior needs at least 2 samples")
    points = points.reshape(len(points), -1)
    if exact:
        distinct, counts = np.unique(points, axis=0, return_counts=True)
        if len(distinct) > MOST_ATOMS:
            raise InputError(f"at most {MOST_ATOMS:,} distinct values can be kept exact")
        return Atoms(points=distinct, weights=counts / len(points))
    centre, quartiles = np.median(points, axis=0), np.ptp(np.quantile(points, [0.25, 0.75], axis=0), axis=0)
    scale = np.where(quartiles > 0, quartiles, points.std(axis=0))
    if not np.ptp(points, axis=0).all():
        raise InputError("the samples do not vary, so they give no smooth prior")
    x = ((points - centre) / scale).T
    every = np.array([x, [_blur(each) for each in x]])
    few = every[..., np.random.default_rng(0).permutation(len(points))[:_SAMPLES_FOR_CHOOSING]]
    cost = np.log(few.shape[-1]) * (len(x) + 1) * (len(x) + 2) / 4

    best = model = _improved(_Model(np.ones(1), np.zeros((1, len(x))), np.eye(len(x))[None]), few, 2)
    for count in tracked(range(2, min(_MOST_COMPONENTS, len(points) // 8) + 1)):
        tries = [_improved(each, few, 8) for each in _splits(model)]
        model = _improved(max(tries, key=lambda each: each.log_likelihood), few, 40)
        if model.log_likelihood - cost * count > best.log_likelihood - cost * len(best.weights):
            best = model
        elif count >= len(best.weights) + _PATIENCE:
            break
    weights, means, covs, _ = _improved(best, every, 30 if len(points) < 50_000 else 8)
    parts: list[tuple[float, Prior]] = []
    for weight, mean, cov in zip(weights, centre + scale * means, covs * np.outer(scale, scale), strict=True):
        part = (
            MultivariateGaussian(mean=mean, cov=cov)
            if len(x) > 1
            else Gaussian(mean=mean.item(), std=cov.item() ** 0.5)
        )
        parts.append((weight, part))
    return Mixture.of(parts) if len(parts) > 1 else parts[0][1]


def rounding_step(values: Array) -> float:
    """The step to which a smooth prior takes these values to be rounded, or 0 if few of them repeat."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < _FEWEST_ROUNDED or np.mean(counts > 1) < _LEAST_REPEATING:
        return 0.0
    blur = _blur(values)
    return float(np.sqrt(12 * np.median(blur[blur > 0])))


def _blur(values: Array) -> Array:
    """The variance of each value's rounding. Only a value that repeats shows any."""
    distinct, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    gaps = np.diff(distinct)
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    cells = np.minimum(nearest, np.median(gaps)) / (1 if len(distinct) >= _FEWEST_ROUNDED else counts)
    return floats(np.where(counts > 1, cells**2 / 12, 0)[index])


def _splits(model: _Model) -> list[_Model]:
    """The most spread-out components cut in two: side by side, and as a core and a halo."""
    variances, axes = np.linalg.eigh(model.covs)
    found = []
    for k in np.argsort(-model.weights * np.sqrt(variances[:, -1]))[:3]:
        step = 0.8 * np.sqrt(variances[k, -1]) * axes[k, :, -1]
        narrower = model.covs[k] - np.outer(step, step)
        for shifts, covs in (
            ((step, -step), [narrower, narrower]),
            ((0 * step, 0 * step), [model.covs[k] / 4, 1.75 * model.covs[k]]),
        ):
            halves = (np.full(2, model.weights[k] / 2), model.means[k] + np.array(shifts), np.array(covs))
            weights, means, stacked = (
                np.concatenate([np.delete(old, k, axis=0), new])
                for old, new in zip(model[:3], halves, strict=True)
            )
            found.append(_Model(weights, means, stacked))
    return found


def _improved(model: _Model, samples: Array, steps: int) -> _Model:
    """Steps of expectation-maximisation. `samples` stacks the values and their blur."""
    x, blur = samples
    is_blurred = blur.any()
    for _ in range(steps):
        checkpoint()
        factors = np.linalg.cholesky(model.covs)
        offsets = x - model.means[:, :, None]
        whiteners = np.linalg.inv(factors)
        white = whiteners @ offsets
        levels = np.log(model.weights) - np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
        shares = levels[:, None] - np.einsum("kdn,kdn->kn", white, white) / 2
        if is_blurred:
            # Averaged over its rounding, a repeated value does not reward a spike on itself.
            shares -= np.square(whiteners).sum(axis=1) @ blur / 2
        top = exponentiate(shares)
        totals = shares.sum(axis=0)
        shares /= totals
        counts = shares.sum(axis=1) + 1e-9
        weighted = offsets * (shares / counts[:, None])[:, None]
        shifts = weighted.sum(axis=2)
        covs = weighted @ offsets.mT - shifts[:, :, None] * shifts[:, None]
        least = shares @ blur.T / counts[:, None]
        # A component with too few samples to have a width reaches for the nearest others.
        enough = min(len(x) + 2, x.shape[1])
        for k in np.flatnonzero(counts < enough - 0.5):
            least[k] += np.partition(np.square(offsets[k]).sum(axis=0), enough - 1)[enough - 1] / 12
        covs = _at_least(covs, least)
        model = _Model(counts / counts.sum(), model.means + shifts, covs, float((top + np.log(totals)).sum()))
    return model


def _at_least(covs: Array, variances: Array) -> Array:
    """Widened only where narrower than these variances along the axes, or singular to rounding."""
    stds = np.sqrt(variances + 1e-12 * np.abs(np.diagonal(covs, axis1=1, axis2=2)) + 1e-60)
    units = stds[:, :, None] * stds[:, None]
    sizes, axes = np.linalg.eigh(covs / units)
    widened = covs + units * (axes * np.maximum(1 - sizes, 0)[:, None] @ axes.mT)
    return floats((widened + widened.mT) / 2)
