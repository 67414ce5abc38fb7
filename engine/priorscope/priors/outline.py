"""The geometry of a prior in two or more dimensions. Points and directions are rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats


class LineMass(NamedTuple):
    start: Array
    end: Array
    mass: float


class Outline(NamedTuple):
    landmarks: Array
    """Points that span the bulk."""
    corners: Array
    rays: Array
    """The support's convex hull is that of the corners, swept along the rays."""
    heavy_rays: Array
    """Directions in which the tail falls more slowly than any exponential."""
    is_log_concave: bool = False
    has_one_peak: bool = False
    """Known to fall from one peak in every direction."""

    @property
    def can_hide(self) -> bool:
        """Whether a narrow part could lie between two points, and show at neither."""
        return not (self.is_log_concave or self.has_one_peak)

    @classmethod
    def unbounded(cls, landmarks: Array, is_log_concave: bool = False) -> "Outline":
        axes = np.eye(landmarks.shape[1])
        return cls(landmarks, landmarks[:1], np.vstack([axes, -axes]), axes[:0], is_log_concave)

    @classmethod
    def join(cls, outlines: Sequence["Outline"]) -> "Outline":
        if len(outlines) == 1:
            return outlines[0]
        landmarks, corners, rays, heavy = map(np.vstack, zip(*(each[:4] for each in outlines), strict=True))
        return cls(landmarks, corners, rays, heavy)

    def mapped(self, matrix: Array) -> "Outline":
        """The outline of matrix·Z. Rays that the matrix does not see are dropped."""

        def seen(rays: Array) -> Array:
            images: Array = rays @ matrix.T
            return floats(images[(np.abs(images) > 1e-13 * (np.abs(rays) @ np.abs(matrix.T))).any(axis=1)])

        return Outline(
            self.landmarks @ matrix.T,
            self.corners @ matrix.T,
            seen(self.rays),
            seen(self.heavy_rays),
            self.is_log_concave,
            self.has_one_peak,
        )
