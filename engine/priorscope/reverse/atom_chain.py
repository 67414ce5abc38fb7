"""Atoms whose MMSE rule passes through given samples, however many noise widths these span.

Each atom belongs to one sample and matters only near it, so the least squares is banded.
Lengths are in units of the noise.
"""

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.moments import exponentiate
from priorscope.progress import checkpoint

# In posterior standard deviations.
_SPACING = 0.7
_FAR_APART = 3.0
# A posterior more skewed than this straddles a gap.
_MOST_SKEW = 4.0
_BEYOND = np.arange(1, 7)
_NEIGHBOURS = 41
_MOST_STEPS = 80
_STALL_STEPS = 15
# In nats: an atom that leads by this much has a sample to itself.
_LEAD = 40.0


def atom_chain(u: Array, target: Array, tolerance: float, *, gaps: bool) -> tuple[Array, float]:
    """Rows of log weights, points and zero variances; and the largest miss.

    With `gaps`, no atom starts where the rule seems to cross a gap in the prior. Without, they lie closer.
    """
    homes, stds, state = _start(u, target, gaps)
    # In a gap the least change moves the rule a long way, which would stall the first steps at full weight.
    for trust in (np.maximum(np.gradient(target, u), 1) ** -2, np.ones(len(u))):
        state, miss = _fitted(u, target, trust, homes, stds, state, tolerance)
    levels, points = state
    return np.array([levels + (points - homes) ** 2 / 2, points, 0 * points]), miss


def _fitted(
    u: Array, target: Array, trust: Array, homes: Array, stds: Array, state: Array, tolerance: float
) -> tuple[Array, float]:
    """By Levenberg and Marquardt's method."""
    from scipy import sparse
    from scipy.linalg import solve_banded

    count, width = len(homes), min(_NEIGHBOURS, len(homes))
    near = np.clip(np.searchsorted(homes, u) - width // 2, 0, count - width) + np.arange(width)[:, None]
    away = u - homes[near]
    columns = np.hstack([2 * near.T, 2 * near.T + 1]).ravel()

    def missed(state: Array) -> tuple[Array, Array]:
        """The misses, and their slopes in each near atom's level and, in units of its std, its point."""
        levels, points = state[:, near]
        shares = levels + (points - homes[near] - away / 2) * away
        exponentiate(shares)
        # Products of such shares would be denormal, which is slow.
        shares[shares < 1e-30] = 0
        shares /= shares.sum(axis=0)
        misses = (shares * (points - target)).sum(axis=0)
        ahead = shares * (points - target - misses)
        return trust * misses, trust * np.vstack([ahead, (shares + ahead * away) * stds[near]])

    (misses, slopes), damping, costs = missed(state), 1e-2, []
    for _ in range(_MOST_STEPS):
        checkpoint()
        costs.append(misses @ misses)
        has_stalled = len(costs) > _STALL_STEPS and costs[-1] > 0.95 * costs[-_STALL_STEPS]
        if has_stalled or np.abs(misses / trust).max() < tolerance:
            break
        starts = 2 * width * np.arange(len(u) + 1)
        jacobian = sparse.csr_array((slopes.T.ravel(), columns, starts), shape=(len(u), 2 * count))
        normal, reach = sparse.coo_array(jacobian.T @ jacobian), 2 * width - 1
        bands = np.zeros((2 * reach + 1, 2 * count))
        bands[reach + normal.row - normal.col, normal.col] = normal.data
        bands[reach] += damping * np.repeat(stds**2, 2)
        step = floats(solve_banded((reach, reach), bands, jacobian.T @ misses)).reshape(-1, 2).T
        trial = state - step * [np.ones(count), stds]
        found = missed(trial)
        if found[0] @ found[0] < costs[-1]:
            state, (misses, slopes), damping = trial, found, max(damping / 5, 1e-12)
        else:
            damping *= 8
    return state, float(np.abs(misses / trust).max())


def _start(u: Array, target: Array, gaps: bool) -> tuple[Array, Array, Array]:
    """Each atom's own u, the posterior std there, and rows of its log evidence there and its point."""
    from scipy.optimize import isotonic_regression

    f = isotonic_regression(target).x
    # The samples' ends need atoms beyond them, so the rule goes on straight.
    slopes = np.clip(np.diff(f)[[0, -1]] / np.diff(u)[[0, -1]], 1e-6, 1)
    left, right = _SPACING * _BEYOND / np.sqrt(slopes)[:, None]
    u = np.concatenate([u[0] - left[::-1], u, u[-1] + right])
    f = np.concatenate([f[0] - slopes[0] * left[::-1], f, f[-1] + slopes[1] * right])
    steps, rises, pulls = np.diff(u), np.diff(f), u - f
    # Between distant samples the rule may rise early or late. Level weights are the ones that floats hold.
    slack = np.maximum(steps * rises / 2 - _LEAD, 0)
    mean_pulls = (pulls[:-1] + pulls[1:]) / 2
    growth = np.clip(rises * mean_pulls, -slack, slack) - steps * mean_pulls
    # A sample in mid-leap needs no atom. It tells how its two neighbours share it.
    leaps = _mid_leap(steps, rises)
    before, after, leap = leaps - 1, leaps + 1, f[leaps + 1] - f[leaps - 1]
    growth[before] = -steps[before] * (pulls[before] + steps[before] / 2) - np.log(rises[leaps] / leap)
    growth[leaps] = -steps[leaps] * (pulls[after] - steps[leaps] / 2) + np.log(rises[before] / leap)
    log_evidence = np.append(0, np.cumsum(growth))
    own = np.setdiff1d(_homes(steps, rises, gaps), leaps)
    stds = np.sqrt(np.clip(np.gradient(f, u)[own], 1e-6, 1))
    return u[own], stds, np.array([log_evidence[own], f[own]])


def _homes(steps: Array, rises: Array, gaps: bool) -> Indices:
    """The samples that get an atom: evenly through a density, and one for each plateau beside a gap."""
    slopes, lengths = np.maximum(rises / steps, 1e-12), np.sqrt(steps * rises)
    in_gap = gaps & ((slopes > 2) | (np.abs(np.gradient(np.log(slopes))) > _MOST_SKEW * lengths))
    # Samples far apart are each on their own.
    counts = np.where(
        lengths > _FAR_APART, 1, np.minimum(lengths / _SPACING * (1 if gaps else 2), 1) * ~in_gap
    )
    spaced = np.unique(np.floor(np.append(0, np.cumsum(counts)) + 1e-6), return_index=True)[1]
    around = np.pad(slopes, 1, constant_values=np.inf)
    plateaus = np.flatnonzero((slopes < around[:-2]) & (slopes <= around[2:]) & in_gap)
    return np.union1d(spaced, plateaus)


def _mid_leap(steps: Array, rises: Array) -> Indices:
    """The samples that lie alone on a steep rise between two gentler stretches."""
    slopes = rises / steps
    inner = np.minimum(slopes[1:-2], slopes[2:-1])
    is_alone = inner > 3 * np.maximum(slopes[:-3], slopes[3:]) + 1e-9
    is_steep = (np.maximum(slopes[1:-2], slopes[2:-1]) > 2) & (
        (steps * rises)[1:-2] + (steps * rises)[2:-1] > 10
    )
    return 2 + np.flatnonzero(is_alone & is_steep)
