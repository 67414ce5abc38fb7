"""Maps as surfaces, and the boxes that they are shown in."""

import dataclasses
from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, Interval, Mask
from priorscope_app.marks.marks import Axis, Dots, Panel, Region, Shade, Surface
from priorscope_app.marks.surface.projection import TALLEST_STEM
from priorscope_app.marks.surface.terrain import Field, Stencil
from priorscope_app.modes.mode import PanelKind
from priorscope_app.modes.plane import edits
from priorscope_app.modes.plane.draws import draws_from
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.prior import handle_marks
from priorscope_app.modes.plane.ranges import followed

_HEADROOM = 1.25
_LOWEST_CEILING = 2.0
_FLOOR_MARGIN = 1.04
# So much room may be left over before the box follows, so that a bump is seen to sink.
_SPARE_HEIGHT, _SPARE_FLOOR = 0.8, 0.25
_ROOM_FOR_STEMS = 2.5
_ABOUT = "D switches between a map and a surface, which you can turn."
_OF_THE_CHORD = " A convex φ never rises above the dashed chord, wherever you put its ends."


def or_surface(kind: PanelKind[PlaneFrame]) -> PanelKind[PlaneFrame]:
    """The same map, raised to a surface where the scene asks for that."""

    def draw(frame: PlaneFrame) -> Panel:
        panel = kind(frame)
        return _raised(panel, frame) if kind.name in frame.scene.view.surfaces and panel.bar else panel

    return dataclasses.replace(
        kind, draw=draw, about=f"{kind.about}\n\n{_ABOUT}{_OF_THE_CHORD * (kind.name == 'phi')}"
    )


def _raised(panel: Panel, frame: PlaneFrame) -> Panel:
    view, marks, section = frame.scene.view, list(panel.marks), None
    floor, height = (panel.x.span, panel.y.span), Axis("", (0, 1), scale="bare")
    if panel.key == "prior" and frame.scene.problem.prior and not panel.shade:
        panel = dataclasses.replace(panel, marks=(marks := [Shade(*np.zeros((2, 2, 2))), *marks]))
    if panel.shade and frame.scene.problem.prior:
        values, name = panel.shade.exact, f"{panel.key}_height"
        ideal = _HEIGHTS[panel.key](frame, panel)
        height = Axis(name, followed(frame.ranges, frame.request, name, ideal, 0, _SPARE_HEIGHT))
        floor = _floor(frame, panel, (height.span[0] <= values) & (values <= height.span[1]))
        if panel.key == "phi":
            section = edits.section_of(frame.scene)
            marks += [] if "section" in view.panels else handle_marks(frame, "phi")
    use = "Paint on its map." if panel.key == "prior" else "Drag the probe, or click to place it."
    hint = f"Drag to turn the surface, and scroll to change its height. {use} D shows the map."
    surface = Surface(floor, height, view.viewpoint, section)
    return dataclasses.replace(panel, marks=marks, surface=surface, hint=hint)


def _floor(frame: PlaneFrame, panel: Panel, in_box: Mask) -> tuple[Interval, Interval]:
    """The square of the map that the surface covers. Chosen ranges, as after painting, get all of it."""
    shares = np.linspace(0, 1, len(in_box))
    for wall in (mark for mark in panel.marks if isinstance(mark, Region) and mark.role == "wall"):
        in_box = in_box & ~Stencil(panel.x.share(wall.x), panel.y.share(wall.y))(shares, shares[:, None])
    names = [f"{panel.key}_{axis.name}" for axis in (panel.x, panel.y)]
    if {panel.x.name, panel.y.name} & set(frame.scene.view.ranges) or not in_box.any():
        in_box = np.ones_like(in_box)
    ends = np.array([shares[in_box.any(axis=k)][[0, -1]] for k in (0, 1)])
    half = min(float(np.ptp(ends, axis=1).max()) / 2 * _FLOOR_MARGIN + 0.02, 0.5)
    middles = ends.mean(axis=1).clip(half, 1 - half).tolist()
    across, up = (
        followed(
            frame.ranges, frame.request, name, (axis.at(mid - half), axis.at(mid + half)), 0, _SPARE_FLOOR
        )
        for name, axis, mid in zip(names, (panel.x, panel.y), middles, strict=True)
    )
    return across, up


def _quantile(panel: Panel, points: Array, share: float) -> float:
    """Of a map's values at those of the points that it shows, or else of all its values."""
    assert panel.shade
    values = np.nan_to_num(panel.shade.exact).clip(-1e30, 1e30)
    x, y = points[:, panel.holds(*points)]
    ranked = np.sort(Field(values)(panel.x.share(x), panel.y.share(y)) if len(x) else values, axis=None)
    return float(ranked[int(share * (len(ranked) - 1))])


def _draws(frame: PlaneFrame) -> Array:
    assert frame.scene.problem.prior
    return draws_from(frame.scene.problem.prior).T


def _midpoints(points: Array) -> Array:
    return (points + np.roll(points, 1, axis=1)) / 2


def _bowl(frame: PlaneFrame, panel: Panel) -> Interval:
    """Tall enough for what lies between the prior's mass. Any taller, and its sides would dwarf that."""
    draws = _draws(frame)
    peak = max(_quantile(panel, draws, 0.9), _quantile(panel, _midpoints(draws), 0.98))
    return 0, max(_HEADROOM * peak, _LOWEST_CEILING)


def _hills(frame: PlaneFrame, panel: Panel) -> Interval:
    """Deep enough for the valleys between the hills."""
    assert panel.shade
    top = float(panel.shade.exact.max())
    valley = _quantile(panel, _midpoints(frame.known.A @ _draws(frame)), 0.02)
    depth = max(_HEADROOM * (top - valley) + 3, 1e-9 * abs(top))
    return top - depth, top + depth / 40


def _density(frame: PlaneFrame, panel: Panel) -> Interval:
    """A pole must not flatten the rest. With atoms alone, the height is their mass."""
    assert panel.shade
    masses = [mark.values for mark in panel.marks if isinstance(mark, Dots) and mark.values is not None]
    if peak := float(panel.shade.exact.max()):
        peak = min(peak, 8 * _quantile(panel, _draws(frame), 0.5) or peak)
        return 0, peak * (_ROOM_FOR_STEMS if masses else 1.05)
    return 0, float(max(map(np.max, masses), default=TALLEST_STEM)) / TALLEST_STEM


_HEIGHTS: dict[str, Callable[[PlaneFrame, Panel], Interval]] = {
    "prior": _density,
    "log_evidence": _hills,
    "phi": _bowl,
    "objective": _bowl,
}
