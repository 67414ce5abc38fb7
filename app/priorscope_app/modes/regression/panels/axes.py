"""What the panels of a regression share."""

from priorscope.arrays import Array, Interval
from priorscope_app.marks.labelling import shortened
from priorscope_app.marks.marks import Axis, Label
from priorscope_app.modes.common_marks import PENDING, note
from priorscope_app.modes.regression.frame import RegressionFrame
from priorscope_app.sampling.request import rounded_out

CREDIBLE = 1.959964  # standard deviations that hold 95%


def fitted_axis(frame: RegressionFrame, name: str, values: Array, label: str, margin: float = 0.1) -> Axis:
    def ideal() -> Interval:
        return rounded_out(values.min(), values.max(), margin) if values.size else (-3, 3)

    return Axis(name, frame.ranges.settle(name, ideal), label)


def coefficient_of(frame: RegressionFrame, term: int) -> str:
    if term == len(frame.design.features):
        return "intercept c"
    name = shortened(frame.design.features[term])
    return "slope w" if frame.study.is_toy else f"coefficient of {name}"


def absence(frame: RegressionFrame, x: Axis, y: Axis) -> list[Label]:
    """A note where the posterior under the chosen prior should have been."""
    if frame.prior_fit or not (frame.study.prior and frame.solved):
        return []
    return [note(x, y, "no posterior" if frame.refusal else PENDING)]
