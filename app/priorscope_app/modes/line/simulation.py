"""Drawing z from the prior, adding noise, and scoring each rule on the draws."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorscope import InputError, Prior
from priorscope.arrays import Array, floats
from priorscope.progress import tracked
from priorscope_app.modes.line.edits import problem_in
from priorscope_app.scene.controls import Ask, Button, Control, Readout, Slider
from priorscope_app.scene.navigation import swapped, with_panel
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import DERIVATION, MOST_DRAWS, Scene

_BATCH = 2000


class Draws(NamedTuple):
    z: Array
    y: Array


@lru_cache(maxsize=2)
def _signal_and_noise(prior: Prior, seed: int) -> tuple[Array, Array]:
    """All at once, so that a short run is the start of a long one, at any noise."""
    rng = np.random.default_rng(seed)
    return prior.sample(MOST_DRAWS, rng), rng.standard_normal(MOST_DRAWS)


def draws(problem: ScalarProblem, seed: int, part: slice) -> Draws:
    if problem.prior is None:
        raise InputError("the canvas is blank")
    z, noise = (each[part] for each in _signal_and_noise(problem.prior, seed))
    return Draws(z, problem.A * z + problem.noise * noise)


def last_draw(scene: Scene) -> Draws:
    view = scene.view
    return draws(problem_in(scene), view.seed, slice(view.draws - 1, view.draws))


def running_error(problem: ScalarProblem, seed: int, count: int, rule: str, weight: float | None) -> Array:
    """The rule's mean squared error over the first 1, 2, … `count` draws."""
    z, y = draws(problem, seed, slice(count))
    estimator = problem.estimator()

    def estimate(y: Array) -> Array:
        if rule == "mmse":
            return floats(estimator.psi(y))
        return estimator.comparison.rule(rule, weight).estimate(y / problem.A)

    estimates = np.concatenate([estimate(each) for each in tracked(np.array_split(y, 1 + count // _BATCH))])
    return floats(np.cumsum((estimates - z) ** 2) / np.arange(1, count + 1))


def with_draws(scene: Scene, count: float) -> Scene:
    """The probe goes to the last draw, so that every panel shows it being estimated."""
    if not 1 <= count <= MOST_DRAWS:
        raise InputError(f"the number of draws must be 1 to {MOST_DRAWS:,}, not {count:g}")
    scene = scene.with_view(draws=int(count))
    return scene.with_view(probe=(last_draw(scene).y.item(),)) if scene.problem.prior else scene


def started(scene: Scene) -> Scene:
    """At the first draw, and with other draws than the last run's."""
    problem_in(scene).estimator()
    view = scene.view
    if set(view.shown) == set(DERIVATION):
        # A seventh panel would shrink them all, and ψ⁻¹ only mirrors ψ.
        scene = swapped(scene, "psi_inverse", "simulation")
    elif "simulation" not in view.shown:
        scene = with_panel(scene, True, "simulation")
    return with_draws(scene.with_view(seed=view.seed + ("simulation" in view.panels)), 1)


def draws_slider(scene: Scene) -> Slider:
    hint = "How many times z is drawn, observed and estimated"
    return Slider(
        "draws", "Draws", scene.view.draws, (1, MOST_DRAWS), with_draws, "log", hint, can_vary=False
    )


def simulation_controls(scene: Scene) -> Iterator[Control]:
    yield Ask("simulate", "Simulate", "simulate")
    if "simulation" in scene.view.panels:
        yield draws_slider(scene)
        yield Readout("simulation.table", "Simulated errors")
        yield Button(
            "draws.next",
            "Draw one more",
            lambda scene: with_draws(scene, min(scene.view.draws + 1, MOST_DRAWS)),
        )
