"""Frozen scipy.stats distributions as priors."""

import reprlib
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.errors import InputError
from priorscope.kernels.mesh import REACH, LogDensity
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.explored import QUANTILES, Explored, ExploredDensity
from priorscope.priors.exponential import Exponential
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.generalized_gaussian import GeneralizedGaussian
from priorscope.priors.laplace import Laplace
from priorscope.priors.uniform import Uniform

_NATIVE: dict[str, Callable[..., Prior]] = {
    "norm": lambda loc, scale: Gaussian(mean=loc, std=scale),
    "laplace": lambda loc, scale: Laplace(loc=loc, scale=scale),
    "uniform": lambda loc, scale: Uniform(low=loc, high=loc + scale),
    "expon": lambda loc, scale: Exponential(loc=loc, scale=scale),
    "gennorm": lambda loc, scale, shape: GeneralizedGaussian(shape=shape, loc=loc, scale=scale),
}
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
    if native := _NATIVE.get(value.dist.name):
        return native(float(loc), float(scale), *given.values())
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


class SciPyDensity(ExploredDensity):
    kind = "scipy"
    title = "SciPy distribution"

    standard: Any

    def explored(self) -> Explored:
        return _explore(self.standard)

    def to_dict(self) -> dict[str, Any]:
        raise InputError("a scipy.stats prior is code, so a scene file cannot hold it")


@lru_cache(maxsize=32)
def _explore(distribution: Any) -> Explored:
    def log_density(t: Array) -> Array:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return floats(distribution.logpdf(t))

    low, high = map(float, distribution.support())
    marks, continued = distribution.ppf(QUANTILES), cast(LogDensity, log_density)
    for end, start, side in ((low, marks[0], -1), (high, marks[-1], 1)):
        if np.isinf(end):
            continued = _past_underflow(continued, start, side * np.ptp(marks))
    return Explored.of(continued, (low, high), marks)


def _past_underflow(log_density: LogDensity, start: float, step: float) -> LogDensity:
    """Some distributions take the log of a density that has underflowed. Their tail goes on as a line."""
    t = start + step * np.geomspace(1, REACH, 4000)
    values = log_density(t)
    last = int(np.argmax(~(values > _LOG_SMALLEST_MASS))) - 1
    if np.isfinite(values[values < -750]).any() or last < 1:
        return log_density
    slope = (values[last] - values[last - 1]) / (t[last] - t[last - 1])
    return lambda z: np.where((z - t[last]) * step > 0, values[last] + slope * (z - t[last]), log_density(z))
