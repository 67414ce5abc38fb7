"""ψ⁻¹ in one dimension: Newton's method, kept inside a bracket.

ψ rises, so samples of it bracket every z inside the image. A step that leaves the bracket, or fails to
halve, is replaced by bisection, so the method cannot diverge.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.line.denoiser import Denoiser, Samples
from priorscope.priors.profile import Profile

_FARTHEST = 1e24  # in noise widths, well inside the reach of a mesh
_MOST_STEPS = 200  # bisection alone narrows that to rounding in 130


def invert(denoiser: Denoiser, profile: Profile, z: Array) -> Samples:
    """The samples whose mean is gain·z. On an edge of the image they are limits, and outside it u is NaN."""
    low, high = profile.support
    x = denoiser.gain * z
    table = np.array([np.full_like(z, np.nan), x, np.full_like(z, np.nan), np.full_like(z, np.inf)])
    for edge, u in ((low, -np.inf), (high, np.inf)):
        mass = profile.mass_at(edge)
        table[:, z == edge] = np.array([[u, denoiser.gain * edge, 0, -np.log(mass) if mass else np.inf]]).T
    if profile.is_single_atom:
        table[0] = np.nan  # every u gives the atom
    inside = (low < z) & (z < high)
    if inside.any():
        table[:, inside] = _solve(denoiser, x[inside]).table
    return Samples(table)


def _solve(denoiser: Denoiser, x: Array) -> Samples:
    known = _bracketing_samples(denoiser, x)
    means = np.maximum.accumulate(known.mean)
    above = np.clip(np.searchsorted(means, x), 1, len(means) - 1)
    low, high = known.u[above - 1], known.u[above]
    u = np.clip(np.interp(x, means, known.u), low, high)
    last_step = high - low
    table = np.empty((4, len(x)))
    active = np.arange(len(x))
    for _ in range(_MOST_STEPS):
        samples = denoiser.at(u)
        table[:, active] = samples.table
        miss = x[active] - samples.mean
        low, high = np.where(miss > 0, u, low), np.where(miss > 0, high, u)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            step = miss / samples.variance
        converging = (low < u + step) & (u + step < high) & (np.abs(step) < last_step / 2)
        resolution = 2 * np.spacing(np.abs(u)) + 1e-12 / np.sqrt(np.maximum(samples.variance, 1e-12))
        going = (np.abs(miss) > np.spacing(np.abs(x[active]))) & ~(np.abs(step) <= resolution)
        going &= high - low > resolution
        if not going.any():
            break
        step = np.where(converging, step, (low + high) / 2 - u)
        active, u, low, high = active[going], (u + step)[going], low[going], high[going]
        last_step = np.where(converging, np.abs(step), np.inf)[going]
    # The penalty is stationary in u, so this step to the exact x leaves a second-order error.
    table[3] += (x - table[1]) * (table[0] - (x + table[1]) / 2)
    table[1] = x
    return Samples(table)


def _bracketing_samples(denoiser: Denoiser, x: Array) -> Samples:
    known = denoiser.at(denoiser.seeds((16, 16)))
    growth = 2.0 ** np.arange(9)
    while (span := known.u[-1] - known.u[0]) < _FARTHEST:
        left = known.u[0] - span * growth if x.min() < known.mean[0] else []
        right = known.u[-1] + span * growth if x.max() > known.mean[-1] else []
        if not len(left) + len(right):
            break
        known = known.merged(denoiser.at(np.concatenate([left, right])))
    return known
