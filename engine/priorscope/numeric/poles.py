"""Poles whose mass lies closer to them than cells can get: that of Gamma(0.01) has a quarter within 1e-60."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.quadrature.mesh import Cells, LogDensity


class Plateau(NamedTuple):
    """A flat stretch beside a pole, with the mass that the pole's power law puts there."""

    low: float
    high: float
    level: float


def plateaus(log_density: LogDensity, cells: Cells, finest: float) -> list[Plateau]:
    width = cells.high - cells.low
    log_masses = cells.values.max(axis=1) + np.log(width)
    narrowest = width <= 2 * np.maximum(finest, 1e-13 * np.abs(cells.low))
    suspects = np.flatnonzero(narrowest & (log_masses > log_masses.max() - 23))
    found: list[Plateau] = []
    for cell in suspects[np.argsort(-cells.values[suspects].max(axis=1))]:
        if any(each.low <= cells.high[cell] and cells.low[cell] <= each.high for each in found):
            continue
        # These are all the floats about the cell, unless it lies at zero.
        z = cells.low[cell] + width[cell] * np.linspace(-2, 3, 10_241)
        pole = 0.0 if z[0] < 0 < z[-1] else z[np.argmax(np.nan_to_num(log_density(z), nan=-np.inf))]
        reach = 2.0 ** np.ceil(np.log2(max(1e-9 * abs(pole), 1e4 * finest)))
        for step in (-reach, reach):
            near, middle, far = log_density(pole + step * np.array([1.0, 2, 4]))
            if near > -np.inf:
                power = (middle - near) / np.log(2)
                if power < -1 + 1e-4:
                    raise InputError(_UNBOUNDED if abs(far + near - 2 * middle) < 1e-2 else _TOO_NARROW)
                if power < -1e-3:
                    found.append(
                        Plateau(min(pole, pole + step), max(pole, pole + step), near - np.log1p(power))
                    )
    return found


_UNBOUNDED = "the density has no finite integral"
_TOO_NARROW = "the density has a peak too narrow for floats to follow"


def levelled(log_density: LogDensity, flats: list[Plateau]) -> LogDensity:
    def log(z: Array) -> Array:
        logs = log_density(z)
        for low, high, level in flats:
            logs = np.where((low <= z) & (z <= high), level, logs)
        return logs

    return log
