"""The legend, laid out once for the screen, matplotlib and TeX. Lengths are in units of the text's height."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from priorscope_app.marks.geometry import clipped
from priorscope_app.marks.layout import Box
from priorscope_app.marks.lettering import Measure, Text, backing, labels
from priorscope_app.marks.marks import Axis, Curve, Dash, Dots, Entry, Panel, is_maths

CORNERS = ("upper left", "upper right", "lower left", "lower right")
_ROW = 1.45
_SAMPLE = 2.9
_AFTER_SAMPLE = 0.5
_BETWEEN_COLUMNS = 1.5
_INSET = 0.5
# The maths face is smaller than the text face.
_MATHS_SIZE = 1.12


class Stroke(NamedTuple):
    """A level sample of a curve, with butt ends."""

    left: float
    right: float
    y: float
    role: str
    weight: float
    dash: Dash


class Legend(NamedTuple):
    width: float
    height: float
    strokes: list[Stroke]
    texts: list[Text]

    def at(self, left: float, top: float) -> "Legend":
        return self._replace(
            strokes=[
                each._replace(left=each.left + left, right=each.right + left, y=each.y + top)
                for each in self.strokes
            ],
            texts=[each._replace(x=each.x + left, y=each.y + top) for each in self.texts],
        )


def entries_of(panels: Sequence[Panel], with_maths: Callable[[str], str]) -> list[Entry]:
    """One legend for all the panels, with the key to failure last."""
    entries = dict.fromkeys(
        entry._replace(text=with_maths(entry.text), takes_maths=False) if entry.takes_maths else entry
        for panel in panels
        for entry in panel.legend
    )
    return sorted(entries, key=lambda entry: entry.role == "halo")


def legend(entries: Sequence[Entry], room: float, measure: Measure, is_column: bool = False) -> Legend:
    """In as few rows as fit the room, read across. Its top left corner is the origin."""
    if not entries:
        return Legend(0, 0, [], [])
    indents = [(_SAMPLE + _AFTER_SAMPLE) * bool(entry.role) for entry in entries]
    texts = [
        Text(entry.text, 0, 0, _MATHS_SIZE if is_maths(entry.text) else 1).fitted(
            max(room - indent, 1), measure
        )
        for entry, indent in zip(entries, indents, strict=True)
    ]
    widths = [indent + measure(text.text, text.size) for indent, text in zip(indents, texts, strict=True)]
    for rows in range(len(entries) if is_column else 1, len(entries) + 1):
        columns = -(-len(entries) // rows)
        lefts = np.cumsum([0] + [max(widths[k::columns]) + _BETWEEN_COLUMNS for k in range(columns)]).tolist()
        if (width := lefts[-1] - _BETWEEN_COLUMNS) <= room:
            break
    strokes = []
    for index, entry in enumerate(entries):
        left, middle = lefts[index % columns], (index // columns + 0.5) * _ROW
        texts[index] = texts[index]._replace(x=left + indents[index], y=middle + 0.32)
        if entry.role:
            strokes.append(Stroke(left, left + _SAMPLE, middle, entry.role, entry.weight, entry.dash))
    return Legend(width, -(-len(entries) // columns) * _ROW, strokes, texts)


def inside(
    entries: Sequence[Entry], panel: Panel, plot: Box, measure: Measure, corner: str | None = None
) -> Legend | None:
    """A column in that corner of the plot, or else in the first corner where it covers nothing."""
    column = legend(entries, plot.width - 2 * _INSET, measure, is_column=True)
    for each in (corner,) if corner else CORNERS:
        left = plot.left + _INSET if "left" in each else plot.right - _INSET - column.width
        top = plot.top + _INSET if "upper" in each else plot.bottom - _INSET - column.height
        box = Box(left - _INSET, top, column.width + 2 * _INSET, column.height)
        if corner or (column.height + _INSET < plot.height and not any(_covers(box, panel, plot, measure))):
            return column.at(left, top)
    return None


def _covers(box: Box, panel: Panel, plot: Box, measure: Measure) -> Iterator[bool]:
    def part(axis: Axis, start: float, length: float, whole: float) -> Axis:
        return axis._replace(span=(axis.at(start / whole), axis.at((start + length) / whole)))

    x = part(panel.x, box.left - plot.left, box.width, plot.width)
    y = part(panel.y, plot.bottom - box.bottom, box.height, plot.height)
    for mark in panel.marks:
        if isinstance(mark, Curve) and mark.role != "guide":
            yield bool(np.isfinite(clipped(mark.x, mark.y, x.span, y.span)[0]).any())
        elif isinstance(mark, Dots):
            yield bool((np.maximum(abs(x.share(mark.x) - 0.5), abs(y.share(mark.y) - 0.5)) < 0.5).any())
    for other in (backing(text, measure) for text in labels(panel, plot)):
        yield (
            other.left < box.right
            and box.left < other.right
            and other.top < box.bottom
            and box.top < other.bottom
        )
