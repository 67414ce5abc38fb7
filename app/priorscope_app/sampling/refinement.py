"""Sampling the graph of ψ until every curve drawn from it is right to a fraction of a pixel."""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, Interval, interior_points
from priorscope.charts import Denoiser, Samples

_TOLERANCE = 0.15
_LONGEST_STEP = 30.0
_MOST_ROUNDS = 14
_MOST_PIECES = 16
_MOST_AT_ONCE = 30_000
_FARTHEST = 1e20
_DRAFT_STEP = 1 / 40
_DRAFT_ROUNDS = 6


def covering(denoiser: Denoiser, samples: Samples, means: Interval) -> Samples:
    """Extend the samples until ψ spans `means`, or the penalty has long left any view."""
    growth = 3.0 ** np.arange(6)
    while (span := samples.u[-1] - samples.u[0]) < _FARTHEST:
        ceiling = 1e4 * (1 + np.median(np.abs(samples.penalty)))
        left = samples.mean[0] > means[0] and samples.penalty[0] < ceiling
        right = samples.mean[-1] < means[1] and samples.penalty[-1] < ceiling
        if not (left or right):
            break
        further = [
            samples.u[0] - span * growth if left else [],
            samples.u[-1] + span * growth if right else [],
        ]
        samples = samples.merged(denoiser.at(np.concatenate(further)))
    return samples


def drafted(denoiser: Denoiser, samples: Samples, shares: Callable[[Samples], Array]) -> Samples:
    """Until no step spans much of any axis. `shares` has a row for each, and last sees the result."""
    for rounds_left in reversed(range(_DRAFT_ROUNDS)):
        need = np.abs(np.diff(shares(samples).clip(0, 1))).max(axis=0) / _DRAFT_STEP
        if need.max(initial=0) < 1.7 or not rounds_left:
            break
        coarse = np.flatnonzero(need > 1)
        pieces = np.ceil(1.3 * need[coarse]).astype(np.intp)
        samples = samples.merged(
            denoiser.at(interior_points(samples.u[coarse], samples.u[coarse + 1], pieces))
        )
    return samples


def refined(
    denoiser: Denoiser, samples: Samples, on_screen: Callable[[Samples], Array], size: tuple[float, float]
) -> Samples:
    """`on_screen` gives each curve's points as shares of its plot, with shape (2, curves, samples)."""
    pixels = np.array(size)[:, None, None]
    for _ in range(_MOST_ROUNDS):
        points = np.clip(on_screen(samples), -1e6, 1e6)
        hidden = (np.maximum(points[..., 1:], points[..., :-1]) < 0).any(axis=0)
        hidden |= (np.minimum(points[..., 1:], points[..., :-1]) > 1).any(axis=0)
        dx, dy = np.diff(points * pixels)
        length = np.hypot(dx, dy)
        # The turn at each point, shared out between its two steps, gives how far each step sags.
        before, after = length[:, :-1], length[:, 1:]
        turn = np.abs(dx[:, :-1] * dy[:, 1:] - dy[:, :-1] * dx[:, 1:]) / (before * after + 1e-6)
        bend = np.zeros((len(dx), dx.shape[1] + 1))
        bend[:, 1:-1] = 2 * turn / (before + after + 1e-6)
        sag = np.maximum(bend[:, :-1], bend[:, 1:]) * length**2 / 8
        need = np.where(hidden, 0, np.maximum(np.sqrt(sag / _TOLERANCE), length / _LONGEST_STEP)).max(axis=0)
        coarse = np.flatnonzero((need > 1) & (np.diff(samples.u) > 1e-13 * np.abs(samples.u[1:])))
        if not coarse.size:
            break
        # Splitting more than is needed costs less than another round.
        pieces = np.minimum(np.ceil(1.6 * need[coarse]), _MOST_PIECES).astype(np.intp)
        # Zoomed in far enough, a curve is all rounding and never becomes smooth.
        if pieces.sum() > _MOST_AT_ONCE:
            break
        samples = samples.merged(
            denoiser.at(interior_points(samples.u[coarse], samples.u[coarse + 1], pieces))
        )
    return samples
