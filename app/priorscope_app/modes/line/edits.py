"""Reading and changing a 1-D scene."""

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, Interval
from priorscope.editing import nearest_log_concave
from priorscope.priors import Profile
from priorscope_app.modes.prior_controls import Yardstick, prior_controls
from priorscope_app.scene.controls import Ask, Slider
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene


def problem_in(scene: Scene) -> ScalarProblem:
    assert isinstance(scene.problem, ScalarProblem)
    return scene.problem


def probe_of(scene: Scene) -> float:
    if scene.view.probe and len(scene.view.probe) == 1:
        return scene.view.probe[0]
    marks = landmarks(scene)
    return problem_in(scene).A * float(marks[0] + 0.65 * (marks[-1] - marks[0]))


def landmarks(scene: Scene) -> Array:
    return Profile.of(scene.problem.prior).landmarks if scene.problem.prior else np.array([-4.0, 4.0])


def yardstick_of(scene: Scene) -> Yardstick:
    marks = landmarks(scene)
    return Yardstick.of(marks[0], marks[-1], problem_in(scene).noise)


def unit_of_y(scene: Scene) -> float:
    a = abs(problem_in(scene).A)
    return yardstick_of(scene).unit * (1.0 if 0.01 < a < 100 or not a else 10.0 ** int(np.round(np.log10(a))))


def noise_span(scene: Scene) -> Interval:
    return 0.01 * unit_of_y(scene), 30 * unit_of_y(scene)


def prior_sliders(scene: Scene) -> list[Slider]:
    prior = scene.problem.prior
    return (
        [each for each in prior_controls(prior, yardstick_of(scene)) if isinstance(each, Slider)]
        if prior
        else []
    )


def phase_slider(scene: Scene) -> Slider | None:
    """The one chosen, or else the first that does more than move the whole prior."""
    sliders = prior_sliders(scene)
    chosen = [each for each in sliders if each.key == scene.view.phase_parameter]
    telling = [each for each in sliders if each.key not in ("prior.loc", "prior.mean")]
    return next(iter(chosen or telling), None)


def made_log_concave(scene: Scene) -> Scene:
    if scene.problem.prior is None:
        raise ps.InputError("the canvas is blank")
    return scene.with_problem(prior=nearest_log_concave(scene.problem.prior))


def remedy(scene: Scene) -> Ask | None:
    """Offered for a drawing, whose failure may be only the hand's."""
    parts = scene.problem.prior.parts() if scene.problem.prior else ()
    is_drawn = any(isinstance(part, ps.Drawn) for _, part in parts)
    return Ask("remedy", "Make it log-concave", "log_concave") if is_drawn else None


def with_noise(scene: Scene, noise: float) -> Scene:
    if noise <= 0:
        raise ps.InputError(f"the noise must be positive, not {noise:g}")
    return scene.with_problem(noise=noise)


def observation_sliders(scene: Scene) -> list[Slider]:
    problem = problem_in(scene)
    hint = "The standard deviation of the noise b. From σ* upward, φ is convex."
    return [
        Slider("noise", "Noise σ", problem.noise, noise_span(scene), with_noise, "log", hint),
        Slider(
            "gain", "Gain a", problem.A, (-3, 3), lambda scene, a: scene.with_problem(A=a), hint="y = a z + b"
        ),
    ]


def probe_slider(scene: Scene) -> Slider:
    centre, unit = problem_in(scene).A * yardstick_of(scene).centre, unit_of_y(scene)
    return Slider(
        "probe.y",
        "Observed y",
        probe_of(scene),
        (centre - 10 * unit, centre + 10 * unit),
        lambda scene, value: scene.with_view(probe=(value,)),
        hint="Or drag in any panel but the prior's",
    )
