"""What the symmetric families without a closed form have in common."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.quadrature.mesh import Cells, about_zero, fit_cells, ladder
from priorscope.kernels.quadrature.meshed import Meshed, unobserved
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


_CHECKED: set[type] = set()


@lru_cache(maxsize=16)
def _standard_cells(density: ScaledDensity) -> Cells:
    distances = density.standard_edges()
    cells = fit_cells(density.standard_log_density, about_zero(distances), finest=distances[0])
    if type(density) not in _CHECKED:
        if slip := _slip(density, cells):
            raise TypeError(f"the density of {type(density).__name__} {slip}")
        _CHECKED.add(type(density))
    return cells


def _slip(density: ScaledDensity, cells: Cells) -> str | None:
    """Where a family's values contradict what it declares. Each family is asked once."""
    t, order = density.standard_edges(), density.tail.order
    left, right = density.standard_log_density(-t), density.standard_log_density(t)
    if not np.allclose(left, right) or (right[1:] > right[:-1] + 1e-9).any():
        return "must be symmetric about its one mode at 0"
    if np.isfinite(right[-3:]).all():
        before, last = -np.diff(right[-3:]) / np.diff(np.log(t[-3:])) - 1
        if np.isclose(before, last) and not np.isclose(last, order, rtol=1e-3):
            return f"falls as a power of order {last:.4g}, which its tail must say"
    mass = np.exp(-unobserved(Meshed(density.standard_log_density, cells, (-1, 1)), 1).penalty.item())
    mass += 2 * np.exp(right[-1]) * t[-1] / order
    return None if abs(mass - 1) < 1e-4 else f"integrates to {mass:.5g}, and not to 1"
