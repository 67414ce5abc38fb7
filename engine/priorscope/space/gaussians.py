"""What can be proved of the convexity of a mixture of Gaussians and atoms, in any dimension."""

from functools import cached_property, lru_cache

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.moments import chunks
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.rounding import MATRIX_PRODUCT
from priorscope.verdict import Verdict

_AT_ONCE = 500  # components; the first of a painting's many usually settle the matter
_MOST_PAIRED = 2000  # two million distances


@lru_cache(maxsize=8)
def gaussians_of(prior: Prior, from_afar: bool = False) -> GaussianSet | None:
    """The prior as Gaussians and atoms, if it is made of nothing else.

    From afar, any bounded part acts as atoms at its corners.
    """
    sets = []
    for weight, part in prior.parts():
        source = part.gaussians()
        if source is None:
            if not from_afar or len((outline := part.outline()).rays):
                return None
            source = Atoms(points=outline.corners, weights=np.ones(len(outline.corners))).source()
        sets.append((float(np.log(weight)), source))
    return GaussianSet.join(sets)


def is_narrow(points: Array) -> bool:
    """Whether no two rows are more than 2 apart. No law on them then has a variance above 1."""
    from scipy.spatial.distance import pdist

    radii = np.linalg.norm(points - (points.min(axis=0) + points.max(axis=0)) / 2, axis=1)
    outer = points[radii + radii.max() > 2]
    return len(outer) <= _MOST_PAIRED and bool(pdist(outer).max(initial=0) <= 2)


