"""The MMSE estimator of one prior under one measurement: the public face of the engine."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from priorscope.arrays import Array, Interval, Listed, numbers
from priorscope.compare.comparison import Comparison
from priorscope.compare.plane_comparison import PlaneComparison
from priorscope.compare.scoring import Scorer, UsersRule
from priorscope.errors import InputError
from priorscope.kernels.moments import MeanKernel, Moments, chunks
from priorscope.line.problem import LineProblem
from priorscope.matrices import inverses
from priorscope.observation import Observation
from priorscope.priors.base import Prior, PriorLike
from priorscope.priors.from_scipy import as_prior
from priorscope.priors.profile import Profile
from priorscope.space.completion import Completion, NullSpaceTerm
from priorscope.space.convexity import Convexity
from priorscope.space.problem import SpaceProblem, outline_of
from priorscope.space.projection import line_verdict
from priorscope.space.separability import separability
from priorscope.verdict import Verdict

# In units of the noise, on the line and beyond it. Floats cannot resolve the noise under a wider prior.
_WIDEST = (1e12, 1e8)


class Posterior(NamedTuple):
    """What `Estimator.posterior` returns: log p_Y(y), E[Z | y] and Cov[Z | y].

    >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
    >>> print(est.posterior(5).mean.round(6))
    4.0
    """

    log_evidence: Array
    mean: Array
    cov: Array


class Estimator:
    """ψ(y) = E[Z | y] for y = Az + b with b ~ N(0, Σ), and the penalty φ that it minimises:

        ψ(y) = argmin ½‖y − Az‖²_Σ + φ(z),   where ‖r‖²_Σ = rᵀΣ⁻¹r

    `prior` is the law of Z: a `Prior` or a `scipy.stats` distribution. Give the noise as `noise_std`,
    for Σ = noise_std²·I, or as the matrix `noise_cov`. `A` is a number or a matrix of any shape, and
    the identity unless given. After Gribonval and Machart (2013), Theorems 1 and 2.

    With a 1-D prior and a scalar A every function works elementwise. Otherwise the last axis holds
    the coordinates, and leading axes are kept.

    >>> ps.Estimator(ps.Gaussian(std=2), noise_std=1).psi([0, 5]).round(6)
    array([0., 4.])
    >>> prior = ps.Gaussian(mean=[0, 0], cov=np.eye(2))
    >>> ps.Estimator(prior, noise_std=1, A=[[1, 1]]).psi([3]).round(6)
    array([1., 1.])
    """

    def __init__(
        self,
        prior: PriorLike,
        noise_std: float | None = None,
        *,
        A: Listed | None = None,
        noise_cov: Listed | None = None,
    ) -> None:
        prior = as_prior(prior)
        extents = np.ptp(_landmarks(prior), axis=0)
        self.__setstate__((prior, Observation(extents, A, noise_std, noise_cov)))

    def __repr__(self) -> str:
        return f"Estimator({self.prior!r}, {self.observation.arguments})"

    def __getstate__(self) -> tuple[Prior, Observation]:
        """All else follows from these, and holds functions, which do not pickle."""
        return self.prior, self.observation

    def __setstate__(self, state: tuple[Prior, Observation]) -> None:
        self.prior, self.observation = state
        self._horizons = self.prior.horizons()
        marks = _landmarks(self.prior)
        if np.ptp(marks @ self.observation.gain.T, axis=0).max() > _WIDEST[self.prior.dimension > 1]:
            raise InputError(
                f"the prior is more than {_WIDEST[self.prior.dimension > 1]:g} times as wide as the noise"
            )
        self.origin = _origin(marks)
        """All numerics run on z − origin, so that a prior far from zero keeps its digits."""
        self._is_moved = bool(self.origin.any())
        centred = self.prior.shifted(-self.origin) if self._is_moved else self.prior
        self.problem: LineProblem | SpaceProblem
        self.judge: LineProblem | Convexity
        """What decides whether p_Y is log-concave."""
        self.completion: Completion | None = None
        if centred.dimension == 1:
            self.problem = self.judge = LineProblem(centred, self.observation.gain)
        else:
            self.problem = SpaceProblem(centred, self.observation.gain)
            self.problem.kernel  # noqa: B018 (a posterior that does not exist is refused at once)
            self.judge = Convexity(self.problem)
            self.completion = Completion(self.problem, self.judge) if self.problem.is_wide else None

    def posterior(self, y: ArrayLike) -> Posterior:
        """log p_Y(y), ψ(y) and the posterior covariance, in one pass.

        `y` is an observation, or an array of them.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> np.round(est.posterior(5), 3)
        array([-4.224,  4.   ,  0.8  ])
        """
        observation = self.observation
        columns, shape = self._columns("y", y, observation.rows)
        u, unexplained = self._reduced(columns)
        penalty, mean, cov = self.problem.kernel(u) if u.size else self._nothing()
        # In place: on large grids, fresh arrays cost more than the arithmetic.
        u -= observation.gain.dot(mean)
        log_evidence = np.einsum("rn,rn->n", u, u)
        log_evidence += unexplained + 2 * observation.log_normaliser
        log_evidence *= -0.5
        log_evidence -= penalty
        mean = self.problem.confine(mean)
        mean += self.origin[:, None]
        for horizon in self._horizons:
            horizon.refuse_beyond(mean, cov)
        return Posterior(*(self._shaped(each, shape) for each in (log_evidence, mean, cov)))

    def psi(self, y: ArrayLike) -> Array:
        """The MMSE estimate ψ(y) = E[Z | y], which is the proximal map of σ²φ in denoising.

        `y` is an observation, or an array of them. Atoms at ±1 give tanh(y/σ²):

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> est.psi([-0.25, 0, 0.25]).round(4)
        array([-0.7616,  0.    ,  0.7616])
        """
        kernel = self.problem.kernel
        if self._horizons or not isinstance(kernel, MeanKernel):
            return self.posterior(y).mean
        columns, shape = self._columns("y", y, self.observation.rows)
        mean = np.empty((self.prior.dimension, columns.shape[1]))
        # Reduced chunk by chunk: on large grids, fresh arrays cost more than the arithmetic.
        for chunk in chunks(columns.shape[1], kernel.most_means):
            mean[:, chunk] = kernel.means(self._reduced(columns[:, chunk])[0])
        mean = self.problem.confine(mean)
        return self._shaped(mean + self.origin[:, None] if self._is_moved else mean, shape)

    def log_evidence(self, y: ArrayLike) -> Array:
        """log p_Y(y) = log E N(y; AZ, Σ). Its gradient is Σ⁻¹(Aψ(y) − y).

        `y` is an observation, or an array of them.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> print(np.isclose(est.log_evidence(0), -np.log(2 * np.pi * 5) / 2))
        True
        """
        return self.posterior(y).log_evidence

    def posterior_cov(self, y: ArrayLike) -> Array:
        """C(y) = Cov[Z | y], a variance in 1-D. The Jacobian of ψ is C·AᵀΣ⁻¹.

        `y` is an observation, or an array of them.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> print(est.posterior_cov(3).round(6))
        0.8
        """
        return self.posterior(y).cov

    def psi_inverse(self, z: ArrayLike) -> Array:
        """The y in the range of A with Aψ(y) = Az. NaN outside the image of ψ.

        `z` is a point, or an array of them.

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> est.psi_inverse([np.tanh(1), 2]).round(6)
        array([0.25,  nan])
        """
        columns, shape = self._centred(z)
        u, _ = self.problem.invert(columns)
        return self._shaped(self.observation.expand(u) + self._seen_origin, shape)

    def phi(self, z: ArrayLike, h: NullSpaceTerm = "squared") -> Array:
        """The penalty φ(z) = −½‖y − Az‖²_Σ − log p_Y(y) at y = ψ⁻¹(z), and +∞ outside the image of ψ.

        `z` is a point, or an array of them. `h` matters only for a wide A, and adds h(z₂, ψ₂(y)) over
        its null space: the "squared" or "absolute" distance, or your own function of those coordinates.
        "convex" gives K*(z) − ½zᵀAᵀΣ⁻¹Az instead, which makes the objective convex.
        The answer is NaN where that y cannot be found, as between two parts of a prior where φ passes 1e15.

        A Gaussian prior gives ridge, z²/2·std²:

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> print((est.phi(4) - est.phi(0)).round(6))
        2.0
        """
        columns, shape = self._centred(z)
        if self.completion and h != "convex":
            penalty = self.completion.penalty(columns, h, self.origin[:, None])
        else:
            penalty = self._full_rank.invert(columns)[1].penalty
        return self._shaped(penalty + self.observation.log_normaliser, shape)

    def grad_phi(self, z: ArrayLike, h: NullSpaceTerm = "squared") -> Array:
        """∇φ(z) = AᵀΣ⁻¹(y − Az) at y = ψ⁻¹(z), plus for a wide A the gradient of the term in h.

        `z` and `h` are as for `phi`.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> print(est.grad_phi(4).round(6))
        1.0
        """
        columns, shape = self._centred(z)
        if self.completion and h != "convex":
            return self._shaped(self.completion.gradient(columns, h, self.origin[:, None]), shape)
        gain = self._full_rank.gain
        return self._shaped(gain.T @ (self._full_rank.invert(columns)[0] - gain @ columns), shape)

    def hess_phi(self, z: ArrayLike, h: NullSpaceTerm = "squared") -> Array:
        """∇²φ(z) = C⁻¹ − AᵀΣ⁻¹A, with C the posterior covariance at y = ψ⁻¹(z).

        `z` and `h` are as for `phi`.

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> print(est.hess_phi(0).round(6))
        -3.0
        """
        columns, shape = self._centred(z)
        if self.completion and h != "convex":
            return self._shaped(self.completion.hessian(columns, h, self.origin[:, None]), shape)
        problem = self._full_rank
        if isinstance(problem, SpaceProblem) and problem.hull.is_degenerate:
            raise InputError(
                "φ has no Hessian: the prior is degenerate, and φ is finite only on its affine hull"
            )
        cov = problem.invert(columns)[1].cov
        curvature = np.where(cov.any(axis=(0, 1)), inverses(cov), np.inf)
        return self._shaped(curvature - (problem.gain.T @ problem.gain)[:, :, None], shape)

    def is_convex(self, h: NullSpaceTerm | None = None) -> bool:
        """Whether p_Y is log-concave, which is whether φ is convex (Lemma 2), on the whole space.

        For a wide A, give `h` as for `phi` to judge that penalty. `convexity` says what the answer rests on.

        >>> [ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise).is_convex() for noise in (0.9, 1.1)]
        [False, True]
        """
        return self.judge.is_convex() if h is None else self.convexity(h).holds

    def convexity(self, h: NullSpaceTerm | None = None) -> Verdict:
        """The answer of `is_convex(h)` as a `Verdict`: with its reason, and whether it is proven.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> verdict = est.convexity()
        >>> verdict.holds, verdict.is_proven, verdict.reason
        (True, True, 'the prior is log-concave')
        """
        if self.completion and h is not None:
            return self._in_y(self.completion.convexity(h, self.origin[:, None]))
        if isinstance(self.judge, Convexity):
            return self._in_y(self.judge.verdict)
        return self._in_y(line_verdict(self.judge.denoiser, self.judge.survey))

    def is_separable(self) -> bool:
        """Whether φ(z) = φ₁(z₁) + φ₂(z₂) + …, so that C⁻¹ − AᵀΣ⁻¹A is diagonal. Raises for a wide A.

        >>> pair = ps.Product(factors=[ps.Laplace(scale=1)] * 2)
        >>> [ps.Estimator(each, 1).is_separable() for each in (pair, pair.replace(angle=30))]
        [True, False]
        """
        return self.separability().holds

    def separability(self) -> Verdict:
        """The answer of `is_separable` as a `Verdict`: with its reason, and whether it is proven.

        >>> verdict = ps.Estimator(ps.Gaussian(mean=[0, 0], cov=np.eye(2)), 1).separability()
        >>> verdict.holds, verdict.is_proven
        (True, True)
        """
        if isinstance(self.problem, LineProblem):
            return Verdict(True, "there is only one coordinate")
        if self.problem.is_wide:
            raise InputError(
                "separability is not defined when A does not see all of z: it depends on the choice of h"
            )
        return self._in_y(separability(self.problem))

    def nonconvex_intervals(self) -> list[Interval]:
        """Every (low, high) of a 1-D y on which (log p_Y)″ > 0, in order. Ends may be infinite.

        φ fails to be convex on their images under ψ.

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> np.round(est.nonconvex_intervals(), 3)
        array([[-0.329,  0.329]])
        """
        if self.observation.rows != 1:
            raise InputError(f"intervals need a 1-D y, but this y has dimension {self.observation.rows}")
        ends = self.observation.expand(self.judge.survey.failures.reshape(1, -1)) + self._seen_origin
        return [(low, high) for low, high in np.sort(ends[0]).reshape(-1, 2).tolist()]

    def critical_noise(self) -> float:
        """The least noise that makes p_Y log-concave: σ* for a 1-D prior and y, else a factor on Σ^½.

        It is 0 for a log-concave prior, ∞ where a tail fails for ever, and half the distance of two atoms:

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> round(est.critical_noise(), 4)
        1.0
        """
        is_scalar = self.observation.rows == 1 and self.prior.dimension == 1
        return self._critical_factor * (float(np.sqrt(self.observation.noise_cov.item())) if is_scalar else 1)

    def risks(self) -> dict[str, float]:
        """The mean squared error E‖f(Y) − Z‖² of ψ ("mmse") and of other rules f, each at its best weight.

        A 2-D prior has "least_squares", "ridge", "soft" and "map". "map" is left out where the prior
        mixes atoms and a density, and in the plane where it has a pole.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> [round(est.risks()[name], 3) for name in ("mmse", "ridge", "soft")]
        [0.8, 0.8, 0.861]
        """
        return (self.comparison if self.prior.dimension == 1 else self.plane_comparison).risks()

    def risk(self, rule: UsersRule) -> float:
        """E ‖rule(Y) − Z‖², by quadrature. The rule is called like `psi`, on many y at once, and may jump.

        >>> est = ps.Estimator(ps.Laplace(scale=1), noise_std=0.5)
        >>> round(est.risk(lambda y: y), 6)
        0.25
        """
        return self._scorer.risk(rule)

    @cached_property
    def comparison(self) -> Comparison:
        """The other rules themselves, for a 1-D prior: `rule(name, weight=None)` gives one.

        >>> est = ps.Estimator(ps.Gaussian(std=2), noise_std=1)
        >>> round(est.comparison.rule("ridge").weight, 6)
        0.25
        """
        return Comparison(self._line("the rules on the line"), self.origin.item())

    @cached_property
    def plane_comparison(self) -> PlaneComparison:
        """For a 2-D prior: the error and the weight of each rule of `risks`, through `score(name, weight)`.

        >>> est = ps.Estimator(ps.Gaussian(mean=[0, 0], cov=4 * np.eye(2)), noise_std=1)
        >>> [round(each, 3) for each in est.plane_comparison.score("ridge")]
        [1.6, 0.25]
        """
        if self.prior.dimension == 1:
            raise InputError("the rules of a 1-D prior are in `comparison`")
        return PlaneComparison(self.prior, self.observation.gain, self.origin, self._scorer)

    @cached_property
    def _scorer(self) -> Scorer:
        if self.prior.dimension > 2:
            raise InputError(
                f"risks: only for a 1-D or a 2-D prior, and this one has dimension {self.prior.dimension}"
            )
        return Scorer(self.problem, self.observation, self.origin)

    def lipschitz_constant(self) -> float:
        """The supremum of ‖∇ψ‖ for a 1-D prior, which is that of the posterior variance times ‖Σ⁻¹A‖.

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> round(est.lipschitz_constant(), 6)
        4.0
        """
        problem, observation = self._line("the Lipschitz constant"), self.observation
        gain = problem.gain.item()
        return problem.steepest_slope * float(
            np.linalg.norm(observation.weighted(observation.A / gain) / gain)
        )

    def weak_convexity(self) -> float:
        """The least ρ ≥ 0 for which φ + ½ρz² is convex, for a 1-D prior.

        >>> est = ps.Estimator(ps.Binary(low=-1, high=1, share=0.5), noise_std=0.5)
        >>> round(est.weak_convexity(), 6)
        3.0
        """
        problem = self._line("the weak-convexity constant")
        excess = 0.0 if self.is_convex() else max(problem.largest_excess, 0)
        return problem.denoiser.gain**2 * excess / (1 + excess)

    def _in_y(self, verdict: Verdict) -> Verdict:
        if verdict.witness is None:
            return verdict
        y = self.observation.expand(verdict.witness[:, None]) + self._seen_origin
        return verdict.at(self._shaped(y, ()))

    def _line(self, what: str) -> LineProblem:
        if not isinstance(self.problem, LineProblem):
            raise InputError(
                f"{what}: only for a 1-D prior, and this one has dimension {self.prior.dimension}"
            )
        return self.problem

    @cached_property
    def _critical_factor(self) -> float:
        return self.judge.critical_factor()

    @cached_property
    def _seen_origin(self) -> Array:
        return self.observation.A @ self.origin[:, None]

    @property
    def _full_rank(self) -> LineProblem | SpaceProblem:
        return self.completion.convex if self.completion else self.problem

    def _reduced(self, y: Array) -> tuple[Array, Array | float]:
        return self.observation.reduce(y - self._seen_origin if self._is_moved else y)

    def _centred(self, z: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        columns, shape = self._columns("z", z, self.prior.dimension)
        for horizon in self._horizons:
            horizon.refuse_beyond(columns)
        return columns - self.origin[:, None], shape

    def _nothing(self) -> Moments:
        dimension = self.prior.dimension
        return Moments(np.empty(0), np.empty((dimension, 0)), np.empty((dimension, dimension, 0)))

    def _columns(self, name: str, points: ArrayLike, size: int) -> tuple[Array, tuple[int, ...]]:
        """Users' points as columns, and the shape in which they came."""
        array = numbers(name, points)
        if self.observation.is_scalar:
            return array.reshape(1, -1), array.shape
        if array.shape[-1:] != (size,):
            raise InputError(
                f"the last axis of {name} must have length {size}, but its shape is {array.shape}"
            )
        return array.reshape(-1, size).T, array.shape[:-1]

    def _shaped(self, columns: Array, shape: tuple[int, ...]) -> Array:
        if self.observation.is_scalar:
            return columns.reshape(shape)[()]
        return np.moveaxis(columns, -1, 0).reshape(shape + columns.shape[:-1])[()]


def _landmarks(prior: Prior) -> Array:
    return Profile.of(prior).landmarks[:, None] if prior.dimension == 1 else outline_of(prior).landmarks


def _origin(marks: Array) -> Array:
    """Zero, unless the prior lies so far off that subtracting a point of it is exact."""
    middle = marks[len(marks) // 2]
    return np.where(np.abs(middle) > 4 * np.ptp(marks, axis=0), middle, 0.0)
