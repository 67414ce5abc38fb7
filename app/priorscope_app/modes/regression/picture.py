"""All that is shown of a regression."""

from priorscope_app.marks.marks import Axis, Panel, Picture
from priorscope_app.marks.numerals import number
from priorscope_app.modes.regression.controls import BEST
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.regression.panels.catalogue import PANELS
from priorscope_app.modes.regression.verdict import NOT_UNIQUE, verdict
from priorscope_app.modes.wording import notice
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.phrases import counted


def picture(request: Request, cache: Cache) -> Picture:
    frame = RegressionFrame(request, cache)
    blank = Axis("", (0, 1), scale="bare")
    panels = [
        PANELS[key](frame) if frame.solved or key == "data" else Panel(key, "", "", blank, blank, [])
        for key in request.scene.view.shown
    ]
    if frame.solved is None:
        return Picture(panels, notice("There is no fit", frame.trouble), frame.ranges)
    marks = {key: {BEST: best} for key, best in zip(("noise", "width"), frame.best_widths, strict=True)}
    readouts = {"regression.inequality": _inequality(frame), "data.notes": _notes(frame)}
    return Picture(panels, verdict(frame), frame.ranges, readouts, marks, frame.is_complete)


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
        ("Intercept", number(fit.bayes.intercept), number(fit.ols.intercept)),
        ("Weight ν²/s²", number(fit.weight), "0"),
    ]


def _notes(frame: RegressionFrame) -> list[tuple[str, ...]]:
    model = frame.model
    missing = len(frame.design.data.values) - model.rows - len(frame.design.test_rows)
    notes = [f"{counted(model.rows, 'row')}, {counted(model.features, 'feature')}.", *frame.study.notes]
    notes += [f"Left out {counted(missing, 'row')} with missing values."] * bool(missing)
    notes += [NOT_UNIQUE] * (model.rank < model.features)
    return [tuple(notes)]
