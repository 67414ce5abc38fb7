"""The convex penalty of least error. It is not the convex envelope of φ."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule


def _on_line(case: LineCase, weight: float | None) -> Rule:
    """A penalty is convex when y − f(y) rises, so the best is an isotonic regression."""
    from scipy.optimize import isotonic_regression

    samples = case.expect.samples
    residual = samples.u - samples.mean
    u, distinct = np.unique(samples.u, return_index=True)
    pull = isotonic_regression(residual[distinct], weights=case.expect.weights[distinct] + 1e-280).x
    estimate = np.maximum.accumulate(u - pull)
    steps = np.diff(estimate) * (pull[:-1] + pull[1:]) / 2
    lowest = int(np.argmax(steps >= 0))
    penalty = np.concatenate([-np.cumsum(steps[:lowest][::-1])[::-1], [0], np.cumsum(steps[lowest:])])
    gain, origin, (low, high) = case.gain, case.origin, case.profile.support

    def penalty_at(z: Array) -> Array:
        at = gain * (z - origin)
        beyond = at - np.clip(at, estimate[0], estimate[-1])
        slopes = np.where(
            beyond < 0, np.inf if low > -np.inf else -pull[0], np.inf if high < np.inf else pull[-1]
        )
        return floats(np.interp(at, estimate, penalty) + np.where(beyond == 0, 0, slopes) * np.abs(beyond))

    regret = case.expect.of((np.interp(samples.u, u, pull) - residual) ** 2)
    return Rule(lambda x: x - np.interp(gain * (x - origin), u, pull) / gain, penalty_at, case.risk(regret))


RULE = RuleKind("best convex", _on_line)
