"""Following a function uphill from several points at once, until it is positive. Points are columns.

The last resort of the searches for a failure. What it finds is a witness, and finding nothing proves
nothing.
"""

from collections.abc import Callable

import numpy as np

from priorscope.arrays import Array, floats

Height = Callable[[Array], Array]

_MOST_ROUNDS = 200
_STEP = 1e-3  # of the central differences, in a function that changes over lengths of 1
_STRIDES = np.array([1 / 256, 1 / 32, 1 / 8, 1 / 2, 1, 2, 6, 24, 128])  # the line search, all tried at once


def summits(x: Array, heights: Array, count: int) -> Array:
    """The highest points that lie apart."""
    chosen, heights = [], heights.copy()
    for _ in range(count):
        chosen.append(best := x[:, np.argmax(heights)])
        heights[np.linalg.norm(x - best[:, None], axis=0) < 1 + np.linalg.norm(best) / 4] = -np.inf
    return np.array(chosen).T


def climb(height: Height, x: Array, patience: float) -> Array | None:
    """A point of positive height, if quasi-Newton (BFGS) steps lead to one.

    A climber stops once, twice running, it would need `patience` more such steps to reach zero.
    """
    size, count = x.shape
    level, slope = height(x), _slope(height, x)
    metric = np.eye(size) / (np.linalg.norm(slope, axis=0) + 1e-12)[:, None, None]
    stalls = np.zeros(count)
    for _ in range(_MOST_ROUNDS):
        direction = np.einsum("mij,jm->im", metric, slope)
        tries = x[:, :, None] + direction[:, :, None] * _STRIDES
        found = height(tries.reshape(size, -1)).reshape(len(level), -1)
        if found.max() > 0:
            return floats(tries.reshape(size, -1)[:, found.argmax()])
        top = found.max(axis=1)
        stalls = np.where(patience * (top - level) < -top, stalls + 1, 0)
        if not (going := (stalls < 2) & (top > level)).any():
            break
        step = (direction * _STRIDES[found.argmax(axis=1)])[:, going]
        x, level, stalls, before = x[:, going] + step, top[going], stalls[going], slope[:, going]
        slope = _slope(height, x)
        metric = _updated(metric[going], step.T, (before - slope).T)
    return None


def _slope(height: Height, x: Array) -> Array:
    size = len(x)
    steps = _STEP * np.hstack([np.eye(size), -np.eye(size)])
    ahead, behind = height((x[:, None] + steps[:, :, None]).reshape(size, -1)).reshape(2, size, -1)
    return floats((ahead - behind) / (2 * _STEP))


def _updated(metric: Array, step: Array, change: Array) -> Array:
    """Left as it is where the function did not bend down along the step."""
    bend = (step * change).sum(axis=1)
    scaled = step / np.where(bend > 1e-14, bend, np.inf)[:, None]
    keep = np.eye(step.shape[1]) - scaled[:, :, None] * change[:, None]
    return floats(keep @ metric @ keep.mT + scaled[:, :, None] * step[:, None])
