"""A density given by a typed formula."""

from functools import lru_cache

import numpy as np

from priorscope.arithmetic import Arithmetic
from priorscope.arrays import Array, Interval, numbers
from priorscope.errors import InputError
from priorscope.priors.explored import QUANTILES, Explored, ExploredDensity
from priorscope.priors.parameters import location

_SCAN = np.geomspace(1e-12, 1e12, 6001) * 1.0000123


class Formula(ExploredDensity):
    """p(z) ∝ expression((z − loc)/scale), where that argument lies between `low` and `high`."""

    kind = "formula"
    title = "Formula"

    expression: str
    low: float | None = None
    high: float | None = None
    loc: float = location("Shift")
    scale: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("low", "high", "scale"):
            if name == "scale" or getattr(self, name) is not None:
                self._set(name, float(numbers(name, getattr(self, name), 0)))
        if not self.scale:
            raise InputError("scale must not be zero")
        Arithmetic(self.expression)
        self.explored()

    def explored(self) -> Explored:
        return _explore(
            self.expression,
            (-np.inf if self.low is None else self.low, np.inf if self.high is None else self.high),
        )


@lru_cache(maxsize=8)
def _explore(expression: str, support: Interval) -> Explored:
    if not support[0] < support[1]:
        raise InputError(f"low ({support[0]:g}) must be less than high ({support[1]:g})")
    formula = Arithmetic(expression)
    z = _scan_points(formula, support)
    logs = formula.log(z)
    for wrong, what in ((formula(z) < 0, "negative"), (np.isnan(logs) & (np.abs(z) < 100), "not defined")):
        if wrong.any():
            raise InputError(
                f"the formula is {what} at z = {z[wrong][np.argmin(np.abs(np.abs(z[wrong]) - 1))]:.4g}"
            )
    z, logs = z[~np.isnan(logs)], logs[~np.isnan(logs)]
    top = logs.max()
    if not np.isfinite(top):
        raise InputError(
            "the formula has no finite integral" if top > 0 else "the formula is zero everywhere"
        )
    masses = np.exp(logs - top) * np.gradient(z)
    marks = z[np.searchsorted(np.cumsum(masses), QUANTILES * masses.sum())]
    peaks = 1 + np.flatnonzero(
        (logs[1:-1] > logs[:-2] + 1e-9) & (logs[1:-1] > logs[2:]) & (logs[1:-1] > top - 30)
    )
    marks = np.union1d(marks, z[peaks[np.argsort(-logs[peaks])[:40]]])
    if len(marks) < 3 or np.abs(marks).max() > _SCAN[-1] / 100:
        raise InputError("the formula has no finite integral, or its mass lies beyond 1e10")
    return Explored.of(formula.log, support, marks).normalised()


def _scan_points(formula: Arithmetic, support: Interval) -> Array:
    """Narrow features tend to sit at the numbers that were typed."""
    typed = np.unique(np.clip(formula.constants(), 0, _SCAN[-1]))[:24]
    centres = np.unique(np.concatenate([[0], typed, -typed, [end for end in support if np.isfinite(end)]]))
    z = np.concatenate(
        [(centres[:, None, None] + np.array([-_SCAN[::4], _SCAN[::4]])).ravel(), _SCAN, -_SCAN]
    )
    z = np.setdiff1d(z, centres)
    return z[(support[0] < z) & (z < support[1])]
