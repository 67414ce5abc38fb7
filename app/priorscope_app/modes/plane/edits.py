"""Edits of a 2-D scene's noise, measurement and probe."""

import numpy as np
from numpy.typing import ArrayLike

from priorscope import InputError
from priorscope.arrays import Array, covariance_factor, floats
from priorscope_app.modes.plane.draws import flanks
from priorscope_app.scene.problems import MatrixProblem, as_matrix, with_entry
from priorscope_app.scene.scene import ChoiceOfH, Scene

_SPARE_ROWS = np.array([[1.0, 0], [0, 1], [1, 1]])


def problem_in(scene: Scene) -> MatrixProblem:
    assert isinstance(scene.problem, MatrixProblem)
    return scene.problem


def matrix_of(scene: Scene) -> Array:
    return np.array(problem_in(scene).A)


def noise_cov_of(scene: Scene) -> Array:
    return np.array(problem_in(scene).noise_cov)


def check(scene: Scene) -> None:
    dimension = matrix_of(scene).shape[1]
    if dimension == 1:
        raise InputError("panels show a 1-D prior under one measurement only; use the report or Python")
    if dimension != 2:
        raise InputError(f"panels show 1-D and 2-D priors, and this one has dimension {dimension}")


def shown_h(scene: Scene) -> ChoiceOfH:
    """The view's choice, or the squared distance where heavy tails leave no convex one."""
    completion = scene.problem.estimator().completion
    is_withheld = scene.view.h == "convex" and completion and not completion.offers_convex
    return "squared" if is_withheld else scene.view.h


def with_noise_cov(scene: Scene, cov: Array) -> Scene:
    covariance_factor("the noise covariance Σ", cov)
    return scene.with_problem(noise_cov=as_matrix(cov))


def noise_level(scene: Scene) -> float:
    """The geometric mean of the noise's standard deviations."""
    return float(np.exp(np.log(np.diag(noise_cov_of(scene))).mean() / 2))


def with_noise_level(scene: Scene, level: float) -> Scene:
    if level <= 0:
        raise InputError(f"the noise must be positive, not {level:g}")
    return with_noise_cov(scene, noise_cov_of(scene) * (level / noise_level(scene)) ** 2)


def with_entries_of_A(scene: Scene, where: tuple[int, ...], value: ArrayLike) -> Scene:
    return scene.with_problem(A=as_matrix(with_entry(matrix_of(scene), where, value)))


def with_rows(scene: Scene, count: int) -> Scene:
    """Rows are dropped from the end. New ones get noise of their own, at the present level."""
    A, cov, probe = matrix_of(scene), noise_cov_of(scene), probe_of(scene)
    kept = min(count, len(A))
    spare = _SPARE_ROWS[kept:count].copy()
    if kept == 1 and count > 1 and A[0].any():
        spare[0] = -A[0, 1] + 0.0, A[0, 0]
    grown = noise_level(scene) ** 2 * np.eye(count)
    grown[:kept, :kept] = cov[:kept, :kept]
    probe = np.append(probe[:kept], spare @ np.linalg.pinv(A) @ probe)
    ranges = {axis: span for axis, span in scene.view.ranges.items() if axis in ("z1", "z2")}
    scene = scene.with_problem(A=as_matrix(np.vstack([A[:kept], spare])), noise_cov=as_matrix(grown))
    return scene.with_view(probe=tuple(probe.tolist()), ranges=ranges)


def probe_of(scene: Scene) -> Array:
    A = matrix_of(scene)
    if scene.view.probe and len(scene.view.probe) == len(A):
        return np.array(scene.view.probe)
    marks = landmarks(scene)
    return floats(A @ (marks.min(axis=0) + 0.7 * np.ptp(marks, axis=0)))


def landmarks(scene: Scene) -> Array:
    prior = scene.problem.prior
    return prior.outline().landmarks if prior else np.array([[-3.0, -3], [3, 3]])


def section_of(scene: Scene) -> Array:
    """The two ends, as rows, of the line along which φ is plotted."""
    if scene.view.section:
        return np.array(scene.view.section)
    if "phi" in scene.view.surfaces and scene.problem.prior:
        return flanks(scene.problem.prior)
    marks = landmarks(scene)
    return floats(marks.min(axis=0) + np.ptp(marks, axis=0) * np.array([[0.03, 0.42], [0.97, 0.62]]))
