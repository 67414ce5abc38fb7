"""Problems on the line that must be log-concave if a problem in more dimensions is.

Marginals of a log-concave density are log-concave (Prékopa), so one that fails proves a failure. They also
prove convexity where p_Y is their product, or one of them times a Gaussian.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.products.uncoupled import separate_gains
from priorscope.line.problem import LineProblem
from priorscope.priors.base import Prior
from priorscope.priors.mixture import MOST_COMPONENTS, Mixture, gaussians_and_atoms
from priorscope.priors.product import Product
from priorscope.priors.profile import Profile
from priorscope.rounding import MATRIX_PRODUCT


class Marginal(NamedTuple):
    """The coordinate direction·z, under the noise that it effectively meets."""

    line: LineProblem
    direction: Array
    is_exact: bool = False
    """Whether all the exact marginals together also suffice for log-concavity."""
    is_whole: bool = False
    """Whether this is the one measurement itself, with the same u."""


def sole_product(prior: Prior) -> Product | None:
    """Independent factors allow arguments that a mixture of products does not."""
    first, *others = {part for _, part in prior.parts()}
    return first if isinstance(first, Product) and not others else None


def sole_pair(prior: Prior) -> Product | None:
    return sole_product(prior) if prior.dimension == 2 else None


def marginal_law(prior: Prior, direction: Array) -> Prior | None:
    """The law of direction·Z for a unit direction, where that is a prior in closed form."""
    parts: list[tuple[float, Prior]] = []
    sets = []
    for weight, part in prior.parts():
        if factor := part.factor_along(direction):
            parts += [(weight * share, each) for share, each in factor.parts()]
        elif isinstance(source := part.source(), GaussianSet):
            sets.append((float(np.log(weight)), source))
        else:
            return None
    if sets:
        parts += _projected(GaussianSet.join(sets), direction)
    return Mixture.of(parts) if len(parts) <= MOST_COMPONENTS else None


def _projected(mixture: GaussianSet, direction: Array) -> list[tuple[float, Prior]]:
    weights, sizes = np.exp(mixture.log_weights), np.abs(direction)
    means = _snapped(mixture.means @ direction, np.abs(mixture.means) @ sizes)
    stds = _snapped(
        *(
            np.linalg.norm(each, axis=1)
            for each in (direction @ mixture.factors, sizes @ np.abs(mixture.factors))
        )
    )
    (means, stds), shared = np.unique([means, stds], axis=1, return_inverse=True)
    return gaussians_and_atoms(np.bincount(shared.ravel(), weights).astype(float), means, stds)


def _snapped(values: Array, sizes: Array) -> Array:
    """Values that differ from each other or from zero only by the rounding of such sizes, made equal."""
    values = np.where(np.abs(values) > MATRIX_PRODUCT * sizes, values, 0)
    order = np.argsort(values)
    is_new = np.diff(values[order], prepend=-np.inf) > MATRIX_PRODUCT * sizes[order]
    values[order] = values[order][is_new][np.cumsum(is_new) - 1]
    return values


def marginals(prior: Prior, gain: Array) -> list[Marginal]:
    if len(gain) == 1:
        size = float(np.linalg.norm(gain))
        if law := marginal_law(prior, gain[0] / size):
            return [
                Marginal(LineProblem(law, np.array([[size]])), gain[0] / size, is_exact=True, is_whole=True)
            ]
    if pair := sole_pair(prior):
        return list(_of_factors(pair, gain))
    if (product := sole_product(prior)) and (gains := separate_gains(gain)) is not None:
        rows = zip(product.factors, gains, product.turn, strict=True)
        return [Marginal(LineProblem(each, np.array([[g]])), axis, True) for each, g, axis in rows if g]
    if len(gain) < prior.dimension:
        return []
    # A marginal of a log-concave density is log-concave (Prékopa).
    turns = {part.angle % 90: part.turn for _, part in prior.parts() if isinstance(part, Product)}
    return [
        Marginal(LineProblem(law, np.array([[1 / np.linalg.norm(axis @ np.linalg.inv(gain))]])), axis)
        for turn in turns.values()
        for axis in turn.T
        if (law := marginal_law(prior, axis))
    ]


def _of_factors(product: Product, gain: Array) -> Iterator[Marginal]:
    """Each factor, where the other lies so far out that it acts as a Gaussian, which is more noise.

    A factor that is one Gaussian does so everywhere. One measurement cannot go far out in one alone.
    """
    columns = (gain @ product.turn).T
    is_uncoupled = separate_gains(columns.T) is not None
    for axis, (own, other) in enumerate((columns, columns[::-1])):
        rival = product.factors[1 - axis]
        is_exact = is_uncoupled or is_gaussian(rival)
        if own.any() and (is_exact or len(gain) > 1):
            std, size = _far_std(rival), np.linalg.norm(other) + 1e-300
            along = own @ other / size
            kept = np.hypot(np.linalg.norm(own - along * other / size), along / np.hypot(1, std * size))
            line = LineProblem(product.factors[axis], np.array([[kept]]))
            yield Marginal(line, product.turn[:, axis], is_exact)


def is_gaussian(factor: Prior) -> bool:
    """An atom counts as one."""
    return isinstance(source := factor.source(), GaussianSet) and len(source.means) == 1


def _far_std(factor: Prior) -> float:
    """Zero at a wall, and the widest width for Gaussians. Infinity gives the marginal, which is safe."""
    if np.isfinite(Profile.of(factor).support).any():
        return 0.0
    source = factor.source()
    return float(np.abs(source.factors).max()) if isinstance(source, GaussianSet) else np.inf
