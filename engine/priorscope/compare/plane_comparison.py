"""Every rule, for one estimator with a 2-D prior."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.cubature import Integral, Nodes
from priorscope.compare.plane import PlaneCase, Spread, least_squares, least_squares_risk
from priorscope.compare.rules import RULES
from priorscope.compare.scoring import Scorer, squared_errors
from priorscope.errors import InputError
from priorscope.priors import refuse_unknown
from priorscope.priors.base import Prior
from priorscope.progress import checkpoint

_NAMES = ("mmse", "least_squares", *reversed(RULES))
_DECADES = 3.0  # by which the weights that are tried reach beyond the natural ones
_NEGLIGIBLE = 1e-9


class Score(NamedTuple):
    risk: float
    weight: float | None = None


class PlaneComparison:
    def __init__(self, prior: Prior, gain: Array, origin: Array, scorer: Scorer) -> None:
        self._prior, self._gain, self._origin, self._scorer = prior, gain, origin, scorer
        self._scores, self._risk = lru_cache(maxsize=16)(self._score), lru_cache(maxsize=16)(self._integral)

    def drafted(self) -> "PlaneComparison":
        """Far quicker, with more doubt. It cannot tell an error that a heavy tail makes infinite."""
        return PlaneComparison(self._prior, self._gain, self._origin, self._scorer.thinned())

    def risks(self) -> dict[str, float]:
        return {name: score.risk for name in _NAMES if (score := self.score(name))}

    def score(self, name: str, weight: float | None = None) -> Score | None:
        """With no weight, at that of least error. None where the rule is not defined."""
        refuse_unknown("rule", [name], _NAMES, "a comparison")
        if weight is not None and not weight >= 0:
            raise InputError(f"a weight must not be negative, but is {weight:g}")
        return self._scores(name, weight)

    def doubt(self, name: str, weight: float | None = None) -> float:
        """How far that score's risk may be off. The work is bounded, so a hard problem has more doubt."""
        score = self.score(name, weight)
        return self._risk(name, score.weight or 0.0).doubt if score else np.nan

    def _score(self, name: str, weight: float | None) -> Score | None:
        nodes = self._scorer.nodes
        if self._estimates(name, 1.0, nodes.chosen(nodes.weight.argmax(axis=0, keepdims=True))) is None:
            return None
        if name not in RULES or RULES[name].weight_power is None:
            return Score(self._risk(name, 0.0).value)
        if weight is not None:
            return Score(self._risk(name, weight).value, weight)
        tuned = self._score(name, self._best_weight(name))
        # Under an infinite variance the faintest pull can cost infinitely much.
        return tuned if tuned and tuned.risk < np.inf else self._score(name, 0.0)

    def _estimates(self, name: str, weight: float, nodes: Nodes) -> Array | None:
        if name == "mmse":
            return nodes.mean
        gain, origin = self._gain, self._origin
        case = PlaneCase(self._prior, gain, nodes.u.T + gain @ origin, nodes.mean.T + origin)
        if name == "least_squares":
            return (least_squares(gain, case.u) - origin).T
        in_plane = RULES[name].in_plane
        found = in_plane(case, weight) if in_plane else None
        return None if found is None else (found - origin).T

    def _defined(self, name: str, weight: float, nodes: Nodes) -> Array:
        estimates = self._estimates(name, weight, nodes)
        assert estimates is not None
        return estimates

    def _integral(self, name: str, weight: float) -> Integral:
        kind = RULES.get(name)
        exact = kind.plane_risk(self._prior, self._gain, weight) if kind else None
        if name == "least_squares":
            exact = least_squares_risk(self._gain)
        if exact is not None:
            return Integral(exact, 0.0)
        is_slow = bool(kind and kind.is_slow)
        return self._scorer.error(lambda nodes: self._defined(name, weight, nodes), roughly=is_slow)

    def _best_weight(self, name: str) -> float:
        """Sought between the weight that suits the prior's width and that which suits the noise."""
        from scipy.optimize import minimize_scalar

        kind, nodes = RULES[name], self._scorer.nodes
        assert kind.weight_power is not None
        nodes = nodes.chosen(nodes.matter(_NEGLIGIBLE))

        def error(log_weight: float) -> float:
            checkpoint()
            return nodes.average(squared_errors(nodes, self._defined(name, 10**log_weight, nodes)))

        of_noise = np.linalg.norm(self._gain, 2) ** -kind.weight_power
        low, high = np.sort(np.log10([kind.matched_weight(Spread.of(self._prior)), of_noise]))
        logs = np.linspace(low - _DECADES, high + _DECADES, 19)
        best = int(np.argmin([error(each) for each in logs]))
        bracket = logs[max(best - 1, 0)], logs[min(best + 1, len(logs) - 1)]
        return float(10 ** minimize_scalar(error, bounds=bracket, options={"xatol": 1e-4}).x)
