"""A density with intervals taken out: what is left of a named family once it is drawn over."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from priorscope.arrays import Array, Interval, frozen, numbers, united
from priorscope.errors import InputError
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.quadrature.meshed import Meshed, unobserved
from priorscope.numeric.horizon import Horizon
from priorscope.priors.base import Density, PriorLike
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.parameters import Checked
from priorscope.priors.tails import LIGHT, Tail
from priorscope.rounding import LAST_PLACES

MOST_GAPS = 2000


class Cut(Density):
    """p(z) ∝ prior(z) outside the `gaps`, and zero inside them.

    `prior` is a single 1-D density. `gaps` are rows of [low, high], in which None is an infinite end.

    >>> half = ps.Cut(prior=ps.Laplace(scale=1), gaps=[[None, 0]])
    >>> half.log_density([-1, 2])
    array([-inf,  -2.])
    """

    kind = "cut"
    title = "Cut"
    child_key = "prior"

    prior: Checked[PriorLike, Density]
    gaps: Checked[Array | Sequence[Sequence[float | None]], Array]

    def __post_init__(self) -> None:
        self._set("prior", as_prior(self.prior))
        if not isinstance(self.prior, Density):
            raise InputError("only a single 1-D density can be cut, not spikes or a mixture")
        gaps = _checked_gaps(self.gaps)
        if len(gaps) > MOST_GAPS:
            raise InputError(f"a prior may have at most {MOST_GAPS:,} gaps")
        if isinstance(self.prior, Cut):
            gaps = np.concatenate([self.prior.gaps, gaps])
            self._set("prior", self.prior.prior)
        self._set("gaps", frozen(united(gaps)))
        if not np.isfinite(self.log_kept):
            raise InputError("the gaps leave nothing of the prior")

    @cached_property
    def log_kept(self) -> float:
        remainder = self._remainder
        if not len((remainder if isinstance(remainder, Pieces) else remainder.cells).low):
            return -np.inf
        return -unobserved(remainder, float(np.ptp(self.prior.landmarks()))).penalty.item()

    @cached_property
    def _kept(self) -> Array:
        ends = np.concatenate([[-np.inf], self.gaps.ravel(), [np.inf]])
        intervals: Array = np.clip(ends, *self.prior.support).reshape(-1, 2)
        return intervals[intervals[:, 0] < intervals[:, 1]]

    @cached_property
    def _remainder(self) -> Pieces | Meshed:
        return self.prior.piecewise().within(self._kept)

    @property
    def support(self) -> Interval:
        return float(self._kept[0, 0]), float(self._kept[-1, 1])

    @property
    def is_log_concave(self) -> bool:
        return self.prior.is_log_concave and len(self._kept) == 1

    @property
    def tails(self) -> tuple[Tail, Tail]:
        (low, high), (left, right) = self.support, self.prior.tails
        return left if np.isinf(low) else LIGHT, right if np.isinf(high) else LIGHT

    def log_pdf(self, z: Array) -> Array:
        in_gap = np.searchsorted(self.gaps.ravel(), z) % 2 == 1
        return np.where(in_gap, -np.inf, self.prior.log_pdf(z) - self.log_kept)

    def log_density_error(self, z: Array) -> Array:
        return self.prior.log_density_error(z) + LAST_PLACES * abs(self.log_kept)

    def horizons(self) -> list[Horizon]:
        kept = (each._replace(last=(each.outward * self.support).max()) for each in self.prior.horizons())
        return [each for each in kept if each.last > each.end]

    def landmarks(self) -> Array:
        marks = self.prior.landmarks()
        outside = np.searchsorted(self.gaps.ravel(), marks) % 2 == 0
        left = np.union1d(marks[outside], self._kept[np.isfinite(self._kept)])
        # A tail that is left alone needs a width too.
        return left if len(left) > 1 else np.clip(left + np.ptp(marks) * np.array([-1, 1]), *self.support)

    def piecewise(self) -> Pieces | Meshed:
        return self._remainder.times(-self.log_kept)

    def shifted(self, offset: Array) -> "Cut":
        return Cut(prior=self.prior.shifted(offset), gaps=self.gaps + offset)

    def mirrored(self) -> "Cut":
        return Cut(prior=self.prior.mirrored(), gaps=0 - self.gaps[:, ::-1])

    def to_dict(self) -> dict[str, Any]:
        """JSON has no infinity."""
        rows = [[None if np.isinf(end) else end for end in row] for row in self.gaps.tolist()]
        return super().to_dict() | {"gaps": rows}


def _checked_gaps(value: object) -> Array:
    rows = np.array(value, dtype=object)
    if rows.size and rows.shape[1:] == (2,):
        endless = np.array([[low in (None, -np.inf), high in (None, np.inf)] for low, high in rows.tolist()])
        gaps = np.where(endless, [-np.inf, np.inf], numbers("gaps", np.where(endless, 0, rows).tolist(), 2))
        if (gaps[:, 0] < gaps[:, 1]).all():
            return gaps
    raise InputError("gaps must be rows of [low, high], each with low less than high")
