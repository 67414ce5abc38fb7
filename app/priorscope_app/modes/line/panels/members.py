"""A family on the panels that are drawn from the graph of ψ. Each curve wears its failure as a halo."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.geometry import broken, steps_in_view
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Mark, Maths, Shape
from priorscope_app.modes.common_marks import member_pen
from priorscope_app.modes.line.edits import probe_of
from priorscope_app.modes.line.frame import LineFrame, Traced

_HALO_WEIGHT = 2.9
_ARROWS: dict[int, Shape] = {-1: "left", 1: "right"}
_FAILURE_KEY = Entry(Maths("$φ$ not convex"), "halo", _HALO_WEIGHT, takes_maths=True)


def member_entries(frame: LineFrame) -> Iterator[Entry]:
    traced = {each.place for each in frame.traced}
    for index, member in enumerate(frame.members):
        # Maths or not, the text stays what it was.
        text = member.label if index in traced else type(member.label)(f"{member.label}: no estimator")
        yield Entry(text, *member_pen(index), takes_maths=True)


def failure_key(frame: LineFrame, key: str) -> list[Entry]:
    fails = key != "objective" and any(len(each.curves.failures["y"]) for each in frame.traced)
    return [_FAILURE_KEY] * fails


def halos(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    """As one mark, which is painted faster than many."""
    parts = []
    for curves in (each.curves for each in frame.traced if len(each.curves.failures["y"])):
        across, up = curves.failing_values[x.name], curves.failing_values[y.name]
        if ((x.span[0] < across) & (across < x.span[1]) & (y.span[0] < up) & (up < y.span[1])).any():
            parts.append((across, up))
        else:
            yield from _arrows(curves.values[x.name], curves.values[y.name], curves.failures[x.name], x, y)
    if parts:
        across, up = np.concatenate(parts, axis=1)
        yield Curve(across, up, "halo", _HALO_WEIGHT)


def member_marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    for place, member, _, curves in frame.traced:
        across, up = curves.values[x.name], curves.values[y.name]
        yield Curve(across, up, *member_pen(place), member.name, failures=curves.failures[x.name])


def in_view(across: Array, up: Array, x: Axis, y: Axis) -> tuple[Array, Array]:
    return broken(across, up, steps_in_view(across, up, x.span, y.span))


def _arrows(across: Array, up: Array, failures: Array, x: Axis, y: Axis) -> Iterator[Dots]:
    """A curve that fails only out of view must not pass for convex. It is marked where it leaves."""
    across, up = in_view(across, up, x, y)
    for sign, shape in _ARROWS.items() if len(across) else ():
        end = np.nanargmax(sign * across)
        if (sign * failures > sign * across[end]).any():
            place = np.clip(across[[end]], *x.span), np.clip(up[[end]], *y.span)
            yield Dots(*place, "failure", shape)


def objective_marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    for each in frame.traced:
        z, heights = in_view(*_objective(each, y), x, y)
        yield Curve(z, heights, *member_pen(each.place), each.member.name)


def _objective(traced: Traced, y: Axis) -> tuple[Array, Array]:
    """From φ, so that moving the probe samples nothing afresh. The bowl gets points of its own."""
    curves = traced.curves
    z, a, noise, probe = curves.values["z"], curves.graph.a, curves.graph.noise, probe_of(traced.scene)
    bowl = (probe + np.sqrt(2 * max(y.at(1.1), 0)) * noise * np.linspace(-1, 1, 65)) / a
    at = np.union1d(z, bowl.clip(z[0], z[-1]))
    return at, np.interp(at, z, curves.values["phi"]) + ((probe - a * at) / noise) ** 2 / 2
