"""What SciPy must compute for the six panels of a 2-D frame, by the quickest routes.

The rival is spared a general A, and its φ is the plain discrete Legendre transform, which misses our bound.
Newton's method or `griddata` would come closer, and cost it several times as much.
"""

from functools import partial

import contourpy
import numpy as np
from scipy import ndimage

from posterior_2d import fft_moments, grid, scipy_mixture
from priorscope.kernels.closed_form.gaussians import GaussianSet

SIDE, SAMPLES = 129, 70
POINTS = grid(SIDE)
AXIS = POINTS[0, :, 0]


def by_convolution(density, noise):
    total, *sums = fft_moments(density, noise)
    total = np.maximum(total, 1e-12 * total.max())
    x, y, xx, xy, yy = np.array(sums) / total
    cov = np.array([[xx - x * x, xy - x * y], [xy - x * y, yy - y * y]])
    return np.log(total), np.stack([x, y], axis=-1), cov.transpose(2, 3, 0, 1)


def legendre(values):
    """Along one axis, and then the other."""
    products = np.outer(AXIS, AXIS)
    rows = np.array([(products - row).max(axis=1) for row in values])
    return np.array([(products + column).max(axis=1) for column in rows.T]).T


def panels(density, moments, noise):
    log_evidence, psi, cov = moments()
    squares = np.square(POINTS).sum(axis=-1) / 2
    phi = (legendre(noise[0, 0] * log_evidence + squares) - squares) / noise[0, 0]
    slope = cov @ np.linalg.inv(noise)
    middle, product = np.trace(slope, axis1=2, axis2=3) / 2, slope[..., 0, 0] * slope[..., 1, 1]
    radius = np.sqrt(np.abs(middle**2 - product + slope[..., 0, 1] * slope[..., 1, 0]))
    noisy = np.random.default_rng(0).uniform(0, SIDE - 1, (2, SAMPLES))
    found = [ndimage.map_coordinates(psi[..., k], noisy, order=1) for k in (0, 1)]

    outlines = partial(contourpy.contour_generator, AXIS, AXIS)
    for values, count in ((density, 2), (log_evidence, 10), (phi, 10), (phi + squares, 10)):
        found.append(
            outlines(values).multi_lines(np.quantile(values[::4, ::4], np.linspace(0.3, 0.97, count)))
        )
    for stretch in (middle + radius, middle - radius):
        found.append(outlines(stretch).filled(1, np.inf))
        found.append(contourpy.contour_generator(psi[..., 0], psi[..., 1], stretch).filled(1, np.inf))
    for k in (0, 1):
        tiles = outlines(psi[..., k])
        found += [tiles.filled(edge, edge + 1) for edge in np.arange(-4.5, 4, 2)]
    return found


def scipy_rival(scene):
    prior, noise = scene.problem.prior, np.array(scene.problem.noise_cov)
    source, density = prior.source(), prior.density_on_grid(AXIS, AXIS)
    if isinstance(source, GaussianSet):
        covs = source.factors @ source.factors.mT
        moments = partial(scipy_mixture, POINTS, source.log_weights, source.means, covs, noise)
    else:
        binned = np.histogram2d(*prior.sample(10**5, rng=0).T[::-1], SIDE, [AXIS[[0, -1]]] * 2)[0]
        moments = partial(by_convolution, binned, noise)
    return partial(panels, density, moments, noise)
