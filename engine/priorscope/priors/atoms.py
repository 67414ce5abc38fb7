"""Point masses."""

import numpy as np

from priorscope.arrays import Array, frozen, numbers
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.priors.base import Prior
from priorscope.priors.outline import Outline
from priorscope.priors.parameters import Numbers, checked_weights

MOST_ATOMS = 100_000
MOST_COORDINATES = 1000
_MOST_ENTRIES = 20_000_000  # of the covariances, one an atom


class Atoms(Prior):
    """Σ weights[k]·δ(points[k]), normalised.

    Each of the `points` is a number in one dimension, and a row in more. `weights` are not negative.

    >>> est = ps.Estimator(ps.Atoms(points=[-1, 1], weights=[1, 1]), noise_std=1)
    >>> np.allclose(est.psi(0.5), np.tanh(0.5))
    True
    """

    kind = "atoms"
    title = "Spikes"

    points: Numbers
    weights: Numbers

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

    def atoms(self) -> tuple[Array, Array]:
        masses = self.weights / self.weights.sum()
        return self.points[masses > 0].reshape(-1, self.dimension), masses[masses > 0]

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        return rng.choice(self.points, count, p=self.weights / self.weights.sum())

    def log_pdf(self, z: Array) -> Array:
        return np.full(z.shape if self.dimension == 1 else len(z), -np.inf)

    def source(self) -> GaussianSet:
        present = self.weights > 0
        return GaussianSet.of_atoms(
            self.points[present], np.log(self.weights[present]) - np.log(self.weights.sum())
        )

    def outline(self) -> Outline:
        points = self.points[self.weights > 0]
        return Outline(points, points, points[:0], points[:0], is_log_concave=len(points) == 1)

    def shifted(self, offset: Array) -> "Atoms":
        return self.replace(points=self.points + offset)

    def mirrored(self) -> "Atoms":
        return self.replace(points=0 - self.points)
