"""What is drawn over ψ and φ: other rules, and the reverse question."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from priorscope.arrays import Array, interior_points
from priorscope.priors import Profile
from priorscope.reverse import PENALTIES, PenaltyRule
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Listed
from priorscope_app.modes.common_marks import Pen, member_pen, rule_pen
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.measures import summit
from priorscope_app.modes.line.panels.members import in_view, member_entries
from priorscope_app.sampling.request import spread
from priorscope_app.scene.comparing import RULE_NAMES

_LOG_PRIOR = "−log prior"
_QUESTION = Pen("ink", 0.68, "dash-dot")
_NEAREST = Pen("posterior", 0.68)
_THIN = 0.42


def overlay_entries(frame: LineFrame, key: str) -> Iterator[Entry]:
    """From the scene, not from the marks, so that the legend holds still while overlays catch up."""
    view = frame.scene.view
    names = [name for name in RULE_NAMES if name in view.overlays and _is_defined(frame, name)]
    if key not in ("psi", "phi") or not (names or view.question):
        return
    if not frame.shows_family:
        yield Entry("MMSE", "estimate")
    whose = next((f", for {each.label}" for each in frame.members if each.is_live and frame.shows_family), "")

    def entry(title: str, pen: Pen) -> Entry:
        kind = next((type(each.label) for each in frame.members if each.is_live), str)
        return Entry(kind(title + whose), *pen, takes_maths=True)

    for name in names:
        if frame.varies(f"weight.{name}"):
            yield from (Entry(f"{RULE_NAMES[name]}:"), *member_entries(frame))
        elif name == "map" and key == "phi" and frame.priors_differ:
            yield Entry(f"thin: {_LOG_PRIOR}", "ink", _THIN)
        else:
            yield entry(_map_title(frame) if name == "map" else RULE_NAMES[name], rule_pen(name))
    if view.question:
        title = "your rule" if view.question.table else PENALTIES[view.question.penalty].title
        if _varies_question(frame):
            yield from (Entry(f"{title}:"), *member_entries(frame))
        else:
            yield entry(title, _QUESTION)
        yield entry("nearest prior", _NEAREST)


def _is_defined(frame: LineFrame, name: str) -> bool:
    return any(not each.is_single_atom and (name != "map" or each.has_mode) for each in frame.profiles)


def _map_title(frame: LineFrame) -> str:
    """One look serves the rule and its penalty."""
    shown = () if frame.priors_differ else frame.scene.view.shown
    if "phi" not in shown or frame.profile is None:
        return "MAP"
    penalty = f"{_LOG_PRIOR} − min φ" if summit(frame.profile)[1] == np.inf else _LOG_PRIOR
    return f"MAP, {penalty}" if "psi" in shown else penalty


def _varies_question(frame: LineFrame) -> bool:
    return bool(frame.members) and (frame.varies("reverse.weight") or frame.varies("reverse.shape"))


def overlay_marks(frame: LineFrame, key: str, x: Axis, y: Axis) -> Iterator[Curve | Dots]:
    if key not in ("psi", "phi"):
        return
    overlays, draw = frame.scene.view.overlays, partial(_rule_marks, frame, key, x, y)
    for name, rule in frame.rules.items():
        if name not in overlays or (name, key) == ("map", "phi"):
            continue
        if frame.table and frame.varies(f"weight.{name}"):
            for each in frame.traced:
                if each.curves is frame.curves:
                    own = frame.table.comparison.rule(name, each.scene.view.weights.get(name))
                    yield from draw(own.estimate, own.penalty, member_pen(each.place), each.member.name)
        else:
            yield from draw(rule.estimate, rule.penalty, rule_pen(name), RULE_NAMES[name])
    if key == "phi" and "map" in overlays:
        yield from _log_priors(frame, x, y)
    if asked := frame.question:
        for each in frame.traced if _varies_question(frame) else ():
            if (question := each.scene.view.question) and each.curves is frame.curves:
                noise = frame.noise / abs(frame.a)
                trial = PenaltyRule(question.penalty, noise, question.weight, question.shape)
                yield from draw(trial, trial.penalty, member_pen(each.place), each.member.name)
        if not _varies_question(frame):
            yield from draw(asked.estimate, asked.penalty, _QUESTION, asked.title)
        if asked.nearest:
            across, up = in_view(asked.nearest.values[x.name], asked.nearest.values[y.name], x, y)
            yield Curve(across, up, *_NEAREST, name="nearest prior")


def _log_priors(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Curve | Dots]:
    """Each prior of a family has its own, as a thin copy of its line."""
    if frame.priors_differ:
        for each in frame.traced:
            pen, name = member_pen(each.place, _THIN), f"{_LOG_PRIOR}, {each.member.name}"
            yield from _log_prior_marks(frame, each.profile, each.curves.least_phi, x, y, pen, name)
    elif frame.profile and frame.curves and "map" in frame.rules:
        yield from _log_prior_marks(
            frame, frame.profile, frame.curves.least_phi, x, y, rule_pen("map"), _LOG_PRIOR
        )


def _rule_marks(
    frame: LineFrame,
    key: str,
    x: Axis,
    y: Axis,
    estimate: Callable[[Array], Array],
    penalty: Callable[[Array], Array] | None,
    pen: Pen,
    name: str,
) -> Iterator[Curve | Dots]:
    if key == "psi":
        along = _across(frame, x)
        # Jumps are pinned down, so that they stand upright.
        steep = np.flatnonzero(np.abs(np.diff(estimate(along / frame.a))) > y.size / 40)
        along = np.union1d(along, interior_points(along[steep], along[steep + 1], np.full(len(steep), 16)))
        yield Curve(along, estimate(along / frame.a), *pen, name)
    elif penalty:
        # Each of these penalties has a minimum of 0 as it is.
        yield from _penalty_marks(frame, frame.profile, x, y, penalty, pen, name, "penalty − min")


def _log_prior_marks(
    frame: LineFrame, profile: Profile, least_phi: float, x: Axis, y: Axis, pen: Pen, name: str
) -> Iterator[Curve | Dots]:
    """Lowered to a minimum of 0. At a pole it has no minimum, and is lowered by as much as φ is."""
    if not profile.has_mode or profile.is_single_atom:
        return
    least, quantity = -summit(profile)[1], f"{_LOG_PRIOR} − min"
    if least == -np.inf:
        least, quantity = least_phi, f"{_LOG_PRIOR} − min φ"
    yield from _penalty_marks(
        frame, profile, x, y, lambda z: -profile.log_height(z) - least, pen, name, quantity
    )


def _penalty_marks(
    frame: LineFrame,
    profile: Profile | None,
    x: Axis,
    y: Axis,
    penalty: Callable[[Array], Array],
    pen: Pen,
    name: str,
    quantity: str,
) -> Iterator[Curve | Dots]:
    marks = [0, *profile.landmarks, summit(profile)[0]] if profile else [0]
    along = np.union1d(_across(frame, x), np.array(marks) + x.size * np.array([[-1e-6], [0], [1e-6]]))
    values = penalty(along)
    finite = np.isfinite(values)
    alone = finite & ~np.append(finite[1:], False) & ~np.append(False, finite[:-1])
    if alone.any():
        listed = Listed(quantity, values[alone])
        yield Dots(along[alone], values[alone], pen.role, "square", 0.8, name=name, listed=listed)
    if not alone[finite].all():
        heights = np.clip(values, y.at(-3), y.at(4))
        yield Curve(along, heights, *pen, name, listed=Listed(quantity, values))


def _across(frame: LineFrame, x: Axis) -> Array:
    return spread(x.span, int(min(frame.request.size[0], 1200) / 2))
