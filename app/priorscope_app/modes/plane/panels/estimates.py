"""Other estimates at the probe of a 2-D scene, and −log p_Z beside φ."""

import math
from collections.abc import Iterator

import numpy as np

from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark
from priorscope_app.modes.common_marks import look_of
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.gestures import handles
from priorscope_app.sampling.grids import contours
from priorscope_app.scene.comparing import PLANE_RULE_NAMES

_DEPTHS = np.array([0.5, 2, 4.5, 8])
_CORNERS = ((0, 1), (0, 0), (1, 1), (1, 0))


def rival_marks(frame: PlaneFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    """The estimates lie close together, so they are named in a key, in the corner that is most free."""
    if not frame.request.with_probe:
        return
    em = frame.request.em / min(frame.request.size)
    on_right, on_top = _freest_corner(frame, x, y)
    edge, inward = (1, -em) if on_right else (0, em)
    for row, (name, estimate) in enumerate(frame.rivals.items()):
        text = PLANE_RULE_NAMES[name] + (": not defined" if estimate is None else "")
        height = y.at(1 - (row + 0.8) * 1.25 * em if on_top else (row + 0.8) * 1.25 * em)
        places = np.array([[x.at(edge + 0.8 * inward), height], *([] if estimate is None else [estimate])]).T
        role, _, shape = look_of(name)
        yield Dots(places[0], places[1], role, shape, 0.85)
        if (text_width(text) + 1.5) * em < 1:
            yield Label(x.at(edge + 1.5 * inward), height, text, role, (edge, 0.5), backed=True)


def _freest_corner(frame: PlaneFrame, x: Axis, y: Axis) -> tuple[int, int]:
    """That farthest from the estimate and from the section's handles."""
    taken = [
        tuple(frame.probe.psi[:, 0].tolist()),
        *(each.at for each in handles(frame.scene, "phi", frame.ranges)),
    ]
    shares = [(x.share(across), y.share(up)) for across, up in taken]
    return max(_CORNERS, key=lambda corner: min(math.dist(corner, each) for each in shares))


def prior_contours(frame: PlaneFrame) -> Iterator[Mark]:
    if "map" in frame.scene.view.overlays and frame.density.any():
        depth = frame.density.max() / np.maximum(frame.density, frame.density.max() * 1e-30)
        yield Curve(*contours(frame.z_grid, np.log(depth), _DEPTHS), "map", 0.55, "dotted", "−log prior")
