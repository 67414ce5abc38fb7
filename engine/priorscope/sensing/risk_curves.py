"""R(τ), the least error of each rule in plain denoising at noise τ, as a curve over τ.

Each value is an integral, but its ratio to ridge's is smooth in log τ, so two dozen of them and a spline
give it all.
"""

from functools import cached_property, lru_cache

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare import Comparison
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.line.problem import LineProblem
from priorscope.priors.base import Prior
from priorscope.priors.profile import Profile
from priorscope.sensing.sparse_oracle import SparseOracle

RULES = ("bayes", "convex", "soft", "ridge")
RECOVERING = ("bayes", "convex", "soft")
# In octaves about the prior's size. Below the range R/τ² has reached its limit, and above it R has.
_OCTAVES = np.array([-20, -16, -12, -9, *range(-7, 4), 5, 8], float)
# A step is halved where the spline through the others may miss log R by this, down to an eighth of an octave.
_TOLERANCE = 0.002
_HALVINGS = 3
# Of the integrals at the nodes, which need be no better than the spline.
_CELL_TOLERANCE = 2e-4
# Atoms take R/τ² to zero faster than any spline follows, and so small an error is none.
_NIL = 1e-7


class RiskCurves:
    def __init__(self, prior: Prior) -> None:
        if prior.dimension != 1:
            raise InputError(f"each unknown needs a 1-D prior, and this one has dimension {prior.dimension}")
        self.prior, (mean, variance) = prior, Profile.of(prior).moments
        if not np.isfinite(variance):
            raise InputError("the prior has no variance, so the measurements' error has no limit")
        if not variance:
            raise InputError("the prior is one atom, so there is nothing to recover")
        self.variance, self.second_moment = variance, mean**2 + variance
        self.sparse_oracle = SparseOracle(Profile.of(prior))
        octaves = np.union1d(_OCTAVES, np.arange(8, 8 + np.log2(self.second_moment / variance) / 2, 2))
        self.nodes: Array = np.sqrt(variance) * 2**octaves
        self._logs = self._evaluated(self.nodes)
        for _ in range(_HALVINGS):
            more = self._rough_middles()
            order = np.argsort(nodes := np.append(self.nodes, more))
            self.nodes, self._logs = nodes[order], np.vstack([self._logs, self._evaluated(more)])[order]

    @staticmethod
    @lru_cache(maxsize=8)
    def of(prior: Prior) -> "RiskCurves":
        """They hold for every noise and ratio."""
        return RiskCurves(prior)

    def exact(self, rule: str, noise: float) -> float:
        if rule == "ridge":
            return float(self._ridge(floats(noise)))
        if noise > self.nodes[-1]:
            return self(np.array([noise]))[rule].item()
        return _risk(Estimator(self.prior, noise).comparison, rule)

    def __call__(self, noise: Array) -> dict[str, Array]:
        from scipy.interpolate import CubicSpline

        held = np.clip(noise, *self.nodes[[0, -1]])
        shares = np.maximum(np.exp(CubicSpline(np.log(self.nodes), self._logs)(np.log(held))) - _NIL, 0)
        return dict(zip(RULES, np.minimum(shares.T * self._ridge(noise), noise**2), strict=True))

    @cached_property
    def thresholds(self) -> dict[str, float]:
        """The supremum of R(τ)/τ², from the curves."""
        return {rule: float(np.max(self._shares(rule)[1])) for rule in RECOVERING}

    def exact_threshold(self, rule: str) -> float:
        from scipy.optimize import minimize_scalar

        logs, shares = self._shares(rule)
        if not 0 < (top := int(np.argmax(shares))) < len(logs) - 1 or shares[top] - shares[0] < 1e-5:
            return float(shares[0])
        found = minimize_scalar(
            lambda log: -self.exact(rule, np.exp(log)) / np.exp(2 * log),
            bounds=(logs[top] - 0.2, logs[top] + 0.2),
            options={"xatol": 1e-4},
        )
        return float(-found.fun)

    def _shares(self, rule: str) -> tuple[Array, Array]:
        if rule not in RECOVERING:
            raise InputError(f"the rule must be one of {', '.join(RECOVERING)}, not {rule!r}")
        logs = np.log(np.geomspace(self.nodes[0], self.nodes[-1], 6000))
        # Without atoms R(τ)/τ² tends to 1, which no rule exceeds, however slowly it gets there.
        has_atoms = len(Profile.of(self.prior).spikes)
        return logs, self(np.exp(logs))[rule] / np.exp(2 * logs) if has_atoms else np.ones_like(logs)

    def _ridge(self, noise: Array) -> Array:
        return floats(self.variance * noise**2 / (self.variance + noise**2))

    def _evaluated(self, noises: Array) -> Array:
        risks = [[_risk(each, rule) for rule in RULES] for each in map(self._roughly_compared, noises)]
        return floats(np.log(np.reshape(risks, (-1, len(RULES))) / self._ridge(noises)[:, None] + _NIL))

    def _roughly_compared(self, noise: float) -> Comparison:
        estimator = Estimator(self.prior, noise)
        assert isinstance(estimator.problem, LineProblem)
        return Comparison(estimator.problem, estimator.origin.item(), _CELL_TOLERANCE)

    def _rough_middles(self) -> Array:
        """Where two interpolants of different kinds disagree."""
        from scipy.interpolate import CubicSpline, PchipInterpolator

        logs = np.log(self.nodes)
        middles = (logs[:-1] + logs[1:]) / 2
        cubic, monotone = (kind(logs, self._logs)(middles) for kind in (CubicSpline, PchipInterpolator))
        weight = np.minimum(np.exp(np.maximum(cubic, monotone)) / (1e3 * _NIL), 1)
        return floats(np.exp(middles[(np.abs(cubic - monotone) * weight).max(axis=1) > _TOLERANCE]))


def _risk(comparison: Comparison, rule: str) -> float:
    return comparison.mmse if rule == "bayes" else comparison.rule(rule).risk
