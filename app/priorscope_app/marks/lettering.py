"""All that is written on and around a plot, placed once for the screen, matplotlib and TeX.

Lengths are in units of the text's height, from the top left of the page or the widget.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.layout import (
    SMALL_SIZE,
    Box,
    axis_ticks,
    bar_box,
    heading_box,
    text_width,
    ticks_along,
)
from priorscope_app.marks.marks import Axis, Label, Maths, Panel, is_maths
from priorscope_app.marks.numerals import Ticks

Measure = Callable[[str, float], float]
"""The width of a text at a size, in the renderer's own fonts."""

BACKING_OPACITY = 0.85
_LEAST_ROOM = 0.1  # a panel squeezed to nothing still lays out its text
_TITLE_SIZE = 1.4
_BAR_SIZE = 0.8
# The maths face is smaller than the text face.
_MATHS_SIZE = 1.2
# From the plot's edge to each baseline.
_TITLE_GAP = 0.75
_X_LABEL_GAP = 2.6
_LABEL_HEIGHT = 1.2 * SMALL_SIZE
_LABEL_DEPTH = 0.23 * _LABEL_HEIGHT


class Text(NamedTuple):
    """One line of text, by a point on its baseline."""

    text: str
    x: float
    y: float
    size: float
    role: str = "ink"
    anchor: float = 0.0
    """The share of its width that comes before the point: 0, 0.5 or 1."""
    angle: float = 0.0
    """Anticlockwise, in degrees."""
    backed: bool = False

    def fitted(self, room: float, measure: Measure) -> "Text":
        """In smaller type, if it is wider than the room."""
        width, room = measure(self.text, self.size), max(room, _LEAST_ROOM)
        return self._replace(size=self.size * room / max(width, room))


class Bar(NamedTuple):
    """A colour bar: the theme's whole ramp, in a thin outline."""

    box: Box
    dark_is_low: bool

    def shares(self, steps: int = 64) -> Array:
        """Places along the ramp, from the bar's foot to its head."""
        return np.linspace(self.dark_is_low, not self.dark_is_low, steps)


class Lettering(NamedTuple):
    """What stands around one plot. The ticks go to the renderer's own axes."""

    title: Text
    caption: Text | None
    """None where the title leaves it no room."""
    x_label: Text
    y_label: Text
    ticks: tuple[Ticks, Ticks]
    bar: Bar | None
    bar_labels: list[Text]

    @property
    def texts(self) -> list[Text]:
        written = (self.title, self.caption, self.x_label, self.y_label, *self.bar_labels)
        return [each for each in written if each and each.text]


def lettering(panel: Panel, plot: Box, measure: Measure) -> Lettering:
    plot = heading_box(panel, plot)
    baseline = plot.top - _TITLE_GAP
    title = Text(panel.title, plot.left, baseline, _TITLE_SIZE)
    caption = Text(panel.caption, plot.right, baseline, SMALL_SIZE, "muted", anchor=1)
    has_room = sum(measure(each.text, each.size) for each in (title, caption)) + 0.5 < plot.width
    across, up = axis_ticks(panel, plot)
    y_label_gap = min(1.15 + max(map(text_width, up.labels), default=0), 3.7)
    x_label = axis_label(panel.x, across, plot.left + plot.width / 2, plot.bottom + _X_LABEL_GAP)
    y_label = axis_label(panel.y, up, plot.left - y_label_gap, plot.top + plot.height / 2, angle=90)
    bar = Bar(bar_box(plot), panel.shade.dark_is_low) if panel.bar and panel.shade else None
    return Lettering(
        title.fitted(plot.width, measure),
        caption if has_room else None,
        x_label.fitted(plot.width + 1, measure),
        y_label.fitted(plot.height + 1, measure),
        (across, up),
        bar,
        list(_bar_labels(panel.bar, bar.box)) if panel.bar and bar else [],
    )


def labels(panel: Panel, plot: Box) -> Iterator[Text]:
    """The labels among the marks. They move with the curves, while the lettering holds still."""
    for label in (mark for mark in panel.marks if isinstance(mark, Label)):
        x = plot.left + panel.x.share(label.x) * plot.width
        foot = plot.bottom - panel.y.share(label.y) * plot.height + label.anchor[1] * _LABEL_HEIGHT
        anchor, size = label.anchor[0], SMALL_SIZE * label.size
        yield Text(label.text, x, foot - _LABEL_DEPTH, size, label.role, anchor, label.angle, label.backed)


def backing(text: Text, measure: Measure) -> Box:
    """The patch of paper behind a label, for a renderer that does not box text by itself."""
    width = measure(text.text, text.size)
    left, top = text.x - text.anchor * width, text.y + _LABEL_DEPTH - _LABEL_HEIGHT
    return Box(left - 0.15, top, width + 0.3, _LABEL_HEIGHT)


def page_title(title: str, width: float, measure: Measure) -> Text:
    return Text(title, width / 2, 1.5, 1.2, anchor=0.5).fitted(width - 1, measure)


def axis_label(axis: Axis, ticks: Ticks, x: float, y: float, angle: float = 0) -> Text:
    text = f"{axis.label}   {ticks.note}" if ticks.note else axis.label
    if not is_maths(axis.label):
        return Text(text, x, y, SMALL_SIZE, anchor=0.5, angle=angle)
    # The maths face has no raised digits.
    text = re.sub(
        "[⁻⁰¹²³⁴-⁹]+", lambda found: f"$^{{{normalize('NFKC', found[0]).replace('−', '-')}}}$", text
    )
    return Text(Maths(text), x, y, _MATHS_SIZE, anchor=0.5, angle=angle)


def _bar_labels(axis: Axis, bar: Box) -> Iterator[Text]:
    ticks, left = ticks_along(axis, min(bar.height / 2.6, 6)), bar.right + 0.25
    for value, label in zip(ticks.values, ticks.labels, strict=True):
        yield Text(label, left, bar.bottom - axis.share(value) * bar.height + 0.3, _BAR_SIZE, "muted")
    if ticks.note:
        yield Text(ticks.note, left + 2.6, bar.bottom + _X_LABEL_GAP, _BAR_SIZE, "muted", anchor=1)
