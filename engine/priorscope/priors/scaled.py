"""What the symmetric families without a closed form have in common."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.mesh import Cells, about_zero, fit_cells
from priorscope.kernels.meshed import Meshed
from priorscope.kernels.pieces import Pieces
from priorscope.priors.base import Density
from priorscope.priors.parameters import location, width


class ScaledDensity(Density):
    """The law of loc + scale·T, for a T that is symmetric about its one mode at 0."""

    loc: float = location()
    scale: float = width()

    @abstractmethod
    def standard_log_density(self, t: Array) -> Array: ...

    @abstractmethod
    def standard_edges(self) -> Array:
        """Positive cell edges to start the mesh from. The first is also its finest width."""

    @property
    @abstractmethod
    def standard_extent(self) -> float:
        """Where the bulk of T ends."""

    def log_density(self, z: Array) -> Array:
        return self.standard_log_density((z - self.loc) / self.scale) - float(np.log(self.scale))

    def landmarks(self) -> Array:
        distances = self.standard_extent * np.array([0.03, 0.12, 0.3, 0.6, 1])
        return self.loc + self.scale * about_zero(distances)

    def divisible(self) -> Pieces | Meshed:
        return self.meshed()

    def meshed(self) -> Meshed:
        cells = _standard_cells(self.replace(loc=0.0, scale=1.0))
        bulk = (-self.standard_extent, self.standard_extent)
        return Meshed(self.standard_log_density, cells, bulk, self.loc, self.scale)


@lru_cache(maxsize=16)
def _standard_cells(density: ScaledDensity) -> Cells:
    distances = density.standard_edges()
    return fit_cells(density.standard_log_density, about_zero(distances), finest=distances[0])
