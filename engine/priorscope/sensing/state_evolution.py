"""The error for each unknown as their number D grows, with n = δD measurements and A of N(0, 1/n) entries.

A rule whose least error in denoising at noise τ is R(τ) turns the problem into denoising at the largest
τ with τ² = σ² + R(τ)/δ. Read the other way, each τ is the fixed point of the ratio R(τ)/(τ² − σ²), so one
sweep of τ gives every ratio at once.
"""

from functools import cache

import numpy as np

from priorscope.arrays import Array, floats, numbers
from priorscope.errors import InputError
from priorscope.priors.base import PriorLike
from priorscope.priors.from_scipy import as_prior
from priorscope.sensing.risk_curves import RULES, RiskCurves

_SWEEP = 6000


class StateEvolution:
    """Whole curves, to about a thousandth. `sensing_errors` makes one ratio exact."""

    def __init__(self, prior: PriorLike, noise_std: float) -> None:
        self.risks, self.noise = RiskCurves.of(as_prior(prior)), float(numbers("noise_std", noise_std, 0))
        if self.noise < 0:
            raise InputError(f"noise_std must not be negative, but is {self.noise:g}")
        nodes = self.risks.nodes
        # What the other unknowns add to the noise, from far too much down to nothing.
        self._added = np.geomspace(1e3 * nodes[-1], 1e-3 * nodes[0], _SWEEP) ** 2
        risks = self.risks(np.sqrt(self.noise**2 + self._added))
        self._ratios = {rule: np.log(risk / self._added + 1e-300) for rule, risk in risks.items()}

    def effective_noise(self, rule: str, ratios: Array) -> Array:
        """τ: the noise of the plain denoising to which the problem amounts, under that rule."""
        return floats(np.sqrt(self.noise**2 + self._interference(rule, ratios)))

    def errors(self, ratios: Array) -> dict[str, Array]:
        return {rule: ratios * self._interference(rule, ratios) for rule in RULES} | self._baselines(ratios)

    def exact_errors(self, ratio: float) -> dict[str, float]:
        baselines = {name: each.item() for name, each in self._baselines(np.array([ratio])).items()}
        return {rule: self._polished(rule, ratio) for rule in RULES} | baselines

    def _interference(self, rule: str, ratios: Array) -> Array:
        """τ² − σ². The iteration stops at the first τ, from above, whose own ratio is large enough."""
        own, wanted = self._ratios[rule], np.log(ratios)
        first = np.searchsorted(np.maximum.accumulate(own), wanted)
        after = np.clip(first, 1, _SWEEP - 1)
        share = np.clip((wanted - own[after - 1]) / np.maximum(own[after] - own[after - 1], 1e-300), 0, 1)
        added = self._added[after - 1] * (self._added[after] / self._added[after - 1]) ** share
        return np.where(first < _SWEEP, added, 0)

    def _polished(self, rule: str, ratio: float) -> float:
        """By the true R about the spline's fixed point. Where that is a near miss, the next one down."""
        from scipy.optimize import brentq

        @cache
        def surplus(added: float) -> float:
            return self.risks.exact(rule, np.sqrt(self.noise**2 + added)) / ratio - added

        if not (high := self._interference(rule, np.array([ratio])).item()):
            return self.risks.exact(rule, self.noise) if self.noise else 0.0
        while surplus(high := 1.01 * high) > 0:
            high *= 1.02
        low, step = high / 1.02, 1.02
        while (gap := surplus(low)) < 0:
            if low < self._added[-1]:
                return ratio * (low + gap) if self.noise else 0.0
            low, high, step = min(low / step, low + gap + self._added[-1] / 2), low, step**1.5
        return ratio * float(brentq(surplus, low, high, xtol=1e-300, rtol=1e-7))

    def _baselines(self, ratios: Array) -> dict[str, Array]:
        variance, second = self.noise**2, self.risks.second_moment
        with np.errstate(divide="ignore"):
            amplified = variance * np.minimum(ratios, 1) * ratios / np.abs(1 - ratios) if variance else 0
        return {
            "least_squares": np.maximum(1 - ratios, 0) * second + amplified,
            "sparse_oracle": self.risks.sparse_oracle(ratios, self.noise),
        }


def checked_ratio(ratio: float) -> float:
    if not 1e-6 <= (number := float(numbers("ratio", ratio, 0))) <= 1e6:
        raise InputError(f"ratio must lie between 1e-6 and 1e6, not {number:g}")
    return number


def sensing_errors(prior: PriorLike, ratio: float, noise_std: float) -> dict[str, float]:
    """Each decoder's squared error for each unknown, from `ratio` measurements for each, as they grow many.

    The unknowns are drawn from the 1-D `prior`, A has independent N(0, 1/rows) entries, and the noise
    has std `noise_std`, which may be 0. The decoders are message passing with ψ ("bayes"), a lower
    bound for convex penalties ("convex"), the tuned lasso ("soft"), "ridge", "least_squares", and least
    squares on the largest unknowns, which it is told ("sparse_oracle").

    >>> errors = ps.sensing_errors(ps.BernoulliGaussian(share=0.1, std=3), ratio=0.3, noise_std=0.2)
    >>> round(errors["convex"] / errors["bayes"], 1)
    6.6
    """
    number = checked_ratio(ratio)
    return StateEvolution(prior, noise_std).exact_errors(number)


def recovery_threshold(prior: PriorLike, rule: str) -> float:
    """The least ratio at which a `rule` recovers the unknowns exactly without noise: sup R(τ)/τ².

    `rule` is "bayes", "convex" or "soft", and R(τ) its least error in denoising the `prior` at noise τ.

    >>> sparse = ps.BernoulliGaussian(share=0.1, std=1)
    >>> [round(ps.recovery_threshold(sparse, rule), 3) for rule in ("bayes", "soft")]
    [0.208, 0.329]
    """
    return RiskCurves.of(as_prior(prior)).exact_threshold(rule)
