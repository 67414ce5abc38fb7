"""The colours behind the roles that marks name."""

import json
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from priorscope_resources import named

THEMES = tuple(named("themes"))


@dataclass(frozen=True, eq=False)
class Theme:
    title: str
    line_weight: float
    ramp: list[str]
    """The shades of a map, from least to most."""
    colours: dict[str, str]

    def __getitem__(self, role: str) -> str:
        return self.colours[role]

    @cached_property
    def shades(self) -> NDArray[np.uint8]:
        """The ramp in 256 steps of red, green and blue."""
        stops = np.array([list(bytes.fromhex(colour[1:])) for colour in self.ramp])
        steps = np.linspace(0, len(stops) - 1, 256)
        return (
            np.array([np.interp(steps, range(len(stops)), each) for each in stops.T])
            .T.round()
            .astype(np.uint8)
        )


@cache
def load_theme(name: str) -> Theme:
    return Theme(**json.loads(named("themes")[name].read_bytes()))
