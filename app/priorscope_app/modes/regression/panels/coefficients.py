"""The panels with a row for each coefficient."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope.priors import Profile
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.labelling import shortened
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Listed, Mark, Maths, Panel, Shape
from priorscope_app.modes.common_marks import guide, note
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.axes import CREDIBLE, absence, fitted_axis


class _Rows:
    """Named from the top down where there is room, and otherwise numbered from the bottom up."""

    def __init__(self, frame: RegressionFrame) -> None:
        self._names, request = frame.design.terms, frame.request
        count = len(self._names)
        self.are_named = count * 1.5 * request.em < request.size[1]
        self._places = Listed("feature, counted from 1", np.arange(1.0, count + 1))
        self.heights = self._places.values[::-1] if self.are_named else self._places.values
        span = 0.4, count + 0.9
        self.axis = Axis("row", span, scale="bare") if self.are_named else Axis("row", span, "feature")
        self.em = self.axis.size * request.em / request.size[1]
        self._ems_across = request.size[0] / request.em
        self._weight = 1.0 if self.are_named else 0.4

    def bars(self, low: Array, high: Array, name: str = "") -> Curve:
        ends = self._places._replace(values=np.repeat(self._places.values, 3)[:-1])
        lines = segments(low, self.heights, high, self.heights)
        return Curve(*lines, "estimate", self._weight, name=name, listed=ends)

    def dots(self, values: Array, name: str, role: str, shape: Shape = "dot", drop: float = 0) -> Dots:
        size = max(0.9 * self._weight, 0.4 * (shape != "dot"))
        return Dots(values, self.heights - drop, role, shape, size, name=name, listed=self._places)

    def with_room_for_names(self, values: Array) -> Array:
        """And one more on their left, so that an axis that is fitted to them keeps the names clear."""
        if not self.are_named:
            return values
        share = min(max(text_width(shortened(name)) for name in self._names) / self._ems_across, 0.4)
        return np.append(values, values.min() - np.ptp(values) * share / (1 - share))

    def names(self, x: Axis, lift: float = 0.12) -> Iterator[Label]:
        for height, name in zip(self.heights, self._names, strict=True):
            if self.are_named:
                yield Label(x.at(0.01), height + lift * self.em, shortened(name), "ink")


@panel("coefficients", "Coefficients")
def coefficients_panel(frame: RegressionFrame) -> Panel:
    """One row for each feature. The filled dot is the posterior's mean, and its bar holds 95% of the
    posterior. Under a Gaussian prior that mean is ridge, and the hollow dot is least squares, which has no
    prior to pull it towards zero.

    Under any other prior the hollow dot is ridge. The diamond is the lasso: the most probable coefficients
    under a Laplace prior as wide as yours.
    """
    if frame.study.prior:
        return _beside_ridge_and_lasso(frame)
    fit, rows = frame.fit, _Rows(frame)
    w, reach, plain = fit.bayes.coefficients, CREDIBLE * fit.std, fit.ols.coefficients
    x = fitted_axis(frame, "coefficient", np.concatenate([w - reach, w + reach, plain, [0]]), "coefficient")
    marks: list[Mark] = [
        guide(0, rows.axis.span),
        rows.bars(w - reach, w + reach, "95% interval"),
        *[rows.dots(plain, "least squares", "soft", "ring")] * bool(frame.model.rows),
        rows.dots(w, "ridge", "estimate"),
        *rows.names(x),
    ]
    hint = "Filled: the Bayesian estimate with its 95% credible interval. Hollow: least squares."
    return drawing(Maths(r"$\hat w$"), "● ridge, 95%   ○ least squares", x, rows.axis, marks, hint)


def _beside_ridge_and_lasso(frame: RegressionFrame) -> Panel:
    fit, ridge, rows = frame.prior_fit, frame.fit.bayes.coefficients, _Rows(frame)
    drop = min(0.2, 0.7 * rows.em)
    marks: list[Curve | Dots] = [rows.dots(ridge, "ridge", "ridge", "ring", drop)]
    if fit:
        marks += [
            rows.dots(fit.lasso.coefficients, "lasso", "soft", "diamond", 2 * drop),
            rows.bars(fit.interval[0], fit.interval[1], frame.qualified("95% interval")),
            rows.dots(fit.bayes.coefficients, frame.qualified("posterior mean"), "estimate"),
        ]
    reach = np.nan_to_num(np.concatenate([[0], *(each.x for each in marks)]))
    x = fitted_axis(frame, "coefficient", rows.with_room_for_names(reach), frame.qualified("coefficient"))
    shown = [guide(0, rows.axis.span), *marks, *absence(frame, x, rows.axis), *rows.names(x, lift=-0.5)]
    hint = "Filled: the posterior mean with its 95% credible interval. Hollow: ridge. Diamond: the lasso."
    return drawing(Maths(r"$\hat w$"), "● mean, 95%   ○ ridge   ◆ lasso", x, rows.axis, shown, hint)


@panel("zeros", "Chance of zero")
def zeros_panel(frame: RegressionFrame) -> Panel:
    """The posterior probability that each coefficient is exactly zero, so that its feature plays no part.
    The dashed line is that chance before the data.

    Only a prior with a spike at zero gives one. The lasso's zeros are no such probability.
    """
    fit, prior, rows = frame.prior_fit, frame.study.prior, _Rows(frame)
    x, y = Axis("chance", (-0.03, 1.03), frame.qualified("chance of zero")), rows.axis
    x = x._replace(span=frame.ranges.settle(x.name, lambda: x.span))
    marks: list[Mark] = [*absence(frame, x, y)] or [note(x, y, "the prior has no spike at zero")]
    caption = ""
    if prior and fit and fit.zero_chance is not None:
        caption, before = "dashed: under the prior", np.full(2, Profile.of(prior).mass_at(0))
        marks = [
            Curve(before, np.array(y.span), "muted", 0.35, "dashed"),
            rows.bars(0 * fit.zero_chance, fit.zero_chance),
            rows.dots(fit.zero_chance, x.label, "estimate"),
            *rows.names(x, lift=0.4),
        ]
        marks += [
            Label(x.at(0.99), height + 0.4 * rows.em, _percent(chance), "estimate", (1, 0))
            for height, chance in zip(rows.heights, fit.zero_chance, strict=True)
            if rows.are_named
        ]
    hint = "The posterior probability that each coefficient is exactly zero. Dashed: the prior's."
    return drawing(Maths(r"$P(w = 0 \mid y)$"), caption, x, y, marks, hint)


def _percent(chance: float) -> str:
    """Rounding must not claim certainty."""
    return "< 1%" if chance < 0.005 else "> 99%" if chance >= 0.995 else f"{chance:.0%}"
