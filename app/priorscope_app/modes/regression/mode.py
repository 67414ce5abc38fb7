"""The regression mode, as the rest of the app sees it."""

from priorscope_app.modes.mode import Mode
from priorscope_app.modes.regression.controls import controls
from priorscope_app.modes.regression.edits import usual_panels, without_data
from priorscope_app.modes.regression.gestures import begin, handles
from priorscope_app.modes.regression.panels.catalogue import PANELS
from priorscope_app.modes.regression.picture import picture
from priorscope_app.modes.regression.primer import PRIMER
from priorscope_app.modes.regression.report import recipe, report

REGRESSION = Mode(
    first_scene="eight-features",
    blank_scene="toy-line",
    panels=PANELS,
    usual_panels=usual_panels,
    picture=picture,
    controls=controls,
    begin=begin,
    handles=handles,
    report=report,
    recipe=recipe,
    primer=PRIMER,
    commands={"covariance": "", "line_prior": ""},
    without_data=without_data,
    table_use="regression",
)
