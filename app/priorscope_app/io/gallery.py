"""The priors on offer."""

import json
from functools import cache
from typing import NamedTuple

from priorscope_app.io.files import open_scene
from priorscope_app.scene.scene import Scene
from priorscope_resources import resource


class Entry(NamedTuple):
    name: str
    title: str
    scene: Scene


def titles(shelf: str) -> dict[str, str]:
    """Of a mode's scenes, or of the lessons, in order."""
    return dict(json.loads(resource("gallery.json").read_bytes())[shelf])


@cache
def gallery(mode: str) -> tuple[Entry, ...]:
    return tuple(Entry(name, title, bundled(name)) for name, title in titles(mode).items())


def bundled(name: str) -> Scene:
    return open_scene(resource("scenes", f"{name}.json"))


def is_bundled(scene: Scene) -> bool:
    """Whether one click in the gallery brings the scene back."""
    return any(
        scene.problem == entry.scene.problem and scene.work() == entry.scene.work()
        for entry in gallery(scene.mode)
    )


def chosen(scene: Scene, entry: Entry) -> Scene:
    """The entry's problem and probe, seen through the present panels."""
    if scene.view.keeps_measurement:
        return scene.with_problem(prior=entry.scene.problem.prior).with_view(ranges={}, samples=())
    return Scene(entry.scene.problem, scene.view).with_view(
        ranges={}, samples=(), probe=entry.scene.view.probe
    )
