"""The sidebar and the gestures of a regression."""

import dataclasses
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from priorscope import InputError, MultivariateGaussian
from priorscope.arrays import Array, Interval
from priorscope_app.document.controls import (
    Ask,
    Button,
    Choice,
    Control,
    Heading,
    Menu,
    Note,
    Readout,
    Slider,
    Toggle,
)
from priorscope_app.document.dataset import Dataset, Study
from priorscope_app.document.gallery import gallery
from priorscope_app.document.gesture import Gesture, Handle, Pointer, Stage, Step
from priorscope_app.document.scene import Problem, Scene, View, as_matrix

BEST = "largest evidence"
_MOST_LISTED = 60
_MOST_POINTS_LISTED = 8


def study_of(scene: Scene) -> Study:
    assert scene.regression
    return scene.regression


def with_study(scene: Scene, **changes: Any) -> Scene:
    return dataclasses.replace(scene, regression=dataclasses.replace(study_of(scene), **changes))


def with_design(scene: Scene, **changes: Any) -> Scene:
    """Axes are fitted afresh, since their units may have changed."""
    return with_study(scene, design=dataclasses.replace(study_of(scene).design, **changes)).with_view(
        ranges={}
    )


def pair_of(scene: Scene) -> tuple[int, int]:
    """The two features whose coefficients are shown in a plane."""
    features = study_of(scene).design.features
    first, second = scene.view.pair or ("", "")
    if first != second and first in features and second in features:
        return features.index(first), features.index(second)
    return 0, min(1, len(features) - 1)


def controls(scene: Scene) -> Iterator[Control]:
    study = study_of(scene)
    design, names = study.design, study.design.data.names
    yield Heading("data", "Data")
    yield Ask("data.open", "Open a table…", "import")
    yield Menu(
        "data.examples",
        "Examples",
        {entry.title: partial(lambda _, e: e.scene, e=entry) for entry in gallery("Regression")},
    )
    yield Note("data.notes", "")
    yield Choice(
        "data.target",
        "Target",
        design.target,
        {name: partial(_with_target, name=name) for name in names[: 20 * _MOST_LISTED]},
    )
    yield Toggle(
        "intercept", "Fit an intercept", design.intercept, lambda scene, on: with_design(scene, intercept=on)
    )
    hint = "Put the prior on features of unit variance. Coefficients are still given in their own units."
    yield Toggle("standardize", "Standardise the features", design.standardize, _with_standardising, hint)
    yield from _widths(study)
    yield Heading("inequality", "Ridge against least squares")
    yield Readout("regression.inequality", "Misfit, penalty and objective")
    if len(design.features) == 2:
        yield Button("carry", "Try any prior in 2-D", carried)
    if len(design.features) > 2:
        chosen = [design.features[k] for k in pair_of(scene)]
        for k, label in enumerate(("Contours across", "Contours up")):
            entries = {
                name: partial(_with_pair, name=name, place=k) for name in design.features[: 20 * _MOST_LISTED]
            }
            yield Choice(f"pair.{k}", label, chosen[k], entries)
    if is_editable(study):
        yield from _point_controls(scene)
        return
    yield Heading("features", "Features")
    if len(names) > _MOST_LISTED:
        yield Note("features.many", f"{len(design.features)} features: choose them when you open the table.")
        return
    for k, name in enumerate(names):
        if name != design.target:
            yield Toggle(f"feature.{k}", name, name in design.features, partial(_with_feature, name=name))


def _point_controls(scene: Scene) -> Iterator[Control]:
    """The toy's points by keyboard."""
    points, _ = study_of(scene).design.columns()

    def apply(scene: Scene, value: float, where: tuple[int, ...]) -> Scene:
        moved = points.copy()
        moved[where] = value
        return _holding(scene, moved)

    yield Heading("points", "Points")
    yield Button("points.add", "Add a point", partial(_holding, points=np.vstack([points, [0, 0]])))
    if len(points):
        yield Button("points.remove", "Remove the last point", partial(_holding, points=points[:-1]))
    for (row, axis), value in np.ndenumerate(points[-_MOST_POINTS_LISTED:]):
        where = (row + max(len(points) - _MOST_POINTS_LISTED, 0), axis)
        yield Slider(
            f"point.{where}",
            f"{'xy'[axis]}{where[0] + 1}",
            float(value),
            (-5, 5),
            partial(apply, where=where),
            is_compact=True,
        )


def _widths(study: Study) -> Iterator[Control]:
    design, spreads = study.design, study.design.data.spreads
    size = spreads[design.target]
    width = size / (
        1 if design.standardize else float(np.median([spreads[name] for name in design.features]))
    )
    width = 1.0 if design.prior_cov else width
    yield Heading("widths", "Noise and prior")
    for key, label, field, typical in (
        ("noise", "Noise ν", "noise_std", size / 10),
        ("width", "Prior width s", "prior_std", width / 3),
    ):
        value: float | None = getattr(study, field)
        span = (float(f"{typical / 100:.0e}"), float(f"{typical * 100:.0e}"))
        yield Slider(
            key,
            label,
            value or typical,
            span,
            partial(_with_width, field=field),
            "log",
            follows=None if value else BEST,
        )
    if study.noise_std or study.prior_std:
        yield Button(
            "widths.reset", f"Back to the {BEST}", partial(with_study, noise_std=None, prior_std=None)
        )
    yield Ask(
        "covariance", f"Prior covariance: {'your matrix' if design.prior_cov else 's² I'}…", "covariance"
    )


