"""What the symmetric families without a closed form have in common."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.quadrature.mesh import Cells, about_zero, fit_cells, ladder
from priorscope.kernels.quadrature.meshed import Meshed
from priorscope.priors.base import Density
from priorscope.priors.parameters import location, width
from priorscope.priors.tails import Tail


class ScaledDensity(Density):
    """The law of loc + scale·T, for a T that is symmetric about its one mode at 0."""

    loc: float = location()
    scale: float = width()

    @abstractmethod
    def standard_log_density(self, t: Array) -> Array:
        """Of T, normalised."""

    @property
    @abstractmethod
    def tail(self) -> Tail:
        """Of either side."""

    @property
    def tails(self) -> tuple[Tail, Tail]:
        return self.tail, self.tail

    def standard_edges(self) -> Array:
        """Positive edges to start the mesh from. The first is its finest width: here, enough for a cusp."""
        return ladder(1e-15)

    @property
    def standard_extent(self) -> float:
        """Where the bulk of T ends. Pictures start from this, and no answer depends on it."""
        return 6.0

    def log_pdf(self, z: Array) -> Array:
        return self.standard_log_density((z - self.loc) / self.scale) - float(np.log(self.scale))

    def landmarks(self) -> Array:
        distances = self.standard_extent * np.array([0.03, 0.12, 0.3, 0.6, 1])
        return self.loc + self.scale * about_zero(distances)

    def piecewise(self) -> Pieces | Meshed:
        return self.meshed()

    def meshed(self) -> Meshed:
        cells = _standard_cells(self.replace(loc=0.0, scale=1.0))
        bulk = (-self.standard_extent, self.standard_extent)
        return Meshed(self.standard_log_density, cells, bulk, self.loc, self.scale)


@lru_cache(maxsize=16)
def _standard_cells(density: ScaledDensity) -> Cells:
    distances = density.standard_edges()
    logs = density.standard_log_density(about_zero(distances))
    right = logs[len(distances) :]
    if not np.allclose(right, logs[len(distances) :: -1]) or (right[1:] > right[:-1] + 1e-9).any():
        raise TypeError(f"{type(density).__name__} must be symmetric about its one mode at 0")
    return fit_cells(density.standard_log_density, about_zero(distances), finest=distances[0])
