"""Switching between maps and surfaces, and turning and scaling those."""

import math
from collections.abc import Iterable

from priorscope.arrays import Interval
from priorscope_app.scene.gesture import Gesture, Pointer, Step
from priorscope_app.scene.scene import SURFACES, TILTS, Scene, Viewpoint, is_showable

# For a drag across the whole of a panel.
_DEGREES = (220, 120)


def with_surfaces(scene: Scene, surfaces: Iterable[str] = (), maps: Iterable[str] = ()) -> Scene:
    chosen = {*scene.view.surfaces, *surfaces} - set(maps)
    return scene.with_view(surfaces=tuple(each for each in SURFACES if each in chosen))


def switched(scene: Scene, panel: str) -> Scene:
    """A map for a surface, or a surface for a map."""
    return with_surfaces(scene, [panel], {panel} & set(scene.view.surfaces))


def turned(scene: Scene, across: float, up: float) -> Scene:
    """As if the near side were pulled, by shares of the panel."""
    before = scene.view.viewpoint
    turn = math.remainder(before.turn - _DEGREES[0] * across, 360)
    tilt = min(max(before.tilt - _DEGREES[1] * up, TILTS[0]), TILTS[1])
    return scene.with_view(viewpoint=Viewpoint(round(turn, 2), round(tilt, 2)))


def turning(scene: Scene, start: Pointer) -> Gesture:
    """The pointer is in shares of the panel."""
    return Gesture("Turn", lambda to: Step(turned(scene, to.x - start.x, to.y - start.y)))


def with_height_scaled(scene: Scene, axis: str, shown: Interval, factor: float) -> Scene:
    """A box that starts at zero keeps its floor, and any other its top."""
    low, high = scene.view.ranges.get(axis, shown)
    span = (0, high * factor) if low == 0 else (high - (high - low) * factor, high)
    return scene.with_ranges({axis: span}) if is_showable(axis, span) else scene
