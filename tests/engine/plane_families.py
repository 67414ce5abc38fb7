"""2-D priors of every kind, and measurements of every shape."""

import numpy as np

import priorscope as ps

_ROWS, _COLUMNS = np.mgrid[:14, :16]
RING = np.where(np.abs(np.hypot(_ROWS - 6.5, _COLUMNS - 7.5) - 5) < 1.2, 1 + _COLUMNS, 0)
BLOBS = ps.Mixture(
    weights=[2, 1, 1],
    components=[
        ps.Gaussian(mean=[-1.5, 0], cov=[[0.5, 0.3], [0.3, 0.4]]),
        ps.Gaussian(mean=[1.5, 1], cov=[[0.2, 0], [0, 0.7]]),
        ps.Atoms(points=[[0.5, -1.5]], weights=[1]),
    ],
)
PAINTING = ps.Painted(origin=[-2.2, -2], spacing=0.3, weights=RING)
LAPLACE_BOX = ps.Product(factors=[ps.Laplace(loc=0.3, scale=0.8), ps.Uniform(low=-1.5, high=1)], angle=25)

PRIORS = {
    "gaussian": ps.Gaussian(mean=[0.3, -0.2], cov=[[1.5, 0.6], [0.6, 0.8]]),
    "blobs": BLOBS,
    "atoms": ps.Atoms(points=[[-2, -1], [2, -1.5], [0.3, 2], [0, 0]], weights=[1, 2, 3, 1]),
    "painting": PAINTING,
    "laplace box": LAPLACE_BOX,
    "sparse student": ps.Product(
        factors=[ps.BernoulliLaplace(share=0.5, scale=1), ps.StudentT(df=4, scale=0.7)]
    ),
    "all three": ps.Mixture(weights=[1, 1, 1], components=[BLOBS, PAINTING, LAPLACE_BOX]),
}
COLOURED = [[0.5, -0.25], [-0.25, 0.35]]
MEASUREMENTS = {
    "coloured": {"noise_cov": COLOURED},
    "sheared": {"A": [[1, 0.9], [-0.4, 1.2]], "noise_std": 0.6},
    "tall": {"A": [[1, 0], [0.5, 1], [-1, 2]], "noise_cov": [[0.5, 0.1, 0], [0.1, 0.4, 0.2], [0, 0.2, 0.9]]},
    "badly scaled": {"A": [[1e6, 3e5], [-2e-6, 5e-6]], "noise_cov": [[4e11, 0], [0, 1e-11]]},
    "wide": {"A": [[1, -0.6]], "noise_std": 0.5},
    "rank-deficient": {"A": [[1, 0.5], [2, 1]], "noise_cov": COLOURED},
}
