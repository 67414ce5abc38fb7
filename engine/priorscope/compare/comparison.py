"""Every rule, for one 1-D estimator."""

from functools import lru_cache

from priorscope.compare.integrals import TOLERANCE
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.rules import RULES
from priorscope.errors import InputError
from priorscope.line.problem import LineProblem


class Comparison:
    def __init__(self, problem: LineProblem, origin: float, tolerance: float = TOLERANCE) -> None:
        self._case, self._rule = LineCase(problem, origin, tolerance), lru_cache(maxsize=16)(self._fitted)
        self.mmse = self._case.risk(0)

    def risks(self) -> dict[str, float]:
        defined = (name for name, kind in RULES.items() if not kind.why_undefined(self._case))
        return {"mmse": self.mmse} | {name: self.rule(name).risk for name in defined}

    def rule(self, name: str, weight: float | None = None) -> Rule:
        """The rule's estimate, penalty, risk and weight. With no weight, it takes that of least error.

        >>> lasso = ps.Estimator(ps.Laplace(scale=1), noise_std=1).comparison.rule("soft", weight=2)
        >>> lasso.estimate(np.array([1.0, 5.0]))
        array([0., 3.])
        """
        if name not in RULES:
            raise InputError(f"unknown rule {name!r}; expected one of {', '.join(RULES)}")
        if weight is not None and not weight >= 0:
            raise InputError(f"a weight must not be negative, but is {weight:g}")
        return self._rule(name, None if RULES[name].weight_power is None else weight)

    def _fitted(self, name: str, weight: float | None) -> Rule:
        if reason := RULES[name].why_undefined(self._case):
            raise InputError(reason)
        return RULES[name].on_line(self._case, weight)
