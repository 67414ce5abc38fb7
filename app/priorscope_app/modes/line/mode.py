"""The 1-D mode, as the rest of the app sees it."""

from priorscope_app.modes.line.controls import controls
from priorscope_app.modes.line.edits import remedy
from priorscope_app.modes.line.family import varied
from priorscope_app.modes.line.gestures import begin, handles
from priorscope_app.modes.line.panels.catalogue import PANELS
from priorscope_app.modes.line.panels.prior import thumbnail
from priorscope_app.modes.line.picture import picture
from priorscope_app.modes.line.primer import PRIMER
from priorscope_app.modes.line.report import recipe, report
from priorscope_app.modes.mode import EDITING, Mode
from priorscope_app.sampling.request import Effort

LINE = Mode(
    first_scene="bernoulli-gaussian",
    blank_scene="blank",
    panels=PANELS,
    picture=picture,
    controls=controls,
    begin=begin,
    handles=handles,
    report=report,
    recipe=recipe,
    thumbnail=thumbnail,
    primer=PRIMER,
    remedy=remedy,
    varied=varied,
    commands=EDITING
    | {"pen": "Pen", "spike": "Spike", "pin": "", "log_concave": "", "simulate": "", "try_it": ""},
    brushes=("smooth", "erase"),
    # A sweep has no pause in which overlays could catch up, and here they are affordable.
    sweep_effort=Effort.FULL,
)
