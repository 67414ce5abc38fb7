"""Where log p_Y curves upward, on the whole line. Its second derivative is the excess, variance − 1.

An excess counts only when it stands clear of a bound on its own rounding. Where the variance cannot
show its sign, `ByParts` is asked. Where that cannot either, the sample is no evidence for anything.
"""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, Mask, floats, interior_points, merged_columns
from priorscope.line.by_parts import ByParts
from priorscope.line.denoiser import Denoiser, Readings, Samples

FailingTails = tuple[bool | None, bool | None]
"""Whether the left and the right tail fail out to infinity; None where no argument says."""

# An unbounded prior is searched to this many times its span plus the noise. Past the end of a bounded
# one, weights that a float can hold have all had their say within the second distance.
_UNBOUNDED_REACH = 1e6
_BOUNDED_REACH = 500.0
# Within this many spans a heavy tail has outlasted any lighter one that a float can weigh.
_HEAVY_REACH = 100.0
FARTHEST = 1e24
"""In spans of the prior. A closed form can still be read there."""
_DEEP = 1e3  # a penalty, in nats, past which only a light tail is left
# Smaller excesses than this, under a prior up to `_BROAD` noise widths across, are sampled by their
# order of magnitude and not by their integral. It scales with the square of the noise, as they do.
_FADED = 1e-8
_BROAD = 30.0
_MOST_ROUNDS = 40  # each at least halves a step, which takes it to 1e-12
_MOST_SAMPLES = 200_000  # which bounds the time
_ABOUT_GUESS = np.concatenate([-np.geomspace(0.2, 1e-3, 7), np.geomspace(1e-3, 0.2, 7)])[:, None]
_EVENLY = np.linspace(0, 1, len(_ABOUT_GUESS) + 2)[1:-1, None]


class Survey(NamedTuple):
    failures: Array  # sorted rows of (low, high) in u
    samples: Samples  # all that the search evaluated on its way
    readings: Readings | None = None  # at those samples, unless there was no need to search


class _Gauge:
    def __init__(self, denoiser: Denoiser, by_parts: ByParts | None) -> None:
        self.denoiser, self.by_parts = denoiser, by_parts

    def __call__(self, u: Array) -> tuple[Samples, Readings]:
        samples = self.denoiser.at(u)
        excess, error = samples.variance - 1, samples.rounding
        if self.by_parts:
            error += 10 * self.by_parts.value_error(samples)
        hidden = ~(np.abs(excess) > error)
        depth = -np.log(np.clip(np.abs(excess), error, 1e300))
        # The same error in the weights moves the mean by a share of its spread.
        score_error = error * np.sqrt(np.maximum(samples.variance, 1)) + 1e-14 * np.abs(u)
        table = np.array([u, samples.mean - u, score_error, np.where(hidden, 0, excess), depth])
        if self.by_parts:
            if hidden.any():
                table[:, hidden] = self.by_parts.read(u[hidden])
            table[2] += self.by_parts.slip
        return samples, Readings(*table)


def survey(
    denoiser: Denoiser, failing_tails: FailingTails = (None, None), by_parts: ByParts | None = None
) -> Survey:
    if denoiser.profile.is_log_concave:
        return Survey(np.empty((0, 2)), denoiser.at(denoiser.seeds((16, 16))))
    gauge = _Gauge(denoiser, by_parts)
    samples, readings = _resolve(gauge)
    first_readings = readings
    tails = [heavy or known for heavy, known in zip(denoiser.profile.heavy_tails, failing_tails, strict=True)]
    is_exact = by_parts is not None and not by_parts.numeric
    if any(
        (known and last <= 0) or (is_exact and known is False and last > 0)
        for known, last in zip(tails, readings.excess[[0, -1]], strict=True)
    ):
        # The tail takes its final sign further out.
        reach = FARTHEST if is_exact else _UNBOUNDED_REACH
        if _reaches(denoiser, reach) != _reaches(denoiser, None):
            readings = _resolve(gauge, reach=reach)[1]
    u, excess = _signed(_within_horizons(denoiser, readings, tails), tails)
    failing = excess > 0
    change = np.flatnonzero(failing[1:] != failing[:-1])
    brackets = np.array([change + failing[change + 1], change + failing[change]])
    zeros = _zeros(gauge, u[brackets], excess[brackets])
    ends = np.append(zeros, np.array([-np.inf, np.inf])[failing[[0, -1]]])
    return Survey(np.sort(ends).reshape(-1, 2), samples, first_readings)


def fails(denoiser: Denoiser, by_parts: ByParts | None = None) -> bool:
    """Whether the search finds any failure. Quicker than finding them all."""
    readings = _resolve(_Gauge(denoiser, by_parts), stop_at_failure=True)[1]
    return bool((readings.excess > 0).any() or _jumps(readings).any())


def outermost_signs(denoiser: Denoiser, by_parts: ByParts) -> tuple[bool, bool]:
    """Whether the excess is positive where it can last be read, to the left and to the right."""
    excess = _signed(_resolve(_Gauge(denoiser, by_parts))[1], [None, None])[1]
    return bool(excess[0] > 0), bool(excess[-1] > 0)


