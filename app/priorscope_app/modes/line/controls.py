"""The sidebar of a 1-D scene."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, Interval
from priorscope.line.profile import Profile
from priorscope_app.modes.prior_controls import Yardstick, prior_controls
from priorscope_app.scene.comparing import RULE_NAMES, overlay_controls, pin_controls, question_controls
from priorscope_app.scene.controls import (
    Ask,
    Choice,
    Control,
    Gallery,
    Heading,
    Menu,
    Readout,
    Slider,
    panel_toggle,
)
from priorscope_app.scene.prior_edits import with_added
from priorscope_app.scene.scene import Problem, Scene

_COMPONENTS: dict[str, Callable[[float, float], ps.Prior]] = {
    "Gaussian": lambda at, size: ps.Gaussian(mean=at, std=size),
    "Laplace": lambda at, size: ps.Laplace(loc=at, scale=size),
    "Student t": lambda at, size: ps.StudentT(df=3, loc=at, scale=size),
    "Generalized Gaussian": lambda at, size: ps.GeneralizedGaussian(shape=4, loc=at, scale=size),
    "Horseshoe": lambda at, size: ps.Horseshoe(loc=at, scale=size),
    "Exponential": lambda at, size: ps.Exponential(loc=at, scale=size),
    "Uniform": lambda at, size: ps.Uniform(low=at - size, high=at + size),
    "Spike": lambda at, _: ps.Atoms(points=np.array([at]), weights=np.ones(1)),
}


def scalars(problem: Problem) -> tuple[float, float]:
    """a and σ."""
    if isinstance(problem.A, tuple) or isinstance(problem.noise, tuple):
        raise ps.InputError("panels show a 1-D prior under one measurement only; use the report or Python")
    return problem.A, problem.noise


def probe_of(scene: Scene) -> float:
    if scene.view.probe and len(scene.view.probe) == 1:
        return scene.view.probe[0]
    a, _ = scalars(scene.problem)
    marks = _landmarks(scene)
    return a * float(marks[0] + 0.65 * (marks[-1] - marks[0]))


def controls(scene: Scene) -> Iterator[Control]:
    prior = scene.problem.prior
    yield Heading("choose", "Choose a prior")
    yield Gallery("gallery", "1-D")
    yield Ask("import", "From a table…", "import")
    yield Ask("formula", "From a formula…", "formula")
    a, noise = scalars(scene.problem)
    marks, yardstick = _landmarks(scene), _yardstick(scene)
    unit = _unit_of_y(scene)

    yield Heading("observation", "Observation  y = a z + b")
    hint = "The standard deviation of the noise b. From σ* upward, φ is convex."
    yield Slider("noise", "Noise σ", noise, noise_span(scene), with_noise, "log", hint)
    yield Slider(
        "gain", "Gain a", a, (-3, 3), lambda scene, value: scene.with_problem(A=value), hint="y = a z + b"
    )

    yield Heading("prior", f"Prior: {prior.title if prior else 'blank'}")
    if prior:
        yield from prior_controls(prior, yardstick)
    at = round(marks[-1] / yardstick.unit) * yardstick.unit
    add = partial(_with_new_component, at=at, size=yardstick.unit / 2)
    yield Menu("add", "Add a component", {name: partial(add, family=name) for name in _COMPONENTS})

    yield Heading("probe", "Probe")
    centre = a * yardstick.centre
    yield Slider(
        "probe.y",
        "Observed y",
        probe_of(scene),
        (centre - 10 * unit, centre + 10 * unit),
        lambda scene, value: scene.with_view(probe=(value,)),
        hint="Or drag in any panel but the prior's",
    )
    yield Readout("probe.values", "At the probe")

    yield Heading("errors", "Mean squared error")
    yield Readout("errors.table", "Errors")
    yield Heading("overlays", "Overlay on ψ and φ")
    yield from overlay_controls(scene, RULE_NAMES, yardstick.unit, "tuned")
    yield from pin_controls(scene)
    yield Heading("show", "More panels")
    yield panel_toggle(scene, "errors", "Errors against noise")
    yield panel_toggle(scene, "noise_map", "Failure against noise")
    yield panel_toggle(scene, "phase", "Phase diagram of σ*")
    if "phase" in scene.view.panels and (chosen := phase_slider(scene)):
        sliders = {f"{k + 1}. {each.label}": each for k, each in enumerate(_prior_sliders(scene))}
        entries = {name: partial(Scene.with_view, phase_parameter=each.key) for name, each in sliders.items()}
        yield Choice(
            "phase.parameter",
            "Against",
            next(name for name, each in sliders.items() if each.key == chosen.key),
            entries,
        )
    yield from question_controls(scene)


def _landmarks(scene: Scene) -> Array:
    return Profile.of(scene.problem.prior).landmarks if scene.problem.prior else np.array([-4.0, 4.0])


def _yardstick(scene: Scene) -> Yardstick:
    marks = _landmarks(scene)
    return Yardstick.of(marks[0], marks[-1], scalars(scene.problem)[1])


def _unit_of_y(scene: Scene) -> float:
    a = abs(scalars(scene.problem)[0])
    return _yardstick(scene).unit * (1.0 if 0.01 < a < 100 or not a else 10.0 ** int(np.round(np.log10(a))))


def noise_span(scene: Scene) -> Interval:
    return 0.01 * _unit_of_y(scene), 30 * _unit_of_y(scene)


def _prior_sliders(scene: Scene) -> list[Slider]:
    prior = scene.problem.prior
    return (
        [each for each in prior_controls(prior, _yardstick(scene)) if isinstance(each, Slider)]
        if prior
        else []
    )


def phase_slider(scene: Scene) -> Slider | None:
    """The one chosen, or else the first that does more than move the whole prior."""
    sliders = _prior_sliders(scene)
    chosen = [each for each in sliders if each.key == scene.view.phase_parameter]
    telling = [each for each in sliders if each.key not in ("prior.loc", "prior.mean")]
    return next(iter(chosen or telling), None)


def with_noise(scene: Scene, noise: float) -> Scene:
    if noise <= 0:
        raise ps.InputError(f"the noise must be positive, not {noise:g}")
    return scene.with_problem(noise=noise)


def _with_new_component(scene: Scene, family: str, at: float, size: float) -> Scene:
    return with_added(scene, _COMPONENTS[family](at, size))
