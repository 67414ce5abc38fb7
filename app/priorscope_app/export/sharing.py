"""The scene that travels inside a figure. The user's own data stay behind unless they ask."""

import json

from priorscope.scene_file import stamped
from priorscope_app.io.files import scene_to_json
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.scene import Scene


def stamp_of(scene: Scene) -> str:
    shared = scene if scene.view.figure.with_data else _without_data(scene)
    return stamped(json.dumps(scene_to_json(shared)).encode())


def _without_data(scene: Scene) -> Scene:
    if scene.view.samples:
        scene = scene.with_view(samples=()).withholding("samples")
    if scene.view.question and scene.view.question.table:
        scene = scene.with_view(question=None).withholding("rule")
    return MODES[scene.mode].without_data(scene)
