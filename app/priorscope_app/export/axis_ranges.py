"""The author's ranges, which are as the ticks read, in the coordinates that panels are drawn in."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence

from priorscope import InputError
from priorscope.arrays import Interval
from priorscope_app.marks.log_axes import can_be_logarithmic
from priorscope_app.marks.marks import Axis, Panel
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import is_showable

_DEFAULT_DECADES = 2.5


def axes_of(panels: Sequence[Panel]) -> dict[str, tuple[Panel, Axis]]:
    """Those that have ticks, each with a panel that shows it."""
    shown = ((panel, axis) for panel in panels for axis in _axes(panel))
    return {axis.name: (panel, axis) for panel, axis in shown if axis.name and axis.scale != "bare"}


def drawn_ranges(settings: FigureSettings, axes: Mapping[str, tuple[Panel, Axis]]) -> dict[str, Interval]:
    """Of the axes that are there. The settings may remember others, from other panels."""
    chosen = {
        name: _span(settings, panel, axis)
        for name, (panel, axis) in axes.items()
        if name in settings.ranges or name in settings.log
    }
    # A surface stands on a part of its map, unless the map's range is exact.
    floors = {_floor_name(panel, name): span for panel, _ in axes.values() for name, span in chosen.items()}
    return {name: span for name, span in floors.items() if name in axes} | chosen


def with_spans(panel: Panel, settings: FigureSettings) -> Panel:
    """Also on the axes that the window does not let one pan, such as that of a density."""
    x, y = (
        axis._replace(span=_span(settings, panel, axis))
        if axis.name in settings.ranges or axis.name in settings.log
        else axis
        for axis in (panel.x, panel.y)
    )
    return dataclasses.replace(panel, x=x, y=y)


def _axes(panel: Panel) -> Iterator[Axis]:
    yield from (panel.x, panel.y)
    if panel.surface:
        for axis, span in zip((panel.x, panel.y), panel.surface.floor, strict=True):
            yield Axis(_floor_name(panel, axis.name), span)
        yield panel.surface.height
    elif panel.bar:
        yield panel.bar


def _floor_name(panel: Panel, axis: str) -> str:
    return f"{panel.key}_{axis}"


def _span(settings: FigureSettings, panel: Panel, axis: Axis) -> Interval:
    is_made_logarithmic = axis.name in settings.log and axis.scale != "log"
    if given := settings.ranges.get(axis.name):
        least = {"log": 0, "log1p": -1}.get("log" if is_made_logarithmic else axis.scale, -math.inf)
        if given[0] <= least:
            raise InputError(f"the axis of {axis.name} is logarithmic, so it cannot start at {given[0]:g}")
        axis = axis._replace(span=(axis.drawn(given[0]), axis.drawn(given[1])))
        if not is_showable(axis.name, axis.span):
            raise InputError(f"the range of {axis.name} is too narrow or too wide to draw")
    if not is_made_logarithmic:
        return axis.span
    if not can_be_logarithmic(panel, axis):
        cause = "its values are not positive" if axis.span[1] <= 0 else "it belongs to a map"
        raise InputError(f"the axis of {axis.name} cannot be logarithmic: {cause}")
    low, high = axis.span
    return low if low > 0 else axis.drawn(
        10 ** math.floor(math.log10(axis.read(high)) - _DEFAULT_DECADES)
    ), high
