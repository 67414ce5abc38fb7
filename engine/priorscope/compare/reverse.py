"""The reverse question: is a given rule the MMSE rule of some prior?

It is exactly when exp ∫(f(y) − y)/σ² dy is a mixture of N(·, σ²). The nearest such mixture is found
by non-negative least squares over atoms and Gaussians, and then refined freely.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, numbers
from priorscope.compare.penalties import FLAT, JUMP, KINK, PenaltyRule
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.mixture import Mixture
from priorscope.progress import checkpoint

TOLERANCE = 1e-3
"""A sampled rule counts as matched when no sample is missed by more than this, in units of the noise."""
_MOST_FITTED = 401
_MOST_ATOMS = 200
_ROUNDS = 5
_ANCHOR = 0.02


class Answer(NamedTuple):
    is_mmse: bool
    reason: str
    prior: Prior
    """The prior whose MMSE rule is nearest, in least squares over the samples."""
    gap: float
    """The largest difference left, in the units of z."""


def prior_for_penalty(
    name: str, noise_std: float, weight: float = 1.0, shape: float | None = None, A: float = 1.0
) -> Answer:
    """For the rule that minimises (y − Az)²/2σ² plus a named penalty."""
    noise = _noise_of_x(noise_std, A)
    rule = PenaltyRule(name, noise, weight, shape)
    if not rule.kind.flaw:
        return Answer(
            True, "it is affine, which is the rule of a Gaussian prior", Gaussian(std=weight**-0.5), 0.0
        )
    x = rule.reach() * np.linspace(-1, 1, _MOST_FITTED)
    return Answer(False, rule.kind.flaw, *_nearest(x, rule(x), noise))


def prior_for_rule(y: ArrayLike, estimates: ArrayLike, noise_std: float, A: float = 1.0) -> Answer:
    """For a rule given by its values. The answer speaks of the sampled range only."""
    noise = _noise_of_x(noise_std, A)
    x, f = numbers("y", y, 1) / A, numbers("estimates", estimates, 1)
    if len(x) != len(f):
        raise InputError(f"y has {len(x)} values but the rule has {len(f)}")
    order = np.argsort(x)
    x, f = x[order], f[order]
    if ((np.diff(x) == 0) & (np.diff(f) != 0)).any():
        raise InputError("the rule has two different values at one y")
    x, distinct = np.unique(x, return_index=True)
    if len(x) < 8:
        raise InputError("the rule needs values at 8 or more different y")
    f = f[distinct]
    prior, gap = _nearest(x, f, noise)
    if gap <= TOLERANCE * noise:
        return Answer(True, "a prior reproduces it over the sampled range", prior, gap)
    return Answer(False, _flaw(x / noise, f / noise), prior, gap)


def _noise_of_x(noise_std: float, A: float) -> float:
    return 1 / abs(Estimator(Gaussian(std=1), noise_std, A=A).observation.gain.item())


def _flaw(x: Array, f: Array) -> str:
    slopes = np.diff(f) / np.diff(x)
    if (np.diff(f) < -TOLERANCE).any() or (f < np.maximum.accumulate(f) - TOLERANCE).any():
        return "it falls somewhere, and an MMSE rule never does"
    beside = np.maximum(slopes[:-2], slopes[2:])
    if ((slopes[1:-1] > 4 * beside + 1) & (np.diff(f)[1:-1] > 0.05)).any():
        return JUMP
    flat = np.abs(slopes) < 1e-9
    if (flat[:-3] & flat[1:-2] & (slopes[3:] > 0.05) | flat[3:] & flat[2:-1] & (slopes[:-3] > 0.05)).any():
        return FLAT
    bends = np.abs(np.diff(slopes))
    if (bends[2:-2] > 10 * np.maximum(bends[:-4], bends[4:]) + 0.02).any():
        return KINK
    return "the evidence that it implies is no mixture of Gaussians as wide as the noise"


def _nearest(x: Array, f: Array, noise: float) -> tuple[Prior, float]:
    centre = float(f[len(f) // 2]) if abs(f[len(f) // 2]) > np.ptp(f) else 0.0
    chosen = np.unique(np.linspace(0, len(x) - 1, _MOST_FITTED).round().astype(int))
    u, target = (x[chosen] - centre) / noise, (f[chosen] - centre) / noise
    slope, intercept = np.polyfit(u, target, 1)
    if -1e-9 < slope < 1 - 1e-9 and np.abs(slope * u + intercept - target).max() < 1e-6:
        log_weights, means, variances = np.array([[0], [intercept / (1 - slope)], [slope / (1 - slope)]])
    else:
        log_weights, means, variances = _refined(u, target, _sparse_start(u, target))
    parts: list[tuple[float, Prior]] = []
    for weight, mean, variance in zip(
        np.exp(log_weights - log_weights.max()), centre + noise * means, variances, strict=True
    ):
        atom = Atoms(points=np.array([mean]), weights=np.ones(1))
        parts.append(
            (weight, Gaussian(mean=mean, std=noise * np.sqrt(variance)) if variance > 1e-8 else atom)
        )
    prior = Mixture.of(parts) if len(parts) > 1 else parts[0][1]
    return prior, float(np.abs(Estimator(prior, noise).psi(x) - f).max())


def _components(u: Array, means: Array, variances: Array) -> tuple[Array, Array]:
    """Each component's log evidence and pull towards its mean, with one row for each u."""
    pulls = (u[:, None] - means) / (1 + variances)
    return -(pulls**2 * (1 + variances) + np.log1p(variances)) / 2, pulls


def _sparse_start(u: Array, target: Array) -> Array:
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
        if miss < TOLERANCE / 10:
            break
        # The next round starts from this mixture's evidence, with finer choices beside its components.
        log_evidence += np.log(fitted)
        step /= 3
        beside = [shapes[:, kept] + [[shift], [0]] for shift in (-step, 0, step)]
        shapes = np.unique(np.hstack([coarse, *beside]), axis=1)
    return best


def _refined(u: Array, target: Array, start: Array) -> Array:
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

    if np.abs(misses(start.ravel())).max() < TOLERANCE / 10:
        return start
    count = start.shape[1]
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
    return found.reshape(3, -1)[:, state(found)[0].max(axis=0) > 1e-7]
