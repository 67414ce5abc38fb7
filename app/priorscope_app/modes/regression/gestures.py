"""What the pointer does in the regression panels."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope_app.modes.regression.edits import is_editable, study_of
from priorscope_app.modes.regression.toy import with_points
from priorscope_app.scene.gesture import Gesture, Handle, Pointer, Stage, Step
from priorscope_app.scene.scene import Scene


def begin(stage: Stage, at: Pointer) -> Gesture | None:
    study = study_of(stage.scene)
    if stage.panel == "data" and is_editable(study):
        return _dragging_point(stage, len(study.design.data.values), "Add a point")
    if stage.axes[0] == "weight":
        noise = study.fit().noise_std

        def move(to: Pointer) -> Step:
            weight = 10 ** float(np.clip(to.x, *stage.ranges["weight"]))
            return Step(stage.scene.with_problem(noise_std=noise, prior_std=noise / weight**0.5))

        return Gesture("Set the weight", move)
    return None


def handles(scene: Scene, panel: str, _: Mapping[str, Interval]) -> list[Handle]:
    study = study_of(scene)
    if panel != "data" or not is_editable(study):
        return []
    points, _complete = study.design.columns()
    return [
        Handle(
            Pointer(*point),
            partial(_dragging_point, index=k, label="Move a point"),
            partial(lambda stage, k: _placed(stage, np.delete(points, k, axis=0)), k=k),
            is_drawn=False,
        )
        for k, point in enumerate(points.tolist())
    ]


def _dragging_point(stage: Stage, index: int, label: str) -> Gesture:
    points, _ = study_of(stage.scene).design.columns()
    return Gesture(
        label, lambda to: Step(_placed(stage, np.vstack([points[:index], to, points[index + 1 :]])))
    )


def _placed(stage: Stage, points: Array) -> Scene:
    return with_points(stage.scene, points).with_ranges({axis: stage.ranges[axis] for axis in stage.axes})
