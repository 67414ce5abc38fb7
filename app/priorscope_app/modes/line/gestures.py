"""Drawing on a 1-D prior, and moving its probe."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from priorscope import Cut, Mixture
from priorscope.arrays import LARGEST, Interval
from priorscope.editing import PiecewiseLinear, Sketch
from priorscope.priors import Density, Domain, Profile
from priorscope_app.modes.line.edits import phase_slider, with_noise
from priorscope_app.modes.line.sensing import ratio_gesture
from priorscope_app.scene.gesture import Gesture, Handle, Pointer, Stage, Step
from priorscope_app.scene.prior_edits import with_component, without_component
from priorscope_app.scene.scene import Scene

_MOST_HANDLES = 64
_SNAP_PIXELS = 4
# The pen settles onto the axis below the first height, and leaves it for a hump that reaches the second.
_SETTLING_PIXELS = (9, 18)


def begin(stage: Stage, at: Pointer) -> Gesture | None:
    if stage.panel == "prior":
        return {"pen": _pen, "spike": _new_spike, "smooth": _smooth, "erase": _erase}[stage.toolbox.tool](
            stage, at
        )
    if stage.panel == "sensing":
        return ratio_gesture(stage, at)
    if "noise" in stage.axes:
        return Gesture("Set the noise", partial(_noise_at, stage))
    if stage.axes[0] == "y":
        return Gesture("Move the probe", lambda to: Step(stage.scene.with_view(probe=(to.x,))))
    if stage.axes[0] == "z":
        return Gesture("Move the probe", partial(_probe_at_z, stage))
    return None


def handles(scene: Scene, panel: str, ranges: Mapping[str, Interval]) -> list[Handle]:
    """The heads of the spikes, and the peaks of a mixture's components."""
    prior = scene.problem.prior
    if panel != "prior" or prior is None:
        return []
    profile, top = Profile.of(prior), ranges["density"][1]
    found = [
        Handle(
            Pointer(z, min(mass / ranges["mass"][1], 0.97) * top),
            partial(_drag_spike, index=k),
            partial(_without_spike, index=k),
            is_drawn=False,
        )
        for k, (z, mass) in enumerate(zip(profile.spikes, profile.masses, strict=True))
    ]
    if isinstance(prior, Mixture) and len(prior.components) <= _MOST_HANDLES:
        for k, part in enumerate(prior.components):
            if isinstance(part, Density) and part.parameters() and not isinstance(part, Cut):
                centre = float(np.median(part.landmarks()))
                height = np.nan_to_num(np.exp(part.log_density(centre)))  # finite at a pole
                peak = prior.weights[k] / prior.weights.sum() * height
                at = Pointer(centre, float(np.clip(peak, 0.02 * top, 0.97 * top)))
                removed = partial(lambda stage, k: without_component(stage.scene, (k,)), k=k)
                found.append(Handle(at, partial(_drag_component, index=k, start=at), removed))
    return found


def _inked(stage: Stage, sketch: Sketch) -> Step:
    """Normalising the prior rescales the panel's axes by as much, so that nothing moves on screen."""
    # Erasing can leave only tails, fainter than any axis can be stretched to.
    tallest = max(stage.ranges[axis][1] for axis in ("density", "mass"))
    ink = sketch.mass if sketch.mass > tallest / LARGEST else 1.0
    ranges = {axis: (0.0, stage.ranges[axis][1] / ink) for axis in ("density", "mass")}
    scene = stage.scene.with_problem(prior=sketch.prior()).with_ranges({"z": stage.ranges["z"]} | ranges)
    return Step(scene, ink)


def _sides(stage: Stage) -> tuple[int, ...]:
    return (-1, 1) if stage.toolbox.mirror else (1,)


def _pen(stage: Stage, start: Pointer) -> Gesture:
    base = Sketch.of(stage.scene.problem.prior)
    stroke = PiecewiseLinear()
    last = start

    def on_canvas(at: Pointer) -> Pointer:
        z = float(np.clip(at.x, *stage.ranges["z"]))
        return Pointer(max(z if start.x >= 0 else -z, 0) if stage.toolbox.mirror else z, max(at.y, 0))

    def move(to: Pointer) -> Step:
        nonlocal stroke, last
        stroke = stroke.traced(on_canvas(last), on_canvas(to))
        last = to
        if len(stroke.z) < 2:
            return Step(stage.scene)
        line = stroke.settled(*(each * stage.pixel[1] for each in _SETTLING_PIXELS))
        sketch = base.drawn(line)
        return _inked(stage, sketch.drawn(line.mirrored()) if stage.toolbox.mirror else sketch)

    return Gesture("Draw", move)


