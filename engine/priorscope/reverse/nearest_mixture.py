"""A few atoms and Gaussians whose MMSE rule comes nearest to given samples, in units of the noise.

They are chosen by non-negative least squares, and then refined freely.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.progress import checkpoint

_MOST_ATOMS = 200
_ROUNDS = 5
_ANCHOR = 0.02


def nearest_mixture(u: Array, target: Array, tolerance: float) -> tuple[Array, float]:
    """Rows of log weights, means and variances; and the largest miss."""
    if is_affine(u, target):
        slope, intercept = np.polyfit(u, target, 1)
        return np.array([[0], [intercept / (1 - slope)], [max(slope, 0) / (1 - slope)]]), 0.0
    return _refined(u, target, _sparse_start(u, target, tolerance), tolerance)


def is_affine(u: Array, target: Array) -> bool:
    """With a slope that a Gaussian prior can give."""
    slope, intercept = np.polyfit(u, target, 1)
    return bool(-1e-9 < slope < 1 - 1e-9 and np.abs(slope * u + intercept - target).max() < 1e-6)


def _components(u: Array, means: Array, variances: Array) -> tuple[Array, Array]:
    """Each component's log evidence and pull towards its mean, with one row for each u."""
    pulls = (u[:, None] - means) / (1 + variances)
    return -(pulls**2 * (1 + variances) + np.log1p(variances)) / 2, pulls


def _sparse_start(u: Array, target: Array, tolerance: float) -> Array:
    from scipy.integrate import cumulative_simpson
    from scipy.optimize import nnls

    low, high = target.min() - 3, target.max() + 3
    step = max(0.125, (high - low) / _MOST_ATOMS)
    means, variances = [], []
    for width in (0, *(step * 2.0 ** np.arange(2, 7, 1.5))):
        spacing = max(step, width / 2)
        means.append(spacing * np.arange(np.floor(low / spacing), np.ceil(high / spacing) + 1))
        variances.append(np.full(len(means[-1]), width**2))
    coarse = shapes = np.array([np.concatenate(means), np.concatenate(variances)])
    log_evidence = cumulative_simpson(target - u, x=u, initial=0)
    best, least_miss = np.zeros((3, 1)), np.inf
    for _ in range(_ROUNDS):
        checkpoint()
        # Given the evidence, both "the mixture equals it" and "ψ equals the rule" are linear in the weights.
        logs, pulls = _components(u, *shapes)
        logs -= log_evidence[:, None]
        scales = logs.max(axis=0)
        ratios = np.exp(np.maximum(logs - scales, -200))
        system = np.vstack([_ANCHOR * ratios, ratios * ((u - target)[:, None] - pulls)])
        weights, _ = nnls(system, np.pad(np.full(len(u), _ANCHOR), (0, len(u))), maxiter=100_000)
        kept = weights > 1e-7
        fitted = ratios[:, kept] @ weights[kept] + 1e-100
        miss = float(np.linalg.norm(system[len(u) :, kept] @ weights[kept] / fitted))
        if miss >= least_miss:
            break
        best, least_miss = np.vstack([np.log(weights[kept]) - scales[kept], shapes[:, kept]]), miss
        if miss < tolerance:
            break
        # The next round starts from this mixture's evidence, with finer choices beside its components.
        log_evidence += np.log(fitted)
        step /= 3
        beside = [shapes[:, kept] + [[shift], [0]] for shift in (-step, 0, step)]
        shapes = np.unique(np.hstack([coarse, *beside]), axis=1)
    return best


def _refined(u: Array, target: Array, start: Array, tolerance: float) -> tuple[Array, float]:
    from scipy.optimize import least_squares
    from scipy.special import softmax

    def state(flat: Array) -> tuple[Array, Array, Array, Array]:
        log_weights, means, variances = flat.reshape(3, -1)
        logs, pulls = _components(u, means, variances)
        shares = softmax(logs + log_weights, axis=1)
        return shares, pulls, (shares * pulls).sum(axis=1), 1 / (1 + variances)

    def misses(flat: Array) -> Array:
        checkpoint()
        return u - state(flat)[2] - target

    def jacobian(flat: Array) -> Array:
        shares, pulls, mean_pull, shrink = state(flat)
        ahead = mean_pull[:, None] - pulls
        terms = [ahead, shrink + ahead * pulls, shrink * pulls + ahead * (pulls**2 - shrink) / 2]
        return np.hstack([shares * each for each in terms])

    count, miss = start.shape[1], float(np.abs(misses(start.ravel())).max())
    if miss < tolerance or count > _MOST_ATOMS:
        return start, miss
    lower, upper = np.repeat([-np.inf, -np.inf, 0], count), np.repeat([np.inf, np.inf, 1e6], count)
    found = least_squares(
        misses,
        start.ravel(),
        jacobian,
        (lower, upper),
        ftol=1e-3,
        gtol=1e-10,
        max_nfev=min(40, 2400 // count),
    ).x
    return found.reshape(3, -1)[:, state(found)[0].max(axis=0) > 1e-7], float(np.abs(misses(found)).max())
