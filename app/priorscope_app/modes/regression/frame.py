"""A regression, sampled for its view."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope import InputError, Regression
from priorscope.arrays import Array, floats
from priorscope.learn import Fit, PriorFit
from priorscope_app.modes.regression.edits import is_editable, pair_of, study_of
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.dataset import Design, Study

_WEIGHTS = 100
_MOST_POINTS = 1500
_QUICK_CELLS = 20_000
_QUICK_FEATURES = 24
_DRAWS = np.random.default_rng(165).normal(size=(2, 12))


class Belief(NamedTuple):
    """A Gaussian over one or two coefficients."""

    mean: Array
    root: Array
    """The symmetric square root of its covariance."""

    @classmethod
    def of(cls, mean: Array, cov: Array) -> "Belief":
        variances, axes = np.linalg.eigh(cov)
        return cls(mean, axes * np.sqrt(np.maximum(variances, 0)) @ axes.T)

    @property
    def stds(self) -> Array:
        return floats(np.linalg.norm(self.root, axis=1))

    @property
    def draws(self) -> Array:
        """As columns. They come from the same white numbers, so they glide as the belief changes."""
        return self.mean[:, None] + self.root @ _DRAWS[: len(self.mean)]


class RegressionFrame(Frame):
    """`solved` is None, and `trouble` says why, when the data allow no fit."""

    def __init__(self, request: Request, cache: Cache) -> None:
        super().__init__(request, cache)
        self.study = study_of(self.scene)
        self.design = self.study.design
        self.solved: tuple[Regression, Fit] | None = None
        try:
            self.solved = self.design.model(), self.study.fit()
        except InputError as error:
            self.trouble = (
                "the figure was exported without the table's rows"
                if "rows" in self.scene.view.withheld
                else str(error)
            )

    @property
    def model(self) -> Regression:
        assert self.solved
        return self.solved[0]

    @property
    def fit(self) -> Fit:
        assert self.solved
        return self.solved[1]

    @cached_property
    def _outcome(self) -> PriorFit | str | None:
        if not (self.study.prior and self.solved):
            return None
        effort = Effort.LIVE if self.model.features <= _QUICK_FEATURES else Effort.FULL
        return self.deferred(_prior_fit, self.study, effort=effort, keep=2)

    @property
    def prior_fit(self) -> PriorFit | None:
        """None under ridge's own prior, while it is pending, and if there is a `refusal`."""
        return self._outcome if isinstance(self._outcome, PriorFit) else None

    @property
    def refusal(self) -> str:
        return self._outcome if isinstance(self._outcome, str) else ""

    def qualified(self, text: str) -> str:
        """For whatever names a number of the `prior_fit`."""
        return f"{text} (approximate)" if self.prior_fit and not self.prior_fit.is_exact else text

    @cached_property
    def pair(self) -> list[int]:
        """The chosen two coefficients, or the only one."""
        return list(dict.fromkeys(pair_of(self.scene)))

    @cached_property
    def beliefs(self) -> tuple[Belief, Belief]:
        """Ridge's prior and posterior over the `pair`."""
        prior, posterior = self.model.covariances(self.fit, self.pair)
        mean = self.fit.bayes.coefficients[self.pair]
        return Belief.of(0 * mean, prior), Belief.of(mean, posterior)

    @property
    def shows_draws(self) -> bool:
        """Whether this is a toy whose whole line has a Gaussian prior."""
        return is_editable(self.study) and not (self.model.has_intercept or self.study.prior)

    @cached_property
    def log_weights(self) -> Array:
        def ideal() -> tuple[float, float]:
            low, high = np.log10(self.model.weight_span)
            here = np.log10(self.fit.weight) if not self.fit.boundary else low + 1
            return float(np.floor(min(low, here - 0.5))), float(np.ceil(max(high, here + 0.5)))

        return np.linspace(*self.ranges.settle("weight", ideal), _WEIGHTS)

    @cached_property
    def leave_one_out(self) -> Array | None:
        """It needs a pass over the rows, but no slider changes it."""
        weights = tuple((10**self.log_weights).tolist())
        if self.model.X.size < _QUICK_CELLS:
            return _leave_one_out(self.design, weights)
        return self.deferred(_leave_one_out, self.design, weights, keep=1)

    @property
    def best_widths(self) -> tuple[float, float]:
        """Where ν, and where s, would go if it alone were left to the evidence."""
        model, study, fit = self.model, self.study, self.fit
        is_free = model.reduced_y.any()
        noise = model.fit(None, study.prior_std, refine=False) if study.noise_std and is_free else fit
        width = model.fit(study.noise_std, None, refine=False) if study.prior_std and is_free else fit
        return noise.noise_std, width.prior_std

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """Features and target of an even share of the rows."""
        if self.solved is None:
            values, complete = self.design.columns()
            return values[complete, :-1][:_MOST_POINTS], values[complete, -1][:_MOST_POINTS]
        stride = 1 + self.model.rows // _MOST_POINTS
        return self.model.X[::stride, : len(self.design.features)], self.model.y[::stride]

    def slices(self) -> list[tuple[Array, Array]]:
        """Misfit and penalty as ‖M·step + r‖², for a step of the chosen pair away from the estimate."""
        model, w = self.model, self.fit.bayes.coefficients
        steps = np.zeros((model.features, 2))
        steps[list(pair_of(self.scene)), [0, 1]] = 1
        return [
            (model.R @ steps, model.R @ w - model.reduced_y),
            (model.penalty_rows(self.fit, steps), model.penalty_rows(self.fit, w)),
        ]


def _prior_fit(study: Study) -> PriorFit | str:
    """Or why there is none, which is as slow to find."""
    try:
        return study.prior_fit()
    except InputError as refusal:
        return str(refusal)


def _leave_one_out(design: Design, weights: tuple[float, ...]) -> Array:
    return design.model().leave_one_out(np.array(weights))
