"""The scene that travels inside a figure. The user's own data stay behind unless they ask."""

import json

from priorscope.scene_file import stamped
from priorscope_app.io.files import scene_to_json
from priorscope_app.io.gallery import gallery
from priorscope_app.modes.regression.edits import with_design, with_study
from priorscope_app.scene.dataset import Dataset
from priorscope_app.scene.scene import Scene


def stamp_of(scene: Scene, with_data: bool) -> str:
    return stamped(json.dumps(scene_to_json(scene if with_data else _without_data(scene))).encode())


def _without_data(scene: Scene) -> Scene:
    view, study = scene.view, scene.regression
    withheld = set(view.withheld)
    if view.samples:
        scene, withheld = scene.with_view(samples=()), withheld | {"samples"}
    if view.question and view.question.table:
        scene, withheld = scene.with_view(question=None), withheld | {"rule"}
    examples = [each.scene.regression.design.data for each in gallery("Regression") if each.scene.regression]
    if study and not study.is_toy and study.design.data not in examples:
        used = (*study.design.features, study.design.target)
        emptied = with_design(scene, data=Dataset(used, study.design.data.values[:0, : len(used)]))
        scene, withheld = with_study(emptied, notes=()), withheld | {"rows"}
    return scene.with_view(withheld=tuple(sorted(withheld)))
