"""A strongly coupled product on a lattice, whose points share one integral along each line.

Moving θ by t·v only shifts the Hubbard-Stratonovich variable, which multiplies the integrand by
exp(tξ − ½t²). So one set of cells serves a whole line, if it meets the bounds of each point on it. Along the
direction that the measurement all but misses, the posteriors overlap, and need few more cells than one does.
"""

from dataclasses import dataclass, replace

import numpy as np

from priorscope.arrays import Array, lattice
from priorscope.kernels.moments import GridKernel, Kernel, Moments, TurningKernel, chunks
from priorscope.kernels.products.fallback import falling_back
from priorscope.kernels.products.hubbard_stratonovich import HubbardStratonovich
from priorscope.matrices import sandwich

_NEARLY_EVEN = 3.0  # a ratio between the two parts of v, up to which that of single points will do
_MOST_UNEVEN, _MOST_UNEVEN_IN_A_SEARCH = 1e6, 30.0
_STEEPEST = 60.0  # a wall holds z still while a tilt moves ξ on, so steeper ones share no cells
_BATCH = 3000  # points, whose cells fit in memory for as long as sharing them pays
_WORTH_A_LINE = 3  # single points


@dataclass
class Confounded(TurningKernel):
    """The kernel `points`. Both `quick`, which answers only in places, and the integral precede the turn."""

    points: Kernel
    quick: Kernel
    integral: HubbardStratonovich
    turn: Array

    def __call__(self, u: Array) -> Moments:
        return self.points(u)

    def near(self, to_u: Array) -> Kernel:
        integral = self.integral
        first, second = np.abs(integral.gain.T @ to_u[:, 1] / integral.v)
        if max(first, second) > _NEARLY_EVEN * min(first, second):
            # A factor with several peaks is searched from end to end, which a lean makes finer.
            is_searched = not integral.factors[int(second > first)].has_one_peak
            if is_searched and max(first, second) > _MOST_UNEVEN_IN_A_SEARCH * min(first, second):
                return self
            lean = np.sqrt((first + second / _MOST_UNEVEN) / (second + first / _MOST_UNEVEN))
            integral = HubbardStratonovich(integral.factors, integral.gain, lean)
        return _Lines(replace(self, integral=integral), to_u)


class _Lines(GridKernel):
    def __init__(self, pair: Confounded, to_u: Array) -> None:
        self._pair, along = pair, np.linalg.solve(pair.integral.gain.T, pair.integral.v)
        # The scale and the sign stay those of the basis that was asked for, which hardly changes in a drag.
        self._tilt = to_u[:, 1] @ to_u[:, 1] / (along @ to_u[:, 1])
        self._to_u: Array = np.column_stack([to_u[:, 0], self._tilt * along])

    @property
    def to_u(self) -> Array:
        return self._to_u

    def __call__(self, u: Array) -> Moments:
        return self._pair(u)

    def on_lattice(self, across: Array, up: Array) -> Moments:
        pair = self._pair
        u, middle = self._to_u @ lattice(across, up), np.abs(up).argmin()
        tilts = self._tilt * (up - up[middle])
        rows = np.abs(tilts) < _STEEPEST
        found = pair.quick(u)
        is_open = np.isnan(found.penalty).reshape(len(up), -1) & rows[:, None]
        index = np.arange(is_open.size).reshape(is_open.shape)
        lines = np.flatnonzero(is_open.sum(axis=0) > _WORTH_A_LINE)
        for chunk in chunks(len(lines), _BATCH // rows.sum()):
            shared = pair.integral.on_lines(u[:, index[middle, lines[chunk]]], tilts[rows])
            nodes = index[rows][:, lines[chunk]].ravel()
            wanted = is_open.ravel()[nodes]
            found.overwrite(nodes[wanted], Moments(*(each[..., wanted] for each in shared)))
        moments = Moments(found.penalty, pair.turn @ found.mean, sandwich(pair.turn, found.cov))
        return falling_back(lambda _: moments, pair)(u)
