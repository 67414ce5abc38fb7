"""A regression, sampled for its view."""

from functools import cached_property

import numpy as np

from priorscope import InputError, Regression
from priorscope.arrays import Array
from priorscope.learn import Fit
from priorscope_app.modes.regression.edits import pair_of, study_of
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.request import Request
from priorscope_app.scene.dataset import Design

_WEIGHTS = 100
_MOST_POINTS = 1500
_QUICK_CELLS = 20_000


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
        return self.model.X[::stride], self.model.y[::stride]

    def slices(self) -> list[tuple[Array, Array]]:
        """Misfit and penalty as ‖M·step + r‖², for a step of the chosen pair away from the estimate."""
        model, w = self.model, self.fit.bayes.coefficients
        steps = np.zeros((model.features, 2))
        steps[list(pair_of(self.scene)), [0, 1]] = 1
        return [
            (model.R @ steps, model.R @ w - model.reduced_y),
            (model.penalty_rows(self.fit, steps), model.penalty_rows(self.fit, w)),
        ]


def _leave_one_out(design: Design, weights: tuple[float, ...]) -> Array:
    return design.model().leave_one_out(np.array(weights))
