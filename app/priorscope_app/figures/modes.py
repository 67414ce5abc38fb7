"""What differs between the window's modes, in one table."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from priorscope.arrays import Interval
from priorscope.priors.catalogue import refuse_unknown
from priorscope_app.analysis.request import Request
from priorscope_app.document import line_controls, line_gestures
from priorscope_app.document.controls import Control
from priorscope_app.document.gesture import Gesture, Handle, Pointer, Stage
from priorscope_app.document.scene import Scene
from priorscope_app.figures import line_picture, line_prior
from priorscope_app.figures.marks import Panel, Picture


@dataclass(frozen=True)
class Mode:
    first_scene: str
    panels: Collection[str]
    picture: Callable[[Request], Picture]
    thumbnail: Callable[[Scene], Panel]
    controls: Callable[[Scene], Iterable[Control]]
    begin: Callable[[Stage, Pointer], Gesture | None]
    handles: Callable[[Scene, str, Mapping[str, Interval]], list[Handle]]


MODES = {
    "1-D": Mode(
        "bernoulli-gaussian",
        line_picture.PANELS,
        line_picture.picture,
        line_prior.thumbnail,
        line_controls.controls,
        line_gestures.begin,
        line_gestures.handles,
    ),
}


def check_panels(scene: Scene) -> None:
    refuse_unknown(
        "panel", {*scene.view.panels, *scene.view.shown}, MODES[scene.mode].panels, f"a {scene.mode} scene"
    )


def picture(request: Request) -> Picture:
    check_panels(request.scene)
    return MODES[request.scene.mode].picture(request)
