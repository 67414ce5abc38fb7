"""A surface, pixel by pixel.

The camera is upright, so each column of pixels sees one upright slice of the terrain. A slice is a polyline.
Each of its steps covers a run of pixels, and the runs are written from far to near.
Undersides are glass, or the near side of a bowl would hide all that is in it.
"""

import math
from functools import cached_property
from typing import cast

import numpy as np

from priorscope.arrays import Array, Indices, Mask
from priorscope_app.marks.surface.camera import Camera
from priorscope_app.marks.surface.terrain import Field, Terrain, spread
from priorscope_app.marks.surface.tones import light_on, tone_numbers

_PIXELS_A_STEP = 3
_FEWEST_STEPS = 96
_FAR = np.float32(9)
# How far behind the surface a point may lie, in sides of the floor, and still count as on it.
_SKIN = 0.012


def _single(values: Array) -> Array:
    """Pixels need no more than single precision, which is twice as fast."""
    return cast(Array, values.astype(np.float32))


class Scan:
    """`size` is the page's, in units of the text's height, and `density` is in pixels to that unit."""

    def __init__(self, terrain: Terrain, camera: Camera, size: tuple[float, float], density: float) -> None:
        self._camera = camera
        columns, rows = (max(round(each * density), 2) for each in size)
        self._density = columns / size[0], rows / size[1]
        self._depths = np.full((rows, columns), _FAR)
        self.tones = np.zeros((rows, columns), np.uint16)
        self.glass = np.zeros((rows, columns), np.uint16)
        self._paint(terrain)

    def _paint(self, terrain: Terrain) -> None:
        camera, width = self._camera, self.tones.shape[1]
        sides = self._side_of(np.arange(width, dtype=float))
        columns = np.flatnonzero(np.abs(sides) < camera.reach)
        near, far, sides = map(_single, (*camera.depths_over_floor(sides[columns]), sides))
        count = max(math.ceil(camera.scale * self._density[0] / _PIXELS_A_STEP), _FEWEST_STEPS)
        depths = far + _single(np.linspace(0, 1, count))[:, None] * (near - far)
        heights = terrain.height(*camera.on_floor(sides[columns], depths))
        rows = camera.page_y(depths, heights) * self._density[1] - 0.5

        # Steps are numbered by their far ends, so that nearer ones come later.
        ceilings = np.ceil(rows).clip(0, len(self.tones)).astype(np.int32)
        is_out = (np.minimum(heights[:-1], heights[1:]) > 1) | (np.maximum(heights[:-1], heights[1:]) < -1e-6)
        lengths = np.abs(ceilings[1:] - ceilings[:-1]).ravel()
        steps = np.flatnonzero((lengths > 0) & ~is_out.ravel())
        nexts = steps + len(columns)
        owners, row = spread(np.minimum(ceilings.take(steps), ceilings.take(nexts)), lengths.take(steps))
        step, following = steps.take(owners), nexts.take(owners)
        start = rows.take(step)
        fall = start - rows.take(following)
        share = (start - row.astype(np.float32)) / fall

        def between(values: Array) -> Array:
            first = values.take(step)
            return first + share * (values.take(following) - first)

        column = columns.take(steps % len(columns)).take(owners)
        depth, height = between(depths), between(heights)
        a, b = camera.on_floor(sides.take(column), depth)
        light, is_underside = Field(light_on(terrain.slopes, camera))(a, b), fall < 0
        fails = terrain.within["failure"](a, b) if "failure" in terrain.within else False
        pixels, tones = row * width + column, tone_numbers(height, light, is_underside, fails)
        exists = (height >= -1e-6) & (height <= 1) & ~terrain.is_walled(a, b)
        upper, under = np.flatnonzero(exists & ~is_underside), np.flatnonzero(exists & is_underside)
        # An underside with nothing behind it is solid.
        for kept in (under, upper):
            self._depths.ravel()[pixels.take(kept)] = depth.take(kept)
            self.tones.ravel()[pixels.take(kept)] = tones.take(kept)
        glass = under[depth.take(under) < self._depths.take(pixels.take(under))]
        self.glass.ravel()[pixels.take(glass)] = tones.take(glass)

    def _side_of(self, column: Array) -> Array:
        return ((column + 0.5) / self._density[0] - self._camera.x) / self._camera.scale

    def sees(self, line: Array, on_glass: bool = True) -> Mask:
        """Whether points (a, b, h) are in view: some pixel beside each shows nothing nearer."""
        x, y = self._camera.project(*line)
        columns = self._depths.shape[1]
        with np.errstate(invalid="ignore"):
            pixels = (np.floor(y * self._density[1]) * columns + x * self._density[0]).astype(np.intp)
        beside = self._depths.take(pixels + np.array([[-columns], [columns], [-1], [1]]), mode="clip")
        depth = self._camera.turned(line[0], line[1])[1]
        is_behind, is_before = depth > beside.max(axis=0) + _SKIN, depth < beside.min(axis=0) - _SKIN
        return np.asarray(~np.isnan(y) & ~is_behind & (on_glass or ~is_before))

    def under(self, x: float, y: float) -> tuple[float, float] | None:
        """The (a, b) of the surface at a place on the page, or else of its nearest pixel."""
        rows, columns = self._covered
        if not len(rows):
            return None
        k = np.argmin((columns + 0.5 - x * self._density[0]) ** 2 + (rows + 0.5 - y * self._density[1]) ** 2)
        a, b = self._camera.on_floor(self._side_of(columns[k]), self._depths[rows[k], columns[k]])
        return float(a), float(b)

    @cached_property
    def _covered(self) -> tuple[Indices, ...]:
        return np.nonzero(self.tones)
