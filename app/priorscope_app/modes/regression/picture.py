"""All that is shown of a regression."""

from priorscope_app.marks.marks import Axis, Panel, Picture
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import note
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.catalogue import PANELS
from priorscope_app.modes.regression.priors import BEST
from priorscope_app.modes.regression.verdict import NOT_UNIQUE, verdict
from priorscope_app.modes.wording import notice
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.phrases import counted

_NEED_ROWS = ("contours", "path", "evidence", "leave_one_out")
_MOST_LISTED = 12


def picture(request: Request, cache: Cache) -> Picture:
    frame = RegressionFrame(request, cache)
    panels = [_panel(frame, key) for key in request.scene.view.shown]
    if frame.solved is None:
        return Picture(panels, notice("There is no fit", frame.trouble), frame.ranges)
    marks = {key: {BEST: best} for key, best in zip(("noise", "width"), frame.best_widths, strict=True)}
    if not frame.model.reduced_y.any():
        marks = {key: {} for key in marks}  # the evidence has nothing to go on
    readouts = {"regression.inequality": _inequality(frame), "data.notes": _notes(frame)}
    readouts["regression.posterior"] = _posterior(frame)
    return Picture(panels, verdict(frame), frame.ranges, readouts, marks, frame.is_complete)


def _panel(frame: RegressionFrame, key: str) -> Panel:
    blank = Axis("", (0, 1), scale="bare")
    if frame.solved is None and key != "data":
        return Panel(key, "", "", blank, blank, [])
    if key in _NEED_ROWS and not frame.model.rows:
        return Panel(key, "", PANELS[key].title, blank, blank, [note(blank, blank, "needs a point")])
    return PANELS[key](frame)


def _posterior(frame: RegressionFrame) -> list[tuple[str, ...]]:
    if (fit := frame.prior_fit) is None:
        return []
    design, lines = frame.design, (fit.bayes, fit.ridge, fit.lasso)
    rows: list[tuple[str, ...]] = [("", frame.qualified("mean"), "ridge", "lasso")]
    for k, name in enumerate(design.terms[:_MOST_LISTED]):
        rows.append((name, *(number(each.coefficients[k], 2) for each in lines)))
    rows.append(("Misfit", *(number(each.misfit) for each in lines)))
    if len(design.test_rows):
        rows.append(("Held-out error", *(number(design.test_error(each)) for each in lines)))
    return rows


def _inequality(frame: RegressionFrame) -> list[tuple[str, ...]]:
    fit, design = frame.fit, frame.design
    names = ("Misfit", "Penalty wᵀΣ₀⁻¹w", "Misfit + ν² × penalty")
    rows: list[tuple[str, ...]] = [
        (name, number(ridge), number(plain))
        for name, ridge, plain in zip(names, fit.bayes[2:], fit.ols[2:], strict=True)
    ]
    if len(design.test_rows):
        rows.append(("Held-out mean square", *(number(design.test_error(x)) for x in (fit.bayes, fit.ols))))
    return [
        ("", "ridge", "plain"),
        *rows,
        ("Noise variance ν²", *[number(fit.noise_std**2)] * 2),
        ("Intercept", *(number(design.intercept_of(each)) for each in (fit.bayes, fit.ols))),
        ("Weight ν²/s²", number(fit.weight), "0"),
    ]


def _notes(frame: RegressionFrame) -> list[tuple[str, ...]]:
    model = frame.model
    missing = len(frame.design.data.values) - model.rows - len(frame.design.test_rows)
    notes = [
        f"{counted(model.rows, 'row')}, {counted(len(frame.design.features), 'feature')}.",
        *frame.study.notes,
    ]
    notes += [f"Left out {counted(missing, 'row')} with missing values."] * bool(missing)
    notes += [NOT_UNIQUE] * (model.rank < model.features and not frame.study.is_toy)
    return [tuple(notes)]
