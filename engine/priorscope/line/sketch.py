"""Editing a 1-D prior by hand. Whatever an edit does not touch stays exactly what it was."""

import dataclasses
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.line.profile import Profile
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Density, Prior
from priorscope.priors.cut import Cut
from priorscope.priors.drawn import Drawn
from priorscope.priors.mixture import Mixture
from priorscope.priors.uniform import Uniform

_SMOOTHING_KNOTS = 16


def _empty() -> Array:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Polyline:
    """Straight lines through (z, height), and zero outside them. A repeated z is a jump."""

    z: Array = field(default_factory=_empty)
    height: Array = field(default_factory=_empty)

    def limits(self, z: Array) -> tuple[Array, Array]:
        """The heights just left and just right of each z."""
        if not len(self.z):
            return np.zeros_like(z), np.zeros_like(z)
        right = np.where(z < self.z[-1], np.interp(z, self.z, self.height, left=0), 0)
        left = np.where(z > self.z[0], np.interp(-z, -self.z[::-1], self.height[::-1], left=0), 0)
        return left, right

    def __add__(self, other: "Polyline") -> "Polyline":
        z = np.union1d(self.z, other.z)
        height = np.add(self.limits(z), other.limits(z))
        return Polyline(np.repeat(z, 2), height.T.ravel()).tidied()

    def spliced(self, stroke: "Polyline") -> "Polyline":
        """This line, with `stroke` in place of the part under it."""
        ends = stroke.z[[0, -1]]
        left, right = self.limits(ends)
        before, after = self.z < ends[0], self.z > ends[1]
        z = np.concatenate([self.z[before], ends[:1], stroke.z, ends[1:], self.z[after]])
        height = np.concatenate([self.height[before], left[:1], stroke.height, right[1:], self.height[after]])
        return Polyline(z, height).tidied()

    def traced(self, start: tuple[float, float], end: tuple[float, float]) -> "Polyline":
        """This stroke, carried on from `start` to `end` over whatever it held there."""
        fresh = dict([start, end])
        kept = (self.z < min(fresh)) | (self.z > max(fresh))
        z, height = np.append(self.z[kept], list(fresh)), np.append(self.height[kept], list(fresh.values()))
        return Polyline(np.sort(z), height[np.argsort(z)])

    def tidied(self) -> "Polyline":
        """Without repeated knots, or zeros between zeros."""
        fresh = np.append(True, (np.diff(self.z) != 0) | (np.diff(self.height) != 0))[: len(self.z)]
        z, height = self.z[fresh], self.height[fresh]
        padded = np.pad(height, 1)
        needed = padded[:-2] + height + padded[2:] > 0
        return Polyline(z[needed], height[needed])

    def grounded(self) -> "Polyline":
        """With its two ends dropped to zero explicitly."""
        if not len(self.z):
            return self
        return Polyline(np.pad(self.z, 1, mode="edge"), np.pad(self.height, 1)).tidied()

    def mirrored(self) -> "Polyline":
        return Polyline(0 - self.z[::-1], self.height[::-1])

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.height, self.z))


@dataclass(frozen=True, eq=False)
class Sketch:
    """A measure that need not sum to one: spikes, one drawn line, and named densities with their masses."""

    spikes: Array = field(default_factory=_empty)
    masses: Array = field(default_factory=_empty)
    line: Polyline = field(default_factory=Polyline)
    named: tuple[tuple[float, Density], ...] = ()

    @classmethod
    def of(cls, prior: Prior | None) -> "Sketch":
        if prior is None:
            return cls()
        profile = Profile.of(prior)
        line, named = Polyline(), []
        for weight, part in profile.densities:
            if isinstance(part, Drawn):
                line += Polyline(part.z, part.density * (weight / part.area))
            elif isinstance(part, Uniform):
                line += Polyline(np.array(part.support), np.full(2, weight / (part.high - part.low)))
            else:
                named.append((weight, part))
        return cls(profile.spikes, profile.masses, line, tuple(named))

    @property
    def mass(self) -> float:
        return float(self.masses.sum()) + self.line.area + sum(weight for weight, _ in self.named)

    def prior(self) -> Prior | None:
        """The sketch as a probability law, or None if it is empty."""
        parts: list[tuple[float, Prior]] = list(self.named)
        if self.line.area > 0:
            parts.append((self.line.area, Drawn(z=self.line.z, density=self.line.height)))
        if self.masses.any():
            parts.append((float(self.masses.sum()), Atoms(points=self.spikes, weights=self.masses)))
        if len(parts) > 1:
            return Mixture.of([(weight / self.mass, part) for weight, part in parts])
        return parts[0][1] if parts else None

    def density(self, z: Array) -> Array:
        left, right = self.line.limits(z)
        return sum((weight * np.exp(part.log_density(z)) for weight, part in self.named), (left + right) / 2)

    def drawn(self, stroke: Polyline) -> "Sketch":
        """With `stroke` in place of the density under it."""
        if not stroke.z[-1] > stroke.z[0]:
            return self
        named = []
        for weight, part in self.named:
            if part.support[1] <= stroke.z[0] or stroke.z[-1] <= part.support[0]:
                named.append((weight, part))
                continue
            with suppress(InputError):  # nothing is left of it
                cut = Cut(prior=part, gaps=stroke.z[None, [0, -1]])
                share = np.exp(cut.log_kept - (part.log_kept if isinstance(part, Cut) else 0))
                named.append((weight * float(share), cut))
        kept = tuple(each for each in named if each[0] > 0)
        return dataclasses.replace(self, line=self.line.grounded().spliced(stroke), named=kept)

    def erased(self, span: Interval) -> "Sketch":
        """Without density or spikes in `span`."""
        outside = (self.spikes < span[0]) | (span[1] < self.spikes)
        rest = self.with_spikes(self.spikes[outside], self.masses[outside])
        return rest.drawn(Polyline(np.array(span), np.zeros(2)))

    def smoothed(self, centre: float, radius: float) -> "Sketch":
        """With the density blurred about `centre`, fading to no change at `radius`."""
        # Knots on a fixed lattice do not pile up when the brush passes again.
        step = radius / _SMOOTHING_KNOTS
        offsets = np.arange(-2 * _SMOOTHING_KNOTS, 2 * _SMOOTHING_KNOTS + 1)
        z = step * (round(centre / step) + offsets + 0.5)
        before = self.density(z)
        blur = np.diff(ndtr(np.arange(-_SMOOTHING_KNOTS - 0.5, _SMOOTHING_KNOTS + 1) / 3))
        blurred = np.convolve(before, blur / blur.sum(), mode="valid")
        under = slice(_SMOOTHING_KNOTS, -_SMOOTHING_KNOTS)
        strength = np.hanning(len(blurred))
        return self.drawn(Polyline(z[under], (1 - strength) * before[under] + strength * blurred))

    def with_spikes(self, spikes: Array, masses: Array) -> "Sketch":
        return dataclasses.replace(self, spikes=spikes, masses=masses)
