"""Hard thresholding, with penalty λ·[z ≠ 0]."""

import numpy as np

from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule


def _on_line(case: LineCase, weight: float | None) -> Rule:
    t = case.thresholds.best_hard if weight is None else float(np.sqrt(2 * weight))
    level, weight = t / case.gain, t**2 / 2
    risk = case.risk(case.thresholds.hard_regret(np.array([t])).item())
    return Rule(
        lambda x: np.where(np.abs(x) > level, x, 0), lambda z: np.where(z == 0, 0, weight), risk, weight
    )


RULE = RuleKind("hard threshold", _on_line, weight_power=0)
