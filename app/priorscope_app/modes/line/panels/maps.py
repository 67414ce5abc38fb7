"""The panels that range over the noise: errors, the map of failure, and the phase diagram."""

from collections.abc import Iterator

import numpy as np

from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Listed, Mark, Maths, Panel, Region
from priorscope_app.marks.numerals import number
from priorscope_app.modes.line import comparisons
from priorscope_app.modes.line.controls import noise_span, phase_slider
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.curves import arrows
from priorscope_app.modes.line.panels.overlays import STYLES
from priorscope_app.sampling.deferred import extra
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.comparing import RULE_NAMES

_ERROR_DECADES = 5


def _noise_axis(frame: LineFrame) -> Axis:
    low, high = np.log10(noise_span(frame.scene))
    return Axis(
        "noise", frame.ranges.settle("noise", lambda: (low + 0.5, high - 0.3)), Maths(r"$\sigma$"), "log"
    )


def _note(x: Axis, y: Axis, text: str) -> Label:
    return Label(x.at(0.5), y.at(0.5), text, anchor=(0.5, 0.5), backed=True)


def errors_panel(frame: LineFrame) -> Panel:
    scene, x = frame.scene, _noise_axis(frame)
    key = ("errors", scene.problem.prior, frame.a, x.span)
    errors = (
        extra(frame.request, key, lambda: comparisons.errors_by_noise(scene, x.span), slow=True)
        if frame.curves
        else None
    )
    y = Axis(
        "error",
        frame.ranges.get("error") or frame.request.previous.get("error", (-3, 1)),
        "mean squared error",
        "log",
    )
    marks: list[Mark] = [_note(x, y, "computed when you pause")] if frame.curves else []
    if errors:
        logs = {name: np.log10(np.clip(values, 1e-200, 1e200)) for name, values in errors.items()}
        top = float(logs["ridge"].max()) + 0.3
        y = y._replace(
            span=frame.ranges.settle(
                "error", lambda: rounded_out(max(logs["mmse"].min(), top - _ERROR_DECADES), top)
            )
        )
        here = np.log10([frame.noise, frame.noise])
        marks = [Curve(here, np.array(y.span), "guide", 0.35)]
        rivals = [each for each in RULE_NAMES if each in logs and each in (scene.view.overlays or RULE_NAMES)]
        for name in ("mmse", *rivals):
            role, dash = STYLES.get(name, ("estimate", "solid"))
            weight, text = (0.68, RULE_NAMES[name]) if name in rivals else (1, "MMSE")
            listed = Listed(y.label, errors[name])
            marks.append(Curve(logs["noise"], logs[name], role, weight, dash, text, text, listed))
        marks += direct_labels(marks, x, y, frame.request)
    hint = "Each rule's error at its best weight. Click to set the noise."
    return Panel("errors", Maths(r"$\mathrm{E}\,(f(Y) - Z)^2$"), "errors", x, y, marks, hint)


def noise_map_panel(frame: LineFrame) -> Panel:
    x, y = Axis("y", frame.ranges["y"], Maths("$y$")), _noise_axis(frame)
    critical, ends = frame.critical_noise, np.array(x.span)
    marks: list[Mark] = [_note(x, y, "computed when you pause")] if frame.curves else []
    if critical is not None and frame.curves:
        key = ("noise map", frame.scene.problem.prior, frame.a, x.span, y.span)
        if found := extra(
            frame.request,
            key,
            lambda: comparisons.failure_map(frame.scene, x.span, y.span, critical),
            slow=True,
        ):
            marks = [Region(*found.region, "failure")] if len(found.region[0]) else []
            marks += [*_critical_marks(critical, x, y), *_failures_off_the_map(frame, found, x, y)]
        here = np.log10([frame.noise, frame.noise])
        marks += [Curve(ends, here, "ink", 0.35), Dots(np.array([frame.curves.probe["y"]]), here[:1], "ink")]
    return Panel(
        "noise_map",
        Maths(r"$\mathrm{Failure}$"),
        "against noise",
        x,
        y,
        marks,
        "Where convexity fails. Arrows point to failures beyond the edge. Click to set the noise.",
    )


