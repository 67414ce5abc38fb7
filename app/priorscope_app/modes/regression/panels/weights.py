"""The panels that range over the ridge weight."""

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.labelling import shortened
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Label, Mark, Maths, Panel
from priorscope_app.modes.common_marks import PENDING, guide, member_pen
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.sampling.grids import joined
from priorscope_app.sampling.request import rounded_out

_MOST_NAMED_PATHS = 8
_MOST_PATHS = 200
_PATH_WEIGHT = 0.65


def _weight_axis(frame: RegressionFrame) -> Axis:
    return Axis("weight", (frame.log_weights[0], frame.log_weights[-1]), Maths(r"weight $\nu^2/s^2$"), "log")


def _against_weight(frame: RegressionFrame, name: str, values: Array, here: float, y: Axis) -> list[Mark]:
    at = np.log10([frame.fit.weight] * 2)
    return [
        guide(at, np.array(y.span)),
        Curve(frame.log_weights, values, "estimate", name=name),
        *[Dots(at[:1], np.array([here]), "ink")] * frame.request.with_probe,
    ]


@panel("path", "Ridge path")
def path_panel(frame: RegressionFrame) -> Panel:
    """Each coefficient against the weight ν²/s², from least squares on the left to zero on the right. The
    numbers along the top are the degrees of freedom that are left.

    Click to set the weight.
    """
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
    marks: list[Mark] = [guide(at, np.array([y.span[0], y.at(0.92)]))]
    order = np.argsort(-np.abs(path).max(axis=0))[:_MOST_PATHS]
    named = order[: _MOST_NAMED_PATHS if len(order) <= _MOST_NAMED_PATHS else 4]
    others = joined([np.column_stack([logs, path[:, k]]) for k in order[len(named) :]])
    marks.append(Curve(*others, "guide", 0.35, name="others"))
    legend = [Entry("ridge path:")] * (len(frame.scene.view.shown) > 1)
    # In the table's order, so that a feature keeps its look as the others grow and shrink.
    for place, k in enumerate(sorted(named)):
        name, pen = frame.design.terms[k], member_pen(place, _PATH_WEIGHT)
        marks.append(Curve(logs, path[:, k], *pen, name))
        legend.append(Entry(shortened(name), *pen))
    legend += [Entry("others", "guide", 0.35)] * (len(order) > len(named))
    if frame.request.with_probe:
        marks.append(Dots(np.full(len(named), at[0]), frame.fit.bayes.coefficients[named], "ink", size=0.65))
    for index, share in enumerate((0.02, 0.3, 0.5, 0.7, 0.92)):
        text = f"{np.interp(x.at(share), logs, freedom):.1f}"
        marks.append(
            Label(x.at(share), y.at(1), f"df {text}" if index == 0 else text, anchor=(0.5 * bool(index), 1))
        )
    hint = (
        "Each coefficient against the weight, with the degrees of freedom along the top. "
        "Click to set the weight."
    )
    return drawing(Maths(r"$\hat w(\nu^2/s^2)$"), "ridge path", x, y, marks, hint, legend=tuple(legend))


@panel("evidence", "Evidence")
def evidence_panel(frame: RegressionFrame) -> Panel:
    """How probable the data are under each weight, averaged over all the coefficients that the prior allows.
    Its peak chooses the weight with no data held out.

    Click to set the weight.
    """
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
    return drawing(Maths(r"$\log\,p(y)$"), caption, _weight_axis(frame), y, marks, "Click to set the weight.")


@panel("leave_one_out", "Leave-one-out error")
def leave_one_out_panel(frame: RegressionFrame) -> Panel:
    """The mean squared error of predicting each row from all the others, at each weight. Its lowest point is
    cross-validation's choice, to set beside the evidence's.

    Click to set the weight.
    """
    x, errors = _weight_axis(frame), frame.leave_one_out
    y = Axis("held_out", (0, 1), "mean squared error")
    marks: list[Mark] = [Label(x.at(0.5), 0.5, PENDING, anchor=(0.5, 0.5))]
    if errors is not None:
        top = min(errors.max(), 2 * errors[-1])
        y = y._replace(span=frame.ranges.settle("held_out", lambda: rounded_out(errors.min(), top, 0.08)))
        here = float(np.interp(np.log10(frame.fit.weight), frame.log_weights, errors))
        marks = _against_weight(frame, "leave_one_out", errors, here, y)
    hint = "The error of predicting each row from all the others. Click to set the weight."
    return drawing(Maths(r"$\mathrm{Leave\ one\ out}$"), "error", x, y, marks, hint)
