"""From a map with a `surface` to the flat marks that show it."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from priorscope.arrays import Array, Mask
from priorscope_app.marks.geometry import broken, segments
from priorscope_app.marks.labelling import apart
from priorscope_app.marks.layout import Box
from priorscope_app.marks.marks import Axis, Curve, Dash, Dots, Face, Label, Mark, Panel, Relief
from priorscope_app.marks.surface.cage import cage_marks, room_within
from priorscope_app.marks.surface.camera import Camera
from priorscope_app.marks.surface.scan import Scan
from priorscope_app.marks.surface.terrain import OVERSHOOT, STEP, UNIT_SQUARE, stepped, terrain_of
from priorscope_app.sampling.grids import contours

_MOST_PIXELS_ACROSS = 1800
_HATCH_SPACING = 0.65
_POST_SPACING = 0.5
_HATCH_SLOPES = {"failure": 1, "double failure": -1}
# The share of the box's height by which a curve must pass its chord to be shaded.
_CLEAR_RISE = 0.005
TALLEST_STEM = 0.85
_HIDDEN_DOT = 0.65


class Projection:
    """`flat` is what a renderer draws into `box`, whose shading is `pixels` across."""

    def __init__(self, panel: Panel, box: Box, pixels: float) -> None:
        assert panel.surface
        self._surface, self._box = panel.surface, box
        own_marks, key = _apart_from_key(panel.marks)
        self._camera = Camera.fitted(panel.surface.viewpoint, room_within(box, panel.surface.viewpoint))
        self._terrain = terrain_of(
            tuple(panel.marks), (panel.x, panel.y, panel.surface.height), panel.surface.floor
        )
        density = min(pixels, _MOST_PIXELS_ACROSS) / box.width
        self._scan = Scan(self._terrain, self._camera, (box.width, box.height), density)
        cage, lettering = cage_marks(self._camera, self._terrain.axes)
        marks = [
            *cage,
            *self._walls(in_front=False),
            Relief(self._scan.tones, self._scan.glass, bool(panel.shade and panel.shade.dark_is_low)),
            *self._lines(),
            *self._walls(in_front=True),
            *self._section(),
            *self._laid_on(own_marks),
            *self._key(key),
            *(each for each in lettering if not each.angle),
        ]
        x, y = Axis("", (0, box.width), scale="bare"), Axis("", (0, box.height), scale="bare")
        flat = apart(dataclasses.replace(panel, x=x, y=y, marks=marks, bar=None), box.width, box.height)
        self.flat = dataclasses.replace(
            flat, marks=[*flat.marks, *(each for each in lettering if each.angle)]
        )

    def place_of(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the map is shown, in shares of the box from its lower left corner."""
        across, up = self._camera.project(*self._standing(np.array([x]), np.array([y])))
        return across.item() / self._box.width, up.item() / self._box.height

    def point_at(self, across: float, up: float) -> tuple[float, float]:
        """The inverse of `place_of`. Beside the surface, it gives the nearest point on it."""
        a, b = self._scan.under(across * self._box.width, up * self._box.height) or (0.5, 0.5)
        return self._terrain.axes[0].at(a), self._terrain.axes[1].at(b)

    def _standing(self, x: Array, y: Array) -> Array:
        """Points of the map on the surface, or where it has left the box, on the box."""
        a, b = np.clip(self._terrain.shares(x, y), 0, 1)
        return np.array([a, b, self._terrain.height(a, b).clip(0, 1)])

    def _curve(
        self, line: Array, role: str, weight: float, dash: Dash = "solid", on_glass: bool = False
    ) -> Curve:
        """The parts of a line on the surface that can be seen."""
        line = _cut_to_box(line)
        return self._part(line, self._scan.sees(line, on_glass), role, weight, dash)

    def _part(self, line: Array, shown: Mask, role: str, weight: float, dash: Dash = "solid") -> Curve:
        return Curve(*broken(*self._camera.project(*line), shown[:-1] & shown[1:]), role, weight, dash)

    def _lines(self) -> Iterator[Curve]:
        terrain = self._terrain
        level_lines, rim = terrain.level_lines
        yield self._curve(level_lines, "contour", 0.22)
        count = max(round(self._camera.scale / _HATCH_SPACING), 14)
        for role in (each for each in _HATCH_SLOPES if each in terrain.outlines):
            yield self._curve(terrain.hatch(role, count, _HATCH_SLOPES[role]), "failure", 0.3)
        if "failure" in terrain.outlines:
            yield self._curve(terrain.boundary("failure"), "failure", 0.5)
        yield self._curve(
            np.hstack([rim, np.full((3, 1), np.nan), self._folds()]), "contour", 0.45, on_glass=True
        )
        if "wall" in terrain.outlines:
            yield self._curve(terrain.boundary("wall"), "wall", 0.55, on_glass=True)

    def _folds(self) -> Array:
        """Where the line of sight grazes the surface."""
        camera, terrain = self._camera, self._terrain
        (along_a, along_b), (to_a, to_b) = terrain.slopes, camera.along_floor(0, 1)
        facing = (to_a * along_a + to_b * along_b) * camera.cos_tilt + camera.sin_tilt
        return terrain.draped(*contours(UNIT_SQUARE, facing, np.zeros(1)))

    def _walls(self, in_front: bool) -> Iterator[Mark]:
        """Panes beyond which the surface is infinite. The near ones are fainter."""
        if "wall" not in self._terrain.outlines:
            return
        a, b, _ = self._terrain.boundary("wall")
        side, _ = self._camera.turned(a, b)
        # The ring around a hole runs clockwise, so its near part runs to the left.
        is_near = np.diff(side) < 0
        (x, foot), (_, top) = (self._camera.project(a, b, np.full_like(a, h)) for h in (0, 1))
        for steps in _runs((is_near == in_front) & ~np.isnan(np.diff(side))):
            run = slice(steps.start, steps.stop + 1)
            pane = _between(x[run], foot[run], top[run], "guide", 0.12 if in_front else 0.4)
            yield from (pane, Curve(pane.x, pane.y, "guide" if in_front else "wall", 0.25))
        if not in_front and np.isfinite(top).any():
            # High up, and away from the key on the left.
            corner = np.nanargmax(top + 0.6 * x)
            yield Label(x[corner], min(top[corner], self._box.height - 1), "+∞", "wall", (0.5, 0))

    def _section(self) -> Iterator[Mark]:
        """The curve over a line, and its chord, which shows through the surface."""
        if self._surface.section is None:
            return
        x, y = self._surface.section.T
        line = self._terrain.draped(*stepped(*self._terrain.shares(x, y)))
        finite = np.flatnonzero(~np.isnan(line[2]))
        if len(finite) < 2:
            return
        line = line[:, finite[0] : finite[-1] + 1]
        chord = np.linspace(line[:, 0], line[:, -1], line.shape[1], axis=1)
        across, curve_y = self._camera.project(line[0], line[1], line[2].clip(0, 1))
        chord_y = self._camera.project(chord[0], chord[1], chord[2].clip(0, 1))[1]
        # A chord through the height at which the terrain was cut is not the true one.
        for run in _runs((line[2] > chord[2] + _CLEAR_RISE) & (chord[2].max() < OVERSHOOT)):
            yield _between(across[run], chord_y[run], curve_y[run], "failure_field", 0.35)
            posts = np.arange(run.start, run.stop, max(round(_POST_SPACING / STEP / self._camera.scale), 1))
            yield Curve(
                *segments(across[posts], chord_y[posts], across[posts], curve_y[posts]), "failure", 0.3
            )
        line, chord = _cut_to_box(line), _cut_to_box(chord)
        seen = self._scan.sees(line)
        yield self._part(line, ~np.isnan(line[2]), "ink", 0.3)
        yield self._part(line, seen, "ink", 0.95)
        yield self._part(chord, ~np.isnan(chord[2]), "ink", 0.8, "short dashes")

    def _laid_on(self, marks: list[Mark]) -> Iterator[Mark]:
        """The map's curves, dots and labels, laid on the surface."""
        dots = [mark for mark in marks if isinstance(mark, Dots)]
        heaviest = max((each.values.max() for each in dots if each.values is not None), default=1)
        for mark in marks:
            match mark:
                case Curve() if mark.role != "contour":
                    line = self._terrain.draped(*stepped(*self._terrain.shares(mark.x, mark.y)))
                    yield self._curve(line, mark.role, mark.weight, mark.dash)
                case Dots():
                    yield from self._dots(mark, heaviest)
                case Label() if mark.role != "wall":
                    x, y = self._camera.project(*self._standing(np.array([mark.x]), np.array([mark.y])))
                    yield dataclasses.replace(mark, x=x.item(), y=y.item())

    def _key(self, rows: list[tuple[Dots, Label]]) -> Iterator[Mark]:
        for row, (dots, label) in enumerate(rows):
            y = self._box.height - 0.9 - 1.25 * row
            yield dataclasses.replace(dots, x=np.array([1.0]), y=np.array([y]))
            yield dataclasses.replace(label, x=1.8, y=y, anchor=(0, 0.5))

    def _dots(self, dots: Dots, heaviest: float) -> Iterator[Mark]:
        """Masses stand on stems. The probe points up from over the top, and is small behind a hill."""
        a, b = self._terrain.shares(dots.x, dots.y)
        held = (np.abs(a - 0.5) <= 0.5) & (np.abs(b - 0.5) <= 0.5)
        a, b, h = points = self._standing(dots.x[held], dots.y[held])
        x, y = self._camera.project(a, b, h)
        if dots.values is not None:
            heads = self._camera.project(a, b, h + (1 - h) * TALLEST_STEM * dots.values[held] / heaviest)[1]
            yield Curve(*segments(x, y, x, heads), dots.role, 0.7)
            yield dataclasses.replace(dots, x=x, y=heads)
        elif dots.shape == "dot" and dots.role == "ink" and len(h) == 1 and h[0] == 1:
            yield dataclasses.replace(dots, x=x, y=y, shape="up")
        else:
            is_hidden = len(h) == 1 and not self._scan.sees(points).item()
            yield dataclasses.replace(dots, x=x, y=y, size=dots.size * (_HIDDEN_DOT if is_hidden else 1))


