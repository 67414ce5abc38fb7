"""The prior that makes noisy samples most likely (Kiefer and Wolfowitz's non-parametric estimate)."""

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, numbers
from priorscope.errors import InputError
from priorscope.priors.atoms import Atoms
from priorscope.progress import checkpoint

# In units of the noise.
_ATOM_STEP = 0.1
_BIN_STEP = 0.04
_MOST_ATOMS = 1200
_MOST_STEPS = 200
_TOLERANCE = 1e-5


def prior_from_noisy_samples(samples: ArrayLike, noise_std: float) -> Atoms:
    """The atoms that maximise Σ log p_Y(y) over `samples` y of Z + N(0, noise_std²): empirical Bayes.

    >>> y = np.repeat([-5, 5], 500) + np.random.default_rng(0).normal(size=1000)
    >>> ps.Estimator(ps.prior_from_noisy_samples(y, noise_std=1), 1).psi([-4, 4]).round()
    array([-5.,  5.])
    """
    y, noise = numbers("samples", samples, 1), float(numbers("noise_std", noise_std, 0))
    if not noise > 0:
        raise InputError(f"noise_std must be positive, not {noise:g}")
    if len(y) < 2:
        raise InputError("a prior needs at least 2 samples")
    centre = noise * np.round(np.median(y) / noise)
    u = (y - centre) / noise
    coarseness = next(
        (each for each in (1, 2, 4, 8) if len(np.unique(np.round(u / (_ATOM_STEP * each)))) <= _MOST_ATOMS),
        None,
    )
    if coarseness is None:
        raise InputError("the noise is tiny beside the samples' spread: fit them as clean samples instead")
    step = _ATOM_STEP * coarseness
    # Sparse samples are best explained by atoms between them, so those are on offer too.
    cells = np.unique(np.round(u / step))
    middles = np.round((cells[:-1] + cells[1:]) / 2)[np.diff(cells) * step < 4]
    atoms = step * np.union1d(cells, middles)
    _, bin_of, counts = np.unique(
        np.round(u / (_BIN_STEP * coarseness)), return_inverse=True, return_counts=True
    )
    bins = np.bincount(bin_of, u) / counts
    weights = _maximised(np.exp(-np.minimum((bins[:, None] - atoms) ** 2 / 2, 200)), counts / len(y), atoms)
    return Atoms(points=centre + noise * atoms[weights > 0], weights=weights[weights > 0])


def _maximised(likelihoods: Array, shares: Array, atoms: Array) -> Array:
    """Constrained Newton steps, each a non-negative least squares on the atoms that can help."""
    from scipy.optimize import nnls

    weights = np.zeros(len(atoms))
    weights[np.unique(np.round(atoms / 1.5), return_index=True)[1]] = 1
    for _ in range(5):
        weights *= shares / (likelihoods @ weights) @ likelihoods
    for step in range(_MOST_STEPS):
        checkpoint(1 - 0.9**step)
        density = likelihoods @ weights
        gains = shares / density @ likelihoods
        if gains.max() < 1 + _TOLERANCE:
            break
        padded = np.pad(gains, 1)
        used = np.flatnonzero((weights > 0) | ((gains >= padded[:-2]) & (gains >= padded[2:]) & (gains > 1)))
        system = np.sqrt(shares)[:, None] * (likelihoods[:, used] / density[:, None] - 2)
        found, _ = nnls(
            np.vstack([system, np.ones(len(used))]),
            np.append(np.zeros(len(system)), 1),
            maxiter=100 * len(used),
        )
        target = np.zeros_like(weights)
        target[used] = found / found.sum()
        lengths = 0.5 ** np.arange(20)
        values = shares @ np.log(
            density[:, None] + (likelihoods @ target - density)[:, None] * lengths + 1e-300
        )
        weights += lengths[np.argmax(values)] * (target - weights)
    return weights
