"""φ is a sum over the coordinates when its image is a box and its Hessian, C⁻¹ − Λ, is diagonal.

Where Λ is diagonal, that is so exactly if the prior's coordinates are independent (Lemma 2). A
coordinate that is independent and Gaussian may also be coupled to others: it only shifts with them.
"""

import numpy as np

from priorscope.arrays import Array, Indices, floats
from priorscope.kernels.accuracy import covariance_rounding
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.matrices import eigenvalues, inverses
from priorscope.rounding import EPSILON
from priorscope.space.convexity import Convexity
from priorscope.space.gaussians import gaussians_of
from priorscope.space.marginals import is_gaussian, sole_product
from priorscope.space.problem import SpaceProblem
from priorscope.verdict import Verdict

_ROUNDING = 512 * EPSILON  # covariances are products of factors that were themselves rotated
_SAMPLES = 96  # the Hessian is analytic, so a coupling is zero almost nowhere
_INDEPENDENT = Verdict(True, "the coordinates are independent, and the noise leaves them so")
_DEPENDENT = Verdict(False, "the prior's coordinates are not independent")


def coupling(cov: Array, precision: Array) -> Array:
    """φ's largest mixed derivative, as a share of the objective's curvature along the two coordinates."""
    curvature = inverses(cov)
    scales = np.sqrt(np.einsum("iin->in", curvature))
    mixed = np.abs(curvature - precision[:, :, None]) / (scales[:, None] * scales)
    mixed[np.arange(len(cov)), np.arange(len(cov))] = 0
    return floats(mixed.max(axis=(0, 1)))


def separability(problem: SpaceProblem) -> Verdict:
    """For a gain of full rank. The witness is a u, and is left out where an argument decides."""
    if not problem.hull.is_box():
        return Verdict(False, "the image of ψ is not a box")
    free = np.flatnonzero(np.ptp(problem.outline.landmarks, axis=0) > 1e-12 * problem.hull.scale[:, 0])
    if len(free) < 2:
        return Verdict(True, "only one coordinate varies")
    if (argued := _by_argument(problem, free)) is not None:
        return argued
    found = _by_search(problem, free)
    # φ is analytic in the noise level. Far from the prior's own scale, rounding hides its coupling.
    spans = np.ptp(problem.outline.landmarks, axis=0) * np.linalg.norm(problem.gain, axis=0)
    if found.holds and not _by_search(
        SpaceProblem(problem.prior, 12 / spans[free].min() * problem.gain), free
    ):
        return Verdict(False, "the coordinates are coupled at other levels of this noise", is_proven=False)
    return found


def _by_argument(problem: SpaceProblem, free: Indices) -> Verdict | None:
    columns = problem.gain[:, free] / np.linalg.norm(problem.gain[:, free], axis=0)
    coupled = np.abs(columns.T @ columns - np.eye(len(free))) > _ROUNDING
    if mixture := gaussians_of(problem.prior):
        counts = _independent_counts(mixture, free)
        if counts is None:
            return _DEPENDENT if len(mixture.means) == 1 or not coupled.any() else None
        return None if coupled[np.ix_(counts > 1, counts > 1)].any() else _INDEPENDENT
    product = sole_product(problem.prior)
    if product and product.angle % 90 == 0:
        others = [not is_gaussian(product.factors[k]) for k in free]
        return None if coupled[np.ix_(others, others)].any() else _INDEPENDENT
    return None


def _independent_counts(mixture: GaussianSet, free: Indices) -> Indices | None:
    """How many Gaussians each coordinate mixes, if the coordinates are independent.

    A mixture determines its components. So these must be upright, and weigh what their marginals do.
    """
    factors = mixture.factors[:, free]
    covs = factors @ factors.mT
    stds = np.sqrt(np.einsum("kii->ki", covs))
    if (np.abs(covs) * (1 - np.eye(len(free))) > _ROUNDING * stds[:, :, None] * stds[:, None]).any():
        return None
    labels = np.array(
        [
            np.unique(_labels(means) * len(means) + _labels(widths), return_inverse=True)[1]
            for means, widths in zip(mixture.means[:, free].T, stds.T, strict=True)
        ]
    )
    counts: Indices = labels.max(axis=1) + 1
    cells, cell = np.unique(labels, axis=1, return_inverse=True)
    weights = np.exp(mixture.log_weights)
    expected = np.prod([np.bincount(each, weights)[own] for each, own in zip(labels, cells, strict=True)], 0)
    rounding = _ROUNDING * (len(free) + np.abs(mixture.log_weights).max())
    is_full = cells.shape[1] == counts.prod(dtype=float)
    return (
        counts if is_full and np.allclose(np.bincount(cell.ravel(), weights), expected, rounding, 0) else None
    )


def _labels(values: Array) -> Indices:
    """Equal for values that differ only by rounding."""
    ordered = np.sort(values)
    starts = ordered[np.diff(ordered, prepend=-np.inf) > 16 * EPSILON * np.abs(ordered)]
    return np.searchsorted(starts, values, side="right")


def _by_search(problem: SpaceProblem, free: Indices) -> Verdict:
    gain, marks, rng = problem.gain, problem.outline.landmarks, np.random.default_rng(0)
    shares, corners = rng.dirichlet(np.ones(3), _SAMPLES), marks[rng.integers(len(marks), size=(_SAMPLES, 3))]
    z = problem.hull.pulled_inside(np.einsum("nk,nkd->dn", shares, corners), inset=0.02)
    near = gain @ marks[rng.integers(len(marks), size=_SAMPLES)].T + 2 * rng.normal(size=z.shape)
    u = np.hstack([problem.newton.solve(z, tolerance=1e-2, most_steps=40).u, near])
    if ties := Convexity(problem).ties:
        u = np.hstack([u, ties.frame @ ties.seeds()])
    moments, block = problem.kernel(u), np.ix_(free, free)
    cov, precision = moments.cov[block], (gain.T @ gain)[block]
    stds = np.sqrt(np.abs(np.einsum("iin->in", cov)))
    # A kernel's error is relative to the noise's variance at least, and inverting magnifies it.
    allowed = np.maximum(stds, np.diag(precision)[:, None] ** -0.5)
    clearance = eigenvalues(cov / (allowed[:, None] * allowed))[0]
    rounding = 4 * covariance_rounding(u, gain, moments)
    clear = np.flatnonzero(clearance > rounding)
    margins = coupling(cov[..., clear], precision) * clearance[clear] / rounding[clear]
    if (margins > 1).any():
        return Verdict(False, "φ has a mixed derivative", witness=u[:, clear[np.argmax(margins)]])
    return Verdict.searched(
        np.linalg.norm(near - gain @ marks.mean(axis=0)[:, None], axis=0).max(), "coupling"
    )
