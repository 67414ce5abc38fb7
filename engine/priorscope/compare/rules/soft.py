"""The lasso, with penalty λ‖z‖₁. On the line it is soft thresholding."""

from itertools import product

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase


def _on_line(case: LineCase, weight: float | None) -> Rule:
    t = case.thresholds.best_soft if weight is None else weight / case.gain
    level, weight = t / case.gain, t * case.gain
    risk = case.risk(case.thresholds.soft_regret(np.array([t])).item())
    return Rule(lambda x: x - np.clip(x, -level, level), lambda z: weight * np.abs(z), risk, weight)


def _in_plane(case: PlaneCase, weight: float) -> Array:
    """The best of the stationary points, one for each pattern of signs."""
    gain, u = case.gain, np.atleast_2d(case.u).T
    best, lowest = np.zeros((2, u.shape[1])), np.full(u.shape[1], np.inf)
    for signs in map(np.array, product((-1, 1, 0), repeat=2)):
        seen = gain * np.abs(signs)
        z = np.linalg.pinv(seen.T @ seen) @ (seen.T @ u - weight * signs[:, None])
        cost = np.square(u - gain @ z).sum(axis=0) / 2 + weight * np.abs(z).sum(axis=0)
        # Of equals, as when A weighs both coordinates alike, the first is the smallest.
        is_lower = cost < lowest * (1 - 1e-12)
        best, lowest = np.where(is_lower, z, best), np.where(is_lower, cost, lowest)
    return best.T.reshape(case.psi.shape)


RULE = RuleKind(
    "lasso", _on_line, weight_power=-1, matched_weight=lambda of: (2 / of.variance) ** 0.5, in_plane=_in_plane
)
