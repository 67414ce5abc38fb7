"""The panel of the data, with what is fitted to them."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.labelling import shortened
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Face, Mark, Maths, Panel
from priorscope_app.modes.common_marks import guide, rule_pen
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.edits import is_editable
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.axes import CREDIBLE, absence, fitted_axis
from priorscope_app.sampling.grids import joined

# The part of the plane that a toy's panel holds with no point in it.
_CANVAS = np.array([[-2, -3], [2, 3]])


@panel("data", "Data")
def data_panel(frame: RegressionFrame) -> Panel:
    """With one feature, the data and the lines that are fitted to them. With more, each row's target against
    its fitted value: the nearer to the diagonal, the better the fit.

    In the toy example each thin line is one draw from the posterior, and a new point falls in the shaded
    band with probability 95%. Click to add a point, and right-click to delete one.
    """
    X, y = frame.points
    size = 0.8 if len(y) < 60 else 0.45 if len(y) < 400 else 0.25
    if X.shape[1] > 1:
        return _against_fitted(frame, size)
    design, reach = frame.design, np.column_stack([X, y])
    if frame.study.is_toy and (design.shrinks_intercept or len(y) < 2):
        reach = np.vstack([reach / 1.4, _CANVAS])  # so that a click within the margins moves no axis
    across = fitted_axis(frame, "feature", reach[:, 0], shortened(design.features[0]), 0.25)
    up = fitted_axis(frame, "target", reach[:, 1], shortened(design.target), 0.25)
    x = np.linspace(*across.span, 60)
    fits = list(_fits(frame, x, up)) if frame.solved else []
    # The fits often lie too close for labels.
    legend = [Entry(each.name, each.role, each.weight, each.dash) for each in fits if isinstance(each, Curve)]
    return drawing(
        Maths(f"$y = wx{' + c' * design.intercept}$"),
        "click to add a point" if is_editable(frame.study) else "data",
        across,
        up,
        [*fits, Dots(X[:, 0], y, "ink", size=size), *absence(frame, across, up)],
        "The data and the fitted line.",
        legend=tuple(reversed(legend)),
    )


def _against_fitted(frame: RegressionFrame, size: float) -> Panel:
    X, y = frame.points
    fit = frame.prior_fit or (frame.fit if frame.solved else None)
    fitted = frame.design.predicted(fit.bayes, X) if fit else y[:0]
    label = frame.qualified("posterior mean") if frame.prior_fit else "fitted by ridge"
    across = fitted_axis(frame, "fitted", np.append(y, fitted), label)
    up = fitted_axis(frame, "target", y, shortened(frame.design.target))
    marks: list[Mark] = [
        guide(across.span, across.span),
        Dots(fitted, y[: len(fitted)], "estimate", size=size),
    ]
    title = Maths(rf"$y$ against $X\hat w{' + c' * frame.design.intercept}$")
    return drawing(title, "data", across, up, marks, "The target against its fitted value.")


def _fits(frame: RegressionFrame, x: Array, up: Axis) -> Iterator[Mark]:
    """From back to front."""
    design, model, fit = frame.design, frame.model, frame.fit
    ridge = design.predicted(fit.bayes, x[:, None])
    if frame.study.prior:
        yield Curve(x, ridge, *rule_pen("ridge"), "ridge")
        if found := frame.prior_fit:
            lasso, mean = (design.predicted(each, x[:, None]) for each in (found.lasso, found.bayes))
            yield Curve(x, lasso, *rule_pen("soft"), "lasso")
            yield Curve(x, mean, "estimate", name=frame.qualified("posterior mean"))
        return
    posterior, regressors = frame.beliefs[1], design.regressors(x[:, None])
    spread = np.linalg.norm((regressors - model.means) @ posterior.root, axis=1)
    if frame.shows_draws:
        reach = CREDIBLE * np.hypot(spread, fit.noise_std)
        rim = np.clip(np.concatenate([ridge - reach, (ridge + reach)[::-1]]), up.at(-1), up.at(2))
        yield Face(np.concatenate([x, x[::-1], x[:1]]), np.append(rim, rim[0]), "fill", 0.7)
        yield _edges(x, ridge, reach, "95% of new points")
        lines = joined([np.column_stack([x, each]) for each in (regressors @ posterior.draws).T])
        yield Curve(*lines, "posterior", 0.28, name="draws")
    else:
        of_intercept = fit.noise_std / np.sqrt(model.rows) if model.has_intercept else 0
        yield _edges(x, ridge, CREDIBLE * np.hypot(spread, of_intercept), "95% band")
    # It keeps its place in the legend until it is unique, so that a new point moves no panel.
    at = x[:0] if frame.shows_draws and model.rank < model.features else x
    yield Curve(at, design.predicted(fit.ols, at[:, None]), "soft", 0.7, "dashed", "least squares")
    yield Curve(x, ridge, "estimate", name="ridge")


def _edges(x: Array, middle: Array, reach: Array, name: str) -> Curve:
    band = joined([np.column_stack([x, middle + sign * reach]) for sign in (-1, 1)])
    return Curve(*band, "estimate", 0.35, "dotted", name)
