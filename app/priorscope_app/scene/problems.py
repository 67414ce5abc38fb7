"""A prior under y = Az + b. It may be unfinished: a blank canvas, or a zero A."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from priorscope import Estimator, InputError, Prior
from priorscope.arrays import SMALLEST, Array, covariance_factor, numbers

Matrix = tuple[tuple[float, ...], ...]


def as_matrix(array: ArrayLike) -> Matrix:
    return tuple(map(tuple, np.asarray(array, float).tolist()))


@dataclass(frozen=True)
class _Observed(ABC):
    prior: Prior | None

    @abstractmethod
    def arguments(self) -> dict[str, Any]:
        """A and the noise, under the names that files and `Estimator` give them."""

    @property
    def subject(self) -> object:
        """What the user made, as opposed to how it is measured."""
        return self.prior

    def entries(self) -> dict[str, object]:
        """Its part of a scene file."""
        return {"prior": self.prior} | self.arguments()

    def estimator(self) -> Estimator:
        """Shared, with all that it has cached, by everything that shows this problem."""
        return _shared_estimator(self)

    def fresh_estimator(self) -> Estimator:
        if self.prior is None:
            raise InputError("the canvas is blank")
        return Estimator(self.prior, **self.arguments())


_shared_estimator = lru_cache(maxsize=4)(_Observed.fresh_estimator)


@dataclass(frozen=True)
class ScalarProblem(_Observed):
    noise: float
    """A standard deviation."""
    A: float = 1.0
    mode = "1-D"

    def __post_init__(self) -> None:
        """What no file could hold is refused at the edit, so that whatever is saved opens again."""
        numbers("A", self.A)
        if numbers("the noise", self.noise) < SMALLEST:
            raise InputError(f"the noise must be positive, not {self.noise:g}")

    def arguments(self) -> dict[str, Any]:
        return {"A": self.A, "noise_std": self.noise}


@dataclass(frozen=True)
class MatrixProblem(_Observed):
    noise_cov: Matrix
    A: Matrix
    mode = "2-D"

    def __post_init__(self) -> None:
        numbers("A", self.A)
        covariance_factor("the noise's covariance", numbers("the noise's covariance", self.noise_cov))

    def arguments(self) -> dict[str, Any]:
        return {"A": self.A, "noise_cov": self.noise_cov}


def problem_of(prior: Prior | None, A: Array, noise_cov: Array) -> ScalarProblem | MatrixProblem:
    if A.size == 1:
        return ScalarProblem(prior, float(np.sqrt(noise_cov.item())), A.item())
    return MatrixProblem(prior, as_matrix(noise_cov), as_matrix(A))


def with_entry(array: ArrayLike, where: int | tuple[int, ...], value: ArrayLike) -> Array:
    changed = np.array(array, float)
    changed[where] = value
    return changed
