"""The panels that show a regression's estimate: the data, the coefficients, and two of them in a plane."""

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.labelling import direct_labels, shortened
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Label, Listed, Mark, Maths, Panel
from priorscope_app.modes.common_marks import guide
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.edits import is_editable, pair_of
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.sampling.grids import Grid, contours, joined
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.phrases import counted

_CREDIBLE = 1.959964  # standard deviations that hold 95%


def _axis(frame: RegressionFrame, name: str, values: Array, label: str, margin: float = 0.1) -> Axis:
    def ideal() -> Interval:
        return rounded_out(values.min(), values.max(), margin) if values.size else (-3, 3)

    return Axis(name, frame.ranges.settle(name, ideal), label)


@panel("data", "Data")
def data_panel(frame: RegressionFrame) -> Panel:
    """With one feature, the data and the lines that ridge and least squares fit to them. With more, each
    row's target against the value that ridge fits: the nearer to the diagonal, the better the fit.
    """
    X, y = frame.points
    target, size = shortened(frame.design.target), 0.8 if len(y) < 60 else 0.45 if len(y) < 400 else 0.25
    plus_intercept = " + c" * frame.design.intercept
    if X.shape[1] > 1:
        fitted = frame.fit.bayes.intercept + X @ frame.fit.bayes.coefficients if frame.solved else y[:0]
        across, up = (
            _axis(frame, "fitted", np.append(y, fitted), "fitted by ridge"),
            _axis(frame, "target", y, target),
        )
        shown: list[Mark] = [
            guide(across.span, across.span),
            Dots(fitted, y[: len(fitted)], "estimate", size=size),
        ]
        return drawing(
            Maths(rf"$y$ against $X\hat w{plus_intercept}$"),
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
    lines: list[Curve] = []
    if frame.solved:
        model, fit, x = frame.model, frame.fit, np.linspace(*across.span, 60)
        ridge, plain = (each.intercept + each.coefficients[0] * x for each in (fit.bayes, fit.ols))
        spread = np.hypot(
            fit.std[0] * (x - model.means[0]), model.has_intercept * fit.noise_std / np.sqrt(model.rows)
        )
        band = joined([np.column_stack([x, ridge + sign * _CREDIBLE * spread]) for sign in (-1, 1)])
        # The two fits often lie too close for labels.
        lines = [
            Curve(*band, "estimate", 0.35, "dotted", "95% band"),
            Curve(x, plain, "soft", 0.7, "dashed", "least squares"),
            Curve(x, ridge, "estimate", name="ridge"),
        ]
    marks: list[Mark] = [*lines]
    marks.append(Dots(X[:, 0], y, "ink", size=size))
    caption = "click to add a point" if is_editable(frame.study) else "data"
    return drawing(
        Maths(f"$y = wx{plus_intercept}$"),
        caption,
        across,
        up,
        marks,
        "The fitted line, with its 95% credible band.",
        legend=tuple(Entry(each.name, each.role, each.weight, each.dash) for each in reversed(lines)),
    )


@panel("coefficients", "Coefficients")
def coefficients_panel(frame: RegressionFrame) -> Panel:
    """One row for each feature. The filled dot is the ridge estimate, which is the posterior's mean, and its
    bar holds 95% of the posterior. The hollow dot is least squares, which has no prior to pull it towards
    zero.
    """
    fit, names = frame.fit, frame.design.features
    w, reach = fit.bayes.coefficients, _CREDIBLE * fit.std
    x = _axis(
        frame, "coefficient", np.concatenate([w - reach, w + reach, fit.ols.coefficients, [0]]), "coefficient"
    )
    named = len(names) * 1.5 * frame.request.em < frame.request.size[1]
    rows = np.arange(len(names), 0, -1.0) if named else np.arange(1.0, len(names) + 1)
    y = Axis("row", (0.4, len(names) + 0.9), "" if named else "feature", "bare" if named else "linear")
    weight = 1.0 if named else 0.4
    places = Listed("feature, counted from 1", np.arange(1.0, len(names) + 1))
    bars, ends = segments(w - reach, rows, w + reach, rows), np.repeat(places.values, 3)[:-1]
    marks: list[Mark] = [
        guide(0, y.span),
        Curve(*bars, "estimate", weight, name="95% interval", listed=places._replace(values=ends)),
        Dots(
            fit.ols.coefficients,
            rows,
            "soft",
            "ring",
            max(0.9 * weight, 0.4),
            name="least squares",
            listed=places,
        ),
        Dots(w, rows, "estimate", size=0.9 * weight, name="ridge", listed=places),
    ]
    lift = 0.12 * y.size * frame.request.em / frame.request.size[1]
    marks += [
        Label(x.at(0.01), row + lift, shortened(name), "ink")
        for row, name in zip(rows, names, strict=True)
        if named
    ]
    hint = "Filled: the Bayesian estimate with its 95% credible interval. Hollow: least squares."
    return drawing(Maths(r"$\hat w$"), "● ridge, 95%   ○ least squares", x, y, marks, hint)


@panel("contours", "Contours")
def contours_panel(frame: RegressionFrame) -> Panel:
    """The misfit is least at least squares, and the penalty at zero. Ridge minimises their weighted sum, so
    it lies where a contour of one touches a contour of the other.

    With more than two features this is a slice, in which the others are held at their ridge estimates.
    """
    fit, pair = frame.fit, list(pair_of(frame.scene))
    if pair[0] == pair[1]:
        return _one_coefficient(frame)
    ridge, plain = fit.bayes.coefficients[pair], fit.ols.coefficients[pair]
    reach = np.array([0 * ridge, plain, ridge - 2 * fit.std[pair], ridge + 2 * fit.std[pair]])
    x, y = (_axis(frame, f"w{k + 1}", reach[:, k], _coefficient_of(frame, pair[k]), 0.35) for k in range(2))
    grid = Grid(x.span, y.span, 97)
    steps = grid.points() - ridge[:, None]
    marks: list[Mark] = [guide([*x.span, np.nan, 0, 0], [0, 0, np.nan, *y.span])]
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
    if held := frame.model.features - 2:
        # Least squares has other values for those, so it does not lie in this plane.
        text = f"slice: {counted(held, 'other')} held at ridge"
        text = text if text_width(text) * frame.request.em < 0.97 * frame.request.size[0] else "slice"
        marks.append(Label(x.at(0.02), y.at(0.99), text, "ink", (0, 1), backed=True))
    else:
        marks.append(Dots(plain[:1], plain[1:], "soft", "ring", name="least squares"))
    marks.append(Dots(ridge[:1], ridge[1:], "estimate", name="ridge"))
    marks += direct_labels(marks, x, y, frame.request)
    title = Maths(r"$\|y - Xw\|^2,\ w^\top\Sigma_0^{-1}w$")
    hint = "Contours of misfit and penalty. The bold two touch at the ridge estimate."
    if held:
        hint += " The other coefficients are held at theirs."
    return drawing(title, "a slice" if held else "contours", x, y, marks, hint)


def _coefficient_of(frame: RegressionFrame, feature: int) -> str:
    return f"coefficient of {shortened(frame.design.features[feature])}"


def _one_coefficient(frame: RegressionFrame) -> Panel:
    fit, model = frame.fit, frame.model
    ridge, plain = fit.bayes.coefficients, fit.ols.coefficients
    reach = np.concatenate([[0], plain, ridge - 2 * fit.std, ridge + 2 * fit.std])
    x = _axis(frame, "w1", reach, _coefficient_of(frame, 0), 0.3)
    w = np.linspace(*x.span, 120)
    misfit, penalty = (
        np.square(model.R).sum() * (w - plain) ** 2,
        fit.noise_std**2 * w**2 / model.prior_cov(fit).item(),
    )
    lowest = np.array([fit.bayes.objective - fit.ols.misfit])
    y = _axis(
        frame, "height", np.array([0, 3 * lowest[0] + 6 * fit.noise_std**2]), "objective − least misfit", 0.03
    )
    marks: list[Mark] = [
        Curve(
            w,
            misfit,
            "soft",
            0.7,
            "dashed",
            "misfit",
            "misfit − least",
            Listed("misfit − least misfit", misfit),
        ),
        Curve(
            w, penalty, "posterior", 0.7, "dotted", "penalty", "ν² × penalty", Listed("ν² × penalty", penalty)
        ),
        Curve(w, misfit + penalty, "estimate", name="objective", label="their sum"),
        Dots(plain, np.zeros(1), "soft", "ring"),
        Dots(ridge, lowest, "estimate"),
    ]
    return drawing(
        Maths(r"$\|y - Xw\|^2 + \nu^2 w^\top\Sigma_0^{-1}w$"),
        "",
        x,
        y,
        [*marks, *direct_labels(marks, x, y, frame.request)],
        "The misfit above its least value, ν² times the penalty, and their sum.",
    )
