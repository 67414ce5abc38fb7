"""The contract that every prior fulfils."""

import dataclasses
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import getmembers
from typing import Any, ClassVar, Protocol, Self, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, Interval, floats, numbers
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Source
from priorscope.kernels.quadrature.meshed import Meshed, unobserved
from priorscope.numeric.horizon import Horizon
from priorscope.priors.outline import LineMass, Outline
from priorscope.priors.parameters import Checked, Domain, Parameter
from priorscope.priors.piecewise_linear import PiecewiseLinear
from priorscope.priors.sampling import from_mesh, from_pieces
from priorscope.priors.tails import Tail
from priorscope.rounding import LAST_PLACES

FAMILIES: dict[str, type["Prior"]] = {}
"""By the kind that names them in a file. A family enters itself when it is defined."""
_SAMPLE_SIZE = Parameter("Samples", Domain.COUNT, (1, 1000), limits=(0, 1e8))


class Distribution(Protocol):
    """One of scipy.stats. All of them, old and new, have an entropy."""

    @property
    def entropy(self) -> object: ...


@dataclass_transform(frozen_default=True, eq_default=False, kw_only_default=True)
@dataclass(frozen=True, eq=False)
class Prior(ABC):
    """An immutable probability law. Every subclass is a dataclass whose fields are its keys in a file.

    >>> prior = ps.Laplace(scale=2)
    >>> prior.to_dict()
    {'kind': 'laplace', 'loc': 0.0, 'scale': 2.0}
    >>> prior.replace(scale=1) == ps.Laplace(scale=1)
    True
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    child_key: ClassVar[str] = ""
    """The field that holds another prior, or a list of them."""

    def __init_subclass__(cls, *, listed: bool = True) -> None:
        """A class that names a kind is a whole family. If `listed`, files can name it."""
        dataclass(frozen=True, eq=False, kw_only=True)(cls)
        if "kind" in vars(cls):
            missing = [name for name, each in getmembers(cls) if getattr(each, "__isabstractmethod__", 0)]
            if missing := missing + ["title"] * (not hasattr(cls, "title")):
                raise TypeError(f"the prior {cls.__name__} must define {', '.join(missing)}")
            if listed and FAMILIES.get(cls.kind, cls).__name__ != cls.__name__:
                raise TypeError(f"the kind {cls.kind!r} already names {FAMILIES[cls.kind].__name__}")
            FAMILIES.update({cls.kind: cls} if listed else {})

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

    def sample(self, count: int, rng: int | np.random.Generator | None = None) -> Array:
        """Independent draws, shaped (count,) in one dimension and (count, dimension) in more.

        `rng` is a seed or a NumPy Generator.

        >>> z = ps.BernoulliGaussian(share=0.1, std=3).sample(10_000, rng=0)
        >>> round(float((z != 0).mean()), 1)
        0.1
        """
        try:
            generator = np.random.default_rng(rng)
        except (TypeError, ValueError):
            raise InputError(f"rng must be a Generator or a whole number from 0 up, not {rng!r}") from None
        return self.variates(int(_SAMPLE_SIZE.checked("count", count)), generator)

    def log_density(self, z: ArrayLike) -> Array:
        """log p(z) of the part that has a density, and −∞ where there is none. Atoms are left out.

        Elementwise in one dimension. In more, the last axis of `z` holds the coordinates.

        >>> np.exp(ps.Uniform(low=0, high=4).log_density([1, 5]))
        array([0.25, 0.  ])
        """
        z, size = numbers("z", z), self.dimension
        if size > 1 and z.shape[-1:] != (size,):
            raise InputError(f"the last axis of z must have length {size}, but its shape is {z.shape}")
        points, shape = (z.ravel(), z.shape) if size == 1 else (z.reshape(-1, size), z.shape[:-1])
        with np.errstate(over="ignore", divide="ignore"):
            return self.log_pdf(points).reshape(shape)[()]

    @abstractmethod
    def variates(self, count: int, rng: np.random.Generator) -> Array:
        """`sample`, for checked arguments."""

    @abstractmethod
    def log_pdf(self, z: Array) -> Array:
        """`log_density`, for a checked array."""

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
        """Asked only in two or more dimensions."""
        raise TypeError(f"the prior {type(self).__name__} must define outline")

    def atoms(self) -> tuple[Array, Array]:
        """The points that have mass, as rows, and their masses."""
        return np.empty((0, self.dimension)), np.empty(0)

    @property
    def endless_sides(self) -> tuple[bool, bool]:
        """Whether its atoms stand for an even lattice that goes on for ever to the left, and to the right."""
        return False, False

    def line_masses(self, reach: Interval) -> list[LineMass]:
        """The lines in the plane that have mass. Those that are unbounded end at `reach`."""
        return []

    def density_on_grid(self, across: Array, up: Array) -> Array:
        """In the plane, with one row for each of `up`. A node on a pole stands for the cell around it."""
        z = np.array(np.meshgrid(across, up)).reshape(2, -1).T
        logs = self.log_pdf(z)
        if self.has_pole():
            # A fifth of a cell, where a logarithmic pole has its mean, and along no axis or diagonal.
            step = np.array([0.2 * np.ptp(across) / len(across), 0.17 * np.ptp(up) / len(up)])
            beside = np.maximum(self.log_pdf(z - step), self.log_pdf(z + step))
            logs = np.where(logs > beside + 1, beside, logs)
        return np.exp(np.minimum(logs, 300)).reshape(len(up), len(across))

    def has_pole(self) -> bool:
        return any(each.has_pole() for each in self.children)

    def gaussians(self) -> GaussianSet | None:
        """One of a prior's `parts` as Gaussians and atoms, if it is made of nothing else."""
        return source if isinstance(source := self.source(), GaussianSet) else None

    def factor_along(self, direction: Array) -> "Prior | None":
        """The law of direction·Z, if that is one of the prior's independent factors."""
        return None

    def horizons(self) -> list[Horizon]:
        """Where the prior goes on past what is known of it."""
        return []

    @property
    def children(self) -> tuple["Prior", ...]:
        """The priors among its fields."""
        held = getattr(self, self.child_key, ())
        return held if isinstance(held, tuple) else (held,)

    def with_children(self, children: Sequence["Prior"]) -> Self:
        is_many = isinstance(getattr(self, self.child_key), tuple)
        return self.replace(**{self.child_key: children if is_many else children[0]})

    def parts(self) -> Iterator[tuple[float, "Prior"]]:
        """The simple priors that this one mixes, with their positive probabilities."""
        yield 1.0, self

    def replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        # Under the kind that it inherits, a user's subclass would open as its parent.
        if "kind" not in vars(type(self)) and not self.__module__.startswith("priorscope."):
            raise InputError(f"{type(self).__name__} is code without a kind, so a scene file cannot hold it")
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


