"""All that a file holds and that undo restores."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from priorscope import Estimator, InputError, Prior
from priorscope.arrays import Interval

Matrix = tuple[tuple[float, ...], ...]
Point = tuple[float, ...]

DERIVATION = ("prior", "log_evidence", "psi", "psi_inverse", "phi", "objective")


def as_matrix(array: ArrayLike) -> Matrix:
    return tuple(map(tuple, np.asarray(array, float).tolist()))


@dataclass(frozen=True)
class View:
    panels: tuple[str, ...] = DERIVATION
    maximised: str | None = None
    ranges: Mapping[str, Interval] = field(default_factory=dict)
    """By axis name, so panels that name the same axis share its range. Other axes are fitted."""
    probe: Point | None = None
    # In 2-D only.
    h: Literal["squared", "absolute", "convex"] = "squared"
    arrows: bool = False
    section: tuple[tuple[float, float], tuple[float, float]] | None = None

    @property
    def shown(self) -> tuple[str, ...]:
        return (self.maximised,) if self.maximised else self.panels


@dataclass(frozen=True)
class Problem:
    """A prior under y = Az + b. It may be unfinished: a blank canvas, or a zero A."""

    prior: Prior | None
    noise: float | Matrix
    """A standard deviation, or a covariance."""
    A: float | Matrix = 1.0

    @property
    def dimension(self) -> int:
        if self.prior:
            return self.prior.dimension
        return len(self.A[0]) if isinstance(self.A, tuple) else 1

    def estimator(self) -> Estimator:
        return _estimator(self)


@lru_cache(maxsize=4)
def _estimator(problem: Problem) -> Estimator:
    if problem.prior is None:
        raise InputError("the canvas is blank")
    if isinstance(problem.noise, tuple):
        return Estimator(problem.prior, A=problem.A, noise_cov=problem.noise)
    return Estimator(problem.prior, problem.noise, A=problem.A)


@dataclass(frozen=True)
class Scene:
    problem: Problem
    view: View = View()

    @property
    def mode(self) -> str:
        return "1-D" if self.problem.dimension == 1 else "2-D"

    def with_problem(self, **changes: Any) -> Self:
        return dataclasses.replace(self, problem=dataclasses.replace(self.problem, **changes))

    def with_view(self, **changes: Any) -> Self:
        return dataclasses.replace(self, view=dataclasses.replace(self.view, **changes))

    def with_ranges(self, ranges: Mapping[str, Interval]) -> Self:
        return self.with_view(ranges={**self.view.ranges, **ranges})

    def work(self) -> Self:
        """The scene without what merely looking around changes."""
        return self.with_view(maximised=None, ranges={}, probe=None)
