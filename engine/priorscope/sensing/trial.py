"""One seeded problem of a few thousand unknowns, and three decoders at work on it."""

from collections.abc import Callable, Iterator

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.estimator import Estimator
from priorscope.priors.base import PriorLike
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.profile import Profile
from priorscope.progress import checkpoint
from priorscope.sensing.quantiles import discretised
from priorscope.sensing.risk_curves import RiskCurves
from priorscope.sensing.state_evolution import checked_ratio

_MOST_UNKNOWNS = 4000
_MOST_ENTRIES = 8_000_000  # of A: 64 MB, and about a second for least squares
MOST_ROUNDS = 150
_SETTLED = 1e-6  # the squared step of a round, as a share of τ²

Denoise = Callable[[Array, float], tuple[Array, float]]
"""Of noisy values and their noise: the estimates, and the rule's mean slope."""


class Trial:
    """y = Az + b. The unknowns are the prior's quantiles, shuffled: a draw would stray from the limit."""

    def __init__(self, prior: PriorLike, ratio: float, noise_std: float, seed: int = 0) -> None:
        self._prior, rng = as_prior(prior), np.random.default_rng(seed)
        self._size = np.sqrt(RiskCurves.of(self._prior).second_moment)
        count = min(_MOST_UNKNOWNS, int(np.sqrt(_MOST_ENTRIES / checked_ratio(ratio))))
        rows = max(round(ratio * count), 1)
        points, masses = discretised(Profile.of(self._prior))
        self.z: Array = rng.permutation(
            points[np.searchsorted(np.cumsum(masses), (np.arange(count) + 0.5) / count)]
        )
        self.A: Array = rng.standard_normal((rows, count)) / np.sqrt(rows)
        self.y: Array = self.A @ self.z + noise_std * rng.standard_normal(rows)

    def error(self, estimate: Array) -> float:
        return float(np.mean((estimate - self.z) ** 2))

    def message_passing(self) -> Iterator[Array]:
        """The estimate after each round of approximate message passing with ψ."""

        def denoise(noisy: Array, noise: float) -> tuple[Array, float]:
            _, mean, variance = Estimator(self._prior, noise).posterior(noisy)
            return mean, float(variance.mean()) / noise**2

        return self._rounds(denoise)

    def lasso(self) -> Iterator[Array]:
        """The same rounds with the best soft threshold. Their fixed point is the tuned lasso's solution."""

        def denoise(noisy: Array, noise: float) -> tuple[Array, float]:
            estimate = Estimator(self._prior, noise).comparison.rule("soft").estimate(noisy)
            return estimate, np.count_nonzero(estimate) / len(estimate)

        return self._rounds(denoise)

    def least_squares(self) -> Array:
        """Of least norm."""
        if len(self.y) < len(self.z):
            return floats(self.A.T @ np.linalg.solve(self.A @ self.A.T, self.y))
        return floats(np.linalg.solve(self.A.T @ self.A, self.A.T @ self.y))

    def _rounds(self, denoise: Denoise) -> Iterator[Array]:
        estimate, residual, ratio = np.zeros_like(self.z), self.y, len(self.y) / len(self.z)
        for _ in range(MOST_ROUNDS):
            checkpoint()
            noise = max(float(np.sqrt(np.mean(residual**2))), 1e-6 * self._size)
            previous, (estimate, slope) = estimate, denoise(estimate + self.A.T @ residual, noise)
            yield estimate
            if np.mean((estimate - previous) ** 2) < _SETTLED * noise**2:
                return
            # Onsager's term keeps what the rule sees Gaussian.
            residual = self.y - self.A @ estimate + residual * slope / ratio
