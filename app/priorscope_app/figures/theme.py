"""The colours behind the roles that marks name."""

import json
from dataclasses import dataclass
from functools import cache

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


@cache
def load_theme(name: str) -> Theme:
    return Theme(**json.loads(named("themes")[name].read_bytes()))
