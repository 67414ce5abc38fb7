"""Where log p_Y curves upward, on the whole line. Its second derivative is the excess, variance − 1."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Mask, interior_points
from priorscope.line.denoiser import Denoiser, Samples

TOLERANCE = 1e-8
"""A region counts as a failure when its excess passes this."""

# An unbounded prior is searched to this many times its span plus the noise. Past the end of a bounded
# one, weights that a float can hold have all had their say within the second distance.
_UNBOUNDED_REACH = 1e6
_BOUNDED_REACH = 500.0
_DEEP = 1e3
_MOST_ROUNDS = 40
_MOST_SAMPLES = 200_000
_END_PRECISION = 1e-5
_ABOUT_GUESS = np.concatenate([-np.geomspace(0.2, 1e-3, 7), np.geomspace(1e-3, 0.2, 7)])


class Survey(NamedTuple):
    failures: Array  # sorted rows of (low, high) in u
    samples: Samples  # all that the search evaluated on its way


def survey(denoiser: Denoiser) -> Survey:
    if denoiser.profile.is_log_concave:
        return Survey(np.empty((0, 2)), denoiser.at(denoiser.seeds((16, 16))))
    samples = _resolve(denoiser)
    u = samples.u
    failing, level = _classify(samples, denoiser.profile.heavy_tails)
    change = np.flatnonzero(failing[1:] != failing[:-1])
    inner, outer = change + failing[change + 1], change + failing[change]
    excess = samples.variance - 1
    ends = _ends(
        denoiser, np.array([u[inner], u[outer]]), np.array([excess[inner], excess[outer]]), level[inner]
    )
    ends = np.concatenate([[-np.inf] * int(failing[0]), np.sort(ends), [np.inf] * int(failing[-1])])
    return Survey(ends.reshape(-1, 2), samples)


def fails(denoiser: Denoiser) -> bool:
    """Whether there is any failure. Quicker than finding them all."""
    samples = _resolve(denoiser, stop_at_failure=True)
    return bool(_classify(samples, denoiser.profile.heavy_tails)[0].any())


def steepest_slope(denoiser: Denoiser) -> float:
    """The supremum of the variance, which is the slope of the mean."""
    samples = _resolve(denoiser)
    for _ in range(8):
        u, variance = samples.u, samples.variance - 10 * (_rounding(samples.penalty) - _rounding(np.zeros(1)))
        peaks = 1 + np.flatnonzero((variance[1:-1] >= variance[:-2]) & (variance[1:-1] >= variance[2:]))
        peaks = peaks[np.argsort(-variance[peaks])[:8]]
        samples = samples.merged(
            denoiser.at(interior_points(u[peaks - 1], u[peaks + 1], np.full(len(peaks), 11)))
        )
    return float(samples.variance[np.argmax(samples.variance - _rounding(samples.penalty))])


def _rounding(penalty: Array) -> Array:
    """A bound on the error of the excess."""
    return 1e-10 + 4e-15 * np.abs(penalty)


def failure_threshold(penalty: Array) -> Array:
    return np.maximum(TOLERANCE, 10 * _rounding(penalty))


def _resolve(denoiser: Denoiser, stop_at_failure: bool = False) -> Samples:
    """Sample until no change of the excess's sign can hide between two neighbours.

    The excess integrates to mean − u, which is known. A bump between two samples, however narrow,
    therefore shows as a mismatch with the trapezoid rule.
    """
    far = min(_UNBOUNDED_REACH * (1 + denoiser.gain * denoiser.profile.span), denoiser.farthest)
    left, right = (far if np.isinf(end) else _BOUNDED_REACH for end in denoiser.profile.support)
    samples = denoiser.at(denoiser.seeds((left, right)))
    for _ in range(_MOST_ROUNDS):
        u, excess, threshold = samples.u, samples.variance - 1, failure_threshold(samples.penalty)
        if len(u) > _MOST_SAMPLES or (stop_at_failure and (excess > threshold).any()):
            break
        step = np.diff(u)
        before, after = np.abs(excess[:-1]), np.abs(excess[1:])
        crosses = excess[:-1] * excess[1:] < 0
        margin = np.where(crosses, np.maximum(before, after) / 4, np.minimum(before, after))
        margin = np.maximum(margin, threshold[1:])
        mismatch = np.abs(np.diff(samples.mean - u) - step * (excess[:-1] + excess[1:]) / 2)
        # One component taking over from another lifts the excess by a quarter of its jump squared.
        allowed = np.minimum(step * margin / 4, np.sqrt(margin) / 5)
        allowed += threshold[1:] / 100 + 1e-14 * np.abs(u[1:])
        # Deep in a light tail the excess drifts smoothly over vast steps. A takeover stands out from that.
        deep = (samples.penalty[1:] > _DEEP) & (samples.penalty[:-1] > _DEEP) & (excess[1:] < 0) & ~crosses
        allowed += deep * step * np.abs(after - before) / 20
        unsure = ((mismatch > allowed) | _may_touch_zero(excess, threshold)) & (step > 1e-13 * np.abs(u[1:]))
        # Where rounding is as large as the excess itself, more samples would tell nothing.
        open_ = np.flatnonzero(unsure & (np.minimum(threshold[:-1], threshold[1:]) < 10))
        if not open_.size:
            break
        pieces = np.minimum(3 + 2 * np.sqrt(mismatch[open_] / allowed[open_]), 16).astype(np.intp)
        samples = samples.merged(denoiser.at(interior_points(u[open_], u[open_ + 1], pieces)))
    return samples


def _may_touch_zero(excess: Array, threshold: Array) -> Mask:
    """The steps either side of a sample where the excess turns sharply just short of zero."""
    left, middle, right = np.sign(excess[1:-1]) * np.array([excess[:-2], excess[1:-1], excess[2:]])
    turns = (middle <= left) & (middle <= right)
    turns &= np.maximum(left, right) > 3 * np.maximum(middle, threshold[1:-1])
    beside = np.zeros(len(excess) - 1, bool)
    beside[:-1] |= turns
    beside[1:] |= turns
    return beside


def _classify(samples: Samples, heavy_tails: tuple[bool, bool]) -> tuple[Mask, Array]:
    """Which samples fail, and the level that the excess passes there."""
    excess, level = samples.variance - 1, failure_threshold(samples.penalty)
    failing = excess > level
    concave = excess < -level
    if not concave.any():
        concave[np.argmax(samples.log_evidence)] = True
    for heavy, direction in zip(heavy_tails, (-1, 1), strict=True):
        if heavy:
            # A heavy tail fails for ever, although its excess fades below any tolerance.
            outward = np.arange(len(excess))[::direction]
            tail = outward[np.flatnonzero(concave[outward])[-1] + 1 :]
            tail = tail[np.argmax(excess[tail] > 0) :] if tail.size else outward[-1:]
            failing[tail], level[tail] = True, 0
    return failing, level


def _ends(denoiser: Denoiser, u: Array, excess: Array, level: Array) -> Array:
    """The zero of the excess by each bracket or, where the excess only fades, its crossing of `level`.

    Brackets are columns: the first row lies inside the failure, the second outside.
    """
    u, excess = _narrow(denoiser, u, excess, level)
    fall = excess[0] - excess[1]
    steep = (excess[1] < 0) | (fall * _END_PRECISION > level * np.abs(u[1] - u[0])) & (fall > 0)
    ends = _interpolate(u, excess, level)
    ends[steep] += (u[1] - u[0])[steep] * (level / np.maximum(fall, 1e-300))[steep]
    for k in np.flatnonzero(~steep & (level > 0)):
        ends[k] = _zero_beyond(denoiser, ends[k], np.sign(u[1, k] - u[0, k]))
    return ends


def _zero_beyond(denoiser: Denoiser, start: float, direction: float) -> float:
    """Follow a small excess outward: to its zero, or back to `start` if it fades or rises again."""
    reach = 1e3 + denoiser.gain * denoiser.profile.span
    samples = denoiser.at(start + direction * np.geomspace(_END_PRECISION, reach, 96))
    excess, rounding = samples.variance - 1, _rounding(samples.penalty)
    stop = int(np.argmax((excess <= rounding) | (excess > 2 * failure_threshold(samples.penalty))))
    if not (excess[stop : stop + 2] < -rounding[stop]).any():
        return start
    outside = stop + int(excess[stop] >= 0)
    if outside == 0:
        return start
    bracket = np.array([[outside - 1], [outside]])
    zero = np.zeros(1)
    return float(_interpolate(*_narrow(denoiser, samples.u[bracket], excess[bracket], zero), zero)[0])


def _narrow(denoiser: Denoiser, u: Array, excess: Array, level: Array) -> tuple[Array, Array]:
    """Shrink all brackets at once, by a cluster of points about each secant estimate."""
    u, excess = u.copy(), excess.copy()
    for _ in range(_MOST_ROUNDS):
        # A straight line through the last bracket then misses by about its width squared.
        width = np.abs(u[1] - u[0])
        wide = np.flatnonzero(
            (width * np.maximum(width, excess[0] - excess[1]) > 1e-6) & (width > 1e-14 * np.abs(u[0]))
        )
        if not wide.size:
            break
        guess = _fraction(excess[:, wide], level[wide])
        fractions = np.clip(np.vstack([guess + _ABOUT_GUESS[:, None], np.full_like(guess, 0.5)]), 0, 1)
        trials = u[0, wide] + (u[1, wide] - u[0, wide]) * np.sort(fractions, axis=0)
        found = denoiser.at(trials.ravel()).variance.reshape(trials.shape) - 1
        trials = np.vstack([u[0, wide], trials, u[1, wide]])
        found = np.vstack([excess[0, wide], found, excess[1, wide]])
        outside = np.vstack([found[1:-1] <= level[wide], np.ones(len(wide), bool)]).argmax(axis=0) + 1
        rows, columns = np.array([outside - 1, outside]), np.arange(len(wide))
        u[:, wide], excess[:, wide] = trials[rows, columns], found[rows, columns]
    return u, excess


def _fraction(excess: Array, level: Array) -> Array:
    fraction: Array = np.clip((excess[0] - level) / np.maximum(excess[0] - excess[1], 1e-300), 0, 1)
    return fraction


def _interpolate(u: Array, excess: Array, level: Array) -> Array:
    return u[0, :] + (u[1, :] - u[0, :]) * _fraction(excess, level)
