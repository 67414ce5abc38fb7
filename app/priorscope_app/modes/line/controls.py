"""The sidebar of a 1-D scene."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import priorscope as ps
from priorscope_app.modes.line.edits import landmarks, observation_sliders, probe_slider, yardstick_of
from priorscope_app.modes.line.family_controls import with_family_controls
from priorscope_app.modes.line.panels.catalogue import PANELS
from priorscope_app.modes.line.question import question_controls
from priorscope_app.modes.line.simulation import simulation_controls
from priorscope_app.modes.line.wrong_prior import wrong_prior_controls
from priorscope_app.modes.mode import panel_switches
from priorscope_app.modes.prior_controls import prior_controls
from priorscope_app.scene.comparing import RULE_NAMES, overlay_controls
from priorscope_app.scene.controls import Ask, Control, Gallery, Heading, Menu, Readout
from priorscope_app.scene.prior_edits import with_added
from priorscope_app.scene.scene import Scene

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


def controls(scene: Scene) -> Iterator[Control]:
    return with_family_controls(scene, _controls(scene))


def _controls(scene: Scene) -> Iterator[Control]:
    prior = scene.problem.prior
    yield Heading("choose", "Choose a prior")
    yield Gallery("gallery", "1-D")
    yield Ask("import", "From a table…", "import")
    yield Ask("formula", "From a formula…", "formula")
    marks, yardstick = landmarks(scene), yardstick_of(scene)

    yield Heading("observation", "Observation  y = a z + b")
    yield from observation_sliders(scene)

    yield Heading("prior", f"Prior: {prior.title if prior else 'blank'}")
    if prior:
        yield from prior_controls(prior, yardstick)
    at = round(marks[-1] / yardstick.unit) * yardstick.unit
    add = partial(_with_new_component, at=at, size=yardstick.unit / 2)
    yield Menu("add", "Add a component", {name: partial(add, family=name) for name in _COMPONENTS})

    yield Heading("probe", "Probe")
    yield probe_slider(scene)
    yield Readout("probe.values", "At the probe")

    yield Heading("errors", "Mean squared error")
    yield Readout("errors.table", "Errors")
    yield from simulation_controls(scene)
    yield from wrong_prior_controls(scene)
    yield Heading("overlays", "Overlay on ψ and φ")
    yield from overlay_controls(scene, RULE_NAMES, yardstick.unit, "tuned")
    yield Heading("show", "More panels")
    yield from panel_switches(scene, PANELS)
    yield from question_controls(scene)


def _with_new_component(scene: Scene, family: str, at: float, size: float) -> Scene:
    return with_added(scene, _COMPONENTS[family](at, size))
