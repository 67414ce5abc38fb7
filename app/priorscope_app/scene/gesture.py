"""What a drag on a panel is, free of any toolkit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from priorscope.arrays import Interval
from priorscope_app.scene.scene import Scene

Tool = Literal["pen", "spike", "smooth", "erase"]

GRAB_PIXELS = 9


class Pointer(NamedTuple):
    x: float
    y: float


class Step(NamedTuple):
    scene: Scene
    ink: float = 1.0
    """The prior's mass before it is normalised. Showing that keeps the line under the pen."""


class Gesture(NamedTuple):
    label: str
    move: Callable[[Pointer], Step]
    notice: tuple[str, str] | None = None
    """A headline and a sentence to show when the gesture ends."""


@dataclass(frozen=True)
class Toolbox:
    tool: Tool = "pen"
    mirror: bool = False
    highlight: bool = False
    inks: bool = False
    """Whether a drag leaves ink on a panel, whatever the tool."""
    brush: float = 22
    """A radius in pixels."""


@dataclass(frozen=True)
class Stage:
    """The panel on which a gesture starts, as it is shown at that moment."""

    scene: Scene
    panel: str
    axes: tuple[str, str]
    ranges: Mapping[str, Interval]
    pixel: tuple[float, float]
    """The size of a pixel along each axis."""
    toolbox: Toolbox = Toolbox()

    def pixels_between(self, one: Pointer, other: Pointer) -> float:
        return float(np.hypot((one.x - other.x) / self.pixel[0], (one.y - other.y) / self.pixel[1]))


class Handle(NamedTuple):
    """A point that can be grabbed."""

    at: Pointer
    grab: Callable[[Stage], Gesture]
    removed: Callable[[Stage], Scene] | None = None
    is_drawn: bool = True


def nearest(handles: list[Handle], stage: Stage, at: Pointer) -> Handle | None:
    closest = min(handles, key=lambda handle: stage.pixels_between(handle.at, at), default=None)
    return closest if closest and stage.pixels_between(closest.at, at) <= GRAB_PIXELS else None