def _with_width(scene: Scene, value: float, field: str) -> Scene:
    if not value > 0:
        raise InputError(f"a width must be positive, not {value:g}")
    return with_study(scene, **{field: value})


def _with_standardising(scene: Scene, on: bool) -> Scene:
    return with_study(with_design(scene, standardize=on), prior_std=None)


def _with_target(scene: Scene, name: str) -> Scene:
    design = study_of(scene).design
    features = tuple(design.target if each == name else each for each in design.features)
    cov = design.prior_cov if features == design.features else None
    return with_study(
        with_design(scene, target=name, features=features, prior_cov=cov), noise_std=None, prior_std=None
    )


def _with_feature(scene: Scene, used: bool, name: str) -> Scene:
    """A covariance loses the feature's row and column, or gains uncorrelated ones."""
    design = study_of(scene).design
    features = tuple(
        each for each in design.data.names if (used if each == name else each in design.features)
    )
    cov = None
    if design.prior_cov:
        grown = np.pad(design.prior_cov, (0, 1))
        grown[-1, -1] = np.diag(design.prior_cov).mean()
        order = [(*design.features, name).index(each) for each in features]
        cov = as_matrix(grown[np.ix_(order, order)])
    return with_design(scene, features=features, prior_cov=cov)


def _with_pair(scene: Scene, name: str, place: int) -> Scene:
    pair = [study_of(scene).design.features[k] for k in pair_of(scene)]
    pair[place], pair[1 - place] = name, pair[place] if pair[1 - place] == name else pair[1 - place]
    return scene.with_view(pair=tuple(pair), ranges={})


def carried(scene: Scene) -> Scene:
    """All rows reduce to one observation: the least-squares estimate, with covariance ν²(XᵀX)⁻¹."""
    study = study_of(scene)
    model, fit = study.design.model(), study.fit()
    prior = MultivariateGaussian(mean=np.zeros(2), cov=model.prior_cov(fit))
    lengths = np.linalg.norm(model.R, axis=0)
    if model.rank == 2 and np.linalg.cond(model.R / lengths) < 1e6:
        inverse = np.linalg.inv(model.R[:2])
        A, noise, y = np.eye(2), fit.noise_std**2 * inverse @ inverse.T, fit.ols.coefficients
    else:
        A, y = model.R[:2] / (lengths.max() or 1), model.reduced_y[:2] / (lengths.max() or 1)
        noise = (fit.noise_std / (lengths.max() or 1)) ** 2 * np.eye(len(A))
    view = View(probe=tuple(y.tolist()), overlays=("least_squares",), keeps_measurement=True)
    return Scene(Problem(prior, as_matrix(noise), as_matrix(A)), view)


def begin(stage: Stage, at: Pointer) -> Gesture | None:
    study = study_of(stage.scene)
    if stage.panel == "data" and is_editable(study):
        return _dragging_point(stage, len(study.design.data.values), "Add a point")
    if stage.axes[0] == "weight":
        noise = study.fit().noise_std

        def move(to: Pointer) -> Step:
            weight = 10 ** float(np.clip(to.x, *stage.ranges["weight"]))
            return Step(with_study(stage.scene, noise_std=noise, prior_std=noise / weight**0.5))

        return Gesture("Set the weight", move)
    return None


def is_editable(study: Study) -> bool:
    return study.is_toy and len(study.design.data.names) == 2


def handles(scene: Scene, panel: str, _: Mapping[str, Interval]) -> list[Handle]:
    study = study_of(scene)
    if panel != "data" or not is_editable(study):
        return []
    points, _complete = study.design.columns()
    return [
        Handle(
            Pointer(*point),
            partial(_dragging_point, index=k, label="Move a point"),
            partial(lambda stage, k: _with_points(stage, np.delete(points, k, axis=0)), k=k),
            is_drawn=False,
        )
        for k, point in enumerate(points.tolist())
    ]


def _dragging_point(stage: Stage, index: int, label: str) -> Gesture:
    points, _ = study_of(stage.scene).design.columns()
    return Gesture(
        label, lambda to: Step(_with_points(stage, np.vstack([points[:index], to, points[index + 1 :]])))
    )


def _holding(scene: Scene, points: Array) -> Scene:
    design = study_of(scene).design
    return with_design(scene, data=Dataset((*design.features, design.target), points))


def _with_points(stage: Stage, points: Array) -> Scene:
    return _holding(stage.scene, points).with_ranges({axis: stage.ranges[axis] for axis in stage.axes})
