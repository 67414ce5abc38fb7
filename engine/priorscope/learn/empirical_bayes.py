"""The prior that makes noisy samples most likely (Kiefer and Wolfowitz's non-parametric estimate).

A grid finds where the atoms belong, since there the problem is convex. Then they are freed from it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import SMALLEST, Array, floats, numbers
from priorscope.errors import InputError
from priorscope.priors.atoms import Atoms
from priorscope.progress import checkpoint, tracked

# In units of a sample's own noise.
_ATOM_STEP = 0.1
_BIN_STEP = 0.04
_MOST_ATOMS = 1200
_MOST_UNBINNED = 2000
_MOST_STEPS = 200
_ROUNDS = 3
_TOLERANCE = 1e-5
_BLOCK_ELEMENTS = 1_000_000
_FREEING_ELEMENTS = 30_000_000


class _Samples(NamedTuple):
    values: Array
    stds: Array
    shares: Array

    def gaps(self, atoms: Array) -> Array:
        return (self.values[:, None] - atoms) / self.stds[:, None]

    def likelihoods(self, atoms: Array) -> Array:
        """Up to a factor for each sample."""
        return np.exp(-np.minimum(self.gaps(atoms) ** 2 / 2, 200))


def prior_from_noisy_samples(samples: ArrayLike, noise_std: ArrayLike) -> Atoms:
    """The atoms that maximise Σ log p_Y(y) over `samples` y of Z + N(0, noise_std²): empirical Bayes.

    `noise_std` is one number, or one for each sample.

    >>> y = np.repeat([-5, 5], 500) + np.random.default_rng(0).normal(size=1000)
    >>> ps.Estimator(ps.prior_from_noisy_samples(y, noise_std=1), 1).psi([-4, 4]).round()
    array([-5.,  5.])
    """
    y, noise = _checked(samples, noise_std)
    if len(y) < 2:
        raise InputError("a prior needs at least 2 samples")
    centre, unit = np.median(y), np.median(noise)
    u, stds = (y - centre) / unit, noise / unit
    coarseness = next((each for each in (1, 2, 4, 8) if len(_grid(u, stds, each)) <= _MOST_ATOMS), None)
    if coarseness is None:
        raise InputError("the noise is tiny beside the samples' spread: fit them as clean samples instead")
    data, grid = _binned(u, stds, coarseness), _grid(u, stds, coarseness)
    # Sparse samples are best explained by atoms between them, so those are on offer too.
    is_sparse = (np.diff(grid) > 1.5 * _ATOM_STEP * coarseness * stds.min()) & (len(y) <= _MOST_UNBINNED)
    grid = np.union1d(grid, ((grid[:-1] + grid[1:]) / 2)[is_sparse])
    atoms = _grid(u, stds, 16)
    weights = np.ones(len(atoms))
    for _ in range(5):
        likelihoods = data.likelihoods(atoms)
        weights *= data.shares / (likelihoods @ weights) @ likelihoods
    for _ in range(_ROUNDS):
        offered, place = np.unique(np.append(atoms, grid), return_inverse=True)
        start = floats(np.bincount(place[: len(atoms)], weights, len(offered)))
        weights = _maximised(data.likelihoods(offered), data.shares, start)
        atoms, weights = _merged(data, offered[weights > 0], weights[weights > 0])
        atoms, weights = _merged(data, *_freed(data, atoms, weights))
    return Atoms(points=centre + unit * atoms, weights=weights)


def posteriors_of_samples(prior: Atoms, samples: ArrayLike, noise_std: ArrayLike) -> tuple[Array, Array]:
    """The posterior mean and standard deviation of Z behind each sample, under that sample's own noise.

    >>> means, stds = ps.posteriors_of_samples(ps.Atoms(points=[-1, 1], weights=[1, 1]), [0, 9], [2, 1])
    >>> means.round(3), stds.round(3)
    (array([0., 1.]), array([1., 0.]))
    """
    if not isinstance(prior, Atoms) or prior.dimension != 1:
        raise InputError("prior must be atoms on the line, as prior_from_noisy_samples gives")
    y, noise = _checked(samples, noise_std)
    points, masses = (each.ravel() for each in prior.atoms())
    means, stds = np.empty(len(y)), np.empty(len(y))
    size = 1 + _BLOCK_ELEMENTS // len(points)
    for block in tracked([slice(start, start + size) for start in range(0, len(y), size)]):
        logs = np.log(masses) - ((y[block, None] - points) / noise[block, None]) ** 2 / 2
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        means[block] = shares @ points
        stds[block] = np.sqrt((shares * (points - means[block, None]) ** 2).sum(axis=1))
    return means, stds


def _checked(samples: ArrayLike, noise_std: ArrayLike) -> tuple[Array, Array]:
    y, noise = numbers("samples", samples, 1), numbers("noise_std", noise_std, 0, 1)
    if noise.ndim and len(noise) != len(y):
        raise InputError(f"there are {len(y)} samples but {len(noise)} values of noise_std")
    if (noise < SMALLEST).any():
        raise InputError(f"noise_std must be positive, not {noise.min():g}")
    return y, np.broadcast_to(noise, y.shape)


def _grid(values: Array, stds: Array, coarseness: int) -> Array:
    """A point near each sample, on a lattice as fine as its noise. Halved steps keep the lattices nested."""
    steps = coarseness * 2 ** np.floor(np.log2(stds))
    return floats(_ATOM_STEP * np.unique(steps * np.round(values / (_ATOM_STEP * steps))))


def _binned(values: Array, stds: Array, coarseness: int) -> _Samples:
    """Of many samples, those that nearly agree in value and in noise count as one."""
    if len(values) <= _MOST_UNBINNED:
        return _Samples(values, stds, np.full(len(values), 1 / len(values)))
    step = _BIN_STEP * coarseness
    level = np.round(np.log(stds) / (2 * step))
    cell = np.round(values / (step * np.exp(2 * step * level)))
    _, bin_of, counts = np.unique(level + 1j * cell, return_inverse=True, return_counts=True)
    precisions = np.bincount(bin_of, stds**-2)
    means = np.bincount(bin_of, values / stds**2) / precisions
    return _Samples(floats(means), np.sqrt(counts / precisions), counts / len(values))


def _maximised(likelihoods: Array, shares: Array, weights: Array) -> Array:
    """Constrained Newton steps, each a non-negative least squares on the atoms that can help."""
    from scipy.optimize import nnls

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
            np.vstack([np.linalg.qr(system, mode="r"), np.ones(len(used))]),
            np.append(np.zeros(min(system.shape)), 1),
            maxiter=100 * len(used),
        )
        target = np.zeros_like(weights)
        target[used] = found / found.sum()
        lengths = 0.5 ** np.arange(20)
        values = shares @ np.log(
            density[:, None] + (likelihoods @ target - density)[:, None] * lengths + 1e-300
        )
        weights = weights + lengths[np.argmax(values)] * (target - weights)
    return weights


def _resolution(data: _Samples, atoms: Array, weights: Array) -> Array:
    """For each atom, the typical noise of the samples that it explains."""
    likelihoods = data.likelihoods(atoms)
    explained = likelihoods * (data.shares / (likelihoods @ weights))[:, None]
    return floats(np.sqrt(explained.sum(axis=0) / (data.stds**-2 @ explained)))


def _merged(data: _Samples, atoms: Array, weights: Array) -> tuple[Array, Array]:
    """A grid shares one atom between two neighbouring points."""
    order = np.argsort(atoms)
    order = order[weights[order] > 1e-4 * data.shares.min()]
    atoms, weights = atoms[order], weights[order]
    reach = 1.5 * _ATOM_STEP * _resolution(data, atoms, weights)
    group = np.cumsum(np.append(0, np.diff(atoms) > np.minimum(reach[:-1], reach[1:])))
    masses = np.bincount(group, weights)
    return floats(np.bincount(group, weights * atoms) / masses), floats(masses / masses.sum())


def _freed(data: _Samples, atoms: Array, weights: Array) -> tuple[Array, Array]:
    """The nearest maximum over places and weights together, in variables of about unit curvature."""
    from scipy.optimize import minimize

    scales = 2 * _resolution(data, atoms, weights) / np.sqrt(weights)

    def cost(variables: Array) -> tuple[float, Array]:
        checkpoint()
        shifts, roots = variables.reshape(2, -1)
        places = atoms + scales * shifts
        likelihoods = data.likelihoods(places)
        density = likelihoods @ roots**2 + 1e-300
        ratios = data.shares / density
        pulls = ratios / data.stds @ (likelihoods * data.gaps(places))
        slope = np.append(-scales * roots**2 * pulls, 2 * roots * (1 - ratios @ likelihoods))
        return float(roots @ roots - data.shares @ np.log(density)), slope

    steps = int(np.clip(_FREEING_ELEMENTS / (len(atoms) * len(data.values)), 20, _MOST_STEPS))
    start = np.append(np.zeros(len(atoms)), np.sqrt(weights))
    found = minimize(
        cost, start, jac=True, method="L-BFGS-B", options={"maxiter": steps, "ftol": 1e-15, "gtol": 1e-9}
    )
    shifts, roots = found.x.reshape(2, -1)
    return atoms + scales * shifts, roots**2
