"""The curves that share a 1-D scene's axes: pins, the values of a varied slider, and the live one."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from priorscope import InputError, Prior
from priorscope.priors import refuse_unknown
from priorscope_app.marks.marks import Maths
from priorscope_app.modes.line import names as naming
from priorscope_app.modes.line.edits import (
    observation_sliders,
    prior_sliders,
    probe_of,
    probe_slider,
    problem_in,
    yardstick_of,
)
from priorscope_app.modes.line.question import question_controls
from priorscope_app.modes.mode import NO_SHARED_AXES
from priorscope_app.scene.comparing import RULE_NAMES, overlay_controls
from priorscope_app.scene.controls import Control, Slider
from priorscope_app.scene.family import MOST_CURVES, Family, Pin, check_room
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Problem, Scene, View

LIVE_KEY = "live.name"


class Member(NamedTuple):
    key: str
    """Of the field in which it is named."""
    scene: Scene | None
    """None where the slider's value makes no scene, now that other numbers have changed."""
    is_live: bool
    name: str = ""
    """As the user typed it, or else plain. Tables list the curve under it."""
    label: str = ""
    """The same, but a default name has its symbols set as maths."""


def members(scene: Scene) -> list[Member]:
    """In the legend's order; none for a lone, unnamed curve. On a varied value, it is that member."""
    view, slider = scene.view, varied_slider(scene)
    if not (view.pins or slider or view.name):
        return []
    # One probe for all, though its default depends on the prior.
    live = scene.with_view(probe=(probe_of(scene),))
    found = [
        Member(f"pin.{k}", dataclasses.replace(live, problem=pin.problem), False, pin.name)
        for k, pin in enumerate(view.pins)
    ]
    facts: list[naming.Facts] = [{} for _ in found]
    if slider and view.family:
        for k, (value, name) in enumerate(view.family.named_values):
            is_live = is_on(slider, value)
            found.append(Member(f"vary.{k}", live if is_live else _moved(live, slider, value), is_live, name))
            facts.append({naming.symbol_of(slider): value})
    if not any(each.is_live for each in found):
        found.append(Member(LIVE_KEY, live, True, view.name))
        facts.append({naming.symbol_of(slider): slider.follows or slider.value} if slider else {})
    if view.pins or not slider:
        defaults = naming.default_names([problem_in(each.scene or live) for each in found], facts)
    else:
        defaults = naming.varied_names(facts)
    texts = naming.told_apart([each.name or default for each, default in zip(found, defaults, strict=True)])
    return [
        each._replace(name=text, label=text)
        if each.name
        else each._replace(name=text.replace("$", ""), label=Maths(text))
        for each, text in zip(found, texts, strict=True)
    ]


def is_on(slider: Slider, value: float) -> bool:
    return not slider.follows and math.isclose(slider.value, value, rel_tol=1e-13)


def varied_slider(scene: Scene) -> Slider | None:
    """None too while the scene lacks the family's slider, as after another prior is chosen."""
    family = scene.view.family
    return next((each for each in _sliders(scene) if each.key == family.slider), None) if family else None


def _sliders(scene: Scene) -> Iterator[Slider]:
    def controls() -> Iterator[Control]:
        yield from observation_sliders(scene)
        yield from prior_sliders(scene)
        yield probe_slider(scene)
        yield from overlay_controls(scene, RULE_NAMES, yardstick_of(scene).unit, "tuned")
        yield from question_controls(scene)

    return (each for each in controls() if isinstance(each, Slider))


def _moved(scene: Scene, slider: Slider, value: float) -> Scene | None:
    with suppress(InputError):
        moved = slider.apply(scene, value)
        return moved.with_problem(prior=_first_seen(moved.problem.prior))
    return None


@lru_cache(maxsize=2 * MOST_CURVES)
def _first_seen(prior: Prior | None) -> Prior | None:
    """An equal prior from an earlier frame, with all that it has cached."""
    return prior


def varied(scene: Scene, key: str, values: Sequence[float], names: Sequence[str] = ()) -> Scene:
    """One curve for each value. The slider moves to the nearest, so that there is no other."""
    if not len(values):
        return scene.with_view(family=None)
    sliders = {each.key: each for each in _sliders(scene)}
    refuse_unknown("slider", [key], sliders, "vary")
    slider, family = sliders[key], Family(key, tuple(map(float, values)), tuple(names))
    check_room(scene.view.pins, family)
    for value in family.values:
        try:
            moved = slider.apply(scene, value)
            if moved.problem != scene.problem:
                problem_in(moved).fresh_estimator()
        except InputError as error:
            raise InputError(f"{slider.label} cannot be {value:g}: {error}") from None
    nearest = min(family.values, key=lambda value: abs(value - slider.value))
    return slider.apply(scene, nearest).with_view(family=family)


def pinned(scene: Scene) -> Scene:
    """The pin takes the live curve's name with it."""
    problem, view = problem_in(scene), scene.view
    problem.estimator()
    pins = (*view.pins, Pin(view.name, problem))
    check_room(pins, view.family)
    return scene.with_view(pins=pins, name="")


def family_of(problems: Sequence[Problem], names: Sequence[str] = (), view: View | None = None) -> Scene:
    """The last is the live one, and the others are pinned."""
    if not 1 <= len(problems) <= MOST_CURVES:
        raise InputError(f"a family has 1 to {MOST_CURVES} curves, not {len(problems)}")
    scalar = [each for each in problems if isinstance(each, ScalarProblem)]
    if len(scalar) < len(problems):
        raise InputError(NO_SHARED_AXES)
    scene = Scene(scalar[-1], view or View())
    # The view's name belongs to the first.
    kept = zip([scene.view.name, *[""] * len(scalar)], scalar[:-1], strict=False)
    pins = (*scene.view.pins, *(Pin(*each) for each in kept))
    check_room(pins, scene.view.family)
    return named(scene.with_view(pins=pins, name="" if scalar[:-1] else scene.view.name), names)


def named(scene: Scene, names: Sequence[str]) -> Scene:
    """One name for each curve, in the legend's order. An empty one asks for the default."""
    if not names:
        return scene
    if not isinstance(scene.problem, ScalarProblem):
        raise InputError(NO_SHARED_AXES)
    keys = [each.key for each in members(scene)] or [LIVE_KEY]
    if len(names) != len(keys):
        raise InputError(f"{counted(len(names), 'name')} cannot name {counted(len(keys), 'curve')}")
    for key, name in zip(keys, names, strict=True):
        scene = renamed(scene, str(name), key)
    return scene


def renamed(scene: Scene, name: str, key: str) -> Scene:
    view, name, (kind, index) = scene.view, name.strip(), key.split(".")
    if kind == "pin":
        pins = list(view.pins)
        pins[int(index)] = Pin(name, pins[int(index)].problem)
        return scene.with_view(pins=tuple(pins))
    if kind == "vary" and view.family:
        return scene.with_view(family=view.family.with_name(int(index), name))
    return scene.with_view(name=name)