def largest_excess(denoiser: Denoiser, by_parts: ByParts, start: Readings | None, precision: float) -> float:
    """The largest that the search can read, to a relative precision. A tail may have a larger limit."""
    gauge = _Gauge(denoiser, by_parts)
    table = np.array(start or _resolve(gauge)[1])
    for _ in range(7):
        u, _, error, excess, _ = table
        trusted = (excess > 0) | (excess < 0) & (error < 1e-7 + 1e-14 * np.abs(u))
        u, excess = u[trusted], excess[trusted]
        peaks = 1 + np.flatnonzero((excess[1:-1] >= excess[:-2]) & (excess[1:-1] >= excess[2:]))
        peaks = peaks[np.argsort(-excess[peaks])[:8]]
        # A smooth peak rises above its sample by no more than a few times its fall to the neighbours.
        falls = excess[peaks] - np.minimum(excess[peaks - 1], excess[peaks + 1])
        top = excess.max(initial=-1)
        peaks = peaks[(falls > precision * (top if top > 0 else 1 + top)) & (excess[peaks] + 8 * falls > top)]
        if not peaks.size:
            break
        table = merged_columns(
            table, gauge(interior_points(u[peaks - 1], u[peaks + 1], np.full(len(peaks), 41)))[1]
        )
    return float(excess.max(initial=-1))


def _resolve(
    gauge: _Gauge, stop_at_failure: bool = False, reach: float | None = None
) -> tuple[Samples, Readings]:
    """Sample until no change of the excess's sign can hide between two neighbours.

    The excess integrates to the score, which is known. A bump between two samples, however narrow,
    therefore shows as a mismatch with the trapezoid rule.
    """
    denoiser = gauge.denoiser
    span = denoiser.gain * denoiser.profile.span
    seeds = denoiser.seeds(_reaches(denoiser, reach))
    samples, readings = gauge(np.union1d(seeds, gauge.by_parts.ripple_peaks()) if gauge.by_parts else seeds)
    faded = _FADED / max(span / _BROAD, 1) ** 2
    for _ in range(_MOST_ROUNDS):
        u, score, score_error, excess, depth = readings
        if len(u) > _MOST_SAMPLES or (stop_at_failure and (excess > 0).any()):
            break
        step, size = np.diff(u), np.exp(-np.clip(depth, -600, 600))
        before, after = size[:-1], size[1:]
        crosses = np.sign(excess[:-1]) * np.sign(excess[1:]) < 0
        margin = np.maximum(
            np.where(crosses, np.maximum(before, after) / 4, np.minimum(before, after)), faded
        )
        mismatch = np.abs(np.diff(score) - step * (excess[:-1] + excess[1:]) / 2)
        # One component taking over from another lifts the excess by a quarter of its jump squared.
        allowed = np.minimum(step * margin / 4, np.sqrt(margin) / 5) + score_error[:-1] + score_error[1:]
        # Deep in a light tail the excess drifts smoothly over vast steps. A takeover stands out from that.
        deep = (samples.penalty[1:] > _DEEP) & (samples.penalty[:-1] > _DEEP) & (excess[1:] < 0) & ~crosses
        allowed += deep * step * np.abs(after - before) / 20
        # What rounding hides may still add to the integral.
        hidden = np.where(excess == 0, size, 0)
        allowed += step * (hidden[:-1] + hidden[1:])
        narrow = _jumps(readings) & ~_rises_steadily(readings, hidden)
        unsure = (mismatch > allowed) | narrow | _may_touch_zero(readings) | _fades_too_fast(readings)
        open_ = np.flatnonzero(unsure & (step > 1e-13 * np.abs(u[1:])))
        if not open_.size:
            break
        pieces = np.minimum(3 + 2 * np.sqrt(mismatch[open_] / allowed[open_]), 16).astype(np.intp)
        fresh, read = gauge(interior_points(u[open_], u[open_ + 1], pieces))
        samples, readings = samples.merged(fresh), Readings(*merged_columns(readings, read))
    return samples, readings


def _reaches(denoiser: Denoiser, spans: float | None) -> Interval:
    """How far past the prior the search goes, to the left and to the right."""
    profile = denoiser.profile
    span = denoiser.gain * profile.span
    # Under strong noise, an exponential tail only begins at a distance of about 1/span.
    far = (spans or _UNBOUNDED_REACH) * span + _UNBOUNDED_REACH * (1 + 0.01 / max(span, 1e-12))
    heavy = far if spans else _HEAVY_REACH * (span + 10)
    left, right = (
        min(heavy if is_heavy else far, denoiser.farthest) if np.isinf(end) else _BOUNDED_REACH
        for end, is_heavy in zip(profile.support, profile.heavy_tails, strict=True)
    )
    return left, right


def _jumps(readings: Readings) -> Mask:
    """The steps over which the score rises, although neither end fails. Something between them does."""
    _, score, error, excess, _ = readings
    rises: Mask = np.diff(score) > 10 * (error[:-1] + error[1:])
    rises &= (excess[:-1] <= 0) & (excess[1:] <= 0)
    return rises


