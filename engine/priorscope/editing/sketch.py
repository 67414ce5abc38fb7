"""Editing a 1-D prior by hand. Whatever an edit does not touch stays exactly what it was."""

import dataclasses
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Density, Prior
from priorscope.priors.cut import Cut
from priorscope.priors.drawn import Drawn
from priorscope.priors.mixture import Mixture
from priorscope.priors.piecewise_linear import PiecewiseLinear
from priorscope.priors.profile import Profile

_SMOOTHING_KNOTS = 16


@dataclass(frozen=True, eq=False)
class Sketch:
    """A measure that need not sum to one: spikes, one drawn line, and named densities with their masses."""

    spikes: Array = field(default_factory=lambda: np.empty(0))
    masses: Array = field(default_factory=lambda: np.empty(0))
    line: PiecewiseLinear = field(default_factory=PiecewiseLinear)
    named: tuple[tuple[float, Density], ...] = ()

    @classmethod
    def of(cls, prior: Prior | None) -> "Sketch":
        if prior is None:
            return cls()
        profile = Profile.of(prior)
        line, named = PiecewiseLinear(), []
        for weight, part in profile.densities:
            if own := part.polyline:
                line += PiecewiseLinear(own.z, own.height * (weight / own.area))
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
        return sum((weight * np.exp(part.log_pdf(z)) for weight, part in self.named), (left + right) / 2)

    def drawn(self, stroke: PiecewiseLinear) -> "Sketch":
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
                share = np.exp(cut.log_kept - part.log_kept)
                named.append((weight * float(share), cut))
        kept = tuple(each for each in named if each[0] > 0)
        return dataclasses.replace(self, line=self.line.grounded().spliced(stroke), named=kept)

    def erased(self, span: Interval) -> "Sketch":
        """Without density or spikes in `span`."""
        outside = (self.spikes < span[0]) | (span[1] < self.spikes)
        rest = self.with_spikes(self.spikes[outside], self.masses[outside])
        return rest.drawn(PiecewiseLinear(np.array(span), np.zeros(2)))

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
        return self.drawn(PiecewiseLinear(z[under], (1 - strength) * before[under] + strength * blurred))

    def with_spikes(self, spikes: Array, masses: Array) -> "Sketch":
        return dataclasses.replace(self, spikes=spikes, masses=masses)
