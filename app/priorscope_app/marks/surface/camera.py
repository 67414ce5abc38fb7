"""The parallel projection of a surface's box."""

import math
from typing import NamedTuple, Self

import numpy as np

from priorscope.arrays import Array
from priorscope_app.marks.layout import Box
from priorscope_app.scene.scene import Viewpoint

BOX_HEIGHT = 0.62
"""In sides of the floor."""


class Camera(NamedTuple):
    """A point is given by its shares (a, b) of the floor's two axes, and its share h of the height.

    Seen from the camera, the floor has the coordinates `side` and `depth`, from its middle. The page has
    x and y, in units of the text's height from its lower left corner.
    """

    cos_turn: float
    sin_turn: float
    cos_tilt: float
    sin_tilt: float
    scale: float
    x: float
    y: float
    """Where the middle of the floor lands."""

    @classmethod
    def fitted(cls, viewpoint: Viewpoint, room: Box) -> Self:
        """With the box as large as the room allows. `room.top` is the height of the room's lower edge."""
        turn, tilt = math.radians(viewpoint.turn), math.radians(viewpoint.tilt)
        width = abs(math.cos(turn)) + abs(math.sin(turn))
        rise = BOX_HEIGHT * math.cos(tilt)
        scale = min(room.width / width, room.height / (width * math.sin(tilt) + rise))
        x, y = room.left + room.width / 2, room.top + (room.height - scale * rise) / 2
        return cls(math.cos(turn), math.sin(turn), math.cos(tilt), math.sin(tilt), scale, x, y)

    @property
    def reach(self) -> float:
        """From the middle of the floor to its corners, sideways or in depth."""
        return (abs(self.cos_turn) + abs(self.sin_turn)) / 2

    def turned(self, a: Array, b: Array) -> tuple[Array, Array]:
        """Side and depth."""
        a, b = a - 0.5, b - 0.5
        return a * self.cos_turn + b * self.sin_turn, b * self.cos_turn - a * self.sin_turn

    def on_floor(self, side: Array, depth: Array) -> tuple[Array, Array]:
        """The inverse of `turned`."""
        return (
            (0.5 + side * self.cos_turn) - depth * self.sin_turn,
            (0.5 + side * self.sin_turn) + depth * self.cos_turn,
        )

    def depths_over_floor(self, side: Array) -> tuple[Array, Array]:
        """Where the lines of sight at these sides enter the floor, and where they leave it."""
        middles = np.array(self.on_floor(side, 0 * side)) - 0.5
        rates = np.array([[-self.sin_turn or 1e-12], [self.cos_turn]])
        crossings = (np.array([-0.5, 0.5])[:, None, None] - middles) / rates
        return crossings.min(axis=0).max(axis=0), crossings.max(axis=0).min(axis=0)

    def page_y(self, depth: Array, h: Array) -> Array:
        return self.y + depth * (self.scale * self.sin_tilt) + h * (self.scale * BOX_HEIGHT * self.cos_tilt)

    def project(self, a: Array, b: Array, h: Array) -> tuple[Array, Array]:
        side, depth = self.turned(a, b)
        return self.x + self.scale * side, self.page_y(depth, h)

    def along_floor(self, side: float, depth: float) -> tuple[float, float]:
        """A direction of the camera's, in the floor's own axes."""
        return side * self.cos_turn - depth * self.sin_turn, side * self.sin_turn + depth * self.cos_turn
