"""The excess where variance − 1 is all rounding: under weak noise, and where a failure only fades.

For any s, (log p_Y)″ = (D − s)²p_Y/p_Y − ((D − s)p_Y/p_Y)², and the operator D − s passes through the
noise onto the prior. Take for s the slope of the log of the part that leads. If that part is an
exponential, D − s wipes it out exactly, and what is left are its kinks, its jumps and the other parts.
Those are summed as signed logs, so a term of exp(−10⁶) still has its say.

Lengths are in units of the noise.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Kernel, chunks
from priorscope.kernels.quadrature.meshed import Direct, Meshed
from priorscope.line.combs import Comb, comb_terms, find_combs
from priorscope.line.denoiser import Readings, Samples
from priorscope.line.differences import log_derivatives
from priorscope.line.knots import MOST_KNOTS, ends_of_pieces, knot_terms, merged_knots, ramp_terms
from priorscope.line.terms import Terms, from_kernel, summed
from priorscope.priors.base import Density
from priorscope.priors.profile import Profile
from priorscope.rounding import LAST_PLACES

_CHUNK_ELEMENTS = 200_000  # which bounds the memory
_OUTER_ATOMS = 32  # at each end, which get a term of their own
_OUTWEIGHED = 1e3  # nats under the penalty; more than any weight or width that a float can hold
_RIPPLE_REACH = 1e4  # in widths of the bulk; no mesh has the cells to follow a ripple further

Part = Callable[[Array], Terms]


class ByParts:
    def __init__(self, profile: Profile, gain: float) -> None:
        self._profile, self._gain = profile, gain
        self._sources = [(float(np.log(weight)), part, part.source()) for weight, part in profile.densities]
        self.numeric = [
            part for _, part, form in self._sources if isinstance(form, Meshed) and not part.polyline
        ]
        """The densities of which only the values are known."""
        origins = [abs(form.loc) for *_, form in self._sources if isinstance(form, Meshed)]
        self.slip = LAST_PLACES * gain * max(origins, default=0)
        """The rounding of a mean that was measured from its density's own origin."""
        self._spikes = Comb(gain * profile.spikes, np.log(profile.masses))
        self._combs = list(find_combs(self._spikes))

    def ripple_peaks(self) -> Array:
        """Where a density ripples, and where a comb's ripple has its extremes and can outweigh its ends.

        Samples a whole number of periods apart would see none of either.
        """
        found = [np.empty(0)]
        for _, part, form in self._sources:
            if isinstance(form, Meshed) and not part.polyline:
                turns = self._gain * _turns(form)
                found.append(turns[np.unique(np.round(4 * turns), return_index=True)[1]])
        for comb in (Comb(*(each[run] for each in self._spikes)) for run in self._combs):
            at = np.linspace(comb.points[0], comb.points[-1], 2 * len(comb.points) - 1)
            inside = np.minimum(at - at[0], at[-1] - at)
            found.append(at[inside > 2 * np.pi / comb.spacing - 3] - comb.slope)
        return np.concatenate(found)

    def value_error(self, samples: Samples) -> Array:
        """The largest error, at each posterior mean, of any log density that counts there."""
        most = np.zeros_like(samples.u)
        for part in self.numeric:
            z = np.clip(samples.mean / self._gain, *part.support)
            error = part.log_density_error(z)
            is_outweighed = error < -samples.penalty - _OUTWEIGHED - part.log_pdf(z)
            most = np.maximum(most, np.where(is_outweighed, 0, error))
        return most

    def read(self, u: Array) -> Readings:
        rows = (
            min(sum(len(part.landmarks()) for _, part, _ in self._sources), 2 * MOST_KNOTS) + 4 * _OUTER_ATOMS
        )
        found = [
            summed(np.concatenate([part(u[chunk]).table for part in self._parts], axis=1))
            for chunk in chunks(len(u), _CHUNK_ELEMENTS // rows)
        ]
        return Readings(u, *np.hstack(found))

    @cached_property
    def _parts(self) -> list[Part]:
        return [*self._densities(), *self._atoms_and_gaussians()]

    def _densities(self) -> Iterator[Part]:
        gain, ends = self._gain, []
        if weighted := [(level, each) for level, _, each in self._sources if isinstance(each, Pieces)]:
            ends.append(ends_of_pieces(pieces := Pieces.join(weighted)))
            yield partial(_pieces, pieces, gain)
        for level, density, source in self._sources:
            if not isinstance(source, Meshed):
                continue
            if line := density.polyline:
                low, high, first, last = line.segments
                slopes, levels = (last - first) / (high - low), np.full_like(low, level - np.log(line.area))
                ends += [np.array([low, levels, first, slopes]), np.array([high, levels, -last, -slopes])]
                yield partial(
                    ramp_terms, np.array([gain * low, gain * high, levels, first / gain, last / gain])
                )
            else:
                yield partial(
                    _numeric, density, Direct(source.times(level)).observed(np.array([[gain]])), gain
                )
        if ends and (knots := merged_knots(np.hstack(ends))).size:
            yield partial(knot_terms, knots * np.array([[gain], [1], [1 / gain], [1 / gain**2]]))

    def _atoms_and_gaussians(self) -> Iterator[Part]:
        gain, loose = self._gain, np.ones(len(self._spikes.points), bool)
        for run in self._combs:
            loose[run] = False
            yield partial(comb_terms, Comb(*(each[run] for each in self._spikes)))
        # Far out only the outermost atoms count, and a kernel would round their places.
        points, logs = self._profile.spikes[loose], self._spikes.log_masses[loose]
        outer = np.minimum(np.arange(len(points)), np.arange(len(points))[::-1]) < _OUTER_ATOMS
        if not outer.all():
            yield partial(
                from_kernel,
                GaussianSet.of_atoms(points[~outer], logs[~outer]).observed(np.array([[gain]])),
                gain,
            )
        gaussians = [(level, each) for level, _, each in self._sources if isinstance(each, GaussianSet)]
        yield partial(
            _gaussians,
            GaussianSet.join([(0.0, GaussianSet.of_atoms(points[outer], logs[outer])), *gaussians]),
            gain,
        )


def _turns(density: Meshed) -> Array:
    """Where the log density's slope turns, by more than rounding."""
    cells = density.cells
    change = np.diff(cells.slope)
    clear = np.flatnonzero(np.abs(change) > 1e-6 * np.abs(cells.slope[1:]))
    t = cells.high[clear[1:][np.diff(change[clear] > 0)]]
    t = t[np.abs(t - np.mean(density.bulk)) < _RIPPLE_REACH * np.ptp(density.bulk)]
    return floats(density.loc + density.scale * t)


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


def _numeric(density: Density, kernel: Kernel, gain: float, u: Array) -> Terms:
    """Where it barely bends over the noise, its own curvature is the excess."""
    table = from_kernel(kernel, gain, u).table
    terms, z = Terms(*table[:, 0]), table[1, 0] / gain
    table[-2:] += np.minimum(10 * density.log_density_error(np.clip(z, *density.support)), 1e6)
    faint = np.flatnonzero(np.abs(terms.bend) < 2 * terms.bend_error)
    own = np.array(log_derivatives(density, z[faint])) / np.array([[gain], [gain**2], [gain], [gain**2]])
    better = np.abs(own[1]) + own[3] < np.minimum(4 * table[-1, 0, faint], 1e-4)
    table[np.array([[4], [6], [7], [8]]), 0, faint[better]] = own[:, better]
    return Terms(*table)
