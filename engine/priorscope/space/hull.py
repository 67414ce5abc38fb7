"""The convex hull of a prior's support. Its interior is the image of ψ.

Qhull lists the facets in a few dimensions. In more, each point is tested by non-negative least squares.
"""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array, Mask
from priorscope.priors.outline import Outline

_FLAT = 1e-12  # as a share of the extent: some thousand roundings of the corners
_MOST_FACETED_DIMENSIONS = 4  # n points in d dimensions can have n^(d/2) facets


class Hull:
    """Methods take points as columns. Inside, each coordinate is measured in the prior's own extent."""

    def __init__(self, outline: Outline) -> None:
        self.centre: Array = outline.landmarks.mean(axis=0)[:, None]
        extent = np.ptp(outline.landmarks, axis=0)
        flat = extent <= 1e-14 * np.abs(outline.landmarks).max(axis=0)
        self.scale: Array = np.where(flat, extent.max() or 1.0, extent)[:, None]
        corners = self._standardised(outline.corners.T).T
        rays = outline.rays / self.scale.T
        # Each part of a mixture brings its own, and most are the same.
        rays = np.unique(rays / np.hypot.reduce(rays, axis=1, keepdims=True, initial=0), axis=0)
        spanning = np.vstack([corners - corners[0], rays, np.zeros((len(extent), len(extent)))])
        _, sizes, axes = np.linalg.svd(spanning, full_matrices=False)
        self.dimension = int((sizes > _FLAT * np.sqrt(len(spanning))).sum())
        self._along, self._normal_to = axes[: self.dimension], axes[self.dimension :]
        self._corners, self._rays = corners @ self._along.T, rays @ self._along.T

    @property
    def is_degenerate(self) -> bool:
        return len(self._normal_to) > 0

    @cached_property
    def _is_unbounded_all_round(self) -> bool:
        two_way = self._rays[(self._rays @ self._rays.T < -1 + 1e-12).any(axis=1)]
        return bool(len(two_way)) and int(np.linalg.matrix_rank(two_way)) == self.dimension

    @cached_property
    def facets(self) -> Array:
        """Rows (n, c), with n·x + c ≤ 0 inside."""
        if self._is_unbounded_all_round or self.dimension == 0:
            return np.empty((0, self.dimension + 1))
        points = np.vstack([self._corners, *(self._corners + ray for ray in self._rays)])
        if self.dimension == 1:
            facets = np.array([[-1, points.min()], [1, -points.max()]])
        else:
            from scipy.spatial import ConvexHull

            facets = ConvexHull(points).equations
        closed: Array = facets[(facets[:, :-1] @ self._rays.T <= _FLAT).all(axis=1)]
        return closed

    def depth(self, z: Array) -> Array:
        """Positive inside, zero on the boundary, and negative outside."""
        x = self._standardised(z)
        if self.dimension > _MOST_FACETED_DIMENSIONS and not self._is_unbounded_all_round:
            depth = np.where(self._is_spanned(self._along @ x), 1.0, -1.0)
        else:
            depth = -(self.facets[:, :-1] @ self._along @ x + self.facets[:, -1:]).max(
                axis=0, initial=-np.inf
            )
        rounding = 1e-15 * (4 + np.abs(z / self.scale).max(axis=0))
        depth[np.abs(depth) < rounding] = 0
        depth[(np.abs(self._normal_to @ x) > 1e3 * rounding).any(axis=0)] = -1
        return depth

    def pulled_inside(self, z: Array, inset: float) -> Array:
        """Points moved towards the centre until they lie `inset` deep, as a share of the prior's extent."""
        steps = self.facets[:, :-1] @ self._along @ self._standardised(z)
        room = np.maximum(-self.facets[:, -1:] - inset, -self.facets[:, -1:] / 2)
        share: Array = 1 / (steps / room).max(axis=0, initial=1)
        return np.where(share < 1, self.centre + share * (z - self.centre), z)

    def half_spaces(self) -> Array:
        """The facets in the units of z."""
        normals = self.facets[:, :-1] @ self._along / self.scale.T
        return np.hstack([normals, self.facets[:, -1:] - normals @ self.centre])

    def is_box(self) -> bool:
        normals = np.vstack([self.facets[:, :-1] @ self._along, self._normal_to.T @ self._normal_to])
        return bool(((np.abs(normals) > 1e-10).sum(axis=1) <= 1).all())

    def _standardised(self, z: Array) -> Array:
        return (z - self.centre) / self.scale

    def _is_spanned(self, x: Array) -> Mask:
        """In many dimensions there are too many facets to list, so each point is solved for."""
        from scipy.optimize import nnls

        totals = np.append(np.ones(len(self._corners)), np.zeros(len(self._rays)))
        system = np.vstack([np.vstack([self._corners, self._rays]).T, totals])
        return np.array([nnls(system, np.append(point, 1))[1] < 1e-12 for point in x.T], bool)
