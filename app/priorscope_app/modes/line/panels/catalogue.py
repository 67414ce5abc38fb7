"""The panels of a 1-D scene, in the order of the menus."""

from priorscope_app.modes.line.panels.curves import CURVE_PANELS
from priorscope_app.modes.line.panels.errors import errors_panel
from priorscope_app.modes.line.panels.log_prior import log_prior_panel
from priorscope_app.modes.line.panels.noise_map import noise_map_panel
from priorscope_app.modes.line.panels.phase import phase_panel
from priorscope_app.modes.line.panels.prior import prior_panel
from priorscope_app.modes.line.panels.sensing import sensing_panel, trial_panel
from priorscope_app.modes.line.panels.simulation import simulation_panel
from priorscope_app.modes.mode import by_name

PANELS = by_name(
    prior_panel,
    *CURVE_PANELS,
    log_prior_panel,
    errors_panel,
    noise_map_panel,
    phase_panel,
    simulation_panel,
    sensing_panel,
    trial_panel,
)
