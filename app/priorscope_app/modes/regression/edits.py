"""Reading and changing the regression in a scene."""

import dataclasses
from typing import Any

import numpy as np

from priorscope import MultivariateGaussian
from priorscope.arrays import Array
from priorscope_app.io.gallery import gallery
from priorscope_app.scene.dataset import Dataset, Study
from priorscope_app.scene.problems import MatrixProblem, as_matrix
from priorscope_app.scene.scene import Scene, View


def study_of(scene: Scene) -> Study:
    assert isinstance(scene.problem, Study)
    return scene.problem


def with_design(scene: Scene, **changes: Any) -> Scene:
    """Axes are fitted afresh, since their units may have changed."""
    return scene.with_problem(design=dataclasses.replace(study_of(scene).design, **changes)).with_view(
        ranges={}
    )


def pair_of(scene: Scene) -> tuple[int, int]:
    """The two features whose coefficients are shown in a plane."""
    features = study_of(scene).design.features
    first, second = scene.view.pair or ("", "")
    if first != second and first in features and second in features:
        return features.index(first), features.index(second)
    return 0, min(1, len(features) - 1)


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
    view = View(
        probe=tuple(y.tolist()),
        overlays=("least_squares",),
        keeps_measurement=True,
        h="convex",
        surfaces=("phi",),
        as_samples=True,
    )
    return Scene(MatrixProblem(prior, as_matrix(noise), as_matrix(A)), view)


def is_editable(study: Study) -> bool:
    return study.is_toy and len(study.design.data.names) == 2


def with_points(scene: Scene, points: Array) -> Scene:
    design = study_of(scene).design
    return with_design(scene, data=Dataset((*design.features, design.target), points))


def without_data(scene: Scene) -> Scene:
    """The toy's points and the bundled examples are no one's own."""
    study = study_of(scene)
    design = study.design
    if study.is_toy or any(design.data == study_of(each.scene).design.data for each in gallery(study.mode)):
        return scene
    used = (*design.features, design.target)
    emptied = with_design(scene, data=Dataset(used, design.data.values[:0, : len(used)]), held_out=None)
    return emptied.with_problem(notes=()).withholding("rows")
