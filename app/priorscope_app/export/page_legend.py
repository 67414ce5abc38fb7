"""A figure's legend: its entries, the key to the marks of failure, and the samples that stand for them."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.export.typeset import with_maths
from priorscope_app.marks.drawing import Paint, Patch, drawn
from priorscope_app.marks.layout import Box
from priorscope_app.marks.legend import Legend, entries_of
from priorscope_app.marks.lettering import BACKING_OPACITY
from priorscope_app.marks.marks import Axis, Bands, Curve, Entry, Maths, Panel, Region
from priorscope_app.scene.figure import FigureSettings

_KEYS = {"failure": Maths(r"$\varphi$ not convex"), "double failure": Maths(r"$\varphi$ concave")}
_SWATCH_HEIGHT = 1.0
_PAD = 0.3


def entries(panels: Sequence[Panel], settings: FigureSettings) -> list[Entry]:
    """A key is given only to a mark that can be seen."""
    named = entries_of(panels, with_maths)
    halo = [entry for entry in named if entry.role == "halo" and "hatching" in settings.marks]
    keys = halo or [Entry(text, role) for role, text in _KEYS.items() if any(_seen(panels, role))]
    curves = [entry for entry in named if entry.role != "halo" and settings.legend != "none"]
    return curves + keys * ("key" in settings.marks)


def samples(legend: Legend, panels: Sequence[Panel], backing: Box | None) -> Iterator[Curve | Patch]:
    """On the page, in units of the text's height from its top left. A key copies the marks themselves."""
    if backing:
        corners = _rectangle((backing.left, backing.right), (backing.top, backing.bottom))
        yield Patch(*corners, Paint("paper", BACKING_OPACITY))
    for left, right, y, role, weight, dash in legend.strokes:
        line = Curve(np.array([left, right]), np.array([y, y]), role, weight, dash)
        if role not in _KEYS:
            yield line
            continue
        seen = list(_seen(panels, role))
        # Where both directions bend down, one hatch lies over the other.
        under = list(_seen(panels, "failure"))[:1] if role == "double failure" else []
        fields = under + [mark for mark in seen if not isinstance(mark, Curve)][:1]
        yield from _swatches(fields, (left, right), (y - _SWATCH_HEIGHT / 2, y + _SWATCH_HEIGHT / 2))
        if any(isinstance(mark, Curve) for mark in seen):
            yield line


def backing_of(legend: Legend) -> Box:
    """The patch of paper behind a legend that stands within a plot."""
    left = min([legend.texts[0].x, *(each.left for each in legend.strokes)])
    middle = (legend.texts[0].y + legend.texts[-1].y) / 2 - _PAD
    return Box(left - _PAD, middle - legend.height / 2, legend.width + 2 * _PAD, legend.height)


def _rectangle(across: Interval, up: Interval) -> tuple[Array, Array]:
    return np.array(across)[[0, 1, 1, 0, 0]], np.array(up)[[0, 0, 1, 1, 0]]


def _seen(panels: Sequence[Panel], role: str) -> Iterator[Bands | Region | Curve]:
    for panel in panels:
        for mark in panel.marks:
            if isinstance(mark, Bands) and mark.role == role:
                low, high = mark.intervals.reshape(-1, 2).T
                if ((low < panel.x.span[1]) & (high > panel.x.span[0])).any():
                    yield mark
            elif (isinstance(mark, Region) and mark.role == role and len(mark.x)) or (
                isinstance(mark, Curve)
                and mark.role == role
                and mark.name
                and panel.holds(mark.x, mark.y).any()
            ):
                yield mark


def _swatches(fields: Sequence[Bands | Region | Curve], across: Interval, up: Interval) -> Iterator[Patch]:
    x, y = _rectangle(across, up)
    marks = [
        Bands(np.array([across]), mark.role)
        if isinstance(mark, Bands)
        else dataclasses.replace(mark, x=x, y=y)
        for mark in fields
    ]
    swatch = Panel("", "", "", Axis("", across), Axis("", up), marks)
    return (each for each in drawn(swatch) if isinstance(each, Patch))
