"""Ridge about the prior's mean, with penalty ½λ‖z − E Z‖². At its best λ it is the best affine rule."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase, Spread, least_squares_risk
from priorscope.priors.base import Prior
from priorscope.space.marginals import sole_pair


def _on_line(case: LineCase, weight: float | None) -> Rule:
    mean, variance = case.profile.moments
    centre, weight = mean + case.origin, (1 / max(variance, 1e-200) if weight is None else weight)
    pull = weight / (weight + case.gain**2)
    risk = ((1 - pull) / case.gain) ** 2 + (pull**2 * variance if pull else 0)
    return Rule(lambda x: x - pull * (x - centre), lambda z: weight * (z - centre) ** 2 / 2, risk, weight)


def _pull(gain: Array, weight: float) -> Array:
    """Its first columns act on u, and the last two times √λ give what the estimate keeps of the mean."""
    return floats(np.linalg.pinv(np.vstack([gain, np.sqrt(weight) * np.eye(2)])))


def _in_plane(case: PlaneCase, weight: float) -> Array:
    mean, pull = Spread.of(case.prior).mean, _pull(case.gain, weight)[:, :-2]
    return floats(mean + (case.u - case.gain @ mean) @ pull.T)


def _plane_risk(prior: Prior, gain: Array, weight: float) -> float | None:
    """Noise plus bias, for a pair, whose variances are known and whose posteriors cost most."""
    if not weight:
        return least_squares_risk(gain)
    if not (pair := sole_pair(prior)):
        return None
    pull, variances = _pull(gain, weight), [each.moments[1] for each in pair.profiles]
    biases = weight * np.square(pull[:, -2:] @ pair.turn).sum(axis=0)
    return float(np.square(pull[:, :-2]).sum() + biases @ variances)


RULE = RuleKind(
    "ridge",
    _on_line,
    weight_power=-2,
    matched_weight=lambda spread: 1 / spread.variance,
    in_plane=_in_plane,
    plane_risk=_plane_risk,
)
