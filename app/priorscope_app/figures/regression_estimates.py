"""The panels that show a regression's estimate: the data, the coefficients, and two of them in a plane."""

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.analysis.regression_frame import RegressionFrame
from priorscope_app.analysis.request import rounded_out
from priorscope_app.analysis.sheets import Grid, contours
from priorscope_app.document.regression_edits import is_editable, pair_of
from priorscope_app.figures.geometry import segments
from priorscope_app.figures.labelling import direct_labels, shortened
from priorscope_app.figures.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel

_CREDIBLE = 1.959964  # standard deviations that hold 95%


def _axis(frame: RegressionFrame, name: str, values: Array, label: str, margin: float = 0.1) -> Axis:
    def ideal() -> Interval:
        return rounded_out(values.min(), values.max(), margin) if values.size else (-3, 3)

    return Axis(name, frame.ranges.settle(name, ideal), label)


def data_panel(frame: RegressionFrame) -> Panel:
    X, y = frame.points
    target, size = shortened(frame.design.target), 0.8 if len(y) < 60 else 0.45 if len(y) < 400 else 0.25
    if X.shape[1] > 1:
        fitted = frame.fit.bayes.intercept + X @ frame.fit.bayes.coefficients if frame.solved else y[:0]
        across, up = (
            _axis(frame, "fitted", np.append(y, fitted), "fitted by ridge"),
            _axis(frame, "target", y, target),
        )
        ends = np.array(across.span)
        shown: list[Mark] = [
            Curve(ends, ends, "guide", 0.35),
            Dots(fitted, y[: len(fitted)], "estimate", size=size),
        ]
        return Panel(
            "data",
            Maths(r"$y$ against $X\hat w$"),
            "data",
            across,
            up,
            shown,
            "The target against its fitted value.",
        )
    across, up = (
        _axis(frame, "feature", X, shortened(frame.design.features[0]), 0.25),
        _axis(frame, "target", y, target, 0.25),
    )
    marks: list[Mark] = []
    if frame.solved:
        model, fit, x = frame.model, frame.fit, np.linspace(*across.span, 60)
        ridge, plain = (each.intercept + each.coefficients[0] * x for each in (fit.bayes, fit.ols))
        spread = np.hypot(
            fit.std[0] * (x - model.means[0]), model.has_intercept * fit.noise_std / np.sqrt(model.rows)
        )
        marks += [Curve(x, ridge + sign * _CREDIBLE * spread, "estimate", 0.35, "dotted") for sign in (-1, 1)]
        marks += [
            Curve(x, plain, "soft", 0.7, "dashed", "least squares", "least squares"),
            Curve(x, ridge, "estimate", name="ridge", label="ridge"),
        ]
        marks += direct_labels(marks, across, up, frame.request)
    marks.append(Dots(X[:, 0], y, "ink", size=size))
    caption = "click to add a point" if is_editable(frame.study) else "data"
    return Panel(
        "data",
        Maths(r"$y = wx + c$"),
        caption,
        across,
        up,
        marks,
        "The fitted line, with its 95% credible band.",
    )


def coefficients_panel(frame: RegressionFrame) -> Panel:
    fit, names = frame.fit, frame.design.features
    w, reach = fit.bayes.coefficients, _CREDIBLE * fit.std
    x = _axis(
        frame, "coefficient", np.concatenate([w - reach, w + reach, fit.ols.coefficients, [0]]), "coefficient"
    )
    named = len(names) * 1.5 * frame.request.em < frame.request.size[1]
    rows = np.arange(len(names), 0, -1.0) if named else np.arange(1.0, len(names) + 1)
    y = Axis("row", (0.4, len(names) + 0.9), "" if named else "feature", "bare" if named else "linear")
    weight = 1.0 if named else 0.4
    marks: list[Mark] = [
        Curve(np.zeros(2), np.array(y.span), "guide", 0.35),
        Curve(*segments(w - reach, rows, w + reach, rows), "estimate", weight, name="95% interval"),
        Dots(fit.ols.coefficients, rows, "soft", "ring", 0.9 if named else 0.4, name="least squares"),
        Dots(w, rows, "estimate", size=0.9 * weight, name="ridge"),
    ]
    lift = 0.12 * y.size * frame.request.em / frame.request.size[1]
    marks += [
        Label(x.at(0.01), row + lift, shortened(name), "ink")
        for row, name in zip(rows, names, strict=True)
        if named
    ]
    hint = "Filled: the Bayesian estimate with its 95% credible interval. Hollow: least squares."
    return Panel("coefficients", Maths(r"$\hat w$"), "● ridge, 95%   ○ least squares", x, y, marks, hint)


