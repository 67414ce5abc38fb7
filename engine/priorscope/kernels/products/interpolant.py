"""A 1-D kernel as a piecewise polynomial in u, for an integral that asks for it at very many points.

The penalty, mean and variance are analytic in u, so on a short enough panel their Chebyshev series fall
geometrically, and the last terms estimate the error. Panels are quartered until those are negligible.
Where that never happens, and beyond the outermost panels, the penalty is NaN.
"""

import numpy as np
from numpy.polynomial import chebyshev

from priorscope.arrays import Array
from priorscope.kernels.moments import Kernel, Moments, in_chunks

# Twelve values give ten terms, and two more to judge them by. The ends are among them, to show a kink there.
_POINTS = chebyshev.chebpts2(12)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_POINTS, 11))
_TO_POWERS = np.linalg.lstsq(np.vander(_POINTS, 10), chebyshev.chebvander(_POINTS, 9))[0]
_TOLERANCE = 1e-11  # a hundredth of what the verdicts allow a quadrature
_ROUNDING = 4e-15  # of the values, as it shows in a term of the series
_OUTWARD = 4.0 ** np.arange(25)  # as far as the integral follows a heavy tail
_DEEPEST = 1e6  # past this penalty a light tail is seldom asked for, and a hundred times slower to fit
# These two end the work on what no polynomial fits: the switch between distant atoms, or rounding.
_NARROWEST = 0.5
_MOST_PANELS = 1000
_CHUNK = 4096  # its coefficients stay in cache


def interpolant(kernel: Kernel, landmarks: Array) -> Kernel:
    """`landmarks` are sorted values of u, and include every kink and atom of the prior."""
    outer = np.concatenate([landmarks[0] - _OUTWARD, landmarks[-1] + _OUTWARD])
    edges = np.union1d(landmarks, outer[kernel(outer[None]).penalty < _DEEPEST])
    low, width = edges[:-1], np.diff(edges)
    found = [(np.array([-np.inf, edges[-1]]), np.ones(2), np.full((10, 3, 2), np.nan))]
    while 0 < len(low) <= _MOST_PANELS:
        powers = _fit(kernel, low, width)
        split = np.isnan(powers[0, 0]) & (width > _NARROWEST)
        split &= 4 * split.sum() <= _MOST_PANELS
        found.append((low[~split], width[~split], powers[..., ~split]))
        low, width = (low[split] + width[split] * np.c_[0:1:0.25]).ravel(), np.tile(width[split] / 4, 4)
    low, width, powers = (np.concatenate(each, axis=-1) for each in zip(*found, strict=True))
    order = np.argsort(low)
    low, stretch, powers = low[order], 2 / width[order], powers.take(order, axis=2)

    def interpolated(u: Array) -> Moments:
        panel = low.searchsorted(u[0], side="right") - 1
        t = (u[0] - low[panel]) * stretch[panel] - 1
        values, *lower = powers.take(panel, axis=2, mode="clip")
        for coefficient in lower:
            values *= t
            values += coefficient
        return Moments.scalar(*values)

    return in_chunks(interpolated, _CHUNK)


def _fit(kernel: Kernel, low: Array, width: Array) -> Array:
    """Coefficients in t ∈ [−1, 1], shaped (falling powers, 3, panels). They are NaN where they do not fit."""
    found = kernel((low + width * (_POINTS[:, None] + 1) / 2).reshape(1, -1))
    values = np.stack([each.reshape(len(_POINTS), -1) for each in found], axis=1)
    series = np.tensordot(_TO_SERIES, values - values[0], 1)
    variance = values[:, 2].min(axis=0)
    scales = np.array([np.ones_like(low), np.sqrt(variance), 10 * variance])
    fits = np.abs(series[10:]).max(axis=0) <= _TOLERANCE * scales + _ROUNDING * np.abs(values).max(axis=0)
    powers = np.tensordot(_TO_POWERS, series[:10], 1)
    powers[-1] += values[0]
    return np.where(fits.all(axis=0), powers, np.nan)
