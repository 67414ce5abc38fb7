"""The toy example's points."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array
from priorscope_app.modes.regression.edits import study_of
from priorscope_app.scene.controls import Button, Control, Heading, Slider
from priorscope_app.scene.dataset import Dataset, Study
from priorscope_app.scene.problems import with_entry
from priorscope_app.scene.scene import Scene

_MOST_LISTED = 8


def with_points(scene: Scene, points: Array) -> Scene:
    """A prior comes before the data, so widths that were left to the evidence now stay where they are."""
    study = study_of(scene)
    design, (noise, width) = study.design, _present_widths(study)
    data = Dataset((*design.features, design.target), points)
    return scene.with_problem(design=replace(design, data=data), noise_std=noise, prior_std=width)


def _present_widths(study: Study) -> tuple[float, float]:
    with suppress(InputError):
        if not (fit := study.fit()).boundary:
            return fit.noise_std, fit.prior_std
    return study.noise_std or 1.0, study.prior_std or 1.0


def point_controls(scene: Scene) -> Iterator[Control]:
    """For the keyboard."""
    points, _ = study_of(scene).design.columns()

    def apply(scene: Scene, value: float, where: tuple[int, ...]) -> Scene:
        return with_points(scene, with_entry(points, where, value))

    yield Heading("points", "Points")
    yield Button("points.add", "Add a point", partial(with_points, points=np.vstack([points, [0, 0]])))
    if len(points):
        yield Button("points.remove", "Remove the last point", partial(with_points, points=points[:-1]))
        yield Button("points.clear", "Remove all points", partial(with_points, points=points[:0]))
    for (row, axis), value in np.ndenumerate(points[-_MOST_LISTED:]):
        where = (row + max(len(points) - _MOST_LISTED, 0), axis)
        label, move = f"{'xy'[axis]}{where[0] + 1}", partial(apply, where=where)
        yield Slider(f"point.{where}", label, float(value), (-5, 5), move, is_compact=True)
