"""A panel of curves, redrawn on logarithmic axes."""

import dataclasses
from collections.abc import Collection

import numpy as np

from priorscope.arrays import Array, floats
from priorscope_app.marks.marks import Area, Axis, Bands, Curve, Dots, Label, Mark, Panel, Region

# A curve of so few points is made of straight strokes, which a logarithmic axis bends.
_FEW_POINTS = 8
_TOWARDS_AN_END = np.geomspace(1e-12, 1, 400)
_ALONG_A_STROKE = np.union1d(_TOWARDS_AN_END, 1 - _TOWARDS_AN_END)


def can_be_logarithmic(panel: Panel, axis: Axis) -> bool:
    is_map = panel.is_square or panel.bar is not None
    return not is_map and axis.scale == "linear" and bool(axis.span[1] > 0)


def on_log_axes(panel: Panel, names: Collection[str]) -> Panel:
    """The named axes must have positive ranges. What is not positive falls off the plot's edge."""
    x, y = (_logarithmic(axis) if axis.name in names else axis for axis in (panel.x, panel.y))
    if (x, y) == (panel.x, panel.y):
        return panel

    def across(values: Array) -> Array:
        return _moved(values, panel.x, x)

    def up(values: Array) -> Array:
        return _moved(values, panel.y, y)

    def moved(mark: Mark) -> Mark:
        match mark:
            case Bands():
                return dataclasses.replace(mark, intervals=across(mark.intervals))
            case Label():
                return dataclasses.replace(mark, x=float(across(floats(mark.x))), y=float(up(floats(mark.y))))
            case Curve() if not mark.name and len(mark.x) < _FEW_POINTS:
                return dataclasses.replace(mark, x=across(_subdivided(mark.x)), y=up(_subdivided(mark.y)))
            case Curve() | Dots() | Area() | Region():
                return dataclasses.replace(mark, x=across(mark.x), y=up(mark.y))
        return mark

    # An area reaches down to zero, which a logarithmic axis never does.
    kept = (mark for mark in panel.marks if y == panel.y or not isinstance(mark, Area))
    return dataclasses.replace(panel, x=x, y=y, marks=[moved(mark) for mark in kept])


def _logarithmic(axis: Axis) -> Axis:
    low, high = np.log10(np.multiply(axis.span, axis.unit)).tolist()
    return axis._replace(span=(low, high), scale="log", unit=1.0)


def _moved(values: Array, before: Axis, after: Axis) -> Array:
    if before == after:
        return values
    return floats(np.log10(np.maximum(values * before.unit, 10 ** max(after.at(-3), -300))))


def _subdivided(ends: Array) -> Array:
    return (ends[:-1, None] * (1 - _ALONG_A_STROKE) + ends[1:, None] * _ALONG_A_STROKE).ravel()
