"""Zoom, pan, fit, and the choice of panels."""

from collections.abc import Iterable, Mapping

from priorscope import InputError
from priorscope.arrays import Interval
from priorscope_app.scene.gesture import Gesture, Pointer, Stage, Step
from priorscope_app.scene.scene import MOST_PANELS, Scene, is_showable

# Axes that start at zero by their nature.
_GROUNDED = ("density",)
# Axes that span a slider.
_FIXED = ("parameter", "row", "draws", "")


def zoomed(stage: Stage, at: Pointer, factors: tuple[float, float]) -> Scene:
    ranges = {}
    for axis, centre, factor in zip(stage.axes, at, factors, strict=True):
        # Several turns of the wheel can arrive before the next frame does.
        low, high = stage.scene.view.ranges.get(axis, stage.ranges[axis])
        pivot = 0 if axis in _GROUNDED else centre
        if factor != 1:
            ranges[axis] = (pivot + (low - pivot) * factor, pivot + (high - pivot) * factor)
    return _showing(stage.scene, ranges)


def pan(stage: Stage, start: Pointer) -> Gesture:
    def move(to: Pointer) -> Step:
        ranges = {
            axis: (stage.ranges[axis][0] + before - now, stage.ranges[axis][1] + before - now)
            for axis, before, now in zip(stage.axes, start, to, strict=True)
            if axis not in _GROUNDED
        }
        return Step(_showing(stage.scene, ranges))

    return Gesture("Pan", move)


def fitted(scene: Scene, axes: Iterable[str]) -> Scene:
    freed = set(axes)
    return scene.with_view(
        ranges={axis: span for axis, span in scene.view.ranges.items() if axis not in freed}
    )


def maximised(scene: Scene, panel: str) -> Scene:
    """Or restored, if a panel is maximised already."""
    return scene.with_view(maximised=None if scene.view.maximised else panel)


def swapped(scene: Scene, old: str, new: str) -> Scene:
    """One panel in place of another. If it is shown already, the two trade places."""
    panels = tuple({old: new, new: old}.get(each, each) for each in scene.view.panels)
    hidden = tuple(each for each in scene.view.hidden if each in panels)
    return scene.with_view(panels=panels, maximised=scene.view.maximised and new, hidden=hidden)


def with_panel(scene: Scene, shown: bool, panel: str) -> Scene:
    """With a panel added at the end, or removed."""
    view = scene.view
    panels = tuple(dict.fromkeys((*view.panels, panel))) if shown else _without(view.panels, panel)
    if not 1 <= len(panels) <= MOST_PANELS:
        raise InputError(f"there must be 1 to {MOST_PANELS} panels")
    return scene.with_view(panels=panels, maximised=None, hidden=_without(view.hidden, panel))


def moved(scene: Scene, panel: str, place: int) -> Scene:
    """With one panel at another place, counted from 0. Hidden ones are revealed in the new order."""
    if panel not in scene.view.panels:
        return scene
    others = _without(scene.view.panels, panel)
    panels = (*others[:place], panel, *others[place:])
    return scene.with_view(panels=panels, hidden=tuple(each for each in panels if each in scene.view.hidden))


def _without(panels: tuple[str, ...], panel: str) -> tuple[str, ...]:
    return tuple(each for each in panels if each != panel)


def covered(scene: Scene) -> Scene:
    """All panels but the first hidden, or all revealed if some are hidden already."""
    return scene.with_view(hidden=() if scene.view.hidden else scene.view.shown[1:])


def with_cover_toggled(scene: Scene, panel: str) -> Scene:
    hidden = set(scene.view.hidden) ^ {panel}
    return scene.with_view(hidden=tuple(each for each in scene.view.panels if each in hidden))


def with_next_revealed(scene: Scene) -> Scene:
    return scene.with_view(hidden=scene.view.hidden[1:])


def _showing(scene: Scene, ranges: Mapping[str, Interval]) -> Scene:
    ranges = {axis: span for axis, span in ranges.items() if axis not in _FIXED}
    return scene.with_ranges(ranges) if all(is_showable(*each) for each in ranges.items()) else scene
