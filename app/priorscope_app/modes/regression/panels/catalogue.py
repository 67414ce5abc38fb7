"""The panels of a regression, in the order of the menus."""

from priorscope_app.modes.mode import by_name
from priorscope_app.modes.regression.panels.coefficients import coefficients_panel, zeros_panel
from priorscope_app.modes.regression.panels.contours import contours_panel
from priorscope_app.modes.regression.panels.data import data_panel
from priorscope_app.modes.regression.panels.posterior import posterior_panel
from priorscope_app.modes.regression.panels.weights import evidence_panel, leave_one_out_panel, path_panel

PANELS = by_name(
    data_panel,
    posterior_panel,
    coefficients_panel,
    zeros_panel,
    contours_panel,
    path_panel,
    evidence_panel,
    leave_one_out_panel,
)