def _apart_from_key(marks: Sequence[Mark]) -> tuple[list[Mark], list[tuple[Dots, Label]]]:
    """A map's key must not be laid on the surface. A row of it is the first of some dots, and their label."""
    rest: list[Mark] = []
    key = []
    for mark in marks:
        if isinstance(mark, Label) and rest and isinstance(dots := rest[-1], Dots) and dots.role == mark.role:
            key.append((dots, mark))
            rest[-1] = dataclasses.replace(dots, x=dots.x[1:], y=dots.y[1:])
        else:
            rest.append(mark)
    return rest, key


def _cut_to_box(line: Array) -> Array:
    """Points beyond the top or the floor move along the line onto it, or else are dropped."""
    cut, limit = line.copy(), line[2].clip(0, 1)
    is_out = np.abs(line[2] - limit) > 1e-6
    cut[2, is_out] = np.nan
    step = np.flatnonzero(is_out[:-1] != is_out[1:])
    outer, inner = step + is_out[step + 1], step + is_out[step]
    share = (limit[outer] - line[2, inner]) / (line[2, outer] - line[2, inner])
    cut[:, outer] = line[:, inner] + share * (line[:, outer] - line[:, inner])
    return cut


def _runs(flags: Mask) -> Iterator[slice]:
    ends = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return (slice(start, end) for start, end in ends.tolist() if end - start > 1)


def _between(x: Array, low: Array, high: Array, role: str, opacity: float) -> Face:
    return Face(
        np.concatenate([x, x[::-1], x[:1]]), np.concatenate([low, high[::-1], low[:1]]), role, opacity
    )
