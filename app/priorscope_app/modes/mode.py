"""All that the rest of the app may know of a mode."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from priorscope import InputError
from priorscope.arrays import Interval
from priorscope_app.marks.marks import Panel, Picture
from priorscope_app.modes.primer import Primer
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.controls import Ask, Control, Toggle
from priorscope_app.scene.gesture import Gesture, Handle, Pointer, Stage, Tool
from priorscope_app.scene.navigation import with_panel
from priorscope_app.scene.scene import DERIVATION, Scene

AnyFrame = TypeVar("AnyFrame", bound=Frame)

drawing = partial(Panel, "")
"""A panel that has no name yet. Its `PanelKind` gives it one."""


@dataclass(frozen=True)
class PanelKind(Generic[AnyFrame]):
    name: str
    """In files and on the command line."""
    title: str
    """In menus."""
    draw: Callable[[AnyFrame], Panel]
    switch: str = ""
    """The label of its switch in the sidebar, if it has one."""
    controls: Callable[[Scene], Iterable[Control]] = lambda _: ()
    """Under that switch, while the panel is shown."""
    about: str = ""
    """What its ? button tells a student."""

    def __call__(self, frame: AnyFrame) -> Panel:
        return dataclasses.replace(self.draw(frame), key=self.name)


def panel(
    name: str, title: str, switch: str = "", controls: Callable[[Scene], Iterable[Control]] = lambda _: ()
) -> Callable[[Callable[[AnyFrame], Panel]], PanelKind[AnyFrame]]:
    """The docstring of the function that draws the panel is its explanation in the window."""

    def declare(draw: Callable[[AnyFrame], Panel]) -> PanelKind[AnyFrame]:
        paragraphs = (" ".join(each.split()) for each in (inspect.getdoc(draw) or "").split("\n\n"))
        return PanelKind(name, title, draw, switch, controls, about="\n\n".join(paragraphs))

    return declare


def by_name(*kinds: PanelKind[AnyFrame]) -> dict[str, PanelKind[AnyFrame]]:
    if len(named := {kind.name: kind for kind in kinds}) < len(kinds):
        raise ValueError("two panels of one mode have the same name")
    return named


def panel_switches(scene: Scene, kinds: Mapping[str, PanelKind[Any]]) -> Iterator[Control]:
    for name, kind in kinds.items():
        if kind.switch:
            yield Toggle(
                f"show.{name}", kind.switch, name in scene.view.panels, partial(with_panel, panel=name)
            )
        if name in scene.view.panels:
            yield from kind.controls(scene)


class Report(NamedTuple):
    facts: dict[str, Any]
    text: str


class Recipe(NamedTuple):
    """What a script needs, besides the prior, to rebuild the estimator and call it."""

    arguments: dict[str, object]
    y: object
    remark: str = ""
    fit: dict[str, object] | None = None
    """Where no estimator will do, the `arguments` are those of a `Regression`, and these of its `fit`."""


NO_SHARED_AXES = (
    "a family needs a 1-D prior: maps and fits have no shared axes on which its members could lie. "
    "Sweep the slider instead"
)


def _without_families(scene: Scene, _: str, values: Sequence[float], __: Sequence[str]) -> Scene:
    if len(values):
        raise InputError(NO_SHARED_AXES)
    return scene


@dataclass(frozen=True, kw_only=True)
class Mode:
    first_scene: str
    blank_scene: str
    """Bundled scenes: the one that the mode opens with, and the one of File > New."""
    panels: Mapping[str, PanelKind[Any]]
    picture: Callable[[Request, Cache], Picture]
    controls: Callable[[Scene], Iterable[Control]]
    begin: Callable[[Stage, Pointer], Gesture | None]
    handles: Callable[[Scene, str, Mapping[str, Interval]], list[Handle]]
    report: Callable[[Scene], Report]
    recipe: Callable[[Scene], Recipe]
    usual_panels: Callable[[Scene], tuple[str, ...]] = lambda _: DERIVATION
    thumbnail: Callable[[Scene], Panel] | None = None
    primer: Primer = dataclasses.field(default_factory=Primer)
    remedy: Callable[[Scene], Ask | None] = lambda _: None
    """A command to offer beside a verdict of failure."""
    commands: Mapping[str, str]
    """Which of the window's optional commands apply, each with its name here if it has its own."""
    brushes: tuple[Tool, ...] = ()
    """The tools that have a radius."""
    check: Callable[[Scene], None] = lambda _: None
    """Raises if the panels cannot show the scene."""
    without_data: Callable[[Scene], Scene] = lambda scene: scene
    """Takes out what is the user's own in the problem, and notes it in `view.withheld`."""
    varied: Callable[[Scene, str, Sequence[float], Sequence[str]], Scene] = _without_families
    """Sets the family, from a slider's key, its values and their names."""
    table_use: Literal["samples", "regression"] = "samples"
    """What an imported table is first taken for."""
    sweep_effort: Effort = Effort.LIVE
    export_effort: Effort = Effort.COMPLETE


EDITING = dict.fromkeys(("pen", "spike", "smooth", "erase", "mirror", "flip", "symmetrise", "compare"), "")
"""The commands of a mode whose prior can be drawn."""
