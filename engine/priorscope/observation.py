"""The measurement y = Az + b, and its reduction to u = Bz + n with white noise and full row rank."""

import numpy as np

from priorscope.arrays import SMALLEST, Array, Listed, covariance_factor, floats, frozen, numbers
from priorscope.errors import InputError

_RANK_TOLERANCE = 1e-13  # some hundred roundings of a singular value, of columns of length 1
_UNEVEN = 1e6  # a ratio of two coordinates' spans in u, at which a tilt loses six digits


class Observation:
    """A and Σ, checked, for a prior with these extents. Methods take and return points as columns."""

    def __init__(
        self, extents: Array, A: Listed | None, noise_std: float | None, noise_cov: Listed | None
    ) -> None:
        matrix, dimension = numbers("A", 1.0 if A is None else A, 0, 2), len(extents)
        self.is_scalar = dimension == 1 and matrix.ndim == 0
        self.A = frozen(matrix * np.eye(dimension) if matrix.ndim == 0 else matrix)
        self.rows, columns = self.A.shape
        if columns != dimension:
            raise InputError(f"A has {columns} columns, but the prior has dimension {dimension}")
        self._factor = _noise_factor(self.rows, noise_std, noise_cov)
        if not self.A.any():
            raise InputError("A is zero, so y is pure noise and says nothing about z")
        self._whitener = np.linalg.inv(self._factor) if self._factor.ndim else self._factor

        self._basis, self.gain = _factors(self.whiten(self.A), extents)
        self.rank = len(self.gain)
        self._is_reduced = self.rank == self.rows and np.array_equal(self._basis, np.eye(self.rank))
        if not SMALLEST < np.abs(self.gain).max() < 1 / SMALLEST:
            raise InputError("A and the noise differ in size by more than the engine can represent")
        stds = np.diag(self._factor) if self._factor.ndim else np.full(self.rows, self._factor)
        self.log_normaliser = float(np.log(np.sqrt(2 * np.pi) * stds).sum())  # ½ log det 2πΣ

    @property
    def noise_cov(self) -> Array:
        return self._factor @ self._factor.T if self._factor.ndim else self._factor**2 * np.eye(self.rows)

    @property
    def arguments(self) -> str:
        """As `Estimator` takes them."""
        name, noise = ("noise_cov", self.noise_cov) if self._factor.ndim else ("noise_std", self._factor)
        A = self.A.squeeze() if self.is_scalar else self.A
        shown = (" ".join(np.array2string(each, separator=", ", threshold=16).split()) for each in (noise, A))
        return "{}={}, A={}".format(name, *shown)

    def whiten(self, y: Array) -> Array:
        return floats(self._whitener @ y if self._factor.ndim else y / self._factor)

    def weighted(self, y: Array) -> Array:
        """Σ⁻¹y."""
        return floats(self._whitener.T @ self.whiten(y) if self._factor.ndim else y / self._factor**2)

    def reduce(self, y: Array) -> tuple[Array, Array | float]:
        """u, and the squared length of the part of y that no z explains."""
        white = self.whiten(y)
        if self._is_reduced:
            return white, 0.0
        u: Array = self._basis.T.dot(white)
        return u, np.square(white - self._basis @ u).sum(axis=0) if self.rank < self.rows else 0.0

    def expand(self, u: Array) -> Array:
        """The y in the range of A that reduces to u."""
        lift = self._factor @ self._basis if self._factor.ndim else self._factor * self._basis
        with np.errstate(invalid="ignore"):
            # An infinite u must leave at zero the rows that do not see it.
            y: Array = np.where(lift[:, :, None] == 0, 0, lift[:, :, None] * u).sum(axis=1)
        y[:, np.isnan(u).any(axis=0)] = np.nan
        return y


def _noise_factor(rows: int, noise_std: float | None, noise_cov: Listed | None) -> Array:
    """Σ^½. For white noise it is one number, so that a tall A never meets an n × n matrix."""
    if (noise_std is None) == (noise_cov is None):
        raise InputError("give the noise as exactly one of noise_std and noise_cov")
    if noise_cov is None:
        std = numbers("noise_std", noise_std, 0)
        if std < SMALLEST:
            raise InputError(f"noise_std must be positive, not {float(std):g}")
        return std
    cov = numbers("noise_cov", noise_cov, 0, 2)
    factor = covariance_factor("noise_cov", cov * np.eye(rows) if cov.ndim == 0 else cov)
    if len(factor) != rows:
        raise InputError(f"noise_cov is {len(factor)} × {len(factor)}, but y has dimension {rows}")
    return factor


def _factors(matrix: Array, extents: Array) -> tuple[Array, Array]:
    """An orthonormal basis of the range, and the gain in that basis.

    A coordinate that is barely seen, or barely varies, needs a vast u. A triangular gain keeps that out of
    the others' tilts.
    """
    lengths = np.linalg.norm(matrix, axis=0)
    basis = _range_basis(matrix / np.where(lengths > 0, lengths, 1))
    gain = basis.T @ matrix
    spans = lengths * np.where(extents > 0, extents, extents.max() or 1)
    if len(gain) == 1 or spans.max() < _UNEVEN * spans[spans > 0].min():
        return basis, gain
    longest_first = np.argsort(-spans)
    turn, gain[:, longest_first] = np.linalg.qr(gain[:, longest_first])
    return basis @ turn, gain


def _range_basis(balanced: Array) -> Array:
    """Of columns of length 1, so that the units of z's coordinates do not affect the rank."""
    if balanced.shape[1] == 1:
        return balanced
    left, sizes, _ = np.linalg.svd(balanced, full_matrices=False)
    rank = int((sizes > _RANK_TOLERANCE * sizes[0]).sum())
    return np.eye(rank) if rank == len(balanced) else left[:, :rank]
