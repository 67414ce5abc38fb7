"""What differs between the window's modes, in one table."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from priorscope.arrays import Interval
from priorscope.priors.catalogue import refuse_unknown
from priorscope_app.marks.labelling import uncluttered
from priorscope_app.marks.marks import Label, Panel, Picture, Verdict
from priorscope_app.modes.line import controls as line_controls
from priorscope_app.modes.line import gestures as line_gestures
from priorscope_app.modes.line import picture as line_picture
from priorscope_app.modes.plane import controls as plane_controls
from priorscope_app.modes.plane import gestures as plane_gestures
from priorscope_app.modes.plane import picture as plane_picture
from priorscope_app.modes.regression import controls as regression_controls
from priorscope_app.modes.regression import edits as regression_edits
from priorscope_app.modes.regression import gestures as regression_gestures
from priorscope_app.modes.regression import picture as regression_picture
from priorscope_app.sampling.request import Request
from priorscope_app.scene.controls import Control, Slider
from priorscope_app.scene.gesture import Gesture, Handle, Pointer, Stage
from priorscope_app.scene.scene import Scene


@dataclass(frozen=True)
class Mode:
    first_scene: str
    panels: Collection[str]
    picture: Callable[[Request], Picture]
    controls: Callable[[Scene], Iterable[Control]]
    begin: Callable[[Stage, Pointer], Gesture | None]
    handles: Callable[[Scene, str, Mapping[str, Interval]], list[Handle]]
    check: Callable[[Scene], object]
    """Raises if the mode cannot show the scene."""


PANEL_TITLES = {
    "prior": "Prior",
    "log_evidence": "Log evidence",
    "psi": "Estimate ψ",
    "psi_inverse": "Inverse ψ⁻¹",
    "phi": "Penalty φ",
    "objective": "Objective",
    "psi_slope": "Slope ψ′",
    "variance": "Posterior variance",
    "score": "Score",
    "phi_slope": "Slope φ′",
    "phi_curvature": "Curvature φ″",
    "errors": "Errors against noise",
    "noise_map": "Failure against noise",
    "phase": "Phase diagram",
    "section": "φ along a line",
    "coupling": "Coupling",
    "data": "Data",
    "coefficients": "Coefficients",
    "contours": "Contours",
    "path": "Ridge path",
    "evidence": "Evidence",
    "leave_one_out": "Leave-one-out error",
}

MODES = {
    "1-D": Mode(
        "bernoulli-gaussian",
        line_picture.PANELS,
        line_picture.picture,
        line_controls.controls,
        line_gestures.begin,
        line_gestures.handles,
        lambda scene: line_controls.scalars(scene.problem),
    ),
    "2-D": Mode(
        "blobs",
        plane_picture.PANELS,
        plane_picture.picture,
        plane_controls.controls,
        plane_gestures.begin,
        plane_gestures.handles,
        plane_gestures.check,
    ),
    "Regression": Mode(
        "eight-features",
        regression_picture.PANELS,
        regression_picture.picture,
        regression_controls.controls,
        regression_gestures.begin,
        regression_gestures.handles,
        regression_edits.study_of,
    ),
}


def check_showable(scene: Scene) -> None:
    MODES[scene.mode].check(scene)
    refuse_unknown(
        "panel", {*scene.view.panels, *scene.view.shown}, MODES[scene.mode].panels, f"a {scene.mode} scene"
    )


def sliders(scene: Scene) -> dict[str, Slider]:
    return {each.key: each for each in MODES[scene.mode].controls(scene) if isinstance(each, Slider)}


def picture(request: Request) -> Picture:
    check_showable(request.scene)
    shown, hidden = MODES[request.scene.mode].picture(request), request.scene.view.hidden
    panels = [_covered(each) if each.key in hidden else uncluttered(each, request) for each in shown.panels]
    if any(each.key in hidden for each in panels):
        guess = Verdict("notice", "What will the hidden panels show?", "R or Page Down reveals the next.")
        marks = {
            key: {name: value for name, value in each.items() if name != "σ*"}
            for key, each in shown.slider_marks.items()
        }
        return Picture(panels, guess, shown.ranges, slider_marks=marks)
    return dataclasses.replace(shown, panels=panels)


def _covered(panel: Panel) -> Panel:
    question = Label(panel.x.at(0.5), panel.y.at(0.5), "?", anchor=(0.5, 0.5))
    return dataclasses.replace(panel, marks=[question], caption="")
