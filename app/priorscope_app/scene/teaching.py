"""What a scene keeps for a class: the ink on its panels."""

from dataclasses import dataclass

from priorscope import InputError


@dataclass(frozen=True)
class InkStroke:
    """A line drawn by hand over a panel, in the coordinates of that panel's axes. One point is a dot."""

    panel: str
    points: tuple[tuple[float, float], ...]

    def __post_init__(self) -> None:
        if not self.points:
            raise InputError("a stroke of ink needs at least one point")
