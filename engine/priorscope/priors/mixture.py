"""Mixtures of any priors."""

from collections.abc import Iterator, Sequence

import numpy as np

from priorscope.arrays import Array
from priorscope.errors import InputError
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Source, Sum
from priorscope.kernels.quadrature.meshed import Meshed, without_lattice
from priorscope.kernels.quadrature.split_noise import SplitNoiseTrapezoid
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior, Priors
from priorscope.priors.compound import Compound
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.gaussian import Gaussian
from priorscope.priors.parameters import Numbers, checked_weights
from priorscope.priors.profile import Profile

MOST_COMPONENTS = 5000


class Mixture(Compound):
    """Σ weights[k]·components[k], normalised.

    `components` are priors or SciPy distributions of one dimension. `weights` are not negative.

    >>> prior = ps.Mixture(weights=[1, 3], components=[ps.Uniform(low=0, high=1), ps.Uniform(low=2, high=3)])
    >>> np.exp(prior.log_density([0.5, 2.5]))
    array([0.25, 0.75])
    """

    kind = "mixture"
    title = "Mixture"
    child_key = "components"

    weights: Numbers
    components: Priors

    def __post_init__(self) -> None:
        if not isinstance(self.components, list | tuple) or not self.components:
            raise InputError("components must be a list of at least one prior")
        if sum(getattr(each, "size", 1) for each in self.components) > MOST_COMPONENTS:
            raise InputError(f"a mixture may have at most {MOST_COMPONENTS:,} components")
        self._set("components", tuple(map(as_prior, self.components)))
        self._set("weights", checked_weights("weights", self.weights))
        if len(self.weights) != len(self.components):
            raise InputError(f"there are {len(self.components)} components but {len(self.weights)} weights")
        dimensions = sorted({each.dimension for each in self.components})
        if len(dimensions) > 1:
            raise InputError(f"components must share one dimension, but theirs are {dimensions}")

    @classmethod
    def of(cls, parts: Sequence[tuple[float, Prior]]) -> "Mixture":
        return cls(weights=np.array([weight for weight, _ in parts]), components=[part for _, part in parts])

    @property
    def size(self) -> int:
        """The number of components, counting those of nested mixtures."""
        return sum(getattr(each, "size", 1) for each in self.components)

    @property
    def dimension(self) -> int:
        return self.components[0].dimension

    def parts(self) -> Iterator[tuple[float, Prior]]:
        for weight, component in zip(self.weights / self.weights.sum(), self.components, strict=True):
            for share, part in component.parts():
                if weight * share > 0:
                    yield float(weight * share), part

    def source(self) -> Source:
        """Parts that share a closed form are computed together."""
        weighted = [(float(np.log(weight)), part.source()) for weight, part in self.parts()]
        terms = [each for each in weighted if not isinstance(each[1], GaussianSet | Pieces)]
        if gaussians := [(level, each) for level, each in weighted if isinstance(each, GaussianSet)]:
            terms.append((0.0, GaussianSet.join(gaussians)))
        if pieces := [(level, each) for level, each in weighted if isinstance(each, Pieces)]:
            terms.append((0.0, Pieces.join(pieces)))
        if len(terms) == 1:
            return terms[0][1]
        total = Sum(np.array([level for level, _ in terms]), [term for _, term in terms])
        if not any(isinstance(term, Meshed) for term in total.terms):
            return total
        # One lattice for all the terms spares each call the blending of them.
        direct = total._replace(terms=[without_lattice(term) for term in total.terms])
        low, high = Profile.of(self).landmarks[[0, -1]]
        return SplitNoiseTrapezoid(direct, (low, high), total)

    def shifted(self, offset: Array) -> "Mixture":
        return self.replace(components=[each.shifted(offset) for each in self.components])

    def mirrored(self) -> "Mixture":
        return self.replace(components=[each.mirrored() for each in self.components])


def gaussians_and_atoms(weights: Array, means: Array, stds: Array) -> list[tuple[float, Prior]]:
    """The parts of a mixture on the line. Those of no width are atoms."""
    wide, sharp = np.flatnonzero((weights > 0) & (stds > 0)), (weights > 0) & (stds == 0)
    parts: list[tuple[float, Prior]] = [(weights[k], Gaussian(mean=means[k], std=stds[k])) for k in wide]
    if sharp.any():
        parts.append((weights[sharp].sum(), Atoms(points=means[sharp], weights=weights[sharp])))
    return parts
