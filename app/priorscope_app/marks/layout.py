"""Where a panel's parts go, on screen and on paper. Lengths are in units of the text's height."""

import re
from collections.abc import Callable
from typing import NamedTuple
from unicodedata import normalize

from priorscope.arrays import Interval
from priorscope_app.marks.marks import Axis, Maths, Panel, is_maths
from priorscope_app.marks.numerals import Ticks, log1p_ticks, log_ticks, ticks

TITLE_SIZE = 1.4
SMALL_SIZE = 0.92
BAR_SIZE = 0.8
# From the plot's edge to each baseline.
TITLE_GAP = 0.75
X_LABEL_GAP = 2.6
_TALLEST = 1.3
_BAR_ROOM = 3.1
_SQUARE_SAVING = 0.6
_TICKS: dict[str, Callable[[Interval, int], Ticks]] = {
    "linear": ticks,
    "log": log_ticks,
    "log1p": log1p_ticks,
    "bare": lambda _, __: Ticks((), ()),
}


class Margins(NamedTuple):
    left: float = 4.7
    right: float = 1.1
    top: float = 2.5
    bottom: float = 3.2


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def plot_box(panel: Panel | None, width: float, height: float) -> Box:
    """The plotting area within a panel of the given size."""
    margins = Margins()
    across, up = max(width - margins.left - margins.right, 1), max(height - margins.top - margins.bottom, 1)
    if not (panel and panel.is_square):
        height = min(up, _TALLEST * across)
        return Box(margins.left, margins.top + (up - height) / 2, across, height)
    side = square_side(across, up)
    spare = across - _BAR_ROOM + _SQUARE_SAVING - side
    return Box(margins.left - _SQUARE_SAVING + spare / 2, margins.top + (up - side) / 2, side, side)


def square_side(across: float, up: float) -> float:
    """Room for a bar is left in any case, so that all the maps have one size."""
    return max(min(across - _BAR_ROOM + _SQUARE_SAVING, up), 1)


def bar_box(plot: Box) -> Box:
    return Box(plot.left + plot.width + 0.4, plot.top, 0.6, plot.height)


def bar_labels(bar: Axis, plot: Box) -> list[tuple[str, float, float, float]]:
    """Each text, the place of its baseline, and the share of it that lies left of that place."""
    values, labels, note = _ticks(bar, min(plot.height / 2.6, 6))
    box = bar_box(plot)
    left, bottom = box.left + box.width + 0.25, box.top + box.height
    heights = ((value - bar.span[0]) / bar.size * box.height for value in values)
    placed = [
        (label, left, bottom - height + 0.3, 0.0) for label, height in zip(labels, heights, strict=True)
    ]
    return [*placed, (note, left + 2.6, bottom + 2.6, 1.0)] if note else placed


def grid_shape(count: int) -> tuple[int, int]:
    """Rows and columns."""
    columns = count if count <= 3 else 2 if count == 4 else 3 if count in (5, 6, 9) else 4
    return -(-count // columns), columns


def axis_ticks(panel: Panel, box: Box) -> tuple[Ticks, Ticks]:
    return _ticks(panel.x, min(box.width / 3.2, 10)), _ticks(panel.y, min(box.height / 2.2, 9))


def _ticks(axis: Axis, most: float) -> Ticks:
    found = _TICKS[axis.scale]((axis.span[0] * axis.unit, axis.span[1] * axis.unit), int(most))
    return found._replace(values=tuple(value / axis.unit for value in found.values))


def axis_label(axis: Axis, axis_ticks: Ticks) -> str:
    if not axis_ticks.note:
        return axis.label
    if not is_maths(axis.label):
        return f"{axis.label}   {axis_ticks.note}"
    # The maths face has no raised digits.
    note = re.sub(
        "[⁻⁰¹²³⁴-⁹]+",
        lambda found: f"$^{{{normalize('NFKC', found[0]).replace('−', '-')}}}$",
        axis_ticks.note,
    )
    return Maths(f"{axis.label}   {note}")


def y_label_gap(up: Ticks) -> float:
    return min(1.15 + max(map(text_width, up.labels), default=0), 3.7)


def label_size(text: str) -> float:
    """The maths face is smaller than the text face."""
    return 1.2 if is_maths(text) else SMALL_SIZE


def text_width(text: str) -> float:
    """A generous estimate, for keeping labels apart before any font is chosen."""
    return 0.6 * SMALL_SIZE * len(text)


def title_width(title: str) -> float:
    """An estimate too, in which a TeX command counts as one letter."""
    return (
        0.5 * TITLE_SIZE * max(len(re.sub(r"\\[a-z]+|\\.", "x", re.sub(r"[${}^_]|\\mathrm", "", title))), 1)
    )
