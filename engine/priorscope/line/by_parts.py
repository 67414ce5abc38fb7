"""The excess where variance − 1 is all rounding: under weak noise, and where a failure only fades.

For any s, (log p_Y)″ = (D − s)²p_Y/p_Y − ((D − s)p_Y/p_Y)², and the operator D − s passes through the
noise onto the prior. Take for s the slope of the log of the part that leads. If that part is an
exponential, D − s wipes it out exactly, and what is left are its kinks, its jumps and the other parts.
Those are summed as signed logs, so a term of exp(−10⁶) still has its say.

Lengths are in units of the noise.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.gaussians import GaussianSet
from priorscope.kernels.meshed import Direct, Meshed
from priorscope.kernels.moments import Kernel, chunks
from priorscope.kernels.pieces import Pieces
from priorscope.kernels.truncated_normal import truncated_normal
from priorscope.line.denoiser import Readings, variance_rounding
from priorscope.line.differences import log_derivatives
from priorscope.line.profile import Profile
from priorscope.priors.base import Density
from priorscope.priors.drawn import Drawn

_ROUNDING = 1e-14
_CHUNK_ELEMENTS = 200_000
# Knots, and the atoms that a comb lacks, count up to this many on each side. Further ones enter as error.
_NEAREST = 32
# Atoms further apart than this ripple by 1e-4 or more, which the variance shows.
_WIDEST_COMB = 1.25
# Nearer to its end than this, a comb's excess is over 1e-6, which the variance shows.
_COMB_MARGIN = 5.0
_FEWEST_IN_COMB = 9
_LOG_TINY = -600.0


class Terms(NamedTuple):
    """Rows of terms, with a column for each observation. With w = exp(level − residual²/2), a term adds

    to p_Y          w·mass
    to (D − s)p_Y   w·(mass·(slope − s) + jump)
    to (D − s)²p_Y  w·(mass·(slope − s)² − 2s·jump + bend)

    The residual is u − place. Both are kept, as either can be far smaller than u.
    """

    level: Array
    place: Array
    residual: Array
    mass: Array | float = 0.0
    slope: Array | float = 0.0
    jump: Array | float = 0.0
    bend: Array | float = 0.0
    slope_error: Array | float = 0.0
    bend_error: Array | float = 0.0


Part = Callable[[Array], Terms]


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


class ByParts:
    def __init__(self, profile: Profile, gain: float) -> None:
        self._profile, self._gain = profile, gain
        self._sources = [(float(np.log(weight)), part, part.source()) for weight, part in profile.densities]
        self.numeric = [
            part
            for _, part, source in self._sources
            if isinstance(source, Meshed) and not isinstance(part, Drawn)
        ]
        """The densities of which only the values are known."""
        self._spikes = Comb(gain * profile.spikes, np.log(profile.masses))
        self._combs = list(_combs(self._spikes))

    def ripple_peaks(self) -> Array:
        """Where the ripple of a comb has its extremes, if it can outweigh the comb's ends there."""
        found = [np.empty(0)]
        for comb in (Comb(*(each[run] for each in self._spikes)) for run in self._combs):
            at = np.linspace(comb.points[0], comb.points[-1], 2 * len(comb.points) - 1)
            inside = np.minimum(at - at[0], at[-1] - at)
            found.append(at[inside > 2 * np.pi / comb.spacing - 3] - comb.slope)
        return np.concatenate(found)

    def value_error(self, mean: Array) -> Array | float:
        """The largest error of any log density at these posterior means."""
        errors = (part.log_density_error(np.clip(mean / self._gain, *part.support)) for part in self.numeric)
        return floats(np.max([np.zeros_like(mean), *errors], axis=0)) if self.numeric else 0.0

    def read(self, u: Array, mean: Array) -> Readings:
        rows = 4 * _NEAREST + len(self._sources)
        found = []
        for chunk in chunks(len(u), _CHUNK_ELEMENTS // rows):
            terms = [part(u[chunk]) for part in self._parts]
            terms += [part(u[chunk], mean[chunk]) for part in self._local_parts]
            found.append(_summed(np.concatenate([np.broadcast_arrays(*each) for each in terms], axis=1)))
        return Readings(u, *np.hstack(found))

    @cached_property
    def _parts(self) -> list[Part]:
        gain, parts = self._gain, list[Part]()
        if self._pieces:
            parts.append(partial(_pieces, self._pieces, gain))
        for level, density, source in self._sources:
            if isinstance(source, Meshed):
                kernel = Direct(source.times(level)).observed(np.array([[gain]]))
                parts.append(
                    partial(_drawing, density, kernel, gain)
                    if isinstance(density, Drawn)
                    else partial(_numeric, density, kernel, gain)
                )
        loose = np.ones(len(self._spikes.points), bool)
        for run in self._combs:
            loose[run] = False
            parts.append(partial(_comb, Comb(*(each[run] for each in self._spikes))))
        # Far out only the outermost atoms count, and a kernel would round their places.
        points, logs = self._profile.spikes[loose], self._spikes.log_masses[loose]
        outer = np.minimum(np.arange(len(points)), np.arange(len(points))[::-1]) < _NEAREST
        if not outer.all():
            parts.append(
                partial(_from_kernel, _atoms(points[~outer], logs[~outer]).observed(np.array([[gain]])), gain)
            )
        gaussians = [(level, each) for level, _, each in self._sources if isinstance(each, GaussianSet)]
        parts.append(
            partial(
                _gaussians, GaussianSet.join([(0.0, _atoms(points[outer], logs[outer])), *gaussians]), gain
            )
        )
        return parts

    @cached_property
    def _pieces(self) -> Pieces | None:
        found = [(level, each) for level, _, each in self._sources if isinstance(each, Pieces)]
        return Pieces.join(found) if found else None

    @cached_property
    def _local_parts(self) -> list[Callable[[Array, Array], Terms]]:
        """Those that are many, and count only near the posterior mean."""
        gain, parts = self._gain, list[Callable[[Array, Array], Terms]]()
        ends = [_ends_of_pieces(self._pieces)] if self._pieces else []
        for level, density, _ in self._sources:
            if isinstance(density, Drawn):
                low, high, first, last = density.segments
                slopes, levels = (
                    (last - first) / (high - low),
                    np.full_like(low, level - np.log(density.area)),
                )
                ends += [np.array([low, levels, first, slopes]), np.array([high, levels, -last, -slopes])]
                if slopes.any():
                    ramps = np.array([gain * low, gain * high, levels, slopes / gain**2])
                    parts.append(partial(_ramps, ramps[:, slopes != 0]))
        if ends and (knots := _merged(np.hstack(ends))).size:
            parts.append(partial(_knots, knots * np.array([[gain], [1], [1 / gain], [1 / gain**2]])))
        return parts


def _summed(table: Array) -> Array:
    """The rows of `Readings` but the first, from those of `Terms`."""
    level, place, residual, mass, slope, jump, bend, slope_error, bend_error = table
    columns = np.arange(level.shape[1])

    def weighed(sizes: Array) -> tuple[Array, Array, Array, Indices]:
        """w·size relative to the leading term, a bound on that, the log of the leading term, and its row."""
        with np.errstate(divide="ignore"):
            logs = level + np.log(sizes)
        lead = np.argmax(logs - residual**2 / 2, axis=0)
        # Only differences keep the digits that tell terms apart, so they settle which one leads.
        for _ in range(3):
            own, anchor = residual[lead, columns], lead
            apart = np.where(np.abs(residual) > np.abs(place), place[lead, columns] - place, residual - own)
            relative = logs - apart * (residual + own) / 2
            if np.array_equal(lead := np.argmax(relative, axis=0), anchor):
                break
        top = np.maximum(relative[lead, columns], -1e300)
        rounding = np.where(
            sizes > 0, 1e-15 * np.minimum(np.abs(level) + np.abs(level[lead, columns]), 1e300), 0
        )
        rounding[lead, columns] = 0
        return (
            np.exp(relative - top),
            np.exp(np.minimum(relative - top + rounding, 50)),
            top - own**2 / 2,
            lead,
        )

    shares, _, log_evidence, lead = weighed(np.abs(mass))
    log_evidence += np.log((np.sign(mass) * shares).sum(axis=0))
    s = slope[lead, columns]
    gap = slope - s
    gap_error = np.abs(mass) * (gap != 0) * _ROUNDING * (np.abs(gap) + np.abs(s)) + slope_error

    def total(values: Array, errors: Array) -> tuple[Array, Array, Array]:
        """The log of a scale, and in that scale the sum over p_Y and its error."""
        sizes = np.abs(values) + errors
        weights, most, top, _ = weighed(sizes)
        signed = weights * (values / np.where(sizes > 0, sizes, 1))
        return top - log_evidence, signed.sum(axis=0), (most - np.abs(signed)).sum(axis=0)

    log_drift, drift, drift_error = total(mass * gap + jump, gap_error + _ROUNDING * np.abs(jump))
    log_bend, bent, bent_error = total(
        mass * gap**2 - 2 * s * jump + bend,
        2 * np.abs(mass * gap) * gap_error + _ROUNDING * (np.abs(bend) + np.abs(s * jump)) + bend_error,
    )
    scale = np.maximum(log_bend, 2 * log_drift)
    first, second = np.exp(log_bend - scale), np.exp(2 * log_drift - scale)
    excess = first * bent - second * drift**2
    error = first * bent_error + second * (2 * np.abs(drift) + drift_error) * drift_error
    clear = np.abs(excess) > error
    drift_size = np.exp(np.minimum(log_drift, 100))
    score = s + drift_size * drift
    return np.array(
        [
            score,
            _ROUNDING * np.abs(score) + drift_size * drift_error,
            np.where(clear, excess * np.exp(np.clip(scale, _LOG_TINY, -_LOG_TINY)), 0),
            -scale - np.log(np.maximum(np.where(clear, np.abs(excess), error), 1e-300)),
        ]
    )


def _gaussians(gaussians: GaussianSet, gain: float, u: Array) -> Terms:
    variance = (gain * gaussians.factors[:, 0]) ** 2
    pull = (u - gain * gaussians.means) / (1 + variance)
    level = gaussians.log_weights[:, None] - (np.log1p(variance) + variance * pull**2) / 2
    return Terms(
        level, gain * gaussians.means + variance * pull, pull, mass=1.0, slope=-pull, bend=-1 / (1 + variance)
    )


def _pieces(pieces: Pieces, gain: float, u: Array) -> Terms:
    """Without their ends, which are knots."""
    mode, shift, variance, level = pieces.posteriors(u / gain, 1 / gain)
    curvature = pieces.curvature[:, None]
    slope = pieces.slope[:, None] - curvature * (mode - pieces.centre[:, None] + shift)
    bend = curvature * (curvature * variance - 1)
    return Terms(level, gain * mode, u - gain * mode, mass=1.0, slope=slope / gain, bend=bend / gain**2)


def _from_kernel(kernel: Kernel, gain: float, u: Array) -> Terms:
    penalty, mean, cov = kernel(u[None])
    place, error = gain * mean, variance_rounding(penalty)
    bend, slope_error = gain**2 * cov[0] - 1, error + _ROUNDING * np.abs(u)
    return Terms(-penalty[None], place, u - place, 1.0, place - u, 0.0, bend, slope_error, error)


def _drawing(drawing: Drawn, kernel: Kernel, gain: float, u: Array) -> Terms:
    """Its mass alone. Its derivatives are ramps and knots."""
    penalty, mean, _ = kernel(u[None])
    place = gain * np.clip(mean, *drawing.support)
    return Terms(-penalty[None], place, u - place, mass=1.0)


def _numeric(density: Density, kernel: Kernel, gain: float, u: Array) -> Terms:
    """Where it barely bends over the noise, its own curvature is the excess."""
    table = np.array(np.broadcast_arrays(*_from_kernel(kernel, gain, u)))
    terms, z = Terms(*table[:, 0]), table[1, 0] / gain
    table[-2:] += np.minimum(10 * density.log_density_error(np.clip(z, *density.support)), 1e6)
    faint = np.flatnonzero(np.abs(terms.bend) < 2 * terms.bend_error)
    own = np.array(log_derivatives(density, z[faint])) / np.array([[gain], [gain**2], [gain], [gain**2]])
    better = np.abs(own[1]) + own[3] < np.minimum(4 * table[-1, 0, faint], 1e-4)
    table[np.array([[4], [6], [7], [8]]), 0, faint[better]] = own[:, better]
    return Terms(*table)


def _nearest(table: Array, mean: Array) -> tuple[Array, Array]:
    """The columns nearest to each mean, and for the outermost ones how many they stand for."""
    count = table.shape[1]
    if count <= 2 * _NEAREST:
        return table[:, :, None], np.zeros((1, 1))
    first = np.clip(np.searchsorted(table[0], mean) - _NEAREST, 0, count - 2 * _NEAREST)
    left_out = np.zeros((2 * _NEAREST, len(mean)))
    left_out[0], left_out[-1] = first, count - 2 * _NEAREST - first
    return table[:, first + np.arange(2 * _NEAREST)[:, None]], left_out


def _knots(knots: Array, u: Array, mean: Array) -> Terms:
    (at, level, jump, kink), left_out = _nearest(knots, mean)
    bend = kink - jump * (u - at)
    return Terms(level, at, u - at, jump=jump, bend=bend, bend_error=left_out * np.abs(bend))


def _ramps(ramps: Array, u: Array, mean: Array) -> Terms:
    (low, high, level, slope), left_out = _nearest(ramps, mean)
    log_mass = truncated_normal(np.maximum(low - u, u - high), high - low)[0]
    nearest = np.clip(u, low, high)
    return Terms(level + log_mass, nearest, u - nearest, jump=slope, slope_error=left_out * np.abs(slope))


def _ends_of_pieces(pieces: Pieces) -> Array:
    """Rows: the place, a log scale, and in that scale the steps of the density and of its slope."""
    at, side = np.append(pieces.low, pieces.high), np.repeat([1.0, -1.0], len(pieces.low))
    centre, level, slope, curvature = np.tile(pieces[2:], 2)[:, np.isfinite(at)]
    at, side = at[np.isfinite(at)], side[np.isfinite(at)]
    step = at - centre
    return np.array(
        [at, level + step * (slope - curvature * step / 2), side, side * (slope - curvature * step)]
    )


def _merged(ends: Array) -> Array:
    """One knot for each place. Steps that cancel to rounding are no steps."""
    at, knot = np.unique(ends[0], return_inverse=True)
    level = np.full(len(at), -np.inf)
    np.maximum.at(level, knot, ends[1])
    steps = ends[2:] * np.exp(ends[1] - level[knot])
    sums, sizes = (np.array([np.bincount(knot, row) for row in each]) for each in (steps, np.abs(steps)))
    sums[np.abs(sums) < _ROUNDING * sizes] = 0
    return floats(np.vstack([at, level, sums])[:, sums.any(axis=0)])


def _atoms(points: Array, log_masses: Array) -> GaussianSet:
    return GaussianSet(log_masses, points[:, None], np.zeros((len(points), 1, 1)))


def _combs(spikes: Comb) -> Iterator[slice]:
    """The runs of atoms that are combs, and so fine that the noise nearly smooths them out."""
    points, logs = spikes
    if len(points) < _FEWEST_IN_COMB:
        return
    even = np.abs(np.diff(points, 2)) <= _ROUNDING * np.abs(points).max()
    even &= (np.abs(np.diff(logs, 2)) <= _ROUNDING * np.abs(logs).max()) & (
        np.diff(points)[1:] < _WIDEST_COMB
    )
    taken = 0
    for start, stop in np.flatnonzero(np.diff(even, prepend=False, append=False)).reshape(-1, 2):
        run = slice(max(start, taken), stop + 2)
        if points[run.stop - 1] - points[run.start] > 2 * _COMB_MARGIN:
            taken = run.stop
            yield run


def _comb(comb: Comb, u: Array) -> Terms:
    """By Poisson's summation formula: an exponential and its ripple, less the atoms past the two ends."""
    (first, last), spacing, slope = comb.points[[0, -1]], comb.spacing, comb.slope
    inside = np.minimum(u + slope - first, last - u - slope) > _COMB_MARGIN
    frequency = 2 * np.pi / spacing
    phase = frequency * (u + slope - first)
    smooth = comb.log_masses[0] + slope * (u + slope - first) + np.log(np.sqrt(2 * np.pi) / spacing)
    outward = spacing * np.arange(1, _NEAREST + 1)[:, None]
    missing = np.vstack([first - outward, last + outward])
    ripple = -2 * frequency**2 * np.cos(phase)
    terms = [
        Terms(smooth[None], u + slope, np.full_like(u, -slope), 1.0, slope),
        Terms(smooth[None] - frequency**2 / 2, u + slope, np.full_like(u, -slope), bend=ripple),
        Terms(
            comb.log_masses[0] + slope * (missing - first), missing, u - missing, -1.0, missing - u, bend=1.0
        ),
    ]
    table = np.concatenate([np.broadcast_arrays(*each) for each in terms], axis=1)
    if not inside.all():
        table[0, 1:, ~inside] = -np.inf
        table[:, :1, ~inside] = np.broadcast_arrays(
            *_from_kernel(_atoms(*comb).observed(np.ones((1, 1))), 1.0, u[~inside])
        )
    return Terms(*table)
