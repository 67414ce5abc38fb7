"""What a mode tells a newcomer."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from priorscope_app.marks.marks import Axis, Mark, Panel


class Stop(NamedTuple):
    """One card of the introduction, and what it points at."""

    place: Literal["panel", "control", "verdict"]
    key: str
    title: str
    text: str


class Hatching(NamedTuple):
    """One line of the key on a worksheet or a web page. Its marks fill the unit square."""

    marks: tuple[Mark, ...]
    meaning: str


def sample_of(marks: Sequence[Mark]) -> Panel:
    return Panel("", "", "", Axis("", (0, 1)), Axis("", (0, 1)), marks)


class Primer(NamedTuple):
    hint: str = ""
    """What to try first."""
    verdict: str = ""
    """How to read the sentence above the panels."""
    gestures: tuple[tuple[str, str], ...] = ()
    """What the pointer does in this mode alone, and how."""
    stops: tuple[Stop, ...] = ()
    hatchings: tuple[Hatching, ...] = ()
    stated: tuple[str, ...] = ()
    """The controls that, with the sliders, give a scene's parameters: their keys, up to the first dot."""


NOISE_STOP = Stop(
    "control",
    "noise",
    "Noise irons φ out",
    "σ* is the least noise at which φ is convex. Drag the slider past that mark, and the hatching vanishes.",
)
WHERE_HELP_IS = "The ? beside it says more, as does the one in each panel's corner. The manual is under Help."
