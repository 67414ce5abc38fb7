"""The box around a surface: its floor, its far sides, and its three axes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.layout import SMALL_SIZE, TICK_GAP, TICK_LENGTH, Box, text_width, ticks_along
from priorscope_app.marks.lettering import axis_label
from priorscope_app.marks.marks import Curve, Face, Label, Mark
from priorscope_app.marks.numerals import Ticks
from priorscope_app.marks.surface.camera import Camera
from priorscope_app.marks.surface.terrain import Axes
from priorscope_app.scene.scene import Viewpoint

_UNITS = np.eye(3)
# Where the floor's two axes meet, only the first has a label.
_CORNER_ROOM = 0.8
# Longer names run along their axes.
_SHORT_NAME = len("$z_1$")
_SHORTEST_WITH_TICKS = 2.2


def room_within(box: Box, viewpoint: Viewpoint) -> Box:
    """What the lettering leaves. An axis that is seen squarely needs more, having no corner to lie beside."""
    turn, tilt = math.radians(viewpoint.turn), math.radians(viewpoint.tilt)
    skew = min(abs(math.sin(turn)), abs(math.cos(turn)))
    beside = max(4.8 - 6 * skew, 3.0)
    below = max(3.4 - 0.25 * box.height * skew * math.sin(tilt), 1.9)
    return Box(beside, below, max(box.width - 2 * beside, 1), max(box.height - below - 0.3, 1))


@lru_cache(maxsize=4)
def cage_marks(camera: Camera, axes: Axes) -> tuple[list[Mark], list[Label]]:
    """What lies behind the surface, and the lettering. Both hold still while the surface changes."""
    cage = _Cage(camera, axes)
    return list(cage.behind()), list(cage.labels())


class _Cage:
    """Corners are (a, b, h), and places on the page are complex numbers."""

    def __init__(self, camera: Camera, axes: Axes) -> None:
        self._camera, self._axes = camera, axes
        self._far = np.array([camera.sin_turn < 0, camera.cos_turn > 0, 0], float)
        near = np.array([1, 1, 0]) - self._far
        left = min(
            (self._far + (near - self._far) * _UNITS[k] for k in (0, 1)), key=lambda at: self._at(at).real
        )
        # The floor's axes run along its near edges, and the height stands on its left corner.
        self._origins = near * (1 - _UNITS[0]), near * (1 - _UNITS[1]), left
        outward = [self._at(near) - self._at(near + (self._far - near) * _UNITS[k]) for k in (1, 0)]
        self._outward = [complex(each / abs(each)) for each in outward] + [-1 + 0j]
        self._near_corner = self._at(near)
        self._ticks = [self._ticks_of(k) for k in range(3)]

    def behind(self) -> Iterator[Mark]:
        rules = []
        for k in range(3):
            first, second = np.delete(_UNITS, k, axis=0)
            corner = self._far * _UNITS[k]
            ring = self._at(corner + np.array([0 * first, first, first + second, second, 0 * first]))
            yield Face(ring.real, ring.imag, "wall_field", 0.6 if k < 2 else 1)
            for along in (each for each in range(3) if each != k):
                starts = corner + self._shares(along)[:, None] * _UNITS[along]
                rules.append(_strokes(self._at(starts), self._at(starts + 1 - _UNITS[k] - _UNITS[along])))
        yield _line(np.concatenate(rules), "guide", 0.15)
        yield _line(np.concatenate([self._spine(k) for k in range(3)]), "muted", 0.3)

    def labels(self) -> Iterator[Label]:
        """Those that matter most come first."""
        for k in (2, 0, 1):
            yield from self._labels_of(k)

    def _at(self, points: Array) -> Array:
        x, y = self._camera.project(*points.T)
        return x + 1j * y

    def _ticks_of(self, k: int) -> Ticks:
        run = complex(self._at(_UNITS[k]) - self._at(0 * _UNITS[k]))
        room = max(abs(run.real) / 2.8, abs(run.imag) / 1.5)
        return ticks_along(self._axes[k], min(room, 7)) if abs(run) > _SHORTEST_WITH_TICKS else Ticks((), ())

    def _shares(self, k: int) -> Array:
        return self._axes[k].share(np.array(self._ticks[k].values))

    def _along(self, k: int, shares: Array) -> Array:
        return self._at(self._origins[k] + shares[:, None] * _UNITS[k])

    def _spine(self, k: int) -> Array:
        feet, ends = self._along(k, self._shares(k)), self._along(k, np.array([0.0, 1]))
        tips = np.add(feet, TICK_LENGTH * self._outward[k])
        return np.append(_strokes(feet, tips), _strokes(ends[:1], ends[1:]))

    def _labels_of(self, k: int) -> Iterator[Label]:
        axis, ticks, outward = self._axes[k], self._ticks[k], self._outward[k]
        start, end = self._along(k, np.array([0.0, 1]))
        normal = 1j * (end - start) / abs(end - start)
        normal *= np.sign((normal * outward.conjugate()).real)

        def clearance(width: float) -> float:
            """From the axis to the middle of a text that just touches it."""
            return float(abs(normal.real) * width + abs(normal.imag) * SMALL_SIZE) / 2

        gap = TICK_LENGTH + TICK_GAP
        if k == 2:
            yield Label(end.real, end.imag + 0.5, ticks.note, "muted", (0.5, 0))
        else:
            beyond = 2 * clearance(max(map(text_width, ticks.labels), default=0)) + clearance(1.4) + 0.4
            place = (start + end) / 2 + (gap + beyond) * normal
            name = axis_label(axis, ticks, 0, 0)
            label = Label(place.real, place.imag, name.text, "ink", (0.5, 0.5))
            if len(name.text) > _SHORT_NAME:
                yield replace(label, angle=math.remainder(np.angle(end - start, deg=True), 180))
            else:
                yield replace(label, size=name.size / SMALL_SIZE)
        for foot, text in zip(self._along(k, self._shares(k)), ticks.labels, strict=True):
            place = foot + TICK_LENGTH * outward + (TICK_GAP + clearance(text_width(text))) * normal
            if k != 1 or abs(foot - self._near_corner) > _CORNER_ROOM:
                yield Label(place.real, place.imag, text, "muted", (0.5, 0.5))


def _strokes(starts: Array, ends: Array) -> Array:
    return np.array([starts, ends, np.full(len(starts), complex(np.nan, np.nan))]).T.ravel()


def _line(places: Array, role: str, weight: float) -> Curve:
    return Curve(places.real, places.imag, role, weight)