def _critical_marks(critical: float, x: Axis, y: Axis) -> Iterator[Mark]:
    """σ* is told wherever it lies."""
    if critical == 0:
        yield _note(x, y, "no failure at any noise")
        return
    level, text = float(np.log10(critical)), f"σ* = {number(critical)}"
    if level <= y.span[0]:
        yield _note(x, y, f"fails only below {text}")
    elif level >= y.span[1]:
        text = f"fails at every noise: {text}" if critical == np.inf else f"fails up to {text}"
        yield Label(x.at(0.5), y.at(0.02), text, "failure", (0.5, 0), backed=True)
    else:
        yield Curve(np.array(x.span), np.full(2, level), "failure", 0.5, "dashed")
        yield Label(x.at(0.02), level, text, "failure", (0, float(level > y.at(0.9))))


def _failures_off_the_map(frame: LineFrame, found: comparisons.FailureMap, x: Axis, y: Axis) -> list[Mark]:
    """Arrows on as many rows as have room, so that a clear row is not taken for a convex one."""
    line = 1.5 * y.size * frame.request.em / frame.request.size[1]
    marks: list[Mark] = []
    top = max(found.rows, default=y.span[0])
    free_below = top - 0.35 * line
    for level, failures in reversed(found.rows.items()):
        if y.span[0] + line / 2 < level < free_below and (row := list(arrows(frame, failures, x, level))):
            free_below = level - line
            marks += row
    # A clear strip too thin for a number still gets its arrows.
    return marks or list(arrows(frame, found.rows.get(top, np.empty((0, 2))), x, top))


def phase_panel(frame: LineFrame) -> Panel:
    slider, y = phase_slider(frame.scene), _noise_axis(frame)
    hint = "The critical noise against one parameter of the prior. Click to set both."
    if slider is None or frame.curves is None:
        x = Axis("parameter", (0, 1))
        return Panel(
            "phase",
            Maths(r"$\sigma^*$"),
            "phase diagram",
            x,
            y,
            [_note(x, y, "this prior has no parameter")],
            hint,
        )
    is_log = slider.scale == "log"
    place = np.log10 if is_log else np.positive
    low, high = place(slider.reach)
    x = Axis("parameter", (low, high), slider.label.lower(), "log" if is_log else "linear")
    marks: list[Mark] = [_note(x, y, "computed when you pause")]
    if found := extra(
        frame.request,
        frame.phase_key(slider),
        lambda: comparisons.phase_boundary(frame.scene, slider),
        slow=True,
    ):
        known = ~np.isnan(found[1])
        along = place(found[0][known])
        level = np.clip(np.log10(np.maximum(found[1][known], 1e-200)), y.at(-0.5), y.at(1.5))
        floor = np.full(2, y.at(-1))
        marks = [
            Region(
                np.concatenate([along, along[[-1, 0, 0]]]),
                np.concatenate([level, floor, level[:1]]),
                "failure",
            ),
            Curve(along, level, "failure", name="critical noise", listed=Listed("σ*", found[1][known])),
        ]
        for text, share, seen in (
            ("convex", 0.97, level.max() < y.at(0.88)),
            ("σ* = ∞ throughout", 0.97, np.isinf(found[1][known]).all()),
            ("σ* = 0 throughout", 0.1, not found[1][known].any()),
            ("not convex", 0.1, level.min() > y.at(0.12)),
        ):
            marks += [Label(x.at(0.5), y.at(share), text, anchor=(0.5, 1), backed=True)] * bool(seen)
    marks.append(
        Dots(place([max(slider.value, 1e-200) if is_log else slider.value]), np.log10([frame.noise]), "ink")
    )
    return Panel("phase", Maths(r"$\sigma^*$"), "phase diagram", x, y, marks, hint)
