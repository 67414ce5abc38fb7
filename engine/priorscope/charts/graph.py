"""The graph of a 1-D estimator in the user's units. One sweep of it gives every curve."""

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.comparison import Comparison
from priorscope.compare.integrals import DRAFT_TOLERANCE
from priorscope.estimator import Estimator
from priorscope.line.denoiser import Samples
from priorscope.line.problem import LineProblem


class Graph:
    def __init__(self, estimator: Estimator) -> None:
        assert isinstance(estimator.problem, LineProblem)
        self.problem = estimator.problem
        self.denoiser = self.problem.denoiser
        self.a: float = estimator.observation.A.item()
        self.origin: float = estimator.origin.item()
        self.noise = abs(self.a) / self.denoiser.gain
        self._y_per_u = self.a / self.denoiser.gain
        self._log_normaliser = estimator.observation.log_normaliser

    def u_of_y(self, y: Array) -> Array:
        return (y - self.a * self.origin) / self._y_per_u

    def mean_of_z(self, z: Array) -> Array:
        return (z - self.origin) * self.denoiser.gain

    def quantities(self, samples: Samples) -> dict[str, Array]:
        gain = self.denoiser.gain
        residual = samples.u - samples.mean
        return {
            "y": self.a * self.origin + self._y_per_u * samples.u,
            "z": self.origin + samples.mean / gain,
            "log_evidence": samples.log_evidence - self._log_normaliser,
            "phi": samples.penalty + self._log_normaliser,
            "score": -residual / self._y_per_u,
            "variance": samples.variance / gain**2,
            "psi_slope": samples.variance / self.a,
            "phi_slope": gain * residual,
            "phi_curvature": gain**2 * (1 / np.maximum(samples.variance, 1e-100) - 1),
        }

    def failures(self) -> Samples:
        """The ends of the failure intervals, in pairs. At an infinite end the mean is infinite too."""
        ends = self.problem.survey.failures.ravel()
        table = np.array([ends, ends, np.ones_like(ends), np.full_like(ends, np.inf)])
        finite = np.isfinite(ends)
        table[:, finite] = self.denoiser.at(ends[finite]).table
        return Samples(table)

    def failure_intervals(self, ends: Samples) -> dict[str, Array]:
        """Sorted (low, high) rows, in y and in z."""
        y = self.a * self.origin + self._y_per_u * ends.u
        return {
            "y": np.sort(y).reshape(-1, 2),
            "z": (self.origin + ends.mean / self.denoiser.gain).reshape(-1, 2),
        }

    def drafted_comparison(self) -> Comparison:
        return Comparison(self.problem, self.origin, DRAFT_TOLERANCE)

    def drafted_constants(self) -> tuple[float, float]:
        """The Lipschitz constant of ψ and the weak convexity of φ, to about four digits."""
        excess = self.problem.largest_excess_within(2e-3)
        failing = 0.0 if self.problem.is_convex() else max(excess, 0)
        return (1 + excess) / abs(self.a), self.denoiser.gain**2 * failing / (1 + failing)

    def least_phi(self, samples: Samples) -> float:
        """min φ = −max log p_Y, by Newton's method from the best of the samples."""
        best = samples.penalty.min()
        top = Samples(samples.table[:, [np.argmax(samples.log_evidence)]])
        for _ in range(30):
            pull, firmness = (top.mean - top.u).item(), 1 - top.variance.item()
            best = min(best, top.penalty.item())
            if firmness <= 1e-12:
                break
            if (drop := pull**2 / (2 * firmness)) < 1e-4:
                best = min(best, -top.log_evidence.item() - drop)
                break
            tries = self.denoiser.at(top.u + pull / firmness * np.array([1, 0.5, 0.1, 0.01]))
            top = Samples(tries.table[:, [np.argmax(tries.log_evidence)]])
        return float(best) + self._log_normaliser
