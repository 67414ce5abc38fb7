"""Least squares, ridge, lasso and MAP at one observation of a 2-D problem."""

from itertools import product

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.priors.base import Prior
from priorscope.space import measure
from priorscope.space.problem import outline_of

_STARTS = 5
_ZOOMS = 14


def matched_weights(prior: Prior) -> tuple[Array, dict[str, float]]:
    """The prior's mean, and the weights of the Gaussian and the Laplace prior that share its variance."""
    extent = np.ptp(outline_of(prior).landmarks, axis=0).max()
    _, mean, cov = prior.source().observed(np.eye(2) * 1e-4 / extent)(np.zeros((2, 1)))
    variance = float(np.trace(cov[..., 0])) / 2
    return mean[:, 0], {"ridge": 1 / variance, "soft": float(np.sqrt(2 / variance))}


def least_squares(gain: Array, u: Array) -> Array:
    """Of least norm, if there are many."""
    return floats(np.linalg.pinv(gain) @ u)


def ridge(gain: Array, u: Array, weight: float, centre: Array) -> Array:
    return centre + least_squares(
        np.vstack([gain, np.sqrt(weight) * np.eye(2)]), np.append(u - gain @ centre, [0, 0])
    )


def lasso(gain: Array, u: Array, weight: float) -> Array:
    """The best of the stationary points, one for each pattern of signs."""
    candidates = []
    for signs in map(np.array, product((0, -1, 1), repeat=2)):
        seen = gain * np.abs(signs)
        candidates.append(np.linalg.pinv(seen.T @ seen) @ (seen.T @ u - weight * signs))
    return floats(min(candidates, key=lambda z: np.square(u - gain @ z).sum() / 2 + weight * np.abs(z).sum()))


def posterior_mode(prior: Prior, gain: Array, u: Array, mean: Array) -> Array | None:
    """The global MAP estimate. None if the prior mixes kinds of mass, or has a pole."""
    points, masses = measure.atoms(prior)
    if masses.sum() > 1 - 1e-12:
        return floats(points[np.argmax(np.log(masses) - np.square(u - points @ gain.T).sum(axis=1) / 2)])
    marks = np.vstack([outline_of(prior).landmarks, mean])
    if len(masses) or measure.ridges(prior, (-1, 1)) or measure.has_pole(prior):
        return None

    def best_on_grid(low: Array, high: Array, side: int, count: int) -> Array:
        across, up = np.linspace(low, high, side, axis=1)
        z = np.array(np.meshgrid(across, up)).reshape(2, -1)
        logs = np.log(measure.density_on_grid(prior, across, up) + 1e-300).ravel()
        values = np.square(u[:, None] - gain @ z).sum(axis=0) / 2 - logs
        padded = np.pad(values.reshape(side, side), 1, constant_values=np.inf)
        around = np.minimum.reduce([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
        dips = np.flatnonzero(values <= around.ravel())
        return np.vstack([z, values]).T[dips[np.argsort(values[dips])[:count]]]

    extent = np.ptp(marks, axis=0)
    coarse = best_on_grid(marks.min(axis=0) - extent / 4, marks.max(axis=0) + extent / 4, 161, _STARTS)
    found = []
    # A component narrower than the grid is found from its own centre.
    for start in [
        *coarse[:, :2],
        mean,
        *(outline_of(part).landmarks.mean(axis=0) for _, part in prior.parts()),
    ][:40]:
        best = np.append(start, 0)
        for reach in extent * 0.03 * 0.45 ** np.arange(_ZOOMS)[:, None]:
            [best] = best_on_grid(best[:2] - reach, best[:2] + reach, 13, 1)
        found.append(best)
    return floats(min(found, key=lambda each: each[2])[:2])
