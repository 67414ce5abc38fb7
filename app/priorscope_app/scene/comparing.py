"""The part of the sidebar that compares ψ with other rules."""

from collections.abc import Iterator
from functools import partial

from priorscope import InputError
from priorscope.compare import RULES
from priorscope_app.scene.controls import Button, Control, Slider, Toggle
from priorscope_app.scene.scene import Scene

RULE_NAMES = {name: kind.title for name, kind in RULES.items()}
PLANE_RULE_NAMES = {"least_squares": "least squares"} | {
    name: kind.title for name, kind in reversed(RULES.items()) if kind.in_plane
}
WEIGHTED = {name: kind.weight_power for name, kind in RULES.items() if kind.weight_power is not None}
"""The rules that have a weight, and the power of z's unit that it carries."""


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
    """The rules that every mode has switched on, or all overlays switched off."""
    everywhere = tuple(name for name in RULES if name in PLANE_RULE_NAMES)
    return scene.with_view(overlays=() if scene.view.overlays else everywhere)