class Widths:
    """The components' covariances, as `view` sees them, in their positive semidefinite order.

    Far out in any direction, the component that is widest along it wins. Neither the noise nor an
    invertible map changes that order.
    """

    def __init__(self, mixture: GaussianSet, view: Array) -> None:
        self.log_weights = mixture.log_weights
        sizes = np.linalg.norm(np.abs(view) @ np.abs(mixture.factors), axis=2).max(axis=0)
        extents = (np.abs(mixture.means) @ np.abs(view.T)).max(axis=0)
        self.view: Array = view / np.where(sizes > 0, sizes, np.where(extents > 0, extents, 1))[:, None]
        self.means: Array = mixture.means @ self.view.T
        self._mean_rounding = MATRIX_PRODUCT * (np.abs(mixture.means) @ np.abs(self.view.T)).max()
        self._rounding = MATRIX_PRODUCT * view.shape[1]
        self.factors: Array = self.view @ mixture.factors
        covs = self.factors @ self.factors.mT
        self.widest = int(np.argmax(np.trace(covs, axis1=1, axis2=2)))
        gaps = covs[self.widest] - covs
        self.narrower = np.flatnonzero(np.abs(gaps).max(axis=(1, 2)) > self._rounding)
        self._gaps, self._axes = np.linalg.eigh(gaps[self.narrower])

    @cached_property
    def lasting_failure(self) -> str | None:
        """Why every noise fails: two covariances tie out to infinity, where their scores part ever more."""
        if (self._gaps < -self._rounding).any():
            return "no component is the widest in every direction"
        from scipy.optimize import nnls

        leaders = np.delete(self.means, self.narrower, axis=0)
        for k in np.flatnonzero(self._gaps[:, 0] <= self._rounding):
            # Where the widths agree the means decide, so a mean beyond all the widest ones wins there.
            agreeing = self._gaps[k] <= self._rounding
            offsets = (leaders - self.means[self.narrower[k]]) @ self._axes[k][:, agreeing]
            size = np.abs(offsets).max()
            doubt = self._mean_rounding * (len(agreeing) + 1 / self._gaps[k, ~agreeing].min(initial=1))
            if size > doubt:
                system = np.vstack([offsets.T / size, np.ones(len(offsets))])
                if nnls(system, np.eye(len(system))[-1])[1] * size > doubt:
                    return "two components are equally wide along a line on which their means differ"
        return None

    def verdict(self, gain: Array) -> Verdict | None:
        """For a gain that sees what `view` does. None where only a search can tell."""
        if self.lasting_failure:
            return Verdict(False, self.lasting_failure)
        units = np.abs(self.view).max(axis=0) + 1e-300
        seen = floats((gain / units) @ np.linalg.pinv(self.view / units))
        if not len(self.narrower):
            return self._of_one_width(_whitener(seen @ self.factors[self.widest]) @ seen)
        return self._of_nested(seen) if len(self.narrower) == len(self.means) - 1 else None

    def _of_one_width(self, gain: Array) -> Verdict | None:
        """A covariance that all share is so much more noise on their means."""
        if (np.linalg.norm(self._rim_gaps @ gain.T, axis=1) > 2).any():
            return Verdict(False, "two neighbours on the prior's rim are over two noise widths apart")
        if is_narrow(self.means @ gain.T):
            return Verdict(True, "no two of the prior's centres are over two noise widths apart")
        return None

    @cached_property
    def _rim_gaps(self) -> Array:
        """Steps between neighbouring means along the edges of their hull, where it is a line or a polygon.

        Far beyond an edge only the means on it keep any weight. Where half of that lies either side
        of a gap, the variance is at least a quarter of the gap squared.
        """
        from scipy.spatial import ConvexHull

        offsets = self.means - self.means[0]
        left, sizes, _ = np.linalg.svd(offsets, full_matrices=False)
        spanned = sizes > self._mean_rounding * np.sqrt(offsets.size)
        flat = left[:, spanned]
        if flat.shape[1] == 1:
            return floats(np.diff(offsets[np.argsort(flat[:, 0])], axis=0))
        if flat.shape[1] != 2:
            return floats(offsets[:0])
        hull = ConvexHull(flat, qhull_options="Qc")
        rim = np.append(hull.vertices, hull.coplanar[:, 0])
        across, up = (flat[rim] - flat[hull.vertices].mean(axis=0)).T
        around = offsets[rim[np.argsort(np.arctan2(up, across))]]
        return floats(around - np.roll(around, 1, axis=0))

    def _of_nested(self, gain: Array) -> Verdict | None:
        """One component is the widest, so each other's log odds L against it has a peak.

        Given L, their scores differ most on the axis along which the ratio 1 + a of their variances
        is largest: by √(2a(peak − L)) of the wide one's units. That leaves a problem in L alone.
        """
        from scipy.optimize import minimize_scalar
        from scipy.special import wrightomega

        # The scores' covariance is at most their mean squared distance from the widest one's.
        distance = 0.0
        for some in chunks(len(self.narrower), _AT_ONCE):
            a, peaks = self._against_widest(gain, some)
            distance += float(2 * a @ wrightomega(peaks - 1))
            if distance > 1:
                break
        else:
            return Verdict(True, "the widest component hides the others at this noise")
        if len(self.narrower) > 1:
            return None

        def shortfall(L: float) -> float:
            """Convex in L, and negative where the pair fails."""
            shares = np.logaddexp(0, -L) + np.logaddexp(0, L + np.log1p(a[0]))
            return float(shares - np.log(2 * a[0] * (peaks[0] - L)))

        top = min(peaks[0], 1.0)
        least = minimize_scalar(shortfall, bounds=(top - 60, top), options={"xatol": 1e-9}).fun
        if least < 0:
            return Verdict(False, "the narrower of the two components stands out from the wider")
        return Verdict(True, "the wider of the two components hides the narrower at this noise")

    def _against_widest(self, gain: Array, some: slice) -> tuple[Array, Array]:
        """a and the peak of L, for some of the narrower components."""
        which, axes = self.narrower[some], self._axes[some]
        gaps = np.where(self._gaps[some] > self._rounding, self._gaps[some], 0)
        lacking = gain @ axes * np.sqrt(gaps)[:, None]
        ratios = np.linalg.svd(_whitener(gain @ self.factors[which]) @ lacking)[1] ** 2
        offsets = np.einsum("ki,kij->kj", self.means[which] - self.means[self.widest], axes)
        peaks = self.log_weights[which] - self.log_weights[self.widest]
        peaks += (np.log1p(ratios) + offsets**2 / np.where(gaps > 0, gaps, np.inf)).sum(axis=1) / 2
        return ratios[:, 0], peaks


def _whitener(factors: Array) -> Array:
    """For the covariance I + FFᵀ."""
    left, spread, _ = np.linalg.svd(factors, full_matrices=False)
    return floats(left.mT / np.hypot(1, spread)[..., None])


@lru_cache(maxsize=8)
def widths_of(prior: Prior) -> Widths | None:
    """As any gain of full rank sees them, from afar."""
    mixture = gaussians_of(prior, from_afar=True)
    return mixture and Widths(mixture, np.eye(prior.dimension))
