"""A scene from something of the user's own, with notes on how that was read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import priorscope as ps
from priorscope.arrays import Array
from priorscope.priors import Profile
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem, as_matrix
from priorscope_app.scene.scene import Scene, View

_MOST_SAMPLES_SHOWN = 1500


class Imported(NamedTuple):
    scene: Scene
    notes: Sequence[str] = ()


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def scene_for(prior: ps.Prior, noise: float, samples: Array | None = None) -> Scene:
    shown = (
        ()
        if samples is None
        else as_matrix(samples[np.random.default_rng(0).permutation(len(samples))[:_MOST_SAMPLES_SHOWN]])
    )
    if prior.dimension == 1:
        return Scene(ScalarProblem(prior, noise), View(samples=shown))
    return Scene(
        MatrixProblem(prior, as_matrix(noise**2 * np.eye(2)), as_matrix(np.eye(2))),
        View(samples=shown, h="convex", as_samples=True, surfaces=("phi",)),
    )


def modest_noise(prior: ps.Prior) -> float:
    return two_digits(Profile.of(prior).span / 14)


def from_formula(expression: str, low: float | None = None, high: float | None = None) -> Imported:
    prior = ps.Formula(expression=expression.strip(), low=low, high=high)
    return Imported(scene_for(prior, modest_noise(prior)))
