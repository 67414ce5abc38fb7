"""Point masses."""

import numpy as np

from priorscope.arrays import Array, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.gaussians import GaussianSet
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import checked_weights

MOST_ATOMS = 100_000
MOST_COORDINATES = 1000
_MOST_ENTRIES = 20_000_000  # of the covariances, one an atom


class Atoms(Prior):
    """Mass `weights[k]` at `points[k]`: a number in one dimension, a row in more."""

    kind = "atoms"
    title = "Spikes"

    points: Array
    weights: Array

    def __post_init__(self) -> None:
        points = numbers("points", self.points, 1, 2)
        if not (points.size and len(points) <= MOST_ATOMS and points.size <= MOST_COORDINATES * len(points)):
            raise InputError(
                f"points must hold 1 to {MOST_ATOMS:,} points, of at most {MOST_COORDINATES} coordinates"
            )
        if points.size**2 // len(points) > _MOST_ENTRIES:
            raise InputError("there are too many points for so many coordinates")
        self._set("points", frozen(points[:, 0] if points.shape[1:] == (1,) else points))
        self._set("weights", checked_weights("weights", self.weights))
        if len(self.weights) != len(points):
            raise InputError(f"there are {len(points)} points but {len(self.weights)} weights")

    @property
    def dimension(self) -> int:
        return self.points.size // len(self.points)

    @property
    def endless_sides(self) -> tuple[bool, bool]:
        """Whether the atoms stand for an even lattice that goes on for ever to the left, and to the right."""
        return False, False

    def source(self) -> GaussianSet:
        present = self.weights > 0
        points = self.points[present].reshape(-1, self.dimension)
        log_weights = np.log(self.weights[present]) - np.log(self.weights.sum())
        return GaussianSet(log_weights, points, np.zeros((*points.shape, self.dimension)))

    def outline(self) -> Outline:
        points = self.points[self.weights > 0]
        return Outline(points, points, points[:0], points[:0], is_log_concave=len(points) == 1)

    def shifted(self, offset: Array) -> "Atoms":
        return self.replace(points=self.points + offset)

    def mirrored(self) -> "Atoms":
        return self.replace(points=0 - self.points)
