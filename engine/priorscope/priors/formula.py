"""A density given by a typed formula."""

from functools import lru_cache

import numpy as np

from priorscope.arrays import Array, Interval, floats, interior_points, numbers
from priorscope.errors import InputError
from priorscope.formulas.arithmetic import Arithmetic
from priorscope.formulas.enclosure import partition
from priorscope.formulas.parser import parse
from priorscope.formulas.precise import Wide, precise_value
from priorscope.formulas.typeset import latex
from priorscope.kernels.quadrature.mesh import LogDensity
from priorscope.numeric.density import QUANTILES, NumericDensity
from priorscope.numeric.tails import Values
from priorscope.priors.by_values import DensityByValues
from priorscope.priors.parameters import location
from priorscope.rounding import LAST_PLACES

_SCAN = np.geomspace(1e-12, 1e12, 1501) * 1.0000123


class Formula(DensityByValues):
    """p(z) ∝ expression(t), with t = (z − loc)/scale, for t from `low` to `high`.

    `expression` is arithmetic in one variable, and is never run as code. The ends are infinite,
    `loc` is 0 and `scale` is 1 unless given. Tails, poles and peaks are found from its values.

    >>> print(np.exp(-ps.Formula(expression="1/(1 + z^2)").log_density(0)).round(5))
    3.14159
    """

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
        parse(self.expression)
        self.numeric()

    @staticmethod
    def typeset(expression: str) -> str:
        r"""An `expression` as it is understood, in LaTeX.

        >>> print(ps.Formula.typeset("1/(1 + z²)"))
        \frac{1}{1 + z^{2}}
        """
        return latex(parse(expression))

    def numeric(self) -> NumericDensity:
        return _explore(
            self.expression,
            (-np.inf if self.low is None else self.low, np.inf if self.high is None else self.high),
        )


@lru_cache(maxsize=8)
def _explore(expression: str, support: Interval) -> NumericDensity:
    if not support[0] < support[1]:
        raise InputError(f"low ({support[0]:g}) must be less than high ({support[1]:g})")
    formula = Arithmetic(expression)
    # The scan gives the plainer message for a formula that is no density at all.
    scan = np.concatenate([-_SCAN[::-1], _SCAN])
    scan = scan[(support[0] < scan) & (scan < support[1])]
    _checked_logs(formula, scan)
    points, followed, unresolved_mass = partition(formula.tree, support)
    z = np.union1d(scan, interior_points(points[:-1], points[1:], np.full(len(points) - 1, 3)))
    z = z[(max(support[0], followed[0]) < z) & (z < min(support[1], followed[1]))]
    z, logs, error = _checked_logs(formula, z)
    marks = _marks(z, logs)
    values = Values(
        _log_density(formula, z, logs, error),
        lambda t, _: _error(precise_value(formula.tree, t)),
        "the formula cancels, or ripples too often to be followed",
        error_is_proven=True,
    )
    explored = NumericDensity(values, support, marks, z, followed)
    if np.average(error.clip(max=1), weights=np.exp(logs - logs.max()) * np.gradient(z)) > 1e-4:
        raise InputError("the formula loses its digits to cancellation; write it about its centre")
    if unresolved_mass and np.log(unresolved_mass) > explored.log_mass - 7:
        raise InputError("the formula has a peak too narrow for floats to follow")
    return explored


def _log(value: Wide) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(value.mantissa < 0, -np.inf, value.log)


def _error(value: Wide) -> Array:
    with np.errstate(all="ignore"):
        return floats(
            4 * value.log_error + 2 * LAST_PLACES * (1 + np.abs(np.nan_to_num(value.log, neginf=0)))
        )


def _checked_logs(formula: Arithmetic, z: Array) -> tuple[Array, Array, Array]:
    """The points at which the formula has a value that is more than rounding, its log, and that's error."""
    value = precise_value(formula.tree, z)
    logs, error = _log(value), _error(value)
    negative, undefined = (value.mantissa < 0) & (error < 0.1), np.isnan(logs) & (np.abs(z) < 100)
    # A lone point without a value, as in sin(z)/z, holds no mass.
    undefined[1:] &= undefined[:-1] & (np.diff(z) > 1e-9 * np.abs(z[1:])) & (np.abs(z[1:]) > 1e-9)
    for wrong, what in ((negative, "negative"), (undefined, "not defined")):
        if wrong.any():
            raise InputError(
                f"the formula is {what} at z = {z[wrong][np.argmin(np.abs(np.abs(z[wrong]) - 1))]:.4g}"
            )
    if np.isposinf(logs).sum() > len(z) / 10 or ((logs > 1e15) & (logs < np.inf)).any():
        raise InputError("the formula has no finite integral")
    sound = (logs < np.inf) & (error < 0.1 + 1e-13 * np.abs(logs))
    return z[sound], logs[sound], error[sound]


def _marks(z: Array, logs: Array) -> Array:
    """Quantiles, and the highest peaks."""
    top = logs.max(initial=-np.inf)
    if top == -np.inf or len(z) < 3:
        raise InputError("the formula is zero everywhere")
    masses = np.exp(logs - top) * np.gradient(z)
    marks = z[np.searchsorted(np.cumsum(masses), QUANTILES * masses.sum())]
    peaks = 1 + np.flatnonzero(
        (logs[1:-1] > logs[:-2] + 1e-9) & (logs[1:-1] > logs[2:]) & (logs[1:-1] > top - 30)
    )
    marks = np.union1d(marks, z[peaks[np.argsort(-logs[peaks])[:40]]])
    if np.abs(marks).max() > 1e10:
        raise InputError("the formula has no finite integral, or its mass lies beyond 1e10")
    if len(marks) < 3 or np.ptp(marks) < 1e-24:
        raise InputError("the formula has no finite integral, or a peak too narrow for floats to follow")
    return marks


def _log_density(formula: Arithmetic, z: Array, logs: Array, error: Array) -> LogDensity:
    """By plain floats, which are many times quicker, for as far about the top as they give these logs."""
    plain, top = formula.log(z), int(np.argmax(logs))
    with np.errstate(invalid="ignore"):
        differs = ~((np.abs(plain - logs) <= error) | (np.maximum(plain, logs) < -1e200))
    if not differs.any():
        return formula.log
    left, right = np.flatnonzero(differs[: top + 1]), top + np.flatnonzero(differs[top:])
    low = z[min(left[-1] + 1, top)] if left.size else -np.inf
    high = z[max(right[0] - 1, top)] if right.size else np.inf

    def log_density(t: Array) -> Array:
        found, beyond = np.array(formula.log(t)), (t <= low) | (high <= t)
        if beyond.any():
            found[beyond] = _log(precise_value(formula.tree, t[beyond]))
        return found

    return log_density