def contours_panel(frame: RegressionFrame) -> Panel:
    fit, pair = frame.fit, list(pair_of(frame.scene))
    title = Maths(r"$\|y - Xw\|^2,\ w^\top\Sigma_0^{-1}w$")
    if pair[0] == pair[1]:
        return _one_coefficient(frame, title)
    ridge, plain = fit.bayes.coefficients[pair], fit.ols.coefficients[pair]
    reach = np.array([0 * ridge, plain, ridge - 2 * fit.std[pair], ridge + 2 * fit.std[pair]])
    x, y = (
        _axis(frame, f"w{k + 1}", reach[:, k], shortened(frame.design.features[pair[k]]), 0.35)
        for k in range(2)
    )
    grid = Grid(x.span, y.span, 97)
    steps = grid.points() - ridge[:, None]
    marks: list[Mark] = [
        Curve(
            *segments(
                np.array([x.span[0], 0]),
                np.array([0, y.span[0]]),
                np.array([x.span[1], 0]),
                np.array([0, y.span[1]]),
            ),
            "guide",
            0.35,
        )
    ]
    for (matrix, offset), role, name in zip(
        frame.slices(), ("soft", "posterior"), ("misfit", "penalty"), strict=True
    ):
        # Zero is the level that passes through the estimate, where the two families touch.
        rise = grid.shaped(((matrix.T @ matrix @ steps + 2 * (offset @ matrix)[:, None]) * steps).sum(axis=0))
        levels = rise.min() + np.quantile(rise - rise.min(), 0.8) * np.linspace(0.2, 1, 5) ** 2
        marks += [
            Curve(*contours(grid, rise, levels), role, 0.3, label=name),
            Curve(*contours(grid, rise, np.zeros(1)), role, 0.7, name=name),
        ]
    marks += [Dots(plain[:1], plain[1:], "soft", "ring"), Dots(ridge[:1], ridge[1:], "estimate")]
    marks += direct_labels(marks, x, y, frame.request)
    hint = (
        "Contours of misfit and penalty, with other coefficients held at the estimate. "
        "The bold two touch there."
    )
    return Panel("contours", title, "contours", x, y, marks, hint)


def _one_coefficient(frame: RegressionFrame, title: str) -> Panel:
    fit, model = frame.fit, frame.model
    ridge, plain = fit.bayes.coefficients, fit.ols.coefficients
    x = _axis(
        frame, "w1", np.concatenate([[0], plain, ridge - 2 * fit.std, ridge + 2 * fit.std]), "slope", 0.3
    )
    w = np.linspace(*x.span, 120)
    misfit, penalty = (
        np.square(model.R).sum() * (w - plain) ** 2,
        fit.noise_std**2 * w**2 / model.prior_cov(fit).item(),
    )
    lowest = np.array([fit.bayes.objective - fit.ols.misfit])
    y = _axis(
        frame, "height", np.array([0, 3 * lowest[0] + 6 * fit.noise_std**2]), "above the least misfit", 0.03
    )
    marks: list[Mark] = [
        Curve(w, misfit, "soft", 0.7, "dashed", "misfit", "misfit"),
        Curve(w, penalty, "posterior", 0.7, "dotted", "penalty", "ν² penalty"),
        Curve(w, misfit + penalty, "estimate", name="objective", label="objective"),
        Dots(plain, np.zeros(1), "soft", "ring"),
        Dots(ridge, lowest, "estimate"),
    ]
    return Panel(
        "contours",
        title,
        "",
        x,
        y,
        [*marks, *direct_labels(marks, x, y, frame.request)],
        "Misfit, penalty and their sum.",
    )
