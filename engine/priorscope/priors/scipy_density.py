"""A continuous scipy.stats distribution, which is known only through its `logpdf`."""

import timeit
import warnings
from functools import lru_cache, partial
from typing import Any

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.errors import InputError
from priorscope.kernels.quadrature.mesh import LogDensity, TooManyCells
from priorscope.numeric.density import QUANTILES, NumericDensity
from priorscope.numeric.tails import Values
from priorscope.priors.by_values import DensityByValues
from priorscope.rounding import LAST_PLACES

# In seconds. Closed forms take a hundredth of this, and numerical integrals several times more.
_SLOWEST_VALUE = 6e-5
_STENCIL = np.arange(-14.0, 15)


class SciPyDensity(DensityByValues, listed=False):
    kind = "scipy"
    title = "SciPy distribution"

    standard: Any
    loc: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        self.numeric()

    def numeric(self) -> NumericDensity:
        return _explore(self.standard)

    def to_dict(self) -> dict[str, Any]:
        raise InputError("a scipy.stats prior is code, so a scene file cannot hold it")


@lru_cache(maxsize=32)
def _explore(distribution: Any) -> NumericDensity:
    def log_density(t: Array) -> Array:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return floats(distribution.logpdf(t) if t.size else t)

    low, high = map(float, distribution.support())
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        quantile = getattr(distribution, "ppf", None) or distribution.icdf
        _require_quick(log_density, np.linspace(quantile(0.25), quantile(0.75), 48))
        marks = floats(quantile(QUANTILES))
    marks = marks[np.isfinite(marks)]
    if len(np.unique(marks)) < 3:
        raise InputError("floats cannot tell its quantiles apart")
    values = Values(
        log_density, partial(_noise, log_density), "SciPy's logpdf underflows or loses its digits"
    )
    try:
        explored = NumericDensity(values, (low, high), marks)
    except TooManyCells:
        raise InputError("its logpdf is too noisy, or ripples too often, to be integrated") from None
    if not abs(explored.log_mass) < 1e-6:
        raise InputError(
            f"its pdf integrates to {np.exp(explored.log_mass):.7g}: "
            "it is not normalised, or has features too narrow to be found"
        )
    return explored


def _require_quick(log_density: LogDensity, t: Array) -> None:
    """One posterior takes thousands of values."""
    for _ in range(3):
        if (seconds := timeit.timeit(lambda: log_density(t), number=1) / len(t)) < _SLOWEST_VALUE:
            return
    raise InputError(
        f"SciPy takes {1000 * seconds:.2g} ms for each value of its pdf, which is too slow to integrate; "
        "tabulate the pdf and pass it to Drawn"
    )


def _noise(log_density: LogDensity, t: Array, room: Array) -> Array:
    """Sixth differences over short, exact steps leave only noise. A kink spoils those on one side alone."""
    with np.errstate(all="ignore"):
        step = 2.0 ** np.floor(np.log2(np.maximum(2e-4 * room, 4 * np.spacing(np.abs(t)))))
        logs = log_density((np.round(t / step)[..., None] + _STENCIL) * step[..., None])
        sides, level = np.array([logs[..., :14], logs[..., 15:]]), logs[..., 14]
        # A faint density that does not change at all has been rounded to a staircase.
        is_stair = (np.ptp(sides, axis=-1) == 0) & (level < -25)
        noise = np.fmin(
            *np.where(is_stair, np.inf, np.abs(np.diff(sides, 6)).max(axis=-1))
        ) / 4 + LAST_PLACES * (1 + np.abs(level))
    return np.where(np.isfinite(level) & ~np.isnan(noise), noise, np.inf)
