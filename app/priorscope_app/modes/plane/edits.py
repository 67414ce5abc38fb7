"""Edits of a 2-D scene's noise, measurement and probe."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope import InputError
from priorscope.arrays import Array, covariance_factor, floats
from priorscope.space.problem import outline_of
from priorscope_app.scene.scene import Scene, as_matrix

_SPARE_ROWS = np.array([[1.0, 0], [0, 1], [1, 1]])


class Spread(NamedTuple):
    """A covariance as standard deviations and correlations."""

    stds: Array
    correlation: Array

    @classmethod
    def of(cls, cov: Array) -> "Spread":
        stds = np.sqrt(np.diag(cov))
        return cls(stds, cov / np.outer(stds, stds))

    def with_entry(self, i: int, j: int, value: float) -> Array:
        """The covariance with one standard deviation, or one correlation, changed."""
        stds, correlation = self.stds.copy(), self.correlation.copy()
        if i != j:
            correlation[i, j] = correlation[j, i] = value
        elif value > 0:
            stds[i] = value
        else:
            raise InputError(f"a standard deviation must be positive, not {value:g}")
        return correlation * np.outer(stds, stds)


def principal_axes(cov: Array) -> Array:
    """Columns that are one standard deviation long."""
    variances, axes = np.linalg.eigh(cov)
    return floats(axes * np.sqrt(np.maximum(variances, 0)))


def with_axis(cov: Array, index: int, axis: Array) -> Array:
    """One principal axis moved. The other turns with it and keeps its length."""
    other_length = np.linalg.norm(principal_axes(cov)[:, 1 - index])
    length = max(float(np.linalg.norm(axis)), 1e-3 * float(other_length))
    along = axis / np.linalg.norm(axis) if axis.any() else np.array([1.0, 0])
    across = np.array([-along[1], along[0]])
    return floats(length**2 * np.outer(along, along) + other_length**2 * np.outer(across, across))


def with_noise_cov(scene: Scene, cov: Array) -> Scene:
    covariance_factor("the noise covariance Σ", cov)
    return scene.with_problem(noise=as_matrix(cov))


def noise_level(scene: Scene) -> float:
    """The geometric mean of the noise's standard deviations."""
    return float(np.exp(np.log(np.diag(scene.problem.noise)).mean() / 2))


def with_noise_level(scene: Scene, level: float) -> Scene:
    if level <= 0:
        raise InputError(f"the noise must be positive, not {level:g}")
    return with_noise_cov(scene, np.array(scene.problem.noise) * (level / noise_level(scene)) ** 2)


def with_entries_of_A(scene: Scene, where: tuple[int, ...], value: ArrayLike) -> Scene:
    A = np.array(scene.problem.A)
    A[where] = value
    return scene.with_problem(A=as_matrix(A))


def with_rows(scene: Scene, count: int) -> Scene:
    """Rows are dropped from the end. New ones get noise of their own, at the present level."""
    A, cov, probe = np.array(scene.problem.A), np.array(scene.problem.noise), probe_of(scene)
    kept = min(count, len(A))
    spare = _SPARE_ROWS[kept:count].copy()
    if kept == 1 and count > 1 and A[0].any():
        spare[0] = -A[0, 1] + 0.0, A[0, 0]
    grown = noise_level(scene) ** 2 * np.eye(count)
    grown[:kept, :kept] = cov[:kept, :kept]
    probe = np.append(probe[:kept], spare @ np.linalg.pinv(A) @ probe)
    ranges = {axis: span for axis, span in scene.view.ranges.items() if axis in ("z1", "z2")}
    scene = scene.with_problem(A=as_matrix(np.vstack([A[:kept], spare])), noise=as_matrix(grown))
    return scene.with_view(probe=tuple(probe.tolist()), ranges=ranges)


def probe_of(scene: Scene) -> Array:
    A = np.array(scene.problem.A)
    if scene.view.probe and len(scene.view.probe) == len(A):
        return np.array(scene.view.probe)
    marks = landmarks(scene)
    return floats(A @ (marks.min(axis=0) + 0.7 * np.ptp(marks, axis=0)))


def landmarks(scene: Scene) -> Array:
    prior = scene.problem.prior
    return outline_of(prior).landmarks if prior else np.array([[-3.0, -3], [3, 3]])


def section_of(scene: Scene) -> Array:
    """The two ends, as rows, of the line along which φ is plotted."""
    if scene.view.section:
        return np.array(scene.view.section)
    marks = landmarks(scene)
    return floats(marks.min(axis=0) + np.ptp(marks, axis=0) * np.array([[0.03, 0.42], [0.97, 0.62]]))
