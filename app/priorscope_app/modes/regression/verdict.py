"""The sentence above a regression."""

from priorscope_app.marks.marks import Sentence
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.scene.phrases import counted

NOT_UNIQUE = "Least squares is not unique; the solution of least norm is shown."
BOUNDARIES = {
    "no signal": (
        "The evidence has no peak: it keeps rising as the prior narrows, so the features explain nothing."
    ),
    "no noise": "The evidence has no peak: it keeps rising as the noise shrinks, towards an exact fit.",
}


def verdict(frame: RegressionFrame) -> Sentence:
    fit, model = frame.fit, frame.model
    headline = f"Ridge keeps {fit.degrees_of_freedom:.1f} of {counted(model.features, 'degree')} of freedom"
    if fit.boundary:
        return Sentence("notice", headline, BOUNDARIES[fit.boundary])
    misfit, penalty, objective = (
        _pair(ridge, plain) for ridge, plain in zip(fit.bayes[2:], fit.ols[2:], strict=True)
    )
    detail = (
        f"Beside least squares: misfit {' ≥ '.join(misfit)}, penalty {' ≤ '.join(penalty)}, "
        f"objective {' ≤ '.join(objective)}. "
        f"The objective is misfit + ν² × penalty, with noise variance ν² = {number(fit.noise_std**2)}."
    )
    return Sentence("notice", headline, detail)


def _pair(ridge: float, plain: float) -> tuple[str, str]:
    digits = min(digits_for(max(ridge, plain), abs(ridge - plain)), 9)
    return number(ridge, digits), number(plain, digits)
