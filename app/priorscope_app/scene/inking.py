"""Drawing over a panel without touching what it shows."""

import math

from priorscope_app.scene.gesture import Gesture, Pointer, Stage, Step
from priorscope_app.scene.scene import Scene
from priorscope_app.scene.teaching import InkStroke

_LEAST_PIXELS = 2


def inking(stage: Stage) -> Gesture:
    points: list[Pointer] = []
    # A tenth of a pixel is enough, and keeps files short.
    digits = [1 - math.floor(math.log10(size)) for size in stage.pixel]

    def move(to: Pointer) -> Step:
        if not points or stage.pixels_between(points[-1], to) >= _LEAST_PIXELS:
            points.append(to)
        rounded = tuple((round(float(x), digits[0]), round(float(y), digits[1])) for x, y in points)
        return Step(stage.scene.with_view(ink=(*stage.scene.view.ink, InkStroke(stage.panel, rounded))))

    return Gesture("Ink", move)


def without_ink(scene: Scene) -> Scene:
    return scene.with_view(ink=())
