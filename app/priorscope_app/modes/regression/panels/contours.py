"""Ridge as a minimum: the misfit and the penalty over one or two coefficients."""

import numpy as np

from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Curve, Dots, Label, Listed, Mark, Maths, Panel
from priorscope_app.modes.common_marks import guide
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.axes import coefficient_of, fitted_axis
from priorscope_app.sampling.grids import Grid, contours
from priorscope_app.scene.phrases import counted


@panel("contours", "Contours")
def contours_panel(frame: RegressionFrame) -> Panel:
    """The misfit is least at least squares, and the penalty at zero. Ridge minimises their weighted sum, so
    it lies where a contour of one touches a contour of the other.

    With more than two features this is a slice, in which the others are held at their ridge estimates.
    """
    fit, pair = frame.fit, frame.pair
    if len(pair) == 1:
        return _one_coefficient(frame)
    ridge, plain = fit.bayes.coefficients[pair], fit.ols.coefficients[pair]
    reach = np.array([0 * ridge, plain, ridge - 2 * fit.std[pair], ridge + 2 * fit.std[pair]])
    x, y = (
        fitted_axis(frame, f"w{k + 1}", reach[:, k], coefficient_of(frame, pair[k]), 0.35) for k in range(2)
    )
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


def _one_coefficient(frame: RegressionFrame) -> Panel:
    fit, model = frame.fit, frame.model
    ridge, plain = fit.bayes.coefficients, fit.ols.coefficients
    reach = np.concatenate([[0], plain, ridge - 2 * fit.std, ridge + 2 * fit.std])
    x = fitted_axis(frame, "w1", reach, coefficient_of(frame, 0), 0.3)
    w = np.linspace(*x.span, 120)
    misfit, penalty = (
        np.square(model.R).sum() * (w - plain) ** 2,
        fit.noise_std**2 * w**2 / model.prior_cov(fit).item(),
    )
    lowest = np.array([fit.bayes.objective - fit.ols.misfit])
    y = fitted_axis(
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
