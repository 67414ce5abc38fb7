"""The one answer that a prior gives, and how the answers of a mixture's parts combine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from priorscope.arrays import Array, Indices, Mask, lattice
from priorscope.progress import checkpoint

# Weights below exp(-600) are raised to it: they change nothing, and denormal numbers are slow.
LOG_NEGLIGIBLE = -600.0


class Moments(NamedTuple):
    """The posterior at N observations u. The last axis runs over them, which keeps NumPy's loops long.

    `penalty` is −log E exp(−½‖u − BZ‖²) − ½‖u − B·mean‖²: φ at the mean, less the noise's normaliser.
    It is carried in place of the log evidence, which follows from it without cancellation. The
    reverse subtracts two huge numbers wherever φ rises to a wall.
    """

    penalty: Array  # (N,)
    mean: Array  # (D, N)
    cov: Array  # (D, D, N)

    @classmethod
    def scalar(cls, penalty: Array, mean: Array, variance: Array) -> "Moments":
        return cls(penalty, mean[None], variance[None, None])

    def blank(self, count: int) -> "Moments":
        return Moments(*(np.empty((*field.shape[:-1], count)) for field in self))

    def overwrite(self, where: Mask | Indices | slice, other: "Moments") -> None:
        for mine, theirs in zip(self, other, strict=True):
            mine[..., where] = theirs


Kernel = Callable[[Array], Moments]
"""Maps observations u, of shape (r, N), to their posteriors."""


class GridKernel(ABC):
    """A kernel in the plane that is much faster on lattices in a basis of its own."""

    @property
    @abstractmethod
    def to_u(self) -> Array:
        """That basis, as columns."""

    @abstractmethod
    def __call__(self, u: Array) -> Moments: ...

    @abstractmethod
    def on_lattice(self, across: Array, up: Array) -> Moments:
        """At every pair of these rising coordinates, `across` running fastest."""


class TurningKernel(ABC):
    """A kernel in the plane that is much faster on lattices along the direction that is hardly seen."""

    @abstractmethod
    def __call__(self, u: Array) -> Moments: ...

    @abstractmethod
    def near(self, to_u: Array) -> Kernel:
        """For lattices near this basis, whose second axis is that direction: a grid kernel, or itself."""


class MeanKernel(ABC):
    """A kernel that is much faster when only the mean is wanted."""

    most_means: int
    """How many to ask for at a time."""

    @abstractmethod
    def __call__(self, u: Array) -> Moments: ...

    @abstractmethod
    def means(self, u: Array) -> Array: ...


class BlendedKernel(ABC):
    """A kernel of several parts, whose ties can be softened."""

    @abstractmethod
    def __call__(self, u: Array) -> Moments: ...

    @abstractmethod
    def tempered(self, u: Array, temperature: Array) -> Moments:
        """With the log odds of the parts divided by it. The mean and cov are still derivatives of one K."""


class Source(Protocol):
    """A measure in the form that one of the numerical methods takes."""

    def observed(self, gain: Array) -> Kernel:
        """The kernel for u = gain·z + n. `gain` has full row rank; in one dimension it is positive."""
        ...


def chunks(count: int, size: int) -> Iterator[slice]:
    """Work can be cancelled between them."""
    size = max(size, 1)
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, start + size)


def in_chunks(kernel: Kernel, size: int) -> Kernel:
    """Feed `kernel` at most `size` observations at a time, so that its tables stay in cache."""

    def chunked(u: Array) -> Moments:
        if u.shape[1] <= max(size, 1):
            return kernel(u)
        whole = None
        for chunk in chunks(u.shape[1], size):
            part = kernel(u[:, chunk])
            whole = whole or part.blank(u.shape[1])
            whole.overwrite(chunk, part)
        assert whole
        return whole

    return chunked


def either(chosen: Mask, one: Kernel, other: Kernel, u: Array) -> Moments:
    """By one kernel at the chosen observations, and by the other at the rest."""
    if not chosen.any() or chosen.all():
        return one(u) if chosen.any() else other(u)
    part = one(u[..., chosen])
    whole = part.blank(len(chosen))
    whole.overwrite(chosen, part)
    whole.overwrite(~chosen, other(u[..., ~chosen]))
    return whole


def exponentiate(log_weights: Array) -> Array:
    """Turn each column of logs, in place, into weights whose largest is 1. Returns the logs removed."""
    top: Array = log_weights.max(axis=0)
    log_weights -= top
    np.maximum(log_weights, LOG_NEGLIGIBLE, out=log_weights)
    np.exp(log_weights, out=log_weights)
    return top


def blend(
    u: Array, gain: Array, penalties: Array, means: Array, covs: Array, temperature: Array | float = 1.0
) -> Moments:
    """The posterior of a sum of K measures from theirs, which are stacked on a first axis.

    Everything is measured from the leading part's mean, so nothing cancels far from the origin.
    """
    misfits = np.square(u - gain @ means).sum(axis=1)
    leader = np.argmin(penalties + misfits / 2, axis=0)
    anchor = means[leader, :, np.arange(u.shape[1])].T
    residual = u - gain @ anchor
    offsets = means - anchor
    seen = gain @ offsets
    weights = ((seen * (residual - seen / 2)).sum(axis=1) - penalties) / temperature
    top = exponentiate(weights)
    total = weights.sum(axis=0)
    weights /= total
    shift = np.einsum("kn,kdn->dn", weights, offsets)
    offsets -= shift
    cov = np.einsum("kn,kijn->ijn", weights, covs + offsets[:, :, None] * (offsets / temperature)[:, None])
    seen_shift = gain @ shift
    penalty = (seen_shift * (residual - seen_shift / 2)).sum(axis=0) - temperature * (top + np.log(total))
    return Moments(penalty, anchor + shift, cov)


class Sum(NamedTuple):
    """A weighted sum of measures."""

    log_weights: Array
    terms: Sequence[Source]

    def observed(self, gain: Array) -> Kernel:
        kernels = [term.observed(gain) for term in self.terms]
        for kind, blended in ((GridKernel, _GridBlend), (TurningKernel, _TurningBlend)):
            if any(isinstance(each, kind) for each in kernels):
                return blended(self.log_weights, kernels, gain)
        return _Blend(self.log_weights, kernels, gain)


class _Blend(BlendedKernel):
    def __init__(self, log_weights: Array, kernels: list[Kernel], gain: Array) -> None:
        self._log_weights, self.kernels, self._gain = log_weights, kernels, gain

    def __call__(self, u: Array) -> Moments:
        return self.of(u, [each(u) for each in self.kernels])

    def tempered(self, u: Array, temperature: Array) -> Moments:
        parts = [
            each.tempered(u, temperature) if isinstance(each, BlendedKernel) else each(u)
            for each in self.kernels
        ]
        return self.of(u, parts, temperature)

    def of(self, u: Array, parts: list[Moments], temperature: Array | float = 1.0) -> Moments:
        penalties, means, covs = map(np.array, zip(*parts, strict=True))
        return blend(u, self._gain, penalties - self._log_weights[:, None], means, covs, temperature)


class _TurningBlend(_Blend, TurningKernel):
    def near(self, to_u: Array) -> Kernel:
        first = next(each for each in self.kernels if isinstance(each, TurningKernel))
        if not isinstance(lines := first.near(to_u), GridKernel):
            return self
        return _GridBlend(
            self._log_weights, [lines if each is first else each for each in self.kernels], self._gain
        )


class _GridBlend(_Blend, GridKernel):
    """It keeps to the lattices of one of its terms."""

    @property
    def _leader(self) -> GridKernel:
        return next(each for each in self.kernels if isinstance(each, GridKernel))

    @property
    def to_u(self) -> Array:
        return self._leader.to_u

    def on_lattice(self, across: Array, up: Array) -> Moments:
        u, own = self.to_u @ lattice(across, up), self._leader.on_lattice(across, up)
        return self.of(u, [own if each is self._leader else each(u) for each in self.kernels])
