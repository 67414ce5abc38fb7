"""Ridge, lasso, hard threshold, MAP and the best convex penalty, with their mean squared errors.

A rule f has error E C(Y) + E (f(Y) − ψ(Y))², which is one integral over y.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.integrals import Expectation
from priorscope.compare.proximal import Proximal
from priorscope.compare.thresholds import USUAL, Thresholds
from priorscope.errors import InputError
from priorscope.line.denoiser import Samples
from priorscope.line.problem import LineProblem

RULES = ("convex", "map", "soft", "hard", "ridge")
_LIGHT_REACH = 60.0
_HEAVY_REACH = 1e13


class Rule(NamedTuple):
    estimate: Callable[[Array], Array]
    """Of x = y/a."""
    penalty: Callable[[Array], Array]
    """Added to the misfit (y − az)²/2σ²."""
    risk: float
    weight: float | None = None
    """λ in ½λ(z − E Z)², λ|z| or λ·[z ≠ 0]."""


class Comparison:
    """Inside, lengths are in units of the noise and measured from `origin`."""

    def __init__(self, problem: LineProblem, origin: float) -> None:
        self._profile, self._denoiser, self._origin = problem.profile, problem.denoiser, origin
        self._gain = problem.denoiser.gain
        zero = -self._gain * origin
        size = 1 + self._gain * self._profile.span
        far = [size * (_HEAVY_REACH if heavy else _LIGHT_REACH) for heavy in self._profile.heavy_tails]
        edges = problem.denoiser.seeds((far[0], far[1]))
        edges = np.append(edges, np.clip(zero + np.append(-USUAL, USUAL), edges.min(), edges.max()))
        self._expect = Expectation(self._denoiser, edges, _basic_integrands)
        self._thresholds = Thresholds(self._expect, zero)
        self._samples = self._expect.samples
        self._residual = self._samples.u - self._samples.mean
        self._mmse = self._expect.of(self._samples.variance)
        self.rule = lru_cache(maxsize=16)(self._rule)
        """By name and weight. With no weight, the one that gives the least error."""

    @property
    def mmse(self) -> float:
        return self._mmse / self._gain**2

    def risks(self) -> dict[str, float]:
        rules = (name for name in RULES if name != "map" or self._profile.has_mode)
        return {"mmse": self.mmse} | {name: self.rule(name, None).risk for name in rules}

    def _rule(self, name: str, weight: float | None = None) -> Rule:
        if weight is not None and not weight >= 0:
            raise InputError(f"a weight must not be negative, but is {weight:g}")
        match name:
            case "ridge":
                return self._ridge(weight)
            case "soft":
                return self._soft(weight)
            case "hard":
                return self._hard(weight)
            case "convex":
                return self._convex
            case "map":
                return self._map
        raise InputError(f"unknown rule {name!r}; expected one of {', '.join(RULES)}")

    def _risk(self, excess: float) -> float:
        return (self._mmse + max(excess, 0)) / self._gain**2

    def _ridge(self, weight: float | None) -> Rule:
        mean, variance = self._profile.moments
        centre, weight = mean + self._origin, (1 / max(variance, 1e-200) if weight is None else weight)
        pull = weight / (weight + self._gain**2)
        risk = ((1 - pull) / self._gain) ** 2 + (pull**2 * variance if pull else 0)
        return Rule(lambda x: x - pull * (x - centre), lambda z: weight * (z - centre) ** 2 / 2, risk, weight)

    def _soft(self, weight: float | None) -> Rule:
        t = self._thresholds.best_soft if weight is None else weight / self._gain
        level, weight = t / self._gain, t * self._gain
        risk = self._risk(self._thresholds.soft_excess(np.array([t])).item())
        return Rule(lambda x: x - np.clip(x, -level, level), lambda z: weight * np.abs(z), risk, weight)

    def _hard(self, weight: float | None) -> Rule:
        t = self._thresholds.best_hard if weight is None else float(np.sqrt(2 * weight))
        level, weight = t / self._gain, t**2 / 2
        risk = self._risk(self._thresholds.hard_excess(np.array([t])).item())
        return Rule(
            lambda x: np.where(np.abs(x) > level, x, 0), lambda z: np.where(z == 0, 0, weight), risk, weight
        )

    @cached_property
    def _convex(self) -> Rule:
        """A penalty is convex when y − f(y) rises, so the best is an isotonic regression."""
        from scipy.optimize import isotonic_regression

        u, distinct = np.unique(self._samples.u, return_index=True)
        pull = isotonic_regression(
            self._residual[distinct], weights=self._expect.weights[distinct] + 1e-280
        ).x
        estimate = np.maximum.accumulate(u - pull)
        steps = np.diff(estimate) * (pull[:-1] + pull[1:]) / 2
        lowest = int(np.argmax(steps >= 0))
        penalty = np.concatenate([-np.cumsum(steps[:lowest][::-1])[::-1], [0], np.cumsum(steps[lowest:])])
        gain, origin, (low, high) = self._gain, self._origin, self._profile.support

        def penalty_at(z: Array) -> Array:
            at = gain * (z - origin)
            beyond = at - np.clip(at, estimate[0], estimate[-1])
            slopes = np.where(
                beyond < 0, np.inf if low > -np.inf else -pull[0], np.inf if high < np.inf else pull[-1]
            )
            return floats(
                np.interp(at, estimate, penalty) + np.where(beyond == 0, 0, slopes) * np.abs(beyond)
            )

        excess = self._expect.of((np.interp(self._samples.u, u, pull) - self._residual) ** 2)
        return Rule(
            lambda x: x - np.interp(gain * (x - origin), u, pull) / gain, penalty_at, self._risk(excess)
        )

    @cached_property
    def _map(self) -> Rule:
        profile, gain, origin = self._profile, self._gain, self._origin
        if not profile.has_mode:
            raise InputError("MAP is not defined when the prior mixes atoms and a density")
        marks = gain * profile.landmarks

        def penalty(at: Array) -> Array:
            # A landmark must come back as exactly itself, whatever the product rounded it to.
            index = np.minimum(np.searchsorted(marks, at), len(marks) - 1)
            return -profile.log_height(np.where(marks[index] == at, profile.landmarks[index], at / gain))

        proximal = Proximal(penalty, marks)
        if np.isneginf(penalty(marks)).any() and np.isinf(profile.moments[1]):
            risk = np.inf
        else:
            weights = self._expect.weights
            matter = np.flatnonzero(weights[::2] > 1e-200)
            edges = self._samples.u[::2][max(matter[0] - 1, 0) : matter[-1] + 2 : 2]
            errors = Expectation(
                self._denoiser, edges, lambda s: np.array([s.variance + (proximal(s.u) - s.mean) ** 2])
            )
            risk = self._risk(errors.of(errors.values[0] - errors.samples.variance))
        return Rule(
            lambda x: origin + proximal(gain * (x - origin)) / gain,
            lambda z: -profile.log_height(z - origin),
            risk,
        )


def _basic_integrands(samples: Samples) -> Array:
    return np.array([np.ones_like(samples.u), samples.variance, (samples.u - samples.mean) ** 2])
