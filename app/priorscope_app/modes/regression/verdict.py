"""The sentence above a regression."""

import numpy as np

from priorscope_app.marks.marks import Sentence
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.common_marks import PENDING
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.modes.wording import notice
from priorscope_app.scene.phrases import counted

NOT_UNIQUE = "Least squares is not unique; the solution of least norm is shown."
BOUNDARIES = {
    "no signal": (
        "The evidence has no peak: it keeps rising as the prior narrows, so the features explain nothing."
    ),
    "no noise": "The evidence has no peak: it keeps rising as the noise shrinks, towards an exact fit.",
}
METHODS = {
    True: "The posterior is exact: a sum over every choice of the prior's components.",
    False: "The posterior is approximate: it comes from expectation propagation.",
}
_NO_ROWS = "With no points, the posterior is the prior"
_FIRST_POINT = "Each thin line is one draw from it. Click among the lines to add a point."


def verdict(frame: RegressionFrame) -> Sentence:
    if frame.study.prior:
        return _under_any_prior(frame)
    fit, model = frame.fit, frame.model
    if not model.rows:
        return Sentence("notice", _NO_ROWS, _FIRST_POINT if frame.shows_draws else "")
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


def _under_any_prior(frame: RegressionFrame) -> Sentence:
    if frame.refusal:
        return notice("There is no posterior", frame.refusal)
    if (fit := frame.prior_fit) is None:
        return Sentence("notice", f"The posterior is {PENDING}")
    count = frame.model.features
    if fit.zero_chance is None:
        clear = np.count_nonzero((fit.interval[0] > 0) | (fit.interval[1] < 0))
        headline = f"Zero lies outside {clear} of {counted(count, 'interval')}"
    else:
        likely = np.count_nonzero(fit.zero_chance > 0.5)
        headline = f"Probably zero: {likely} of {counted(count, 'coefficient')}"
    dropped = np.count_nonzero(fit.lasso.coefficients == 0)
    detail = f"{METHODS[fit.is_exact]} The lasso sets {dropped or 'none'} to zero."
    return Sentence("notice", frame.qualified(headline if frame.model.rows else _NO_ROWS), detail)


def _pair(ridge: float, plain: float) -> tuple[str, str]:
    digits = min(digits_for(max(ridge, plain), abs(ridge - plain)), 9)
    return number(ridge, digits), number(plain, digits)
