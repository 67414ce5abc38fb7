"""What a mode tells a newcomer."""

from typing import Literal, NamedTuple


class Stop(NamedTuple):
    """One card of the introduction, and what it points at."""

    place: Literal["panel", "control", "verdict"]
    key: str
    title: str
    text: str


class Primer(NamedTuple):
    hint: str = ""
    """What to try first."""
    verdict: str = ""
    """How to read the sentence above the panels."""
    gestures: tuple[tuple[str, str], ...] = ()
    """What the pointer does in this mode alone, and how."""
    stops: tuple[Stop, ...] = ()


NOISE_STOP = Stop(
    "control",
    "noise",
    "Noise irons φ out",
    "σ* is the least noise at which φ is convex. Drag the slider past that mark, and the hatching vanishes.",
)
WHERE_HELP_IS = "The ? beside it says more, as does the one in each panel's corner. The manual is under Help."
