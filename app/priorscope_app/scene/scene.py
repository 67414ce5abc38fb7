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
from priorscope_app.scene.dataset import Study

Matrix = tuple[tuple[float, ...], ...]
Point = tuple[float, ...]
ChoiceOfH = Literal["squared", "absolute", "convex"]

DERIVATION = ("prior", "log_evidence", "psi", "psi_inverse", "phi", "objective")
REGRESSION_PANELS = ("data", "coefficients", "contours", "path", "evidence", "leave_one_out")


def as_matrix(array: ArrayLike) -> Matrix:
    return tuple(map(tuple, np.asarray(array, float).tolist()))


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
        """Shared, with all that it has cached, by everything that shows this problem."""
        return _shared_estimator(self)

    def fresh_estimator(self) -> Estimator:
        if self.prior is None:
            raise InputError("the canvas is blank")
        if isinstance(self.noise, tuple):
            return Estimator(self.prior, A=self.A, noise_cov=self.noise)
        return Estimator(self.prior, self.noise, A=self.A)


_shared_estimator = lru_cache(maxsize=4)(Problem.fresh_estimator)


@dataclass(frozen=True)
class Pin:
    name: str
    problem: Problem


@dataclass(frozen=True)
class Question:
    """A rule of which it is asked whether some prior has it: a named penalty, or rows of (y, f(y))."""

    penalty: str = "lasso"
    weight: float = 1.0
    shape: float | None = None
    table: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class View:
    panels: tuple[str, ...] = DERIVATION
    maximised: str | None = None
    ranges: Mapping[str, Interval] = field(default_factory=dict)
    """By axis name, so panels that name the same axis share its range. Other axes are fitted."""
    probe: Point | None = None
    overlays: tuple[Literal["convex", "map", "soft", "hard", "ridge", "least_squares"], ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of the rules that are not left at their default."""
    samples: Matrix = ()
    """Some of those that the prior was fitted to."""
    keeps_measurement: bool = False
    """Whether choosing from the gallery leaves A, the noise and the probe as they are."""
    hidden: tuple[str, ...] = ()
    """Panels that are covered, so that a class can guess first."""
    withheld: tuple[Literal["rows", "rule", "samples"], ...] = ()
    """What was left out of the figure from which this scene came."""
    # In a regression only.
    pair: tuple[str, str] | None = None
    # In 1-D only.
    pins: tuple[Pin, ...] = ()
    question: Question | None = None
    phase_parameter: str = ""
    """The key of the slider along which the phase diagram runs."""
    # In 2-D only.
    h: ChoiceOfH = "squared"
    """This default is what a file without the key means. New scenes ask for the convex choice."""
    arrows: bool = False
    section: tuple[tuple[float, float], tuple[float, float]] | None = None

    @property
    def shown(self) -> tuple[str, ...]:
        return (self.maximised,) if self.maximised else self.panels


@dataclass(frozen=True)
class Scene:
    problem: Problem
    view: View = View()
    regression: Study | None = None
    """If set, the scene is a regression, and its problem is left blank."""

    @property
    def mode(self) -> str:
        return "Regression" if self.regression else "1-D" if self.problem.dimension == 1 else "2-D"

    def shown_h(self) -> ChoiceOfH:
        """The view's choice, or the squared distance where heavy tails leave no convex one."""
        completion = self.problem.estimator().completion
        is_withheld = self.view.h == "convex" and completion and not completion.offers_convex
        return "squared" if is_withheld else self.view.h

    def with_problem(self, **changes: Any) -> Self:
        return dataclasses.replace(self, problem=dataclasses.replace(self.problem, **changes))

    def with_view(self, **changes: Any) -> Self:
        return dataclasses.replace(self, view=dataclasses.replace(self.view, **changes))

    def with_ranges(self, ranges: Mapping[str, Interval]) -> Self:
        return self.with_view(ranges={**self.view.ranges, **ranges})

    def work(self) -> Self:
        """The scene without what merely looking around changes."""
        return self.with_view(maximised=None, ranges={}, probe=None, hidden=())


def regression_scene(study: Study) -> Scene:
    return Scene(Problem(None, 1.0), View(REGRESSION_PANELS), study)
