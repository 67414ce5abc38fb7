"""The part of the sidebar that compares ψ with other rules, and with earlier selves."""

import dataclasses
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from priorscope import InputError, prior_for_penalty, prior_for_rule
from priorscope.compare.penalties import PENALTIES, PenaltyRule
from priorscope.compare.reverse import Answer
from priorscope_app.scene.controls import (
    Button,
    Choice,
    Control,
    Heading,
    Note,
    Readout,
    Slider,
    Text,
    Toggle,
)
from priorscope_app.scene.scene import Pin, Question, Scene

RULE_NAMES = {
    "convex": "best convex",
    "map": "MAP",
    "soft": "lasso",
    "hard": "hard threshold",
    "ridge": "ridge",
}
PLANE_RULE_NAMES = {"least_squares": "least squares", "ridge": "ridge", "soft": "lasso", "map": "MAP"}
WEIGHTED = {"ridge": -2, "soft": -1, "hard": 0}
"""The rules that have a weight, and the power of z's unit that it carries."""
MOST_PINS = 8
_OWN_RULE = "Your table"


def overlay_controls(scene: Scene, names: dict[str, str], unit: float, default: str) -> Iterator[Control]:
    view = scene.view
    for rule, name in names.items():
        title = name[0].upper() + name[1:]
        yield Toggle(f"overlay.{rule}", title, rule in view.overlays, partial(_with_overlay, rule=rule))
        if rule in view.overlays and rule in WEIGHTED:
            size, key = unit ** WEIGHTED[rule], f"weight.{rule}"
            apply = partial(_with_weight, rule=rule)
            yield Slider(
                key,
                f"{title} weight λ",
                view.weights.get(rule, size),
                (size / 30, size * 30),
                apply,
                "log",
                follows=None if rule in view.weights else default,
            )
            if rule in view.weights:
                yield Button(
                    f"{key}.reset",
                    f"Back to the {default} weight",
                    partial(_with_weight, value=None, rule=rule),
                )


def _with_overlay(scene: Scene, shown: bool, rule: str) -> Scene:
    others = tuple(each for each in scene.view.overlays if each != rule)
    return scene.with_view(overlays=(*others, rule) if shown else others)


def _with_weight(scene: Scene, value: float | None, rule: str) -> Scene:
    if value is not None and value < 0:
        raise InputError(f"a weight must not be negative, but is {value:g}")
    others = {name: weight for name, weight in scene.view.weights.items() if name != rule}
    return scene.with_view(weights=others if value is None else others | {rule: value})


def compared(scene: Scene) -> Scene:
    """The classic comparison switched on, or all overlays switched off."""
    return scene.with_view(overlays=() if scene.view.overlays else ("map", "soft", "ridge"))


def pinned(scene: Scene) -> Scene:
    if scene.mode != "1-D":
        raise InputError("only the curves of a 1-D scene can be pinned")
    problem, pins = scene.problem, scene.view.pins
    if len(pins) >= MOST_PINS:
        raise InputError(f"there is room for {MOST_PINS} pins; remove one first")
    return scene.with_view(
        pins=(*pins, Pin(f"{problem.estimator().prior.title}, σ = {problem.noise:.3g}", problem))
    )


def pin_controls(scene: Scene) -> Iterator[Control]:
    def replace(scene: Scene, name: str | None, index: int) -> Scene:
        pins = scene.view.pins
        renamed = () if name is None else (Pin(name, pins[index].problem),)
        return scene.with_view(pins=pins[:index] + renamed + pins[index + 1 :])

    if scene.view.pins:
        yield Heading("pins", "Pinned curves")
    for k, pin in enumerate(scene.view.pins):
        yield Text(
            f"pin.{k}",
            f"Name of pin {k + 1}",
            pin.name,
            partial(replace, index=k),
            partial(replace, name=None, index=k),
        )


@lru_cache(maxsize=4)
def answer(question: Question, a: float, noise: float) -> Answer:
    if question.table:
        y, estimates = np.array(question.table).T
        return prior_for_rule(y, estimates, noise, a)
    return prior_for_penalty(question.penalty, noise, question.weight, question.shape, a)


def question_controls(scene: Scene) -> Iterator[Control]:
    question = scene.view.question
    yield Heading("reverse", "Is it an MMSE rule?")
    entries = {"None": partial(Scene.with_view, question=None)}
    entries |= {
        each.title: partial(Scene.with_view, question=Question(name)) for name, each in PENALTIES.items()
    }
    selected = (
        "None" if question is None else _OWN_RULE if question.table else PENALTIES[question.penalty].title
    )
    yield Choice("reverse.penalty", "Penalty", selected, entries)
    if question is None:
        return

    def change(scene: Scene, value: float, field: str) -> Scene:
        changes: dict[str, Any] = {field: value}
        return scene.with_view(question=checked(dataclasses.replace(question, **changes)))

    if not question.table:
        yield Slider(
            "reverse.weight", "Weight λ", question.weight, (0.02, 20), partial(change, field="weight"), "log"
        )
        if shape := PENALTIES[question.penalty].shape:
            value = shape.default if question.shape is None else question.shape
            yield Slider(
                "reverse.shape", shape.label, value, shape.limits, partial(change, field="shape"), "log"
            )
    yield Note("reverse.answer", "")
    yield Readout("reverse.gap", "The nearest prior")
    yield Button("reverse.load", "Load the nearest prior", with_nearest_prior)


def with_nearest_prior(scene: Scene) -> Scene:
    problem, question = scene.problem, scene.view.question
    assert question
    return scene.with_problem(prior=answer(question, problem.A, problem.noise).prior)


def checked(question: Question) -> Question:
    if not question.table:
        PenaltyRule(question.penalty, 1.0, question.weight, question.shape)
    return question
