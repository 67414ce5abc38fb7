"""Where a panel's parts go, on screen and on paper. Lengths are in units of the text's height."""

from collections.abc import Callable
from typing import NamedTuple

from priorscope.arrays import Interval
from priorscope_app.marks.marks import Axis, Panel
from priorscope_app.marks.numerals import Ticks, log1p_ticks, log_ticks, sqrt_ticks, ticks

SMALL_SIZE = 0.92
TICK_LENGTH = 0.3
TICK_GAP = 0.2
AXIS_WIDTH = 0.06
_LEFT, _RIGHT, _TOP, _BOTTOM = 4.7, 1.1, 2.5, 3.2
_TALLEST = 1.3
_BAR_ROOM = 3.1
_SQUARE_SAVING = 0.6
_SURFACE_SIDES = 4.0
_TICKS: dict[str, Callable[[Interval, int], Ticks]] = {
    "linear": ticks,
    "log": log_ticks,
    "log1p": log1p_ticks,
    "sqrt": sqrt_ticks,
    "bare": lambda _, __: Ticks((), ()),
}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


def plot_box(panel: Panel | None, width: float, height: float) -> Box:
    """The plotting area within a panel of the given size."""
    across, up = max(width - _LEFT - _RIGHT, 1), max(height - _TOP - _BOTTOM, 1)
    if not (panel and panel.is_square):
        height = min(up, _TALLEST * across)
        return Box(_LEFT, _TOP + (up - height) / 2, across, height)
    side = square_side(across, up)
    spare = across - _BAR_ROOM + _SQUARE_SAVING - side
    square = Box(_LEFT - _SQUARE_SAVING + spare / 2, _TOP + (up - side) / 2, side, side)
    if panel.surface:
        wide = side + 2 * _SURFACE_SIDES
        return Box(square.left - _SURFACE_SIDES, square.top, wide, min(height - square.top - 0.2, wide))
    return square


def heading_box(panel: Panel, plot: Box) -> Box:
    """What the title stands on. A surface takes the room of a map's axes too, and its title stays put."""
    inset = _SURFACE_SIDES if panel.surface else 0
    return plot._replace(left=plot.left + inset, width=plot.width - 2 * inset)


def square_side(across: float, up: float) -> float:
    """Room for a bar is left in any case, so that all the maps have one size."""
    return max(min(across - _BAR_ROOM + _SQUARE_SAVING, up), 1)


def bar_box(plot: Box) -> Box:
    return Box(plot.right + 0.4, plot.top, 0.6, plot.height)


def grid_shape(count: int) -> tuple[int, int]:
    """Rows and columns."""
    columns = count if count <= 3 else 2 if count == 4 else 3 if count in (5, 6, 9) else 4
    return -(-count // columns), columns


def axis_ticks(panel: Panel, box: Box) -> tuple[Ticks, Ticks]:
    return ticks_along(panel.x, min(box.width / 3.2, 10)), ticks_along(panel.y, min(box.height / 2.2, 9))


def ticks_along(axis: Axis, most: float) -> Ticks:
    found = _TICKS[axis.scale]((axis.span[0] * axis.unit, axis.span[1] * axis.unit), int(most))
    return found._replace(values=tuple(value / axis.unit for value in found.values))


def text_width(text: str) -> float:
    """A generous estimate, for keeping labels apart before any font is chosen."""
    return 0.6 * SMALL_SIZE * len(text)
