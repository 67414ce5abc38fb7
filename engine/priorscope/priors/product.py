"""Independent 1-D priors, of which a pair may be turned in the plane."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.products.factor import Factor
from priorscope.kernels.products.pair import Pair
from priorscope.kernels.products.uncoupled import Uncoupled
from priorscope.matrices import rotation
from priorscope.numeric.horizon import Horizon
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior, PriorLike, Priors
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.outline import LineMass, Outline
from priorscope.priors.parameters import Domain, Parameter, declare
from priorscope.priors.profile import Profile
from priorscope.rounding import MATRIX_PRODUCT

MOST_FACTORS = 64
_MOST_GAUSSIANS = 4096  # multiplied out, each costs work at every observation
_MOST_GAUSSIANS_OF_A_PAIR = 1024  # past this its other methods are quicker
_MOST_BOUNDED = 12  # each bounded factor doubles the corners of the support
_MOST_LANDMARKS = 24  # of each factor
_MOST_COMBINED = _MOST_LANDMARKS**2


class Product(Prior):
    """z = R·t, where p(t) = p₁(t₁)·p₂(t₂)·… and R turns a pair anticlockwise by `angle` degrees.

    `factors` are 1-D priors or SciPy distributions, and `angle` is 0 unless given. A pair works under
    any A. More factors need a measurement that couples none of them, or must be Gaussians and atoms
    that multiply out to at most 4,096.

    >>> pair = [ps.Laplace(scale=1), ps.Uniform(low=0, high=1)]
    >>> [ps.Estimator(ps.Product(factors=pair, angle=angle), 1).is_separable() for angle in (0, 30)]
    [True, False]
    """

    kind = "product"
    title = "Pair"
    child_key = "factors"

    factors: Priors
    angle: float = declare(Parameter("Turn, degrees", Domain.ANGLE, (-90, 90)), 0.0)

    def __new__(cls, **fields: Any) -> Any:
        factors = fields.get("factors")
        is_lone = isinstance(factors, list | tuple) and len(factors) == 1 and not fields.get("angle")
        return _one_dimensional(fields["factors"])[0] if is_lone else super().__new__(cls)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.factors, list | tuple) or not 1 <= len(self.factors) <= MOST_FACTORS:
            raise InputError(f"factors must be a list of 1 to {MOST_FACTORS} priors")
        self._set("factors", _one_dimensional(self.factors))
        if self.angle and self.dimension != 2:
            raise InputError(f"an angle turns two factors, and not {self.dimension}")

    @property
    def dimension(self) -> int:
        return len(self.factors)

    @property
    def turn(self) -> Array:
        return rotation(self.angle) if self.dimension == 2 else np.eye(self.dimension)

    @property
    def profiles(self) -> list[Profile]:
        return list(map(Profile.of, self.factors))

    def pair(self) -> Pair:
        first, second = map(_factor, self.factors)
        return Pair((first, second), self.turn)

    def source(self) -> Pair | GaussianSet | Uncoupled:
        factors = list(map(_factor, self.factors))
        sets = [each.source for each in factors if isinstance(each.source, GaussianSet)]
        count = math.prod(len(each.means) for each in sets) if len(sets) == len(factors) else np.inf
        if count <= (_MOST_GAUSSIANS if self.dimension > 2 else _MOST_GAUSSIANS_OF_A_PAIR):
            return GaussianSet(
                _combined([each.log_weights for each in sets]).sum(axis=1),
                _combined([each.means[:, 0] for each in sets]) @ self.turn.T,
                self.turn * _combined([each.factors.ravel() for each in sets])[:, None, :],
            )
        if self.dimension == 2:
            return self.pair()
        cause = f"these multiply out to {count:,}" if count < np.inf else "not all of these are such"
        return Uncoupled(
            factors,
            f"A and the noise couple these {self.dimension} factors. That is exact only for Gaussians and "
            f"atoms that multiply out to at most {_MOST_GAUSSIANS:,}, and {cause}",
        )

    def outline(self) -> Outline:
        profiles, axes = self.profiles, np.eye(self.dimension)
        corners = [
            [end for end in each.support if np.isfinite(end)] or each.landmarks[:1] for each in profiles
        ]
        if sum(len({*each}) == 2 for each in corners) > _MOST_BOUNDED:
            raise InputError(f"a product may have at most {_MOST_BOUNDED} bounded factors")
        directions = np.stack([-axes, axes], axis=1).reshape(-1, self.dimension)
        return Outline(
            _landmarks(profiles),
            _combined([np.unique(each) for each in corners]),
            directions[np.isinf([each.support for each in profiles]).ravel()],
            directions[np.ravel([each.heavy_tails for each in profiles])],
            all(each.is_log_concave for each in profiles),
            all(each.has_one_peak for each in profiles),
        ).mapped(self.turn)

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        return np.column_stack([each.variates(count, rng) for each in self.factors]) @ self.turn.T

    def log_pdf(self, z: Array) -> Array:
        logs = [each.log_density(t) for each, t in zip(self.profiles, self.turn.T @ z.T, strict=True)]
        with np.errstate(invalid="ignore"):
            return np.fmax(reduce(np.add, logs), -np.inf)  # a pole times nothing is nothing

    def atoms(self) -> tuple[Array, Array]:
        masses = _combined([each.masses for each in self.profiles]).prod(axis=1)
        return _combined([each.spikes for each in self.profiles])[masses > 0] @ self.turn.T, masses[
            masses > 0
        ]

    def line_masses(self, reach: Interval) -> list[LineMass]:
        """Of a pair: where an atom of one factor meets the density of the other."""
        found = []
        for axis, (spiked, spread) in enumerate((self.profiles, self.profiles[::-1])):
            if ends := [end for _, each in spread.densities for end in each.support]:
                along = np.outer(np.clip([min(ends), max(ends)], *reach), self.turn[:, 1 - axis])
                for at, mass in zip(spiked.spikes, spiked.masses * (1 - spread.masses.sum()), strict=True):
                    start, end = at * self.turn[:, axis] + along
                    found.append(LineMass(start, end, mass))
        return found

    def factor_along(self, direction: Array) -> Prior | None:
        along = direction @ self.turn
        axis = int(np.argmax(np.abs(along)))
        if np.abs(np.delete(along, axis)).max() > MATRIX_PRODUCT:
            return None
        return self.factors[axis] if along[axis] > 0 else self.factors[axis].mirrored()

    def horizons(self) -> list[Horizon]:
        return [
            each._replace(outward=each.outward * axis)
            for factor, axis in zip(self.factors, self.turn.T, strict=True)
            for each in factor.horizons()
        ]

    def shifted(self, offset: Array) -> "Product":
        steps = self.turn.T @ offset
        return self.replace(factors=[each.shifted(steps[k : k + 1]) for k, each in enumerate(self.factors)])

    def mirrored(self) -> "Product":
        return self.replace(factors=[each.mirrored() for each in self.factors])


def _factor(prior: Prior) -> Factor:
    profile = Profile.of(prior)

    def parts() -> list[tuple[float, Factor]]:
        found = [(weight, _factor(part)) for weight, part in profile.densities]
        if mass := float(profile.masses.sum()):
            found.append((mass, _factor(Atoms(points=profile.spikes, weights=profile.masses))))
        return found

    return Factor(
        prior.source(),
        profile.landmarks,
        profile.support,
        profile.tail_order,
        profile.is_log_concave,
        profile.has_one_peak,
        lambda: profile.moments,
        parts,
    )


def _one_dimensional(factors: Sequence[PriorLike]) -> tuple[Prior, ...]:
    priors = tuple(map(as_prior, factors))
    if any(each.dimension != 1 for each in priors):
        raise InputError("each of the factors must be a 1-D prior")
    return priors


def _combined(values: list[Array]) -> Array:
    """A row for every choice of one value from each, the last running fastest."""
    rows = np.empty((1, 0))
    for each in values:
        rows = np.column_stack([np.repeat(rows, len(each), axis=0), np.tile(each, len(rows))])
    return rows


def _landmarks(profiles: list[Profile]) -> Array:
    """Every combination of the factors' own. Of too many, some that hold each one several times."""
    marks = [
        np.unique(
            each.landmarks[np.linspace(0, len(each.landmarks) - 1, _MOST_LANDMARKS).round().astype(int)]
        )
        for each in profiles
    ]
    if math.prod(map(len, marks)) <= _MOST_COMBINED:
        return _combined(marks)
    rng = np.random.default_rng(0)
    return np.column_stack([rng.permutation(np.resize(each, _MOST_COMBINED)) for each in marks])
