"""Which tails of a sum of two independent factors fail at every noise, as one measurement sees them.

Far out, the sum's density is the slowest exponential of either factor, plus a remainder that gives the
excess its sign. The other factor's slowest exponential enters that remainder with the weight M(rate):
the first factor's moment generating function, continued past its pole. A light factor only blurs.
"""

import numpy as np
from scipy.special import logsumexp, ndtr

from priorscope.arrays import Array
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.line.tails import failing_tails
from priorscope.priors.base import Prior
from priorscope.priors.product import Product
from priorscope.priors.profile import Profile
from priorscope.rounding import EPSILON


def sum_tails(product: Product, row: Array) -> tuple[bool | None, bool | None]:
    """Left and right, for row·Z. None where no failure is known."""
    weights = row @ product.turn
    if not weights.all():
        return None, None
    left, right = (
        _right_tail_fails(
            [each if w > 0 else each.mirrored() for each, w in zip(product.factors, side, strict=True)],
            np.abs(side),
        )
        for side in (-weights, weights)
    )
    return left or None, right or None


def _right_tail_fails(factors: list[Prior], weights: Array) -> bool:
    rates = [_rates(each) for each in factors]
    for factor, other in zip(factors, rates[::-1], strict=True):
        if other is not None and not other.size:
            return failing_tails(factor)[1]
    if rates[0] is None or rates[1] is None:
        return False
    seen = rates[0] / weights[0], rates[1] / weights[1]
    slow = int(seen[1][0] < seen[0][0])
    own, rival = seen[slow], seen[1 - slow][0]
    if own[0] >= rival * (1 - 8 * EPSILON):
        return False  # equal rates give x·exp(−x), which is log-concave
    if len(own) > 1 and own[1] <= rival * (1 + 8 * EPSILON):
        return True  # its own second exponential is the remainder
    return _has_positive_transform(Profile.of(factors[slow]), rival * weights[slow])


def _pieces(profile: Profile) -> Pieces | None:
    parts = [(float(np.log(weight)), part.piecewise()) for weight, part in profile.densities]
    closed = [(level, each) for level, each in parts if isinstance(each, Pieces)]
    return Pieces.join(closed) if len(closed) == len(parts) else None


def _rates(factor: Prior) -> Array | None:
    """Of the exponentials in the right tail, slowest first. None where the tail has no closed form."""
    profile = Profile.of(factor)
    if np.isfinite(profile.support[1]) or isinstance(factor.source(), GaussianSet):
        return np.empty(0)
    pieces = _pieces(profile)
    return (
        None if pieces is None else np.unique(-pieces.slope[np.isinf(pieces.high) & (pieces.curvature == 0)])
    )


def _has_positive_transform(profile: Profile, rate: float) -> bool:
    """Whether E exp(rate·Z) is positive, where each infinite end of a straight piece counts for nothing."""
    terms = list(zip(rate * profile.spikes, profile.masses, strict=True))
    for low, high, centre, level, slope, curvature in zip(*(_pieces(profile) or ()), strict=True):
        tilt, height, ends = slope + rate, level + rate * centre, np.array([low, high]) - centre
        if curvature:
            mass = np.diff(ndtr(np.sqrt(curvature) * (ends - tilt / curvature))).item()
            terms.append((height + tilt**2 / curvature / 2, mass * np.sqrt(2 * np.pi / curvature)))
        elif tilt:
            sides = zip(ends, (-1, 1), strict=True)
            terms += [(height + tilt * end, sign / tilt) for end, sign in sides if np.isfinite(end)]
        else:
            terms.append((height, high - low))
    logs, sizes = np.array(terms).T
    return bool(logsumexp(logs, b=sizes, return_sign=True)[1] > 0)
