"""What a panel is made of. Colours are named by their role in a theme, and sizes are relative."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from priorscope.arrays import Array, Interval, Mask
from priorscope_app.scene.scene import Viewpoint

Dash = Literal[
    "solid",
    "dashed",
    "dotted",
    "dash-dot",
    "long dashes",
    "short dashes",
    "dash-dot-dot",
    "long and short",
    "dots in pairs",
]
Scale = Literal["linear", "log", "log1p", "sqrt", "bare"]
Shape = Literal["dot", "ring", "up", "left", "right", "square", "diamond"]
Place = TypeVar("Place", float, Array)

# In units of the line's width.
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4, 2.2),
    "dotted": (1.2, 2),
    "dash-dot": (5, 2, 1.2, 2),
    "long dashes": (9, 2.2),
    "short dashes": (2.2, 1.4),
    "dash-dot-dot": (5, 1.6, 1.1, 1.6, 1.1, 1.6),
    "long and short": (10, 1.8, 3, 1.8),
    "dots in pairs": (1.2, 1.2, 1.2, 4),
}
# In units of the text's height.
LINE_WIDTH = 0.21
PRINTED_LINE_WIDTH = 0.85 * LINE_WIDTH
DOT_RADIUS = 0.4


class Maths(str):
    """Our own text, in which $...$ is TeX. Any other string is shown letter for letter."""


def is_maths(text: str) -> bool:
    return isinstance(text, Maths) and "$" in text


class Listed(NamedTuple):
    """What tables give for a mark's heights, where they are clipped or the axis does not tell them."""

    quantity: str
    values: Array


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through the points, broken at NaN."""

    x: Array
    y: Array
    role: str
    weight: float = 1.0
    dash: Dash = "solid"
    name: str = ""
    """Curves that carry data have a name, under which tables list them."""
    label: str = ""
    """What to write beside it."""
    listed: Listed | None = None
    is_graph: bool = True
    """Whether it is a function of x, so that tables may sort it."""
    failures: Array | None = None
    """For tables: the (low, high) rows of x within which it fails, where its colour does not tell."""


@dataclass(frozen=True, eq=False)
class Area:
    """The region between the points and zero."""

    x: Array
    y: Array
    role: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Bands:
    """Upright strips, as (low, high) rows. Failures are hatched; walls are where φ is +∞."""

    intervals: Array
    role: Literal["failure", "wall"]


@dataclass(frozen=True, eq=False)
class Dots:
    x: Array
    y: Array
    role: str
    shape: Shape = "dot"
    size: float = 1.0
    is_handle: bool = False
    """Handles are for the pointer, and stay out of exports."""
    name: str = ""
    values: Array | None = None
    """The mass of each dot."""
    listed: Listed | None = None
    origin: Array | None = None
    """Where the dots came from, as two rows. The window can play their move."""


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    role: str = "muted"
    anchor: tuple[float, float] = (0.0, 0.0)
    """The point of the text's box that sits on (x, y): (0, 0) is bottom left, and (1, 1) top right.
    Across, it is 0, 0.5 or 1."""
    backed: bool = False
    """On a patch of paper, for where curves may pass."""
    size: float = 1.0
    angle: float = 0.0
    """Anticlockwise, in degrees."""


@dataclass(frozen=True, eq=False)
class Shade:
    """Values on a grid that spans the panel, coloured by the panel's bar. The first row is lowest."""

    values: Array
    exact: Array
    """The quantity itself, before it was clipped or compressed for the eye."""
    dark_is_low: bool = False
    is_judged: bool = False
    """Whether the panel's regions of failure are about this quantity."""


@dataclass(frozen=True, eq=False)
class Region:
    """Closed rings, separated by NaN. Rings around holes run the other way."""

    x: Array
    y: Array
    role: Literal["failure", "double failure", "wall", "mass", "tile", "marked tile"]


@dataclass(frozen=True, eq=False)
class Face:
    """A closed ring, filled."""

    x: Array
    y: Array
    role: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Relief:
    """The pixels of a lit surface, as numbers of tones. They span the panel, and the first row is lowest."""

    tones: NDArray[np.uint16]
    glass: NDArray[np.uint16]
    """The undersides that stand in front of them."""
    dark_is_low: bool


