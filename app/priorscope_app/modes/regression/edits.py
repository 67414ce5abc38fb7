"""Reading and changing the regression in a scene."""

import dataclasses
from typing import Any

import numpy as np

from priorscope import InputError, MultivariateGaussian, Prior
from priorscope.priors import Profile
from priorscope_app.io.gallery import gallery
from priorscope_app.scene.dataset import Dataset, Study
from priorscope_app.scene.problems import Matrix, MatrixProblem, as_matrix
from priorscope_app.scene.scene import Scene, View, regression_scene


def study_of(scene: Scene) -> Study:
    assert isinstance(scene.problem, Study)
    return scene.problem


def with_design(scene: Scene, **changes: Any) -> Scene:
    """Axes are fitted afresh, since their units may have changed."""
    return scene.with_problem(design=dataclasses.replace(study_of(scene).design, **changes)).with_view(
        ranges={}
    )


def pair_of(scene: Scene) -> tuple[int, int]:
    """The two coefficients that are shown in a plane."""
    features = study_of(scene).design.terms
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


def usual_panels(scene: Scene) -> tuple[str, ...]:
    study = study_of(scene)
    if study.prior:
        second = "zeros" if Profile.of(study.prior).mass_at(0) else "posterior"
        return ("data", "coefficients", second) if study.is_toy else ("coefficients", second)
    if study.is_toy and study.design.shrinks_intercept:
        return "data", "posterior"
    return regression_scene(study).view.panels


def with_prior(scene: Scene, prior: Prior | None) -> Scene:
    """On each coefficient, or with None ridge again. Panels follow, unless the user has arranged them."""
    if study_of(scene).design.prior_cov and prior:
        scene = with_covariance(scene, None)
    changed = scene.with_problem(prior=prior)
    if scene.view.panels != usual_panels(scene) or scene.view.panels == usual_panels(changed):
        return changed
    return changed.with_view(panels=usual_panels(changed), maximised=None, hidden=())


def with_prior_of(scene: Scene, source: Scene) -> Scene:
    if source.problem.prior is None:
        raise InputError(f"the {source.mode} scene has no prior to put on the coefficients")
    return with_prior(scene, source.problem.prior)


def with_covariance(scene: Scene, matrix: Matrix | None) -> Scene:
    """A matrix makes the prior Gaussian. The evidence chooses s afresh, but a toy's holds still."""
    scene = with_prior(scene, None) if matrix else scene
    width = study_of(scene).prior_std if study_of(scene).is_toy else None
    return with_design(scene, prior_cov=matrix).with_problem(prior_std=width)


def without_data(scene: Scene) -> Scene:
    """The toy's points and the bundled examples are no one's own."""
    study = study_of(scene)
    design = study.design
    if study.is_toy or any(design.data == study_of(each.scene).design.data for each in gallery(study.mode)):
        return scene
    used = (*design.features, design.target)
    emptied = with_design(scene, data=Dataset(used, design.data.values[:0, : len(used)]), held_out=None)
    return emptied.with_problem(notes=()).withholding("rows")
