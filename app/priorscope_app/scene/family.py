"""What a scene keeps of the curves that share its axes with the live one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from priorscope import InputError
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.problems import ScalarProblem

MOST_CURVES = 9
"""The live one included. No more dashes can be told apart."""


@dataclass(frozen=True)
class Pin:
    name: str
    """Empty for the default, which states what differs."""
    problem: ScalarProblem


@dataclass(frozen=True)
class Family:
    """A curve for each value of one slider. All else follows the live scene."""

    slider: str
    values: tuple[float, ...]
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.values or len(set(self.values)) < len(self.values):
            raise InputError("a family needs values that all differ")
        if self.names and len(self.names) != len(self.values):
            raise InputError(
                f"{counted(len(self.names), 'name')} cannot name {counted(len(self.values), 'value')}"
            )

    @property
    def named_values(self) -> list[tuple[float, str]]:
        return list(zip(self.values, self.names or [""] * len(self.values), strict=True))

    def with_name(self, index: int, name: str) -> Self:
        names = tuple(name if k == index else old for k, (_, old) in enumerate(self.named_values))
        return replace(self, names=names if any(names) else ())

    def names_for(self, values: Sequence[float]) -> tuple[str, ...]:
        """A value that stays keeps its name."""
        names = tuple(dict(self.named_values).get(value, "") for value in values)
        return names if any(names) else ()


def check_room(pins: Sequence[Pin], family: Family | None) -> None:
    if (count := len(pins) + len(family.values if family else ())) >= MOST_CURVES:
        raise InputError(f"pins and varied values may together be at most {MOST_CURVES - 1}, not {count}")
