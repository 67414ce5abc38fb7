"""The panels that are drawn from the graph of ψ."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.marks.geometry import broken, segments, steps_in_view
from priorscope_app.marks.labelling import direct_labels
from priorscope_app.marks.marks import (
    Axis,
    Bands,
    Curve,
    Dots,
    Entry,
    Label,
    Listed,
    Mark,
    Maths,
    Panel,
)
from priorscope_app.marks.numerals import digits_for, number
from priorscope_app.modes.common_marks import Pen, guide, member_pen
from priorscope_app.modes.line.curves import Curves
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.panels.members import (
    failure_key,
    halos,
    member_entries,
    member_marks,
    objective_marks,
)
from priorscope_app.modes.line.panels.overlays import overlay_entries, overlay_marks
from priorscope_app.modes.line.quantities import QUANTITIES
from priorscope_app.modes.mode import PanelKind, drawing


def _curve_panel(frame: LineFrame, key: str) -> Panel:
    quantity = QUANTITIES[key]
    across, up = quantity.axes
    x = Axis(across, frame.ranges[across], Maths(f"${across}$"))
    y = Axis(up, frame.ranges.get(up, (0, 1)), Maths(quantity.label))
    marks: list[Mark] = []
    legend: tuple[Entry, ...] = ()
    if frame.curves:
        is_family = frame.shows_family or (key == "objective" and frame.varies("probe.y"))
        marks = list(_family_marks(frame, key, x, y) if is_family else _marks(frame, frame.curves, key, x, y))
        legend = tuple(overlay_entries(frame, key))
        if is_family:
            legend = (*member_entries(frame), *legend, *failure_key(frame, key))
        marks += _probe(frame, frame.curves, key, x, y) if frame.request.with_probe else ()
        if key == "objective":
            marks += list(direct_labels(marks, x, y, frame.request))
    return drawing(Maths(quantity.heading), quantity.caption, x, y, marks, quantity.hint, legend=legend)


CURVE_PANELS = [
    PanelKind(key, each.title, partial(_curve_panel, key=key), about=each.about)
    for key, each in QUANTITIES.items()
]


def _marks(frame: LineFrame, curves: Curves, key: str, x: Axis, y: Axis) -> Iterator[Mark]:
    across, up = curves.values[x.name], curves.values[y.name]
    seen = steps_in_view(across, up, x.span, y.span)
    if x.name == "z":
        yield from _walls(curves.image, x, y)
    if key == "objective":
        yield from _terms(frame, curves, x, y)
        yield Curve(*broken(across, up, seen), "estimate", name=key)
    else:
        failures = curves.failures[x.name]
        yield Bands(failures, "failure")
        if line := QUANTITIES[key].guide:
            yield guide(x.span, line(np.array(x.span, float), frame.a, frame.noise))
        behind, in_front = _around_estimate(frame, key, x, y)
        yield from behind
        yield Curve(*broken(across, up, seen & ~curves.failing), "estimate", name=key)
        yield Curve(*broken(across, up, seen & curves.failing), "failure", name=key)
        yield from in_front
        yield from arrows(frame, failures, x, y.at(0.5))
    if x.name == "z":
        yield from _edges(curves, key, x, y, Pen("estimate"))


def _family_marks(frame: LineFrame, key: str, x: Axis, y: Axis) -> Iterator[Mark]:
    """Walls and guides are drawn only where they hold for every member."""
    all_curves = [each.curves for each in frame.traced]
    if x.name == "z":
        lows, highs = zip(*(each.image for each in all_curves), strict=True)
        yield from _walls((min(lows), max(highs)), x, y)
    if line := QUANTITIES[key].guide:
        ends = np.array(x.span, float)
        heights = np.array([line(ends, each.graph.a, each.graph.noise) for each in all_curves])
        if np.ptp(heights, axis=0).max() < y.size / 1000:
            yield guide(ends, heights[0])
    if key == "objective":
        yield from objective_marks(frame, x, y)
        return
    behind, in_front = _around_estimate(frame, key, x, y)
    yield from (*halos(frame, x, y), *behind, *member_marks(frame, x, y), *in_front)
    for each in frame.traced if x.name == "z" else ():
        yield from _edges(each.curves, key, x, y, member_pen(each.place))


def _around_estimate(frame: LineFrame, key: str, x: Axis, y: Axis) -> tuple[list[Mark], list[Mark]]:
    """The overlays that lie behind it, since they are broader, and those in front."""
    behind: list[Mark] = []
    in_front: list[Mark] = []
    for mark in overlay_marks(frame, key, x, y):
        (behind if isinstance(mark, Curve) and mark.weight > 1 else in_front).append(mark)
    return behind, in_front


def _walls(image: Interval, x: Axis, y: Axis) -> Iterator[Mark]:
    low, high = image
    for start, end in ((x.span[0], min(low, x.span[1])), (max(high, x.span[0]), x.span[1])):
        if start < end:
            yield Bands(np.array([[start, end]]), "wall")
            if y.name in ("phi", "objective") and end - start > x.size / 12:
                yield Label((start + end) / 2, y.at(0.62), "+∞", "wall", (0.5, 0.5))


def _edges(curves: Curves, key: str, x: Axis, y: Axis, pen: Pen) -> Iterator[Mark]:
    """The samples stop within a pixel of an edge of the image. These strokes finish the curve."""
    for edge, last, outward in zip(curves.image, (0, -1), (-1, 1), strict=True):
        if not x.span[0] <= edge <= x.span[1]:
            continue
        z, start = np.array([curves.values["z"][last], edge]), curves.values[y.name][last]
        height = curves.wall_height(edge) + (curves.misfit(z)[1] if key == "objective" else 0)
        if key in ("phi", "objective") and np.isfinite(height):
            yield Curve(z, np.array([start, height]), *pen)
            yield Curve(np.full(2, edge), np.array([height, max(y.at(2), height)]), pen.role, 0.5, "dotted")
            yield Dots(z[1:], np.array([height]), pen.role, size=0.8)
        elif key in ("phi", "objective", "psi_inverse"):
            upward = key != "psi_inverse" or outward * curves.graph.a > 0
            end = max(y.at(2), start) if upward else min(y.at(-1), start)
            yield Curve(z, np.array([start, end]), *pen)


def _terms(frame: LineFrame, curves: Curves, x: Axis, y: Axis) -> Iterator[Mark]:
    """The two parts of the objective."""
    reach = np.sqrt(2 * max(y.at(1.1), 0)) * frame.noise / abs(frame.a)
    low, high = np.clip(curves.probe["y"] / frame.a + np.array([-reach, reach]), *x.span)
    z = np.linspace(low, high, 65)
    misfit = curves.misfit(z)
    yield Curve(
        z, misfit, "muted", 0.45, "dotted", name="misfit", label="misfit", listed=Listed("misfit", misfit)
    )
    z, phi = curves.values["z"], curves.values["phi"]
    yield Curve(*broken(z, phi, steps_in_view(z, phi, x.span, y.span)), "muted", 0.35, label="penalty φ")


def arrows(frame: LineFrame, failures: Array, x: Axis, height: float) -> Iterator[Mark]:
    """Point to failures that lie wholly off screen, and say where the nearest starts."""
    em = x.size * frame.request.em / frame.request.size[0]
    before, beyond = failures[failures[:, 1] <= x.span[0], 1], failures[failures[:, 0] >= x.span[1], 0]
    for nearest, side in ((before[-1:], 0), (beyond[:1], 1)):
        if len(nearest):
            edge, inward = x.span[side], em * (1 - 2 * side)
            yield Dots(
                np.array([edge + 0.7 * inward]), np.array([height]), "failure", ("left", "right")[side], 1.2
            )
            text = number(nearest[0], digits_for(nearest[0], max(x.size, abs(nearest[0] - edge)) / 10))
            yield Label(edge + 1.4 * inward, height, text, "failure", (side, 0.5), backed=True)


def _probe(frame: LineFrame, curves: Curves, key: str, x: Axis, y: Axis) -> Iterator[Mark]:
    across, up = np.array([curves.probe[x.name]]), np.array([curves.probe[y.name]])
    yield guide(*segments(across, np.minimum(y.span[0], up), across, up))
    yield Dots(across, up, "ink")
    if key == "objective":
        yield from _readout(frame, curves, x, y)


def _readout(frame: LineFrame, curves: Curves, x: Axis, y: Axis) -> Iterator[Mark]:
    """Along the top, wherever there is most room: left of the bowl, inside it or right of it."""
    bowl = np.append(curves.values["z"][curves.values["objective"] < y.span[1]], curves.probe["z"])
    left, right = np.clip([bowl.min(), bowl.max()], *x.span)
    place = int(np.argmax([left - x.span[0], right - left, x.span[1] - right]))
    across = (x.at(0.02), (left + right) / 2, x.at(0.98))[place]
    line = y.size * 1.3 * frame.request.em / frame.request.size[1]
    for row, (name, axis) in enumerate((("y", "y"), ("ψ(y)", "z"))):
        value = number(curves.probe[axis], digits_for(curves.probe[axis], np.ptp(frame.ranges[axis]) / 10))
        yield Label(across, y.at(0.99) - row * line, f"{name} = {value}", "ink", (place / 2, 1), backed=True)
