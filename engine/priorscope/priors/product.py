"""Two independent 1-D priors, turned in the plane."""

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.products.hubbard_stratonovich import Factor
from priorscope.kernels.products.pair import Pair
from priorscope.matrices import rotation
from priorscope.numeric.horizon import Horizon
from priorscope.priors.base import Prior, Priors
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.outline import LineMass, Outline
from priorscope.priors.parameters import Domain, Parameter, declare
from priorscope.priors.profile import Profile
from priorscope.rounding import MATRIX_PRODUCT

_MOST_GAUSSIANS = 1024  # multiplied out, each costs work at every observation
_MOST_LANDMARKS = 24  # of each factor, since all pairs of them are kept


class Product(Prior):
    """z = R·t, where p(t) = p₁(t₁)·p₂(t₂) and R turns anticlockwise by `angle` degrees.

    `factors` are two 1-D priors or SciPy distributions, and `angle` is 0 unless given.

    >>> pair = [ps.Laplace(scale=1), ps.Uniform(low=0, high=1)]
    >>> [ps.Estimator(ps.Product(factors=pair, angle=angle), 1).is_separable() for angle in (0, 30)]
    [True, False]
    """

    kind = "product"
    title = "Pair"
    child_key = "factors"

    factors: Priors
    angle: float = declare(Parameter("Turn, degrees", Domain.ANGLE, (-90, 90)), 0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.factors, list | tuple) or len(self.factors) != 2:
            raise InputError("factors must be a list of two 1-D priors")
        self._set("factors", tuple(map(as_prior, self.factors)))
        if any(each.dimension != 1 for each in self.factors):
            raise InputError("each of the factors must be a 1-D prior")

    @property
    def dimension(self) -> int:
        return 2

    @property
    def turn(self) -> Array:
        return rotation(self.angle)

    @property
    def profiles(self) -> tuple[Profile, Profile]:
        return Profile.of(self.factors[0]), Profile.of(self.factors[1])

    def pair(self) -> Pair:
        first, second = map(_factor, self.factors)
        return Pair((first, second), self.turn)

    def source(self) -> Pair | GaussianSet:
        pair = self.pair()
        first, second = (each.source for each in pair.factors)
        if not (isinstance(first, GaussianSet) and isinstance(second, GaussianSet)):
            return pair
        if len(first.means) * len(second.means) > _MOST_GAUSSIANS:
            return pair
        stds = _pairs(first.factors.ravel(), second.factors.ravel())
        return GaussianSet(
            _pairs(first.log_weights, second.log_weights).sum(axis=1),
            _pairs(first.means[:, 0], second.means[:, 0]) @ self.turn.T,
            self.turn * stds[:, None, :],
        )

    def outline(self) -> Outline:
        profiles = self.profiles
        marks = [
            each.landmarks[np.linspace(0, len(each.landmarks) - 1, _MOST_LANDMARKS).round().astype(int)]
            for each in profiles
        ]
        corners = [
            np.where(np.isinf(each.support), each.landmarks[[0, -1]], each.support) for each in profiles
        ]
        directions = np.array([[-1.0, 0], [1, 0], [0, -1], [0, 1]])
        return Outline(
            _pairs(np.unique(marks[0]), np.unique(marks[1])),
            _pairs(corners[0], corners[1]),
            directions[np.isinf([each.support for each in profiles]).ravel()],
            directions[np.ravel([each.heavy_tails for each in profiles])],
            all(each.is_log_concave for each in profiles),
        ).mapped(self.turn)

    def variates(self, count: int, rng: np.random.Generator) -> Array:
        return np.column_stack([each.variates(count, rng) for each in self.factors]) @ self.turn.T

    def log_pdf(self, z: Array) -> Array:
        first, second = (
            each.log_density(t) for each, t in zip(self.profiles, self.turn.T @ z.T, strict=True)
        )
        with np.errstate(invalid="ignore"):
            return np.fmax(first + second, -np.inf)  # a pole times nothing is nothing

    def atoms(self) -> tuple[Array, Array]:
        first, second = self.profiles
        masses = np.outer(first.masses, second.masses).ravel()
        return _pairs(first.spikes, second.spikes)[masses > 0] @ self.turn.T, masses[masses > 0]

    def line_masses(self, reach: Interval) -> list[LineMass]:
        """Where an atom of one factor meets the density of the other."""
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
        if abs(along[1 - axis]) > MATRIX_PRODUCT:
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
    return Factor(
        prior.source(), profile.landmarks, profile.tail_order, profile.is_log_concave, lambda: profile.moments
    )


def _pairs(first: Array, second: Array) -> Array:
    return np.column_stack([np.repeat(first, len(second)), np.tile(second, len(first))])
