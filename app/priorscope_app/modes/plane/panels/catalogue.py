"""The panels of a 2-D scene, in the order of the menus."""

from priorscope_app.modes.mode import by_name
from priorscope_app.modes.plane.panels.maps import coupling_panel, evidence_panel, objective_panel, phi_panel
from priorscope_app.modes.plane.panels.prior import prior_panel
from priorscope_app.modes.plane.panels.section import section_panel
from priorscope_app.modes.plane.panels.surfaces import or_surface
from priorscope_app.modes.plane.panels.warps import inverse_panel, psi_panel

PANELS = by_name(
    or_surface(prior_panel),
    or_surface(evidence_panel),
    psi_panel,
    inverse_panel,
    or_surface(phi_panel),
    or_surface(objective_panel),
    section_panel,
    coupling_panel,
)
