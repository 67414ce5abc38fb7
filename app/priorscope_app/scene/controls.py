"""The sidebar as data. The window builds widgets from it, and sweeps drive the same sliders."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from priorscope.arrays import Interval
from priorscope_app.scene.problems import Matrix
from priorscope_app.scene.scene import Scene

Edit = Callable[[Scene], Scene]


@dataclass(frozen=True)
class Control:
    key: str
    label: str


@dataclass(frozen=True)
class Heading(Control):
    """Starts a section."""


@dataclass(frozen=True)
class Component(Control):
    """Names one part of a mixture."""

    remove: Edit


@dataclass(frozen=True)
class Slider(Control):
    value: float
    span: Interval
    apply: Callable[[Scene, float], Scene]
    scale: Literal["linear", "log", "whole"] = "linear"
    hint: str = ""
    is_compact: bool = False
    """On one line, for a short label."""
    follows: str | None = None
    """While set, the slider shows the frame's mark of this name in place of `value`."""
    can_vary: bool = True
    """False where it changes no curve that a family could show."""

    @property
    def reach(self) -> Interval:
        """The span, widened to hold a value that was typed."""
        if self.scale == "log" and self.value <= 0:
            return self.span
        return min(self.span[0], self.value), max(self.span[1], self.value)

    @property
    def digits(self) -> int:
        """Enough to show the value, also far from zero."""
        if isinstance(self.value, int):
            return max(len(str(self.value)), 4)
        return 4 + int(math.log10(max(abs(self.value) / (self.span[1] - self.span[0]), 1)))

    def at(self, fraction: float) -> float:
        """The value at a place along the slider, rounded to what the field beside it shows."""
        low, high = self.reach
        if self.scale == "log":
            return float(f"{low * (high / low) ** fraction:.3g}")
        digits = 0 if self.scale == "whole" else 2 - math.floor(math.log10((high - low) / 2))
        return round(low + (high - low) * fraction, digits) + 0.0

    def neighbourhood(self) -> list[float]:
        """Four round values, the present one among them, from which a family can start."""
        low, high = self.reach
        if self.scale == "log" or 0 <= low < self.value < high / 4:
            near = [self.value * factor for factor in (0.5, 2, 4, 0.25, 8, 0.125)]
        else:
            step = 1 if self.scale == "whole" else float(f"{(high - low) / 10:.1g}")
            near = [self.value + step * count for count in (-1, 1, 2, -2, 3, -3, -4, 4)]
        # Ends and zero are often degenerate: no spike, no slab, no gain.
        rounded = (float(f"{each:.{self.digits}g}") for each in near if abs(each) > 1e-9 * (high - low))
        return sorted({self.value, *[each for each in rounded if low < each < high][:3]})

    def fraction(self, value: float) -> float:
        low, high = self.reach
        if self.scale == "log":
            return math.log(max(value, 1e-250) / low) / math.log(high / low)
        return (value - low) / (high - low)


@dataclass(frozen=True)
class Vectors(Control):
    """Vectors of the plane, to be dragged by their tips."""

    vectors: Matrix
    names: tuple[str, ...]
    apply: Callable[[Scene, tuple[int], list[float]], Scene]
    hint: str = ""


@dataclass(frozen=True)
class Menu(Control):
    """A button that offers edits by name."""

    entries: Mapping[str, Edit]


@dataclass(frozen=True)
class Choice(Control):
    selected: str
    entries: Mapping[str, Edit]


@dataclass(frozen=True)
class Toggle(Control):
    checked: bool
    apply: Callable[[Scene, bool], Scene]
    hint: str = ""


@dataclass(frozen=True)
class Button(Control):
    edit: Edit


@dataclass(frozen=True)
class Ask(Control):
    """A button for one of the window's commands."""

    command: str


@dataclass(frozen=True)
class TextField(Control):
    value: str
    apply: Callable[[Scene, str], Scene]
    remove: Edit


@dataclass(frozen=True)
class Note(Control):
    """A sentence. If the label is empty, the frame reports it under this key."""


@dataclass(frozen=True)
class Gallery(Control):
    """The thumbnails of the mode named by `label`."""


@dataclass(frozen=True)
class Readout(Control):
    """The place for the numbers that a frame reports under this key."""
