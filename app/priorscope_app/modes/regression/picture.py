"""All that is shown of a regression, and the panels that range over the ridge weight."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark, Maths, Panel, Picture, Verdict
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.line.verdict import notice
from priorscope_app.modes.regression.controls import BEST
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.estimates import coefficients_panel, contours_panel, data_panel
from priorscope_app.sampling.grids import joined
from priorscope_app.sampling.request import Request, rounded_out
from priorscope_app.scene.phrases import counted

_MOST_NAMED_PATHS = 8
_MOST_PATHS = 200
BOUNDARIES = {
    "no signal": (
        "The evidence has no peak: it keeps rising as the prior narrows, so the features explain nothing."
    ),
    "no noise": "The evidence has no peak: it keeps rising as the noise shrinks, towards an exact fit.",
}


def _weight_axis(frame: RegressionFrame) -> Axis:
    return Axis("weight", (frame.log_weights[0], frame.log_weights[-1]), Maths(r"weight $\nu^2/s^2$"), "log")


def _against_weight(frame: RegressionFrame, name: str, values: Array, here: float, y: Axis) -> list[Mark]:
    at = np.log10([frame.fit.weight] * 2)
    return [
        Curve(at, np.array(y.span), "guide", 0.35),
        Curve(frame.log_weights, values, "estimate", name=name),
        Dots(at[:1], np.array([here]), "ink"),
    ]


def path_panel(frame: RegressionFrame) -> Panel:
    x, logs, model = _weight_axis(frame), frame.log_weights, frame.model
    path, freedom = model.coefficients(10**logs), model.degrees_of_freedom(10**logs)
    y = Axis(
        "path",
        frame.ranges.settle(
            "path", lambda: rounded_out(min(path.min(), 0), path.max() + 0.12 * np.ptp(path), 0.08)
        ),
        "coefficient",
    )
    at = np.log10([frame.fit.weight] * 2)
    marks: list[Mark] = [Curve(at, np.array([y.span[0], y.at(0.92)]), "guide", 0.35)]
    order = np.argsort(-np.abs(path).max(axis=0))[:_MOST_PATHS]
    named = order[: _MOST_NAMED_PATHS if len(order) <= _MOST_NAMED_PATHS else 4]
    marks.append(
        Curve(
            *joined([np.column_stack([logs, path[:, k]]) for k in order[len(named) :]]),
            "guide",
            0.35,
            name="others",
        )
    )
    marks += [
        Curve(logs, path[:, k], "estimate", 0.55, name=(name := frame.design.features[k]), label=name)
        for k in named
    ]
    marks.append(Dots(np.full(len(named), at[0]), frame.fit.bayes.coefficients[named], "ink", size=0.65))
    for index, share in enumerate((0.02, 0.3, 0.5, 0.7, 0.92)):
        text = f"{np.interp(x.at(share), logs, freedom):.1f}"
        marks.append(
            Label(x.at(share), y.at(1), f"df {text}" if index == 0 else text, anchor=(0.5 * bool(index), 1))
        )
    marks += direct_labels(marks, x, y, frame.request)
    hint = (
        "Each coefficient against the weight, with the degrees of freedom along the top. "
        "Click to set the weight."
    )
    return Panel("path", Maths(r"$\hat w(\nu^2/s^2)$"), "ridge path", x, y, marks, hint)


def evidence_panel(frame: RegressionFrame) -> Panel:
    study, fit = frame.study, frame.fit
    held = (
        study.noise_std,
        None if study.noise_std else study.prior_std or (1.0 if frame.design.prior_cov else None),
    )
    values = frame.model.log_evidence(10**frame.log_weights, *held)
    top = float(values.max())
    depth = min(np.ptp(values), max(4 * frame.model.rank, 1.3 * (top - fit.log_evidence), 20))
    y = Axis(
        "log_evidence",
        frame.ranges.settle("log_evidence", lambda: rounded_out(top - depth, top, 0.08)),
        "log evidence",
    )
    caption = "at this ν" if held[0] else "at this s" if held[1] else "at the best ν for each"
    marks = _against_weight(frame, "log_evidence", values, fit.log_evidence, y)
    return Panel(
        "evidence", Maths(r"$\log\,p(y)$"), caption, _weight_axis(frame), y, marks, "Click to set the weight."
    )


def leave_one_out_panel(frame: RegressionFrame) -> Panel:
    x, errors = _weight_axis(frame), frame.leave_one_out
    y = Axis("held_out", (0, 1), "mean squared error")
    marks: list[Mark] = [Label(x.at(0.5), 0.5, "computed when you pause", anchor=(0.5, 0.5))]
    if errors is not None:
        top = min(errors.max(), 2 * errors[-1])
        y = y._replace(span=frame.ranges.settle("held_out", lambda: rounded_out(errors.min(), top, 0.08)))
        here = float(np.interp(np.log10(frame.fit.weight), frame.log_weights, errors))
        marks = _against_weight(frame, "leave_one_out", errors, here, y)
    hint = "The error of predicting each row from all the others. Click to set the weight."
    return Panel("leave_one_out", Maths(r"$\mathrm{Leave\ one\ out}$"), "error", x, y, marks, hint)


PANELS: dict[str, Callable[[RegressionFrame], Panel]] = {
    "data": data_panel,
    "coefficients": coefficients_panel,
    "contours": contours_panel,
    "path": path_panel,
    "evidence": evidence_panel,
    "leave_one_out": leave_one_out_panel,
}


def picture(request: Request) -> Picture:
    frame = RegressionFrame(request)
    blank = Axis("", (0, 1), scale="bare")
    panels = [
        PANELS[key](frame) if frame.solved or key == "data" else Panel(key, "", "", blank, blank, [])
        for key in request.scene.view.shown
    ]
    if frame.solved is None:
        return Picture(panels, notice("There is no fit", frame.trouble), frame.ranges)
    fit, study = frame.fit, frame.study
    # The marks show where each slider would go if it were released.
    best_noise = (
        frame.model.fit(None, study.prior_std, refine=False)
        if study.noise_std and frame.model.reduced_y.any()
        else fit
    )
    best_width = (
        frame.model.fit(study.noise_std, None, refine=False)
        if study.prior_std and frame.model.reduced_y.any()
        else fit
    )
    marks = {"noise": {BEST: best_noise.noise_std}, "width": {BEST: best_width.prior_std}}
    return Picture(
        panels,
        _verdict(frame),
        frame.ranges,
        {"regression.inequality": _inequality(frame), "data.notes": _notes(frame)},
        marks,
    )


def _pair(ridge: float, plain: float) -> tuple[str, str]:
    digits = min(digits_for(max(ridge, plain), abs(ridge - plain)), 9)
    return number(ridge, digits), number(plain, digits)


def _verdict(frame: RegressionFrame) -> Verdict:
    fit, model = frame.fit, frame.model
    headline = f"Ridge keeps {fit.degrees_of_freedom:.1f} of {counted(model.features, 'degree')} of freedom"
    if fit.boundary:
        return Verdict("notice", headline, BOUNDARIES[fit.boundary])
    misfit, penalty, objective = (
        _pair(ridge, plain) for ridge, plain in zip(fit.bayes[2:], fit.ols[2:], strict=True)
    )
    detail = (
        f"Beside least squares: misfit {' ≥ '.join(misfit)}, penalty {' ≤ '.join(penalty)}, "
        f"objective {' ≤ '.join(objective)}. "
        f"The objective is misfit + ν² × penalty, with noise variance ν² = {number(fit.noise_std**2)}."
    )
    return Verdict("notice", headline, detail)


def _inequality(frame: RegressionFrame) -> list[tuple[str, ...]]:
    fit = frame.fit
    names = ("Misfit", "Penalty wᵀΣ₀⁻¹w", "Misfit + ν² × penalty")
    rows = [
        (name, number(ridge), number(plain))
        for name, ridge, plain in zip(names, fit.bayes[2:], fit.ols[2:], strict=True)
    ]
    return [
        ("", "ridge", "plain"),
        *rows,
        ("Noise variance ν²", *[number(fit.noise_std**2)] * 2),
        ("Intercept", number(fit.bayes.intercept), number(fit.ols.intercept)),
        ("Weight ν²/s²", number(fit.weight), "0"),
    ]


def _notes(frame: RegressionFrame) -> list[tuple[str, ...]]:
    model = frame.model
    missing = len(frame.design.data.values) - model.rows
    notes = [f"{counted(model.rows, 'row')}, {counted(model.features, 'feature')}.", *frame.study.notes]
    notes += [f"Left out {counted(missing, 'row')} with missing values."] * bool(missing)
    notes += ["Least squares is not unique; the solution of least norm is shown."] * (
        model.rank < model.features
    )
    return [tuple(notes)]
