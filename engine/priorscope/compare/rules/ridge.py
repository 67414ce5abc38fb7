"""Ridge about the prior's mean, with penalty ½λ‖z − E Z‖². At its best λ it is the best affine rule."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase, Spread


def _on_line(case: LineCase, weight: float | None) -> Rule:
    mean, variance = case.profile.moments
    centre, weight = mean + case.origin, (1 / max(variance, 1e-200) if weight is None else weight)
    pull = weight / (weight + case.gain**2)
    risk = ((1 - pull) / case.gain) ** 2 + (pull**2 * variance if pull else 0)
    return Rule(lambda x: x - pull * (x - centre), lambda z: weight * (z - centre) ** 2 / 2, risk, weight)


def _in_plane(case: PlaneCase, weight: float) -> Array:
    mean, damping = Spread.of(case.prior).mean, np.sqrt(weight) * np.eye(2)
    pull = np.linalg.pinv(np.vstack([case.gain, damping]))[:, : len(case.gain)]
    return floats(mean + (case.u - case.gain @ mean) @ pull.T)


RULE = RuleKind(
    "ridge", _on_line, weight_power=-2, matched_weight=lambda spread: 1 / spread.variance, in_plane=_in_plane
)