Mark = Curve | Area | Bands | Dots | Label | Shade | Region | Face | Relief


_SAME: tuple[Any, Any] = (np.positive, np.positive)
_READINGS: dict[Scale, tuple[Any, Any]] = {
    "log": (partial(np.power, 10.0), np.log10),
    "log1p": (np.expm1, np.log1p),
}


class Axis(NamedTuple):
    name: str
    span: Interval
    label: str = ""
    scale: Scale = "linear"
    """How ticks are labelled. The span and all marks are in the coordinate that is drawn."""
    unit: float = 1.0
    """What the ticks of a linear axis read where that coordinate is 1."""

    def at(self, share: float) -> float:
        return self.span[0] + share * (self.span[1] - self.span[0])

    def share(self, value: Place) -> Place:
        return (value - self.span[0]) / self.size

    def read(self, drawn: Place) -> Place:
        """What a tick at this coordinate says."""
        reading: Place = _READINGS.get(self.scale, _SAME)[0](drawn)
        return reading * self.unit

    def drawn(self, reading: Place) -> Place:
        place: Place = _READINGS.get(self.scale, _SAME)[1](reading / self.unit)
        return place

    @property
    def size(self) -> float:
        return self.span[1] - self.span[0]


class Entry(NamedTuple):
    """One line of a legend. Without a role it is a heading, and has no sample."""

    text: str
    role: str = ""
    weight: float = 1.0
    dash: Dash = "solid"
    takes_maths: bool = False
    """Whether $...$ in it may be set as maths, as in a curve's name but not in a column's."""


class Surface(NamedTuple):
    """How a map is raised to the heights of its `Shade`."""

    floor: tuple[Interval, Interval]
    """The part of the map that the box stands on."""
    height: Axis
    viewpoint: Viewpoint
    section: Array | None = None
    """The two ends, as rows, of a line over which the curve and its chord are drawn."""


@dataclass(frozen=True, eq=False)
class Panel:
    key: str
    title: str
    caption: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    hint: str = ""
    bar: Axis | None = None
    is_square: bool = False
    is_missing: bool = False
    """The scene has nothing to show here, so the window keeps what it last showed."""
    legend: tuple[Entry, ...] = ()
    surface: Surface | None = None
    """The marks stay those of the map. A renderer draws their `Projection`."""

    @property
    def shade(self) -> Shade | None:
        return next((mark for mark in self.marks if isinstance(mark, Shade)), None)

    @property
    def probe(self) -> tuple[float, float] | None:
        dots = (mark for mark in self.marks if isinstance(mark, Dots) and not mark.is_handle)
        lone = [each for each in dots if (each.role, each.shape, len(each.x)) == ("ink", "dot", 1)]
        return (lone[-1].x.item(), lone[-1].y.item()) if lone else None

    def holds(self, x: Array, y: Array) -> Mask:
        return (self.x.span[0] <= x) & (x <= self.x.span[1]) & (self.y.span[0] <= y) & (y <= self.y.span[1])


class Sentence(NamedTuple):
    tone: Literal["convex", "failure", "notice"]
    headline: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Picture:
    """All that the window shows of one frame."""

    panels: Sequence[Panel]
    verdict: Sentence
    ranges: Mapping[str, Interval]
    readouts: Mapping[str, Sequence[tuple[str, ...]]] = field(default_factory=dict)
    """Rows of text, by the key of their place in the sidebar."""
    slider_marks: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Named values, by the key of their slider."""
    is_complete: bool = True
    """False if something was deferred for lack of effort."""

    @property
    def labels(self) -> dict[str, tuple[float, float]]:
        marks = (mark for panel in self.panels for mark in panel.marks)
        return {mark.text: (mark.x, mark.y) for mark in marks if isinstance(mark, Label)}

    def seen_from(self, viewpoint: Viewpoint) -> "Picture":
        panels = [
            replace(each, surface=each.surface._replace(viewpoint=viewpoint)) if each.surface else each
            for each in self.panels
        ]
        return replace(self, panels=panels)