def _rises_steadily(readings: Readings, hidden: Array) -> Mask:
    """As the steps either side do, and by what rounding can hide. Shorter steps would only lose that rise."""
    rate = np.diff(readings.score) / np.diff(readings.u)
    around = np.pad(rate, 1, "edge")
    is_hidden = rate < np.minimum(hidden[:-1], hidden[1:]) * 2
    return np.asarray(is_hidden & (rate < 8 * np.minimum(around[:-2], around[2:])))


def _may_touch_zero(readings: Readings) -> Mask:
    """The steps either side of a sample where the excess turns sharply just short of zero."""
    signs, depth = np.sign(readings.excess), readings.depth
    left, middle, right = depth[:-2], depth[1:-1], depth[2:]
    turns = (
        (signs[:-2] * signs[1:-1] > 0) & (signs[2:] * signs[1:-1] > 0) & (middle >= np.maximum(left, right))
    )
    turns &= middle - np.minimum(left, right) > np.log(3) + np.maximum(middle - 30, 0) / 4
    return np.asarray(np.append(turns, False) | np.append(False, turns), np.bool_)


def _fades_too_fast(readings: Readings) -> Mask:
    """Each kink or spike fades like a Gaussian, and a fainter one takes over only at a greater distance.

    Samples keep up with that if the distance at most doubles between them.
    """
    clear, depth = readings.excess != 0, np.maximum(readings.depth, 15)
    deeper, shallower = np.maximum(depth[:-1], depth[1:]), np.minimum(depth[:-1], depth[1:])
    return np.asarray(clear[:-1] & clear[1:] & (deeper > 4 * shallower), np.bool_)


def _within_horizons(denoiser: Denoiser, readings: Readings, tails: list[bool | None]) -> Readings:
    """Past its horizon a prior is only continued, which is no evidence against a tail known to fail."""
    means, excess = (readings.u + readings.score) / denoiser.gain, readings.excess
    for horizon in denoiser.profile.horizons:
        if tails[int(horizon.outward.item() > 0)] and np.isinf(horizon.last):
            excess = np.where(horizon.outward * means > horizon.end, 0, excess)
    return readings._replace(excess=excess)


def _signed(readings: Readings, tails: list[bool | None]) -> tuple[Array, Array]:
    """The observations whose sign is known, by reading or by argument, and the excess or that sign."""
    u, excess = readings.u, readings.excess.copy()
    if not excess.any():
        excess[len(excess) // 2] = -1e-300
    for known, outward in zip(tails, (excess[::-1], excess), strict=True):
        last = min(np.flatnonzero(outward)[-1] + 1, len(outward) - 1)
        if known is not None and (known or not outward[last]) and not (known and outward[last] > 0):
            outward[last:] = 1e-300 if known else -1e-300
    # A failure too narrow for a float to fall inside it.
    jumps = np.flatnonzero(_jumps(readings))
    excess[jumps] = excess[jumps + 1] = 1e-300
    return u[excess != 0], excess[excess != 0]


def _zeros(gauge: _Gauge, u: Array, excess: Array) -> Array:
    """The zero of the excess in each bracket. Brackets are columns, whose first row fails.

    All shrink at once, by a cluster of points about each secant estimate. Where rounding hides the
    sign over a stretch, the zero is put at its middle: that is where two fading Gaussians tie.
    """
    going = np.arange(u.shape[1])
    for _ in range(_MOST_ROUNDS):
        # A straight line through the last bracket then misses by about its width squared.
        width, fall = np.abs(u[1] - u[0]), excess[0] - excess[1]
        has_faded = np.abs(excess).min(axis=0) < _FADED * np.minimum(width, 1) ** 3
        wide = (width * np.maximum(width, np.maximum(fall, has_faded)) > 1e-6) & (
            width > 1e-14 * np.abs(u[0])
        )
        if not (going := going[wide[going]]).size:
            break
        about = np.where(has_faded[going], _EVENLY, excess[0, going] / fall[going] + _ABOUT_GUESS)
        fractions = np.sort(np.clip(np.vstack([about, np.full(len(going), 0.5)]), 0, 1), axis=0)
        trials = u[0, going] + (u[1, going] - u[0, going]) * fractions
        found = gauge(trials.ravel())[1].excess.reshape(trials.shape)
        trials = np.vstack([u[0, going], trials, u[1, going]])
        found = np.vstack([excess[0, going], found, excess[1, going]])
        outside, rows = (found < 0).argmax(axis=0), np.arange(len(found))[:, None]
        inside = np.where((found > 0) & (rows < outside), rows, 0).max(axis=0)
        chosen = np.array([inside, outside]), np.arange(len(going))
        u[:, going], excess[:, going] = trials[chosen], found[chosen]
        stalled = np.abs(u[1, going] - u[0, going]) > 0.9 * width[going]
        excess[:, going[stalled]] = [[1], [-1]]
        going = going[~stalled]
    return floats(u[0] + (u[1] - u[0]) * (excess[0] / (excess[0] - excess[1])))
