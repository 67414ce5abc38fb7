"""The mean squared error of any function of y, for a prior on the line or in the plane.

A rule f has error E tr C(Y) + E ‖f(Y) − ψ(Y)‖², with C the posterior covariance.
"""

import copy
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, floats
from priorscope.compare.cubature import Cubature, Integral, Nodes
from priorscope.errors import InputError
from priorscope.line.problem import LineProblem
from priorscope.observation import Observation
from priorscope.priors.outline import Outline
from priorscope.space.marginals import sole_pair
from priorscope.space.problem import SpaceProblem

UsersRule = Callable[[Array], ArrayLike]

_LOST_MASS = 1e-3
_SAMPLES = 2**17
_MOST_NUMBERS = 2**20
_THIN_NODES = 1024
_GROUPS = 16  # of interleaved samples, whose means scatter as far as the whole mean is in doubt


class Scorer:
    """`problem` is about z − origin."""

    def __init__(self, problem: LineProblem | SpaceProblem, observation: Observation, origin: Array) -> None:
        self._observation, self._origin = observation, origin[:, None]
        pair = sole_pair(problem.prior)
        cubature = Cubature(problem.kernel, problem.gain, _outline(problem), pair.turn if pair else None)
        is_whole = abs(cubature.nodes.weight.sum() - 1) < _LOST_MASS
        self._cubature = cubature if is_whole else None
        self.nodes = cubature.nodes if is_whole else _sampled(problem)
        """They give rough averages cheaply, as for tuning a weight."""

    def thinned(self) -> "Scorer":
        """A draft, to about 1%. The least error stays exact, and only what a rule adds to it is sampled."""
        thin, least = copy.copy(self), self.nodes.average(self.nodes.variance)
        thin._cubature, thin.nodes = None, self._evenly(_THIN_NODES)
        thin.nodes = thin.nodes._replace(variance=np.full(_THIN_NODES, least))
        return thin

    def _evenly(self, count: int) -> Nodes:
        """So many nodes of equal weight, each as often as its own weight asks."""
        shares = np.cumsum(self.nodes.weight) / self.nodes.weight.sum()
        chosen = self.nodes.chosen(np.searchsorted(shares, (np.arange(count) + 0.5) / count))
        return chosen._replace(weight=np.full(count, 1 / count))

    def error(self, estimate: Callable[[Nodes], Array], roughly: bool = False) -> Integral:
        """Of an estimate of z − origin, in columns, that depends on y only through u."""

        def squared(nodes: Nodes) -> Array:
            return squared_errors(nodes, estimate(nodes))

        if self._cubature is None:
            means = squared(self.nodes).reshape(-1, _GROUPS).mean(axis=0)
            return Integral(float(means.mean()), 3 * float(means.std(ddof=1)) / _GROUPS**0.5)
        return self._cubature.expectation(squared, roughly)

    def risk(self, rule: UsersRule) -> float:
        if not callable(rule):
            raise InputError(f"a rule must be a function of y, not {type(rule).__name__}")
        risk = self.error(lambda nodes: self._applied(rule, self._y(nodes))).value
        is_tall = self._observation.rank < self._observation.rows
        return risk + self._cost_of_residuals(rule) if is_tall and risk < np.inf else risk

    def _y(self, nodes: Nodes) -> Array:
        return self._observation.expand(nodes.u) + self._observation.A @ self._origin

    def _cost_of_residuals(self, rule: UsersRule) -> float:
        """What a rule loses by heeding the noise outside the range of A, by quasi-Monte Carlo."""
        from scipy.stats import qmc

        observation = self._observation
        count = 2 ** int(np.log2(_MOST_NUMBERS / observation.rows))
        white = qmc.MultivariateNormalQMC(np.zeros(observation.rows), seed=0).random(count).T
        noise = np.linalg.cholesky(observation.noise_cov) @ white
        residuals = noise - observation.expand(observation.reduce(noise)[0])
        nodes = self._evenly(count)
        y = self._y(nodes)
        above, below, plain = (
            squared_errors(nodes, self._applied(rule, y + sign * residuals)).mean() for sign in (1, -1, 0)
        )
        return float((above + below) / 2 - plain)

    def _applied(self, rule: UsersRule, y: Array) -> Array:
        """The rule sees y as `psi` does, and must answer as `psi` does."""
        dimension, is_scalar = len(self._origin), self._observation.is_scalar
        given = y[0] if is_scalar else y.T
        answer = np.asarray(rule(given.copy()))
        wanted = (len(given),) if is_scalar else (len(given), dimension)
        if answer.dtype.kind not in "biuf":
            raise InputError(f"the rule must return real numbers, not {answer.dtype.name}")
        if answer.shape != wanted and not (dimension == 1 and answer.shape == wanted[:1]):
            raise InputError(
                f"the rule must return one estimate for each y: given shape {given.shape}, "
                f"it returned {answer.shape} and not {wanted}"
            )
        estimates = floats(answer).reshape(-1, dimension).T
        if (broken := ~np.isfinite(estimates).all(axis=0)).any():
            first = np.flatnonzero(broken)[np.abs(y[:, broken]).max(axis=0).argmin()]
            kind = "NaN" if np.isnan(estimates[:, first]).any() else "infinity"
            raise InputError(f"the rule returned {kind} at y = {np.round(given[first], 6).tolist()}")
        return estimates - self._origin


def squared_errors(nodes: Nodes, estimates: Array) -> Array:
    """Expected, given each observation."""
    return floats(nodes.variance + np.square(estimates - nodes.mean).sum(axis=0))


def _outline(problem: LineProblem | SpaceProblem) -> Outline:
    if isinstance(problem, SpaceProblem):
        return problem.outline
    outline = Outline.unbounded(problem.profile.landmarks[:, None])
    return outline._replace(heavy_rays=np.array([[-1.0], [1.0]])[list(problem.profile.heavy_tails)])


def _sampled(problem: LineProblem | SpaceProblem) -> Nodes:
    """For where boxes lose mass: many atoms or thin lines, under faint noise."""
    rng, gain = np.random.default_rng(0), problem.gain
    z = problem.prior.variates(_SAMPLES, rng).reshape(_SAMPLES, -1).T
    u = gain @ z + rng.normal(size=(len(gain), _SAMPLES))
    return Nodes.at(u, problem.kernel, gain)._replace(weight=np.full(_SAMPLES, 1 / _SAMPLES))
