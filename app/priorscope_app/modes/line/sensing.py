"""Many unknowns from a scene's prior, measured by y = aAz + b with a random Gaussian A."""

import dataclasses
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from priorscope import InputError, Prior, recovery_threshold, sensing_errors
from priorscope.arrays import Interval
from priorscope.priors import Profile
from priorscope.sensing import RECOVERING, StateEvolution
from priorscope_app.modes.line.edits import problem_in, with_noise
from priorscope_app.scene.controls import Ask, Button, Control, Readout, Slider
from priorscope_app.scene.gesture import GRAB_PIXELS, Gesture, Pointer, Stage, Step
from priorscope_app.scene.scene import Scene
from priorscope_app.scene.sensing import RATIOS

DECODERS = {
    "bayes": "message passing",
    "convex": "convex bound",
    "soft": "lasso",
    "ridge": "ridge",
    "least_squares": "least squares",
    "sparse_oracle": "sparse oracle",
}
USUAL_RATIOS = (RATIOS[0], 1.5)
_RING_HEIGHT = 0.94


class Measurements(NamedTuple):
    """As the engine has them, with the gain divided out."""

    prior: Prior
    ratio: float
    noise_std: float

    @classmethod
    def of(cls, scene: Scene) -> "Measurements":
        problem = problem_in(scene)
        if obstacle := why_no_limit(scene):
            raise InputError(obstacle)
        assert problem.prior
        return cls(problem.prior, scene.view.sensing.ratio, measurement_noise(scene) / abs(problem.A))


def why_no_limit(scene: Scene) -> str:
    """Short enough for a small panel. Empty if there is one."""
    problem = problem_in(scene)
    if problem.prior is None:
        return "the canvas is blank"
    if not problem.A:
        return "a must not be zero"
    variance = Profile.of(problem.prior).moments[1]
    return (
        "one atom leaves no error"
        if not variance
        else ""
        if variance < np.inf
        else "the prior has no variance"
    )


def measurement_noise(scene: Scene) -> float:
    noise, pair = problem_in(scene).noise, scene.view.sensing.amounts_to
    return pair[0] if pair and pair[1] == noise else noise


@lru_cache(maxsize=4)
def evolution(prior: Prior, noise_std: float) -> StateEvolution:
    return StateEvolution(prior, noise_std)


def effective_noise(scene: Scene) -> float:
    """Of the denoising to which message passing reduces the problem, in the units of y."""
    prior, ratio, noise = Measurements.of(scene)
    return (
        abs(problem_in(scene).A) * evolution(prior, noise).effective_noise("bayes", np.array([ratio])).item()
    )


def exact_errors(measurements: Measurements) -> dict[str, float]:
    return sensing_errors(*measurements)


def sensing_facts(scene: Scene) -> dict[str, Any]:
    if obstacle := why_no_limit(scene):
        return {"many_unknowns": f"no limits: {obstacle}"}
    measurements, noise, gain = Measurements.of(scene), measurement_noise(scene), problem_in(scene).A
    errors = exact_errors(measurements)
    amounts_to = float(np.sqrt(noise**2 + gain**2 * errors["bayes"] / measurements.ratio))
    return {
        "many_unknowns": {"ratio": measurements.ratio, "noise_std": noise, "effective_noise": amounts_to},
        "sensing_errors": errors,
        "recovery_thresholds": {rule: recovery_threshold(measurements.prior, rule) for rule in RECOVERING},
    }


def with_sensing(scene: Scene, **changes: Any) -> Scene:
    return scene.with_view(sensing=dataclasses.replace(scene.view.sensing, **changes))


def with_ratio(scene: Scene, ratio: float) -> Scene:
    return with_sensing(scene, ratio=ratio)


def at_effective_noise(scene: Scene) -> Scene:
    """The other panels then show the φ that message passing ends on, and this one stays as it is."""
    noise = float(f"{effective_noise(scene):.3g}")
    return with_sensing(with_noise(scene, noise), amounts_to=(measurement_noise(scene), noise))


def _at_measurement_noise(scene: Scene) -> Scene:
    return with_sensing(with_noise(scene, measurement_noise(scene)), amounts_to=None)


def ring(scene: Scene, errors: Interval) -> Pointer:
    """Where a click sets the noise: at the top of the ratio's line."""
    return Pointer(scene.view.sensing.ratio, errors[0] + _RING_HEIGHT * (errors[1] - errors[0]))


def ratio_gesture(stage: Stage, start: Pointer) -> Gesture | None:
    scene = stage.scene
    if why_no_limit(scene):
        return None
    if stage.pixels_between(ring(scene, stage.ranges[stage.axes[1]]), start) <= 1.5 * GRAB_PIXELS:
        return Gesture("Set the noise", lambda _: Step(at_effective_noise(scene)))

    def move(to: Pointer) -> Step:
        ratio = np.clip(np.clip(to.x, *stage.ranges["ratio"]), *RATIOS)
        return Step(with_ratio(scene, round(float(ratio), 3)))

    return Gesture("Set the ratio", move)


def sensing_controls(scene: Scene) -> Iterator[Control]:
    hint = "Measurements for each unknown. Or drag in the panel."
    yield Slider(
        "ratio", "Ratio δ", scene.view.sensing.ratio, USUAL_RATIOS, with_ratio, hint=hint, can_vary=False
    )
    if why_no_limit(scene):
        return
    yield Readout("sensing.table", "Errors for each unknown")
    yield Button("sensing.noise", "Set the noise to τ", at_effective_noise)
    if (noise := measurement_noise(scene)) != problem_in(scene).noise:
        yield Button("sensing.back", f"Back to σ = {noise:g}", _at_measurement_noise)
    yield Ask("try_it", "Try it", "try_it")
