"""The modes, and what is done alike in all of them."""

import dataclasses
from collections.abc import Sequence

from priorscope.priors import refuse_unknown
from priorscope_app.marks.labelling import uncluttered
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.line.mode import LINE
from priorscope_app.modes.plane.mode import PLANE
from priorscope_app.modes.regression.mode import REGRESSION
from priorscope_app.modes.teaching import taught
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem
from priorscope_app.scene.scene import Scene

MODES = {ScalarProblem.mode: LINE, MatrixProblem.mode: PLANE, Study.mode: REGRESSION}


def check_showable(scene: Scene) -> None:
    MODES[scene.mode].check(scene)
    refuse_unknown(
        "panel", {*scene.view.panels, *scene.view.shown}, MODES[scene.mode].panels, f"a {scene.mode} scene"
    )


def sliders(scene: Scene) -> dict[str, Slider]:
    return {each.key: each for each in MODES[scene.mode].controls(scene) if isinstance(each, Slider)}


def varied(scene: Scene, key: str, values: Sequence[float], names: Sequence[str] = ()) -> Scene:
    """With a curve for each value of that slider, or with no values without a family."""
    return MODES[scene.mode].varied(scene, key, values, names)


def picture(request: Request, cache: Cache | None = None) -> Picture:
    check_showable(request.scene)
    shown = MODES[request.scene.mode].picture(request, cache or Cache())
    panels = [uncluttered(each, request) for each in shown.panels]
    return taught(dataclasses.replace(shown, panels=panels), request.scene.view)
