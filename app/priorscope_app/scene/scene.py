"""All that a file holds and that undo restores."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from priorscope import InputError
from priorscope.arrays import LARGEST, Interval
from priorscope.reverse import PenaltyRule
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.family import Family, Pin
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.problems import Matrix, MatrixProblem, ScalarProblem
from priorscope_app.scene.sensing import Sensing
from priorscope_app.scene.teaching import InkStroke

ChoiceOfH = Literal["squared", "absolute", "convex"]
SurfaceName = Literal["prior", "log_evidence", "phi", "objective"]

DERIVATION = ("prior", "log_evidence", "psi", "psi_inverse", "phi", "objective")
"""The panels of a file that names none."""
MOST_PANELS = 16
MOST_DRAWS = 100_000
SURFACES: tuple[SurfaceName, ...] = get_args(SurfaceName)
TILTS = (5, 85)


Problem = ScalarProblem | MatrixProblem | Study
"""What a scene is about. Each kind names the mode that shows it."""

# Axes that hold logarithms, and how far they may go.
_LOGARITHMIC = {"noise": 30, "error": 90, "sensing_error": 90, "weight": 90}


def is_showable(axis: str, span: Interval) -> bool:
    """Whether floats can tell the pixels of this range apart."""
    size = max(abs(span[0]), abs(span[1]), 1 / LARGEST)
    return size < _LOGARITHMIC.get(axis, LARGEST) and span[1] - span[0] > 1e-12 * size


@dataclass(frozen=True)
class Question:
    """A rule of which it is asked whether some prior has it: a named penalty, or rows of (y, f(y))."""

    penalty: str = "lasso"
    weight: float = 1.0
    shape: float | None = None
    table: tuple[tuple[float, float], ...] = ()
    error: float = 0.0
    """Of each f(y) in the table, if the rule was measured."""

    def checked(self) -> Self:
        if self.error < 0:
            raise InputError(f"the rule's error must not be negative, but is {self.error:g}")
        if not self.table:
            PenaltyRule(self.penalty, 1.0, self.weight, self.shape)
        return self


@dataclass(frozen=True)
class Viewpoint:
    """From where surfaces are seen, in degrees: anticlockwise from the front, and above the floor."""

    turn: float = 22.0
    tilt: float = 42.0

    def __post_init__(self) -> None:
        if not (TILTS[0] <= self.tilt <= TILTS[1] and abs(self.turn) <= 360):
            raise InputError(
                f"a viewpoint needs a turn within ±360, and a tilt from {TILTS[0]} to {TILTS[1]}"
            )


@dataclass(frozen=True)
class View:
    panels: tuple[str, ...] = DERIVATION
    maximised: str | None = None
    ranges: Mapping[str, Interval] = field(default_factory=dict)
    """By axis name, so panels that name the same axis share its range. Other axes are fitted."""
    probe: tuple[float, ...] | None = None
    overlays: tuple[str, ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of the rules that are not left at their default."""
    samples: Matrix = ()
    """Some of those that the prior was fitted to."""
    keeps_measurement: bool = False
    """Whether choosing from the gallery leaves A, the noise and the probe as they are."""
    sliders: tuple[str, ...] = ("noise",)
    readouts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What is shown while presenting: sliders by their keys, and rows by their names under a table's key."""
    ink: tuple[InkStroke, ...] = ()
    hidden: tuple[str, ...] = ()
    """Panels that are covered, so that a class can guess first."""
    withheld: tuple[Literal["rows", "rule", "samples"], ...] = ()
    """What was left out of the figure from which this scene came."""
    figure: FigureSettings = field(default_factory=FigureSettings)
    """How it was last exported."""
    # In a regression only.
    pair: tuple[str, str] | None = None
    # In 1-D only.
    pins: tuple[Pin, ...] = ()
    family: Family | None = None
    name: str = ""
    """Of the live curve. Empty for the default, which states what differs."""
    question: Question | None = None
    phase_parameter: str = ""
    """The key of the slider along which the phase diagram runs."""
    draws: int = 1000
    seed: int = 0
    """How far the simulation has run, and which run it is."""
    sensing: Sensing = field(default_factory=Sensing)
    # In 2-D only.
    h: ChoiceOfH = "squared"
    """This default is what a file without the key means. New scenes ask for the convex choice."""
    as_samples: bool = False
    """ψ as moving samples and ψ⁻¹ as tiles, as new scenes ask. Otherwise warped grids, or `arrows`."""
    arrows: bool = False
    errors: bool = False
    """Whether the sidebar has the table of errors, which takes a second."""
    section: tuple[tuple[float, float], tuple[float, float]] | None = None
    surfaces: tuple[SurfaceName, ...] = ()
    """The panels that show a surface in place of their map."""
    viewpoint: Viewpoint = Viewpoint()

    @property
    def shown(self) -> tuple[str, ...]:
        return (self.maximised,) if self.maximised else self.panels


@dataclass(frozen=True)
class Scene:
    problem: Problem
    view: View = View()

    @property
    def mode(self) -> str:
        return self.problem.mode

    def with_problem(self, **changes: Any) -> Self:
        return dataclasses.replace(self, problem=dataclasses.replace(self.problem, **changes))

    def with_view(self, **changes: Any) -> Self:
        return dataclasses.replace(self, view=dataclasses.replace(self.view, **changes))

    def with_ranges(self, ranges: Mapping[str, Interval]) -> Self:
        """An axis whose range cannot be shown is left to be fitted. No file could hold that range."""
        merged = {**self.view.ranges, **ranges}
        return self.with_view(ranges={axis: span for axis, span in merged.items() if is_showable(axis, span)})

    def withholding(self, part: str) -> Self:
        return self.with_view(withheld=tuple(sorted({*self.view.withheld, part})))

    def work(self) -> Self:
        """The scene without what merely looking around changes, or what an exported figure keeps."""
        return self.with_view(
            maximised=None,
            ranges={},
            probe=None,
            viewpoint=Viewpoint(),
            hidden=(),
            draws=1,
            seed=0,
            sensing=dataclasses.replace(self.view.sensing, rounds=1),
            figure=FigureSettings(),
        )


def regression_scene(study: Study) -> Scene:
    return Scene(study, View(("data", "coefficients", "contours", "path", "evidence", "leave_one_out")))
