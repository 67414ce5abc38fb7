"""The 2-D mode, as the rest of the app sees it."""

from priorscope_app.modes.mode import EDITING, Mode
from priorscope_app.modes.plane.controls import controls
from priorscope_app.modes.plane.edits import check
from priorscope_app.modes.plane.gestures import begin, handles
from priorscope_app.modes.plane.panels.catalogue import PANELS
from priorscope_app.modes.plane.panels.prior import thumbnail
from priorscope_app.modes.plane.picture import picture
from priorscope_app.modes.plane.primer import PRIMER
from priorscope_app.modes.plane.report import recipe, report
from priorscope_app.sampling.request import Effort

PLANE = Mode(
    first_scene="three-clusters",
    blank_scene="blank-plane",
    panels=PANELS,
    picture=picture,
    controls=controls,
    begin=begin,
    handles=handles,
    report=report,
    recipe=recipe,
    primer=PRIMER,
    thumbnail=thumbnail,
    commands=EDITING | {"pen": "Brush", "spike": "Atom", "play": "", "surface": ""},
    brushes=("pen", "smooth", "erase"),
    check=check,
    # Only σ* needs more, and no panel shows it.
    export_effort=Effort.FULL,
)
