"""Each rule's running error on simulated draws, beside the exact value that it settles on."""

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Listed, Mark, Maths, Panel
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import PENDING, note
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.errors import compared_rules
from priorscope_app.modes.line.simulation import running_error
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.comparing import RULE_NAMES
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.scene import MOST_DRAWS

_PLOTTED = np.unique(np.geomspace(1, MOST_DRAWS, 200).round().astype(int))


def _exact_errors(frame: LineFrame) -> dict[str, float]:
    if frame.table is None:
        return {}
    risks = {"mmse": frame.table.comparison.mmse} | {name: rule.risk for name, rule in frame.rules.items()}
    return {name: risks[name] for name in compared_rules(frame) if name in risks}


def _running(frame: LineFrame, rule: str) -> Array | None:
    """Computed a power of ten ahead, so that most frames of a run compute nothing."""
    view = frame.scene.view
    ahead = 10 ** len(str(view.draws - 1))
    arguments = frame.problem, view.seed, ahead, rule, view.weights.get(rule)
    errors = frame.deferred(running_error, *arguments, keep=2 * (len(RULE_NAMES) + 1))
    return None if errors is None else errors[: view.draws]


def simulation_rows(frame: LineFrame) -> list[tuple[str, ...]]:
    if "simulation" not in frame.scene.view.panels:
        return []
    rows: list[tuple[str, ...]] = [("", "so far", "exact")]
    for name, exact in _exact_errors(frame).items():
        running = _running(frame, name)
        so_far = "…" if running is None else number(running[-1])
        rows.append((compared_rules(frame)[name].text, so_far, number(exact)))
    return rows


@panel("simulation", "Simulation")
def simulation_panel(frame: LineFrame) -> Panel:
    """Each draw takes a z from the prior, adds noise to make y, and lets every rule guess z from y. A curve
    is one rule's mean squared error over the draws so far, and the thin level of its colour is the exact
    error from the table.

    After a few draws any rule may lead. In the long run none beats the MMSE estimator.
    """
    count, exact, lines = frame.scene.view.draws, _exact_errors(frame), compared_rules(frame)
    x = Axis("draws", (0, float(np.log10(MOST_DRAWS))), "draws", "log")
    span = frame.ranges.get("running_error") or frame.request.previous.get("running_error", (0, 1))
    if finite := [each for each in exact.values() if each < np.inf]:
        span = frame.ranges.settle("running_error", lambda: rounded_out(0, 1.6 * max(finite)))
    y = Axis("running_error", span, "mean squared error so far")
    levels: list[Mark] = []
    curves: list[Mark] = []
    plotted = np.append(_PLOTTED[: np.searchsorted(_PLOTTED, count)], count)
    # The broadest first, since rules that nearly agree lie on top of each other.
    for name in sorted(exact, key=lambda name: -lines[name].weight):
        line, risk = lines[name], exact[name]
        if risk < np.inf:
            levels.append(
                Curve(np.array(x.span), np.full(2, risk), line.role, 0.25, name=f"{line.text}, exact")
            )
        if (running := _running(frame, name)) is not None:
            across, errors = np.log10(plotted), running[plotted - 1]
            up, listed = np.minimum(errors, y.at(4)), Listed(y.label, errors)
            curves.append(Curve(across, up, line.role, line.weight, line.dash, line.text, listed=listed))
            curves.append(Dots(across[-1:], up[-1:], line.role, size=0.7))
    if frame.curves and not curves:
        is_certain = frame.profile is not None and frame.profile.is_single_atom
        curves.append(note(x, y, "one atom leaves no error" if is_certain else PENDING))
    hint = "Each rule's error on the draws so far. The thin levels are the exact errors."
    legend = (*lines.values(), Entry("thin: exact error", "ink", 0.25))
    title = Maths(r"$\mathrm{Simulation}$")
    return drawing(title, counted(count, "draw"), x, y, [*levels, *curves], hint, legend=legend)