def _erase(stage: Stage, start: Pointer) -> Gesture:
    base = Sketch.of(stage.scene.problem.prior)
    radius = stage.toolbox.brush * stage.pixel[0]
    low = high = start.x

    def move(to: Pointer) -> Step:
        nonlocal low, high
        low, high = min(low, to.x), max(high, to.x)
        sketch = base.erased((low - radius, high + radius))
        return _inked(
            stage, sketch.erased((-high - radius, -low + radius)) if stage.toolbox.mirror else sketch
        )

    return Gesture("Erase", move)


def _smooth(stage: Stage, start: Pointer) -> Gesture:
    sketch = Sketch.of(stage.scene.problem.prior)
    radius = 2 * stage.toolbox.brush * stage.pixel[0]
    last = start.x

    def move(to: Pointer) -> Step:
        nonlocal sketch, last
        end = float(np.clip(to.x, *stage.ranges["z"]))
        for centre in np.linspace(end, last, 1 + int(2 * abs(end - last) / radius), endpoint=False):
            for side in _sides(stage):
                sketch = sketch.smoothed(side * centre, radius)
        last = end
        return _inked(stage, sketch)

    return Gesture("Smooth", move)


def _placing_spike(stage: Stage, others: Sketch) -> Callable[[Pointer], Step]:
    """A spike follows the pointer, and vanishes below the axis."""

    def move(to: Pointer) -> Step:
        z = 0.0 if abs(to.x) < _SNAP_PIXELS * stage.pixel[0] else to.x
        mass = max(to.y, 0) / stage.ranges["density"][1] * stage.ranges["mass"][1]
        added = np.unique([side * z + 0.0 for side in _sides(stage)])
        masses = np.append(others.masses, np.full(len(added), mass))
        return _inked(
            stage, others.with_spikes(np.append(others.spikes, added)[masses > 0], masses[masses > 0])
        )

    return move


def _new_spike(stage: Stage, _: Pointer) -> Gesture:
    return Gesture("Place a spike", _placing_spike(stage, Sketch.of(stage.scene.problem.prior)))


def _other_than_spike(stage: Stage, index: int) -> Sketch:
    sketch = Sketch.of(stage.scene.problem.prior)
    kept = ~np.isin(sketch.spikes, [side * sketch.spikes[index] for side in _sides(stage)])
    return sketch.with_spikes(sketch.spikes[kept], sketch.masses[kept])


def _drag_spike(stage: Stage, index: int) -> Gesture:
    return Gesture("Move a spike", _placing_spike(stage, _other_than_spike(stage, index)))


def _without_spike(stage: Stage, index: int) -> Scene:
    return _inked(stage, _other_than_spike(stage, index)).scene


def _drag_component(stage: Stage, index: int, start: Pointer) -> Gesture:
    """Sideways moves the component. Upward narrows it, so that its peak follows the pointer."""
    mixture = stage.scene.problem.prior
    assert isinstance(mixture, Mixture)
    part = mixture.components[index]
    widths = [name for name, each in part.parameters().items() if each.domain is Domain.WIDTH]

    def move(to: Pointer) -> Step:
        stretch = start.y / max(to.y, start.y / 20)
        moved = part.replace(**{name: getattr(part, name) * stretch for name in widths})
        return Step(with_component(stage.scene, (index,), moved.shifted(np.array([to.x - start.x]))))

    return Gesture("Move a component", move)


def _noise_at(stage: Stage, to: Pointer) -> Step:
    """In the map of failure this also sets the probe, and in the phase diagram the parameter."""
    place = dict(zip(stage.axes, to, strict=True))
    scene = with_noise(stage.scene, float(f"{10 ** np.clip(place['noise'], *stage.ranges['noise']):.3g}"))
    if "y" in place:
        scene = scene.with_view(probe=(place["y"],))
    if "parameter" in place and (slider := phase_slider(scene)):
        value = 10 ** np.clip(to.x, -60, 60) if slider.scale == "log" else to.x
        scene = slider.apply(scene, slider.at(float(np.clip(slider.fraction(value), 0, 1))))
    return Step(scene)


def _probe_at_z(stage: Stage, to: Pointer) -> Step:
    estimator = stage.scene.problem.estimator()
    low, high = Profile.of(estimator.prior).support
    inset = min(stage.pixel[0] / 4, (high - low) / 4)
    y = float(estimator.psi_inverse(np.clip(to.x, low + inset, high - inset)))
    return Step(stage.scene.with_view(probe=(y,)) if np.isfinite(y) else stage.scene)
