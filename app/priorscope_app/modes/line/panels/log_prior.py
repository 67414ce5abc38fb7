"""−log p_Z, the penalty of MAP, to stand beside φ."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Interval
from priorscope.priors import Profile
from priorscope_app.marks.marks import Axis, Curve, Dots, Listed, Mark, Maths, Panel
from priorscope_app.modes.common_marks import Pen, member_pen
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.measures import sample_prior
from priorscope_app.modes.line.panels.members import member_entries
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.sampling.request import rounded_out

_DEPTH = 12


@panel("log_prior", "Minus log prior", switch="Minus log prior")
def log_prior_panel(frame: LineFrame) -> Panel:
    """The penalty of the MAP estimate, which picks the posterior's peak. The posterior's mean has another
    penalty, φ: set the two side by side to see how they differ. Squares stand at minus the log of each
    spike's mass.
    """
    x = Axis("z", frame.ranges["z"], Maths("$z$"))
    priors = [(frame.profile, "−log prior", Pen("estimate"))] if frame.profile else []
    if frame.priors_differ:
        priors = [(each.profile, each.member.name, member_pen(each.place)) for each in frame.traced]
    span = frame.ranges.settle("log_prior", lambda: _ideal_range(frame.profiles, x))
    y = Axis("log_prior", span, Maths(r"$-\log\,p_Z(z)$"))
    marks = [mark for each in priors for mark in _marks(*each, x, y, min(frame.request.size[0], 1200))]
    hint = "The penalty of the MAP estimate. Squares stand at minus the log of each spike's mass."
    legend = tuple(member_entries(frame)) if frame.priors_differ else ()
    return drawing(Maths(r"$-\log\,p_Z$"), "penalty of MAP", x, y, marks, hint, legend=legend)


def _marks(profile: Profile, name: str, pen: Pen, x: Axis, y: Axis, pixels: float) -> Iterator[Mark]:
    if profile.densities:
        z = sample_prior(profile, x.span, pixels).z
        heights = -profile.log_density(z)
        listed = Listed("−log density", heights)
        yield Curve(z, heights.clip(y.at(-1), y.at(2)), *pen, name, listed=listed)
    if len(profile.spikes):
        heights = -np.log(profile.masses)
        yield Dots(
            profile.spikes, heights, pen.role, "square", 0.8, name=name, listed=Listed("−log mass", heights)
        )


def _ideal_range(profiles: list[Profile], x: Axis) -> Interval:
    """An even number of points steps over a pole in the middle."""
    z = np.linspace(*x.span, 400)
    logs = np.concatenate(
        [[np.nan], *(part for each in profiles for part in (each.log_density(z), np.log(each.masses)))]
    )
    heights = -logs[np.isfinite(logs)]
    if not len(heights):
        return 0.0, 1.0
    return rounded_out(heights.min(), min(heights.max(), heights.min() + _DEPTH), margin=0.06)
