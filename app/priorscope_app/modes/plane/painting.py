"""The brush, the eraser and the smoother on a 2-D prior."""

from collections.abc import Callable, Sequence

import numpy as np

from priorscope import Atoms, Mixture, Painted, Prior
from priorscope.arrays import Array
from priorscope.editing import Canvas
from priorscope_app.scene.gesture import Gesture, Pointer, Stage, Step

# A stroke's density, as a share of the darkest shade on screen.
_BRUSH_STRENGTH = 0.7
_CONVERTED = "Erasing and smoothing work on a grid of cells over the view. Undo brings the exact prior back."

WeightedParts = list[tuple[float, Prior]]


def stepped(stage: Stage, parts: Sequence[tuple[float, Prior]]) -> Step:
    ink = sum(weight for weight, _ in parts)
    mixed = Mixture.of([(weight / ink, part) for weight, part in parts]) if len(parts) > 1 else None
    scene = stage.scene.with_problem(prior=mixed or (parts[0][1] if parts else None))
    return Step(scene.with_ranges({axis: stage.ranges[axis] for axis in stage.axes}))


def parts_of(stage: Stage) -> WeightedParts:
    prior = stage.scene.problem.prior
    return list(prior.parts()) if prior else []


def sides(stage: Stage) -> list[Array]:
    """The mirror repeats a stroke across the upright axis."""
    return [np.array([sign, 1.0]) for sign in ((1, -1) if stage.toolbox.mirror else (1,))]


def _canvas(stage: Stage) -> tuple[Canvas, WeightedParts]:
    """The painting that the prior holds or else a fresh one, and the prior's other parts."""
    parts, across, up = parts_of(stage), stage.ranges["z1"], stage.ranges["z2"]
    for index, (weight, part) in enumerate(parts):
        if isinstance(part, Painted):
            canvas = Canvas.of(part, weight, across, up)
            if canvas.covers(across, up):
                return canvas, parts[:index] + parts[index + 1 :]
    return Canvas.over(across, up), parts


def _stroke(
    stage: Stage, start: Pointer, canvas: Canvas, rest: WeightedParts, apply: Callable[[Array], Array]
) -> Callable[[Pointer], Step]:
    """`apply` turns how much the stroke has covered each cell into the new masses."""
    covered, last = np.zeros_like(canvas.masses), np.array(start)
    radius = stage.toolbox.brush * stage.pixel[0]

    def move(to: Pointer) -> Step:
        nonlocal last
        for side in sides(stage):
            np.maximum(covered, canvas.footprint(side * last, side * to, radius), out=covered)
        last = np.array(to)
        masses = apply(covered)
        painting = canvas.holding(masses).painting()
        return stepped(stage, [*rest, (float(masses.sum()), painting)] if painting else rest)

    return move


def brush(stage: Stage, start: Pointer) -> Gesture:
    canvas, rest = _canvas(stage)
    dose = _BRUSH_STRENGTH * stage.ranges["density"][1] * canvas.spacing**2
    return Gesture(
        "Paint", _stroke(stage, start, canvas, rest, lambda covered: canvas.masses + dose * covered)
    )


def _flattened(stage: Stage) -> tuple[Canvas, tuple[str, str] | None]:
    canvas, rest = _canvas(stage)
    if not rest:
        return canvas, None
    flat = canvas.plus(Mixture.of(rest), sum(weight for weight, _ in rest))
    return flat.rounded(), ("The prior is now a painting", _CONVERTED)


def erase(stage: Stage, start: Pointer) -> Gesture:
    canvas, notice = _flattened(stage)
    return Gesture(
        "Erase",
        _stroke(stage, start, canvas, [], lambda covered: canvas.masses * np.maximum(1 - 4 * covered, 0)),
        notice,
    )


def smooth(stage: Stage, start: Pointer) -> Gesture:
    canvas, notice = _flattened(stage)
    change = canvas.blurred(stage.toolbox.brush * stage.pixel[0] / 2) - canvas.masses
    return Gesture(
        "Smooth",
        _stroke(stage, start, canvas, [], lambda covered: canvas.masses + np.sqrt(covered) * change),
        notice,
    )


def place_atom(stage: Stage, _: Pointer) -> Gesture:
    """A new atom weighs as much as those already there."""
    parts = parts_of(stage)
    atoms = [(weight, part) for weight, part in parts if isinstance(part, Atoms)]
    others = [each for each in parts if not isinstance(each[1], Atoms)]
    points = np.vstack([np.empty((0, 2)), *(part.points for _, part in atoms)])
    masses = np.concatenate([[], *(weight * part.weights / part.weights.sum() for weight, part in atoms)])
    weights = np.append(masses, np.full(len(sides(stage)), masses.mean() if atoms else 0.25))

    def move(to: Pointer) -> Step:
        placed = Atoms(points=np.vstack([points, *(side * to for side in sides(stage))]), weights=weights)
        return stepped(stage, [*others, (float(weights.sum()), placed)])

    return Gesture("Place an atom", move)