PriorLike = Prior | Distribution
Priors = Checked[Sequence[PriorLike], Sequence[Prior]]


def _plain(value: object) -> object:
    if isinstance(value, Prior):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


class Density(Prior):
    """A 1-D prior that has a density."""

    @property
    @abstractmethod
    def tails(self) -> tuple[Tail, Tail]:
        """The left and the right."""

    def log_density_error(self, z: Array) -> Array:
        """A bound on the absolute error of `log_pdf`. It is infinite where that is only a guess."""
        return floats(LAST_PLACES * (1 + np.abs(np.nan_to_num(self.log_pdf(z), neginf=0, posinf=0))))

    @abstractmethod
    def landmarks(self) -> Array:
        """Sorted points that span the bulk, and include every kink and jump."""

    @abstractmethod
    def piecewise(self) -> Pieces | Meshed:
        """The density in a form from which intervals can be cut."""

    def source(self) -> Source:
        return self.piecewise()

    @property
    def support(self) -> Interval:
        return -np.inf, np.inf

    @property
    def is_log_concave(self) -> bool:
        """True only where that is certain."""
        return False

    @property
    def polyline(self) -> PiecewiseLinear | None:
        """The density up to a factor, if it is made of straight lines."""
        return None

    @property
    def log_kept(self) -> float:
        """The log of the probability that any gaps leave of its family."""
        return 0.0

    def has_pole(self) -> bool:
        return bool(np.isposinf(self.log_pdf(self.landmarks())).any())

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        if not (span := float(np.ptp(marks := self.landmarks()))):
            return np.full(count, marks[0])  # floats cannot tell its draws apart
        if isinstance(form := self.piecewise(), Pieces):
            return from_pieces(form, span, count, rng)
        return from_mesh(form, [each.order for each in self.tails], count, rng)

    def moments(self) -> tuple[float, float]:
        middle = float(np.median(marks := self.landmarks()))
        # So far from zero that floats cannot tell its width, it is measured about its middle.
        offset = 0.0 if np.ptp(marks) else middle
        moved = self.shifted(np.array([-offset])) if offset else self
        _, mean, variance = unobserved(moved.piecewise(), float(np.ptp(moved.landmarks())))
        order = min(each.order for each in self.tails)
        centre = offset + mean.item() if order > 1 else middle
        return centre, variance.item() if order > 2 else np.inf

    def shifted(self, offset: Array) -> "Density":
        return self.replace(**{name: value + offset.item() for name, value in self._locations().items()})

    def mirrored(self) -> "Density":
        return self.replace(**{name: 0 - value for name, value in self._locations().items()})

    def _locations(self) -> dict[str, float]:
        declared = self.parameters().items()
        return {name: getattr(self, name) for name, each in declared if each.domain is Domain.LOCATION}
