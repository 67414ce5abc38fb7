"""Frozen scipy.stats distributions as priors."""

import reprlib
import warnings
from functools import cached_property
from typing import Any

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.legendre import NODES
from priorscope.kernels.mesh import Cells, about_zero, fit_cells, ladder
from priorscope.kernels.meshed import Meshed
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Density, Prior

_QUANTILES = np.array([0.002, 0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98, 0.998])
_MOST_ATOMS = 100_000
_LOG_SMALLEST_MASS = -700


def as_prior(value: Any) -> Prior:
    if isinstance(value, Prior):
        return value
    if not (hasattr(value, "dist") and hasattr(value, "support")):
        raise InputError(f"expected a prior or a frozen scipy.stats distribution, not {reprlib.repr(value)}")
    support = np.asarray(value.support(), float)
    if support.shape != (2,) or np.isnan(support).any():
        raise InputError(f"scipy.stats.{value.dist.name} needs one valid number for each parameter")
    if not hasattr(value.dist, "pdf"):
        return _atoms(value)
    # Taking loc and scale off keeps every digit near a pole, and far from zero.
    names = [*(value.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    given = dict(zip(names, value.args, strict=False)) | value.kwds
    loc, scale = given.pop("loc", 0), given.pop("scale", 1)
    return SciPyDensity(standard=value.dist(**given), loc=float(loc), scale=float(scale))


def _atoms(distribution: Any) -> Atoms:
    """Every value whose probability a float can hold."""
    if hasattr(distribution.dist, "xk"):
        points = distribution.dist.xk + (distribution.support()[0] - distribution.dist.xk[0])
        return Atoms(points=points, weights=distribution.dist.pk)
    points = distribution.median() + np.arange(-_MOST_ATOMS, _MOST_ATOMS + 1.0)
    log_masses = distribution.logpmf(points)
    present = log_masses > _LOG_SMALLEST_MASS
    if present.sum() > _MOST_ATOMS:
        raise InputError(f"scipy.stats.{distribution.dist.name} takes more than {_MOST_ATOMS:,} values here")
    return Atoms(points=points[present], weights=np.exp(log_masses[present]))


class SciPyDensity(Density):
    """The law of loc + scale·T for a continuous scipy.stats T. The scale may be negative."""

    kind = "scipy"
    title = "SciPy distribution"

    standard: Any
    loc: float
    scale: float

    @property
    def support(self) -> Interval:
        low, high = sorted(self.loc + self.scale * float(end) for end in self.standard.support())
        return low, high

    @property
    def heavy_tails(self) -> tuple[bool, bool]:
        """A tail is heavy if its rate of decay is still falling where the mesh ends."""
        cells = self._cells
        rates = np.abs(cells.slope)
        left = np.isinf(self.standard.support()[0]) and _keeps_falling(rates[::-1], -cells.low[::-1])
        right = np.isinf(self.standard.support()[1]) and _keeps_falling(rates, cells.high)
        return (bool(left), bool(right)) if self.scale > 0 else (bool(right), bool(left))

    @property
    def tail_order(self) -> float:
        """From the power of the density in the outermost cells."""
        cells = self._cells.take(np.array([0, -1]))
        width = cells.high - cells.low
        with np.errstate(divide="ignore", invalid="ignore"):
            growth = np.log((cells.low + NODES[-1] * width) / (cells.low + NODES[0] * width))
            orders = np.round((cells.values[:, 0] - cells.values[:, -1]) / growth - 1, 6)
        return float(orders[np.isinf(self.standard.support())].min(initial=np.inf))

    def log_density(self, z: Array) -> Array:
        return self._standard_log_density((z - self.loc) / self.scale) - float(np.log(abs(self.scale)))

    def landmarks(self) -> Array:
        # Cells crowd together at kinks, jumps and poles, so their edges find what quantiles miss.
        edges = self._cells.low
        inside = edges[(self._marks[0] < edges) & (edges < self._marks[-1])]
        return np.unique(self.loc + self.scale * np.concatenate([self._marks, inside]))

    def divisible(self) -> Meshed:
        bulk = (self._marks[0], self._marks[-1])
        return Meshed(self._finite_log_density, self._cells, bulk, self.loc, self.scale)

    def shifted(self, offset: Array) -> "SciPyDensity":
        return self.replace(loc=self.loc + offset.item())

    def mirrored(self) -> "SciPyDensity":
        return self.replace(loc=-self.loc, scale=-self.scale)

    def to_dict(self) -> dict[str, Any]:
        raise InputError("a scipy.stats prior is code, so a scene file cannot hold it")

    def _standard_log_density(self, t: Array) -> Array:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return np.asarray(self.standard.logpdf(t), float)

    def _finite_log_density(self, t: Array) -> Array:
        """Nodes can round onto a pole or onto the end of the support."""
        inner = np.clip(
            t, np.nextafter(self._cells.low[0], np.inf), np.nextafter(self._cells.high[-1], -np.inf)
        )
        return np.nan_to_num(self._standard_log_density(inner), nan=-1e200, neginf=-1e200, posinf=0)

    @cached_property
    def _marks(self) -> Array:
        marks = np.append(self.standard.ppf(_QUANTILES), self.standard.support())
        return np.unique(marks[np.isfinite(marks)])

    @cached_property
    def _cells(self) -> Cells:
        lower, median, upper = self.standard.ppf([0.25, 0.5, 0.75])
        spread = upper - lower
        edges = np.append(median + spread * about_zero(ladder(1.0)), [*self._marks, 0])
        edges = np.unique(np.clip(edges, *self.standard.support()))
        return fit_cells(self._standard_log_density, edges, finest=1e-60 * spread)


def _keeps_falling(rates: Array, distances: Array) -> bool:
    nearer = np.flatnonzero((distances > 0) & (distances < distances[-1] / 100))
    return bool(nearer.size and rates[-1] < 0.99 * rates[nearer[-1]])
