"""The reverse question: is a given rule the MMSE rule of some prior?

It is exactly when exp ∫(f(y) − y)/σ² dy is a mixture of N(·, σ²).
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, numbers
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.mixture import Mixture, gaussians_and_atoms
from priorscope.reverse.atom_chain import atom_chain
from priorscope.reverse.nearest_mixture import is_affine, nearest_mixture
from priorscope.reverse.penalties import FLAT, JUMP, KINK, PenaltyRule

TOLERANCE = 1e-3
"""A sampled rule counts as matched when no sample is missed by more than this, in units of the noise."""
_CHANCE = 5e-4
_MOST_FITTED = 401
# In noise widths. A rule that spans more is beyond a few components.
_WIDEST_MIXTURE = 70
# In nats, of one weight beside another.
_FAINTEST = 600


class Answer(NamedTuple):
    """Whether some prior has a given rule as its MMSE estimator, why, and the prior that comes nearest."""

    is_mmse: bool
    reason: str
    prior: Prior
    """The prior whose MMSE rule is nearest, in least squares over the samples."""
    gap: float
    """The largest difference left, in the units of z."""


class _Match(NamedTuple):
    prior: Prior
    gap: float
    miss: float
    """In units of the noise, and before weights too faint for floats are lost."""
    scatter: float
    """The root mean square of the differences, in the units of z."""


def prior_for_penalty(
    name: str, noise_std: float, weight: float = 1.0, shape: float | None = None, A: float = 1.0
) -> Answer:
    """Whether argmin (y − Az)²/2σ² + penalty(z) is the MMSE rule of some prior.

    `name` is ridge, lasso, elastic_net, huber, mcp, scad or l0. `weight` multiplies it, and `shape` is
    its second parameter where it has one. σ is `noise_std`.

    >>> [ps.prior_for_penalty(name, noise_std=1).is_mmse for name in ("ridge", "lasso")]
    [True, False]
    """
    noise = _noise_of_x(noise_std, A)
    rule = PenaltyRule(name, noise, weight, shape)
    if not rule.kind.flaw:
        return Answer(
            True, "it is affine, which is the rule of a Gaussian prior", Gaussian(std=weight**-0.5), 0.0
        )
    x = rule.reach() * np.linspace(-1, 1, _MOST_FITTED)
    prior, gap, *_ = next(_matches(x, rule(x), noise))
    return Answer(False, rule.kind.flaw, prior, gap)


def prior_for_rule(
    y: ArrayLike, estimates: ArrayLike, noise_std: float, A: float = 1.0, *, error: float = 0.0
) -> Answer:
    """Whether a rule f is an MMSE rule: whether exp ∫(Af(y) − y)/σ² dy is a mixture of N(·, σ²).

    `estimates` are its values at `y`, and σ is `noise_std`. The answer speaks of those samples only.
    For a rule that was measured or rounded, `error` is the standard error of each value, or a bound on it.

    >>> y = np.linspace(-4, 4, 81)
    >>> ps.prior_for_rule(y, np.tanh(y), noise_std=1).is_mmse
    True
    >>> rounded = np.round(np.tanh(y), 1)
    >>> [ps.prior_for_rule(y, rounded, noise_std=1, error=error).is_mmse for error in (0, 0.05)]
    [False, True]
    """
    noise, error = _noise_of_x(noise_std, A), float(numbers("error", error, 0))
    if error < 0:
        raise InputError(f"the rule's error must not be negative, but is {error:g}")
    x, f = numbers("y", y, 1) / A, numbers("estimates", estimates, 1)
    if len(x) != len(f):
        raise InputError(f"y has {len(x)} values but the rule has {len(f)}")
    x, first, place = np.unique(x, return_index=True, return_inverse=True)
    if not error and (f != f[first][place]).any():
        raise InputError("the rule has two different values at one y; if it was measured, state its error")
    if len(x) < 8:
        raise InputError("the rule needs values at 8 or more different y")
    if error:
        return _answer_within(error, x, np.bincount(place, f) / np.bincount(place), noise)
    f = f[first]
    has_flat_piece = _has_flat_piece(x / noise, f / noise)
    matches = []
    for match in _matches(x, f, noise):
        matches.append(match)
        if has_flat_piece or match.gap <= TOLERANCE * noise:
            break
    prior, gap, *_ = min(matches, key=lambda each: each.gap)
    if has_flat_piece or min(each.miss for each in matches) > TOLERANCE:
        return Answer(False, _flaw(x / noise, f / noise), prior, gap)
    lost = ", though some of its weights are too faint for floats" * (gap > TOLERANCE * noise)
    return Answer(True, f"a prior reproduces it over the sampled range{lost}", prior, gap)


def _answer_within(error: float, x: Array, f: Array, noise: float) -> Answer:
    """Flat pieces, kinks and jumps prove nothing here, since errors can make and hide them."""
    from scipy.special import ndtri

    # What chance alone exceeds about once in a thousand tables: at one value, and over all of them.
    widest = TOLERANCE * noise - error * float(ndtri(_CHANCE / (2 * len(x))))
    typical = TOLERANCE * noise + error * (1 - float(ndtri(_CHANCE)) / np.sqrt(2 * min(len(x), _MOST_FITTED)))
    matches = []
    for match in _matches(x, f, noise):
        if (match.gap <= widest and match.scatter <= typical) or match.miss <= TOLERANCE:
            return Answer(True, "a prior reproduces it within the stated error", match.prior, match.gap)
        matches.append(match)
    prior, gap, *_ = min(matches, key=lambda each: each.scatter)
    if (f < np.maximum.accumulate(f) - 2 * widest).any():
        return Answer(False, "it falls by more than its error, and an MMSE rule never does", prior, gap)
    return Answer(False, "the nearest prior misses it by more than the stated error explains", prior, gap)


def _noise_of_x(noise_std: float, A: float) -> float:
    return 1 / abs(Estimator(Gaussian(std=1), noise_std, A=A).observation.gain.item())


def _has_flat_piece(x: Array, f: Array) -> bool:
    """Whether the rule leaves a constant value more abruptly than any MMSE rule can.

    Over a step h, the pull of mass at a distance d grows by exp(hd). It must have shown one step earlier.
    """
    for u, g in ((x, f), (-x[::-1], -f[::-1])):
        level, rise = g[2:-2], g[3:-1] - g[2:-2]
        earlier = rise * np.exp(-np.diff(u)[2:-1] * np.abs(g[4:] - level))
        is_flat = (g[:-4] == level) & (g[1:-3] == level)
        if (is_flat & (rise > 0.05) & (earlier > 1e-11 * np.abs(level) + 1e-250)).any():
            return True
    return False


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


def _matches(x: Array, f: Array, noise: float) -> Iterator[_Match]:
    """By each method in turn, the likeliest to succeed first."""
    centre = float(f[len(f) // 2]) if abs(f[len(f) // 2]) > np.ptp(f) else 0.0
    u, target = (x - centre) / noise, (f - centre) / noise
    even = np.unique(np.linspace(0, len(x) - 1, _MOST_FITTED).round().astype(int))
    # Four samples to a posterior standard deviation tell all.
    lengths = np.append(0, np.cumsum(np.sqrt(np.diff(u) * np.abs(np.diff(target)))))
    telling = np.union1d(even, np.unique(np.floor(4 * lengths), return_index=True)[1])
    methods = [(partial(atom_chain, gaps=gaps), telling) for gaps in (True, False)]
    is_wide = np.ptp(target) > _WIDEST_MIXTURE and not is_affine(u, target)
    methods.insert(len(methods) if is_wide else 0, (partial(nearest_mixture), even))
    for method, chosen in methods:
        found, miss = method(u[chosen], target[chosen], TOLERANCE / 5)
        log_weights, means, variances = found
        prior = _prior(
            np.exp(log_weights - log_weights.max()),
            centre + noise * means,
            np.where(variances > 1e-8, noise * np.sqrt(variances), 0),
        )
        misses = np.abs(Estimator(prior, noise).psi(x) - f)
        gap, scatter = float(misses.max()), float(np.sqrt(np.mean(misses**2)))
        yield _Match(prior, gap, miss if np.ptp(log_weights) > _FAINTEST else gap / noise, scatter)


def _prior(weights: Array, means: Array, stds: Array) -> Prior:
    parts = gaussians_and_atoms(weights, means, stds)
    return Mixture.of(parts) if len(parts) > 1 else parts[0][1]
