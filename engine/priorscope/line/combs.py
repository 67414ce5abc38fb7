"""Evenly spaced atoms under noise wider than their spacing d.

Their evidence is nearly an exponential, with a ripple of exp(−2π²/d²) that no sum over the atoms
could show. Lengths are in units of the noise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.line.terms import Terms, from_kernel
from priorscope.rounding import LONG_SUM

# Atoms further apart than this ripple by 1e-4 or more, which the variance shows.
_WIDEST_COMB = 1.25
# Nearer to its end than this, a comb's excess is over 1e-6, which the variance shows.
_COMB_MARGIN = 5.0
_FEWEST_IN_COMB = 9  # which span both margins at the widest spacing
_MISSING_COUNTED = 32  # of the atoms past each end, the nearest first


class Comb(NamedTuple):
    """Evenly spaced atoms whose masses follow an exponential."""

    points: Array
    log_masses: Array

    @property
    def spacing(self) -> float:
        return float(self.points[-1] - self.points[0]) / (len(self.points) - 1)

    @property
    def slope(self) -> float:
        return float((self.log_masses[-1] - self.log_masses[0]) / (self.points[-1] - self.points[0]))


def find_combs(spikes: Comb) -> Iterator[slice]:
    """The runs of atoms that are combs, and so fine that the noise nearly smooths them out."""
    points, logs = spikes
    if len(points) < _FEWEST_IN_COMB:
        return
    even = np.abs(np.diff(points, 2)) <= LONG_SUM * np.abs(points).max()
    even &= (np.abs(np.diff(logs, 2)) <= LONG_SUM * np.abs(logs).max()) & (np.diff(points)[1:] < _WIDEST_COMB)
    taken = 0
    for start, stop in np.flatnonzero(np.diff(even, prepend=False, append=False)).reshape(-1, 2):
        run = slice(max(start, taken), stop + 2)
        if points[run.stop - 1] - points[run.start] > 2 * _COMB_MARGIN:
            taken = run.stop
            yield run


def comb_terms(comb: Comb, u: Array) -> Terms:
    """By Poisson's summation formula: an exponential and its ripple, less the atoms past the two ends."""
    (first, last), spacing, slope = comb.points[[0, -1]], comb.spacing, comb.slope
    inside = np.minimum(u + slope - first, last - u - slope) > _COMB_MARGIN
    frequency = 2 * np.pi / spacing
    phase = frequency * (u + slope - first)
    smooth = comb.log_masses[0] + slope * (u + slope - first) + np.log(np.sqrt(2 * np.pi) / spacing)
    outward = spacing * np.arange(1, _MISSING_COUNTED + 1)[:, None]
    missing = np.vstack([first - outward, last + outward])
    ripple, ripple_slope = 2 * np.cos(phase), -2 * frequency * np.sin(phase)
    bend = 2 * slope * ripple_slope - frequency**2 * ripple
    centre = u + slope, np.full_like(u, -slope)
    terms = [
        Terms(smooth[None], *centre, 1.0, slope),
        Terms(smooth[None] - frequency**2 / 2, *centre, ripple, slope, ripple_slope, bend),
        Terms(
            comb.log_masses[0] + slope * (missing - first), missing, u - missing, -1.0, missing - u, bend=1.0
        ),
    ]
    table = np.concatenate([each.table for each in terms], axis=1)
    if not inside.all():
        table[0, 1:, ~inside] = -np.inf
        kernel = GaussianSet.of_atoms(*comb).observed(np.ones((1, 1)))
        table[:, :1, ~inside] = from_kernel(kernel, 1.0, u[~inside]).table
    return Terms(*table)
