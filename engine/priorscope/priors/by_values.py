"""What formulas and SciPy's distributions have in common: a `NumericDensity`, shifted and scaled."""

from abc import abstractmethod

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.kernels.quadrature.meshed import Meshed
from priorscope.numeric.density import NumericDensity
from priorscope.numeric.horizon import Horizon
from priorscope.numeric.tails import MeasuredTail
from priorscope.priors.base import Density
from priorscope.priors.tails import Tail
from priorscope.rounding import LAST_PLACES

_MOST_LANDMARKS = 200  # bins across the bulk, each of which keeps its narrowest cell


class DensityByValues(Density):
    """The law of loc + scale·T. The scale may be negative."""

    loc: float
    scale: float

    @abstractmethod
    def numeric(self) -> NumericDensity: ...

    @property
    def support(self) -> Interval:
        low, high = sorted(self.loc + self.scale * end for end in self.numeric().support)
        return low, high

    @property
    def tails(self) -> tuple[Tail, Tail]:
        left, right = (Tail(each.is_heavy, each.order) for each in self._tails)
        return left, right

    @property
    def is_log_concave(self) -> bool:
        return self.numeric().is_log_concave

    @property
    def _tails(self) -> list[MeasuredTail]:
        return self.numeric().tails[:: 1 if self.scale > 0 else -1]

    def horizons(self) -> list[Horizon]:
        return [each.mapped(self.loc, self.scale) for tail in self._tails for each in tail.horizons]

    def log_density_error(self, z: Array) -> Array:
        t = (z - self.loc) / self.scale
        return self.numeric().log_density_error(t) + LAST_PLACES * (1 + abs(float(np.log(abs(self.scale)))))

    def log_pdf(self, z: Array) -> Array:
        return self.numeric().log_density((z - self.loc) / self.scale) - float(np.log(abs(self.scale)))

    def landmarks(self) -> Array:
        # Cells crowd together at kinks, jumps and poles, so their edges find what quantiles miss.
        marks, cells = self.numeric().marks, self.numeric().cells
        edges = cells.low[(marks[0] < cells.low) & (cells.low < marks[-1])]
        narrowest = np.argsort(np.diff(edges, append=np.inf), kind="stable")
        bins = np.round(edges[narrowest] / np.ptp(marks) * _MOST_LANDMARKS)
        distinct = np.unique(bins, return_index=True)[1]
        zero = [0.0] if marks[0] < 0 < marks[-1] else []
        return np.unique(self.loc + self.scale * np.concatenate([marks, edges[narrowest][distinct], zero]))

    def piecewise(self) -> Meshed:
        return self.numeric().meshed(self.loc, self.scale)

    def shifted(self, offset: Array) -> Density:
        return self.replace(loc=self.loc + offset.item())

    def mirrored(self) -> Density:
        return self.replace(loc=0 - self.loc, scale=-self.scale)
