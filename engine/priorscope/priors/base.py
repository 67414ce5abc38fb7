"""The contract that every prior fulfils."""

import dataclasses
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.kernels.meshed import Meshed, unobserved
from priorscope.kernels.moments import Source
from priorscope.kernels.pieces import Pieces
from priorscope.priors.horizon import Horizon
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import Domain, Parameter

ROUNDING = 1e-15  # a few units in a float's last place


@dataclass_transform(frozen_default=True, eq_default=False, kw_only_default=True)
@dataclass(frozen=True, eq=False)
class Prior(ABC):
    """An immutable probability law. Every subclass is a dataclass whose fields are its keys in a file."""

    kind: ClassVar[str]
    title: ClassVar[str]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            self._set(name, parameter.checked(name, getattr(self, name)))

    def _set(self, name: str, checked: object) -> None:
        object.__setattr__(self, name, checked)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        fields = dataclasses.fields(cls)
        return {field.name: field.metadata["parameter"] for field in fields if "parameter" in field.metadata}

    @property
    def dimension(self) -> int:
        return 1

    @abstractmethod
    def source(self) -> Source:
        """The form in which a kernel takes this prior."""

    @abstractmethod
    def shifted(self, offset: Array) -> "Prior":
        """The law of Z + offset."""

    @abstractmethod
    def mirrored(self) -> "Prior":
        """The law of −Z."""

    def outline(self) -> Outline:
        """Asked only of the parts of a prior in two or more dimensions."""
        raise NotImplementedError

    def horizons(self) -> list[Horizon]:
        """Where the prior goes on past what is known of it."""
        return [each for _, part in self.parts() if part is not self for each in part.horizons()]

    def parts(self) -> Iterator[tuple[float, "Prior"]]:
        """The simple priors that this one mixes, with their positive probabilities."""
        yield 1.0, self

    def replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind} | {name: _plain(value) for name, value in self._fields().items()}

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the fields are pickled: what is cached may hold closures."""
        return partial(type(self), **self._fields()), ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prior) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    @cached_property
    def _content(self) -> tuple[Hashable, ...]:
        """Priors are keys of caches, which compare them many times a frame. Adding 0 turns −0 into 0."""
        return type(self), *(
            (each.shape, hashlib.sha256((each + 0.0).tobytes()).digest())
            if isinstance(each, np.ndarray)
            else each
            for each in self._fields().values()
        )


def _plain(value: object) -> object:
    if isinstance(value, Prior):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


class Density(Prior):
    """A 1-D prior that has a density."""

    @abstractmethod
    def log_density(self, z: Array) -> Array: ...

    def log_density_error(self, z: Array) -> Array:
        """A bound on the absolute error of `log_density`. It is infinite where that is only a guess."""
        return floats(ROUNDING * (1 + np.abs(np.nan_to_num(self.log_density(z), neginf=0, posinf=0))))

    @abstractmethod
    def landmarks(self) -> Array:
        """Sorted points that span the bulk, and include every kink and jump."""

    @abstractmethod
    def divisible(self) -> Pieces | Meshed:
        """The density in a form from which intervals can be cut."""

    def source(self) -> Source:
        return self.divisible()

    @property
    def support(self) -> Interval:
        return -np.inf, np.inf

    @property
    def is_log_concave(self) -> bool:
        """True only where that is certain."""
        return False

    @property
    def heavy_tails(self) -> tuple[bool, bool]:
        """Whether the left and the right tail fall more slowly than any exponential."""
        return False, False

    @property
    def tail_order(self) -> float:
        """Moments below this order exist."""
        return np.inf

    @property
    def tail_orders(self) -> tuple[float, float]:
        """The same, for the left and the right tail alone."""
        return self.tail_order, self.tail_order

    def moments(self) -> tuple[float, float]:
        _, mean, variance = unobserved(self.divisible(), float(np.ptp(self.landmarks())))
        centre = mean.item() if self.tail_order > 1 else float(np.median(self.landmarks()))
        return centre, variance.item() if self.tail_order > 2 else np.inf

    def shifted(self, offset: Array) -> "Density":
        return self.replace(**{name: value + offset.item() for name, value in self._locations().items()})

    def mirrored(self) -> "Density":
        return self.replace(**{name: 0 - value for name, value in self._locations().items()})

    def _locations(self) -> dict[str, float]:
        declared = self.parameters().items()
        return {name: getattr(self, name) for name, each in declared if each.domain is Domain.LOCATION}
