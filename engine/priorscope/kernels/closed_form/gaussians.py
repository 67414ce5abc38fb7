"""Mixtures of Gaussians and atoms, in any dimension, in closed form.

Chosen for every prior that is made of nothing else. Each component is conjugate, so the only error is
rounding. Log weights are expanded as polynomials in u while those are small, and are blended about the
leading component beyond.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Indices
from priorscope.kernels.closed_form.many_atoms import MANY_ATOMS, ManyAtoms
from priorscope.kernels.moments import (
    LOG_NEGLIGIBLE,
    BlendedKernel,
    Kernel,
    MeanKernel,
    Moments,
    blend,
    exponentiate,
    in_chunks,
)
from priorscope.matrices import pivoted_svd

_CHUNK_ELEMENTS = 30_000  # tables of this many numbers stay in cache
_REACHES = np.geomspace(1, 1e3, 40)
_FEWEST_IN_CHUNK, _MOST_IN_CHUNK = 16, 2048
# Expanded quadratics lose one part in 1e16 of their largest term. Past this size they are not used.
_LARGEST_TERM = 1e6


class GaussianSet(NamedTuple):
    """K Gaussians with covariances FFᵀ. These may be singular: an atom has F = 0."""

    log_weights: Array  # (K,)
    means: Array  # (K, D)
    factors: Array  # (K, D, D)

    @classmethod
    def of_atoms(cls, points: Array, log_masses: Array) -> "GaussianSet":
        """`points` are numbers or rows."""
        rows = points[:, None] if points.ndim == 1 else points
        return cls(log_masses, rows, np.zeros((*rows.shape, rows.shape[1])))

    @classmethod
    def join(cls, weighted: Sequence[tuple[float, "GaussianSet"]]) -> "GaussianSet":
        return cls(
            np.concatenate([log_weight + each.log_weights for log_weight, each in weighted]),
            np.concatenate([each.means for _, each in weighted]),
            np.concatenate([each.factors for _, each in weighted]),
        )

    def observed(self, gain: Array) -> Kernel:
        def of_some(kept: Indices) -> Kernel:
            return _ObservedGaussians(GaussianSet(*(field[kept] for field in self)), gain)

        if len(self.means) > MANY_ATOMS and self.means.shape[1] <= 2 and not self.factors.any():
            return ManyAtoms(self.log_weights, self.means, gain, of_some)
        return _ObservedGaussians(self, gain)


class _ObservedGaussians(MeanKernel, BlendedKernel):
    def __init__(self, prior: GaussianSet, gain: Array) -> None:
        rank = len(gain)
        # Along the singular vectors of BF each component is a set of scalar problems, and its
        # posterior covariance is a product. The textbook difference cancels when the noise is small.
        left, spread, right = pivoted_svd(gain @ prior.factors)
        shrink = 1 / (1 + spread**2)
        axes = prior.factors @ right.mT
        kept = np.ones(prior.means.shape)
        kept[:, :rank] = shrink
        self._gain = gain
        self._means = prior.means[:, :, None]
        self._centres = gain @ self._means
        self._covs = (axes * kept[:, None]) @ axes.mT
        self._pull = (spread * shrink)[:, :, None] * left.mT
        self._slopes = axes[:, :, :rank] @ self._pull
        self._least_penalties = -prior.log_weights - np.log(shrink).sum(axis=1) / 2

        # Log weights and means as polynomials in u: one matrix product then gives them all.
        precisions = (left * shrink[:, None]) @ left.mT
        linear = precisions @ self._centres
        constant = -self._least_penalties - (linear * self._centres).sum(axis=(1, 2)) / 2
        self._log_weight_terms = np.column_stack(
            [constant, linear[:, :, 0], -precisions.reshape(-1, rank * rank) / 2]
        )
        mean_terms = np.concatenate([self._means - self._slopes @ self._centres, self._slopes], axis=2)
        self._mean_terms = np.ascontiguousarray(mean_terms.transpose(1, 0, 2))
        self._safe_reach = np.sqrt(_LARGEST_TERM / shrink.max()) if -constant.min() < _LARGEST_TERM else -1
        self._chunk = max(_FEWEST_IN_CHUNK, _CHUNK_ELEMENTS // len(spread))
        self.most_means = min(self._chunk, _MOST_IN_CHUNK)

    def __call__(self, u: Array) -> Moments:
        return in_chunks(self._moments, self._chunk)(u)

    def tempered(self, u: Array, temperature: Array) -> Moments:
        stacked = in_chunks(lambda rows: self._one_by_one(rows[:-1], rows[-1]), self._chunk)
        return stacked(np.vstack([u, temperature]))

    def means(self, u: Array) -> Array:
        powers, (odds, sums, tame_reach) = _powers(u), self._mean_tables
        reach = math.sqrt(powers[1 + len(u) :].max())
        if reach > self._safe_reach:
            return self._moments(u).mean
        weights = odds.dot(powers)
        if reach < tame_reach:
            np.exp(weights, out=weights)  # no odds overflow, so no largest need be sought
        else:
            exponentiate(weights)
        found, dimension = sums.dot(weights), len(self._mean_terms)
        mean: Array = found[1 : 1 + dimension]
        for row in range(1, 1 + len(u)):
            slopes = found[1 + row * dimension : 1 + (row + 1) * dimension]
            slopes *= powers[row]
            mean += slopes
        mean /= found[0]
        return mean

    @cached_property
    def _mean_tables(self) -> tuple[Array, Array, float]:
        """Log odds against the first component; rows that sum weights, intercepts and slopes; a safe |u|."""
        odds, rank = self._log_weight_terms - self._log_weight_terms[0], len(self._gain)
        sums = np.vstack([np.ones(len(odds)), self._mean_terms.transpose(2, 0, 1).reshape(-1, len(odds))])
        bounds = (np.abs(odds) @ _powers(np.tile(_REACHES, (rank, 1)))).max(axis=0)
        return odds, sums, float(_REACHES[bounds < -LOG_NEGLIGIBLE].max(initial=0))

    def _moments(self, u: Array) -> Moments:
        if self._safe_reach < 0:
            return self._one_by_one(u)
        moments = self._by_polynomials(u)
        if np.abs(u).max(initial=0) > self._safe_reach:
            far = np.abs(u).max(axis=0) > self._safe_reach
            moments.overwrite(far, self._one_by_one(u[:, far]))
        return moments

    def _by_polynomials(self, u: Array) -> Moments:
        rank, count = u.shape
        dimension = len(self._mean_terms)
        powers = _powers(u)
        weights = self._log_weight_terms @ powers
        top = exponentiate(weights)
        total = weights.sum(axis=0)
        weights *= 1 / total
        offsets = self._mean_terms @ powers[: 1 + rank]
        mean = np.einsum("kn,dkn->dn", weights, offsets)
        offsets -= mean[:, None]
        cov = (self._covs.reshape(-1, dimension**2).T @ weights).reshape(dimension, dimension, count)
        for i in range(dimension):
            cov[i, i:] += np.einsum("kn,jkn->jn", offsets[i] * weights, offsets[i:])
            cov[i + 1 :, i] = cov[i, i + 1 :]
        residual = u - self._gain.dot(mean)
        return Moments(-(top + np.log(total) + np.einsum("rn,rn->n", residual, residual) / 2), mean, cov)

    def _one_by_one(self, u: Array, temperature: Array | float = 1.0) -> Moments:
        distances = u - self._centres
        pulls = np.einsum("kij,kjn->kin", self._pull, distances)
        penalties = self._least_penalties[:, None] + np.square(pulls).sum(axis=1) / 2
        means = self._means + np.einsum("kij,kjn->kin", self._slopes, distances)
        return blend(u, self._gain, penalties, means, self._covs[..., None], temperature)


def _powers(u: Array) -> Array:
    """1, each coordinate, and each product of two."""
    rank, count = u.shape
    powers = np.empty((1 + rank + rank * rank, count))
    powers[0] = 1
    powers[1 : 1 + rank] = u
    for row in range(1, 1 + rank):
        np.multiply(powers[1 : 1 + rank], powers[row], out=powers[1 + row * rank : 1 + (row + 1) * rank])
    return powers
