"""A covariance as users shape it: by widths and correlations, or by its axes."""

from typing import NamedTuple

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, floats


class SplitCovariance(NamedTuple):
    """A covariance as standard deviations and correlations."""

    stds: Array
    correlation: Array

    @classmethod
    def of(cls, cov: Array) -> "SplitCovariance":
        stds = np.sqrt(np.diag(cov))
        return cls(stds, cov / np.outer(stds, stds))

    def with_entry(self, i: int, j: int, value: float) -> Array:
        """The covariance with one standard deviation, or one correlation, changed."""
        stds, correlation = self.stds.copy(), self.correlation.copy()
        if i != j:
            correlation[i, j] = correlation[j, i] = value
        elif value > 0:
            stds[i] = value
        else:
            raise InputError(f"a standard deviation must be positive, not {value:g}")
        return correlation * np.outer(stds, stds)


def principal_axes(cov: Array) -> Array:
    """Columns that are one standard deviation long."""
    variances, axes = np.linalg.eigh(cov)
    return floats(axes * np.sqrt(np.maximum(variances, 0)))


def with_axis(cov: Array, index: int, axis: Array) -> Array:
    """One principal axis moved. The other turns with it and keeps its length."""
    other_length = np.linalg.norm(principal_axes(cov)[:, 1 - index])
    length = max(float(np.linalg.norm(axis)), 1e-3 * float(other_length))
    along = axis / np.linalg.norm(axis) if axis.any() else np.array([1.0, 0])
    across = np.array([-along[1], along[0]])
    return floats(length**2 * np.outer(along, along) + other_length**2 * np.outer(across, across))
