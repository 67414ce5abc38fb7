"""A 1-D density that has no closed-form posterior.

`split_noise` serves the bulk, if its lattice is short enough. Each other observation goes to `hermite`
where that applies, and otherwise to `adaptive`, which `deep` corrects far out in a light tail.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Kernel, Moments, Source, either, in_chunks
from priorscope.kernels.quadrature.adaptive import integrate
from priorscope.kernels.quadrature.deep import LAPLACE_PENALTY, by_laplace
from priorscope.kernels.quadrature.hermite import gauss_hermite, gauss_hermite_applies
from priorscope.kernels.quadrature.mesh import REACH, Cells, LogDensity, LogRatio
from priorscope.kernels.quadrature.split_noise import SplitNoiseTrapezoid

_CHUNK = 8192  # observations, which bounds the memory
OVERWHELMING = 1e35  # a noise, in spans of the prior, under which the likelihood is flat over any mesh


class Meshed(NamedTuple):
    """The law of loc + scale·T, for a T with this log density, which only falls outside `bulk`."""

    log_density: LogDensity
    cells: Cells
    bulk: Interval
    loc: float = 0.0
    scale: float = 1.0
    log_ratio: LogRatio | None = None
    log_factor: float = 0.0

    def times(self, log_factor: float) -> "Meshed":
        return self._replace(log_factor=self.log_factor + log_factor)

    def within(self, intervals: Array) -> "Meshed":
        """What lies inside the given sorted (low, high) rows of z."""
        ends = np.sort((intervals - self.loc) / self.scale, axis=None).reshape(-1, 2)
        low = np.maximum(self.cells.low[:, None], ends[:, 0])
        high = np.minimum(self.cells.high[:, None], ends[:, 1])
        cells = Cells.of(self.log_density, low[low < high], high[low < high])
        marks = np.append(ends[np.isfinite(ends)], self.bulk)
        return self._replace(cells=cells.with_mass(), bulk=(marks.min(), marks.max()))

    def observed(self, gain: Array) -> Kernel:
        low, high = sorted(self.loc + self.scale * end for end in self.bulk)
        return SplitNoiseTrapezoid(Direct(self), (low, high), Direct(self)).observed(gain)


class Direct(NamedTuple):
    """One quadrature for each observation."""

    density: Meshed

    def observed(self, gain: Array) -> Kernel:
        log_density, cells, _, loc, scale, log_ratio, log_factor = self.density
        noise = 1 / (gain.item() * abs(scale))

        gentle = partial(gauss_hermite, log_density, noise=noise)
        general = partial(integrate, log_density, log_ratio, cells, noise=noise)

        def kernel(u: Array) -> Moments:
            x = (u[0] / gain.item() - loc) / scale
            if np.abs(x).max() > REACH / 10:
                raise InputError(f"y lies more than {REACH / 10:g} widths from the prior")
            penalty, mean, cov = moments = either(gauss_hermite_applies(cells, x, noise), gentle, general, x)
            if log_ratio and (deep := penalty > LAPLACE_PENALTY).any():
                rough = Moments(*(field[..., deep] for field in moments))
                moments.overwrite(deep, by_laplace(log_density, log_ratio, cells, x[deep], noise, rough))
            return Moments(penalty - log_factor, loc + scale * mean, scale**2 * cov)

        return in_chunks(kernel, _CHUNK)


def without_lattice(source: Source) -> Source:
    """The same measure, for too few observations to repay a lattice of its own."""
    if isinstance(source, SplitNoiseTrapezoid):
        return source.slow
    return Direct(source) if isinstance(source, Meshed) else source


def unobserved(measure: Pieces | Meshed, span: float) -> Moments:
    """The posterior under overwhelming noise: minus the log of the mass, and the measure's own moments."""
    if not span:
        raise InputError("the density lies so far from zero that floats cannot tell its width")
    return without_lattice(measure).observed(np.array([[1 / (OVERWHELMING * span)]]))(np.zeros((1, 1)))
