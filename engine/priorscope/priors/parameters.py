"""A family declares each number once. Validation, files, sliders and tests all read that."""

import dataclasses
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

import numpy as np

from priorscope.arrays import SMALLEST, Array, Interval, Listed, frozen, numbers
from priorscope.errors import InputError

Given = TypeVar("Given", contravariant=True)
Held = TypeVar("Held", covariant=True)


class Checked(Protocol[Given, Held]):
    """Tells type checkers that a field takes one type, and holds another once it is checked."""

    def __get__(self, prior: object, owner: type | None = None) -> Held: ...
    def __set__(self, prior: object, value: Given) -> None: ...


Numbers = Checked[Listed, Array]


class Domain(Enum):
    LOCATION = auto()  # any number, in the units of z
    WIDTH = auto()  # positive, in the units of z
    POSITIVE = auto()
    SHARE = auto()
    COUNT = auto()
    ANGLE = auto()


@dataclass(frozen=True)
class Parameter:
    label: str
    domain: Domain
    typical: Interval
    limits: Interval = (-np.inf, np.inf)

    def checked(self, name: str, value: object) -> float:
        number = float(numbers(name, value, 0))
        if self.domain in (Domain.WIDTH, Domain.POSITIVE) and number < SMALLEST:
            raise InputError(f"{name} must be positive, not {number:g}")
        if not self.limits[0] <= number <= self.limits[1]:
            raise InputError(
                f"{name} must lie between {self.limits[0]:g} and {self.limits[1]:g}, not {number:g}"
            )
        if self.domain is not Domain.COUNT:
            return number
        if not number.is_integer():
            raise InputError(f"{name} must be a whole number, not {number:g}")
        return int(number)


def declare(parameter: Parameter, default: Any = dataclasses.MISSING) -> Any:
    """A dataclass field that carries its declaration."""
    return dataclasses.field(default=default, metadata={"parameter": parameter})


def location(label: str = "Centre", default: Any = 0.0) -> Any:
    return declare(Parameter(label, Domain.LOCATION, (-6, 6)), default)


def width(label: str = "Scale") -> Any:
    return declare(Parameter(label, Domain.WIDTH, (0.05, 10)))


def share(label: str) -> Any:
    return declare(Parameter(label, Domain.SHARE, (0.01, 0.99), limits=(0, 1)))


def checked_weights(name: str, value: object, rank: int = 1) -> Array:
    """Masses that are not negative and not all zero. They need not sum to one."""
    weights = numbers(name, value, rank)
    if (weights < 0).any():
        raise InputError(f"{name} must not be negative, but {weights.min():g} is")
    if not weights.any():
        raise InputError(f"{name} must not be all zero: the prior would be empty")
    return frozen(weights)
