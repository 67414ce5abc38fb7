"""Whether p_Y is log-concave, and from which noise on, for a prior in two or more dimensions.

Arguments come first, and a search only where none decides. More noise never destroys log-concavity,
so a failure at a stronger noise also proves one at this.
"""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array
from priorscope.line.convexity import FailingTails, Survey, survey
from priorscope.line.denoiser import Denoiser
from priorscope.line.problem import LineProblem
from priorscope.rounding import MATRIX_PRODUCT
from priorscope.space.follow import failure_near
from priorscope.space.gaussians import Widths, gaussians_of, is_narrow, widths_of
from priorscope.space.marginals import Marginal, marginals, sole_pair
from priorscope.space.problem import SpaceProblem
from priorscope.space.projection import ProjectedDenoiser, line_verdict, with_broad_failures
from priorscope.space.search import Search, search
from priorscope.space.sum_tails import sum_tails
from priorscope.space.ties import Ties
from priorscope.threshold import critical_level
from priorscope.verdict import DOWNWARD, LOG_CONCAVE, UPWARD, Verdict

MOST_TIED = 200
"""Components. More of them are searched through their kernel."""
# Under a prior this many noise widths wide, a kernel's excess can sink below its rounding.
_WEAK_NOISE = 2e3
_CLEARANCE = 1e-5  # past a followed failure's end, so that a search does not find that one again
_PUSHES = np.concatenate([-np.geomspace(1e4, 0.1, 16), [0], np.geomspace(0.1, 1e4, 16)])


class Convexity:
    """Witnesses are values of u."""

    def __init__(self, problem: SpaceProblem) -> None:
        self._problem, self._gain = problem, problem.gain
        self._is_log_concave = problem.outline.is_log_concave or not problem.span

    def is_convex(self) -> bool:
        return (self._by_search if self._by_argument is None else self._by_argument).holds

    @cached_property
    def verdict(self) -> Verdict:
        if (argued := self._by_argument) is None:
            return self._by_search
        return argued if argued.holds else argued.at(self._search.witness)

    def critical_factor(self, precision: float = 1e-6) -> float:
        """By how much the noise must be multiplied for p_Y to be just log-concave."""
        if self._is_log_concave or self.lasting_failure:
            return 0.0 if self._is_log_concave else np.inf
        if self._flat:
            return self._flat[1].critical_factor(precision)
        if self._measured:
            return self._measured.critical_factor()
        if self._marginals and all(each.is_exact for each in self._marginals):
            return max(each.line.critical_factor(precision) for each in self._marginals)
        fails_here, span = not self.is_convex(), self._problem.span
        # The largest factor that is known to fail, and where. A search through the kernel is slow, so
        # that failure is followed up to its end, and only there is the whole space searched again.
        known, witness = float(fails_here), None

        def fails(factor: float, is_thorough: bool = False) -> bool:
            nonlocal known, witness
            if factor <= known or (factor >= 1 and not fails_here):
                return factor <= known
            judge = self._at(factor)
            if witness is None or is_thorough or judge._by_argument is not None:
                if judge.is_convex():
                    return False
                found = judge._witness_to_follow
            elif (found := failure_near(judge._problem, witness, factor / known)) is None:
                return False
            known, witness = factor, found
            return True

        # A Gaussian mixture without a lasting failure turns convex in the end, though perhaps very late.
        limit, lowest = span * (1e12 if self._widths else 256), min((1e-8 if self.ties else 1e-4) * span, 0.1)
        witness = self._witness_to_follow if fails_here else None
        while True:
            highest = max(span, known) if fails_here else 1.0
            while fails(highest):
                if highest >= limit:
                    return np.inf
                highest *= 16
            level = critical_level(fails, lowest, highest, precision)
            if witness is None or not fails(level * (1 + _CLEARANCE), is_thorough=True):
                return level

    def is_proven(self, critical_factor: float) -> bool:
        """Whether that factor rests on no search: just above it, an argument shows log-concavity."""
        if self._is_log_concave or np.isinf(critical_factor):
            return self._is_log_concave or bool(self.lasting_failure)
        if self._flat:
            return self._flat[1].is_proven(critical_factor)
        if len(self._gain) == 1 and np.isinf(self.denoiser.farthest):
            return True
        return self._at(1.003 * critical_factor or 1e-6)._by_argument is not None

    @cached_property
    def lasting_failure(self) -> str | None:
        """Why no noise makes p_Y log-concave, where that is known."""
        if len(self._problem.outline.mapped(self._gain).heavy_rays):
            return "the tails are heavier than exponential"
        if any(self._summed_tails) or any(any(each.line.failing_tails) for each in self._marginals):
            return "a tail curves upward out to infinity"
        return self._widths.lasting_failure if self._widths else None

    @cached_property
    def denoiser(self) -> Denoiser:
        """The 1-D problem that a gain of one row poses."""
        return self._measured.denoiser if self._measured else ProjectedDenoiser.of(self._problem)

    @cached_property
    def survey(self) -> Survey:
        if self._measured:
            return self._measured.survey
        found, factor = survey(self.denoiser, self._summed_tails), self._problem.faintness
        if factor < 2 or self._is_log_concave:
            return found
        return with_broad_failures(found, self._at(factor).survey, factor)

    @cached_property
    def ties(self) -> Ties | None:
        mixture = gaussians_of(self._problem.prior)
        return Ties(mixture, self._gain) if mixture and 1 < len(mixture.means) <= MOST_TIED else None

    def _at(self, factor: float) -> "Convexity":
        return Convexity(self._problem.under_noise(factor))

    @cached_property
    def _flat(self) -> tuple[Array, "Convexity"] | None:
        """Rows that span a flat, bounded prior, and the problem along them. Across, p_Y is Gaussian."""
        outline = self._problem.outline
        if len(outline.rays):
            return None
        _, sizes, axes = np.linalg.svd((outline.corners - outline.corners[0]) @ self._gain.T, False)
        basis = axes[sizes > MATRIX_PRODUCT * sizes[0]]
        if len(basis) == len(self._gain):
            return None
        return basis, Convexity(SpaceProblem(self._problem.prior, basis @ self._gain))

    @cached_property
    def _marginals(self) -> list[Marginal]:
        return marginals(self._problem.prior, self._gain)

    @cached_property
    def _measured(self) -> LineProblem | None:
        """The problem on the line that one measurement is, where its prior has a closed form."""
        lines = (each.line for each in self._marginals if each.is_whole)
        return next(lines, None)

    @cached_property
    def _summed_tails(self) -> FailingTails:
        product = sole_pair(self._problem.prior)
        if self._is_log_concave or len(self._gain) > 1 or self._measured or not product:
            return None, None
        return sum_tails(product, self._gain[0])

    @cached_property
    def _widths(self) -> Widths | None:
        if not self._problem.is_wide:
            return widths_of(self._problem.prior)
        mixture = gaussians_of(self._problem.prior, from_afar=True)
        return mixture and Widths(mixture, self._gain)

    @cached_property
    def _by_argument(self) -> Verdict | None:
        if self._is_log_concave:
            return LOG_CONCAVE
        if self._flat:
            return self._flat[1]._by_argument
        if self.lasting_failure:
            return Verdict(False, self.lasting_failure)
        if not all(each.line.is_convex() for each in self._marginals):
            return UPWARD if len(self._gain) == 1 else Verdict(False, "one coordinate fails by itself")
        if any(each.is_exact for each in self._marginals):
            return DOWNWARD
        if self._widths and gaussians_of(self._problem.prior):
            return self._widths.verdict(self._gain)
        seen = self._problem.outline.mapped(self._gain)
        if not len(seen.rays) and is_narrow(seen.corners):
            return Verdict(True, "the prior is at most two noise widths across")
        return None

    @cached_property
    def _by_search(self) -> Verdict:
        witness, reach = self._search
        if witness is not None:
            return UPWARD.at(witness)
        if not self.ties and self._problem.span > _WEAK_NOISE and not self._at(30).is_convex():
            return Verdict(False, "the log evidence curves upward even under more noise")
        return DOWNWARD if np.isinf(reach) else Verdict.searched(reach)

    @cached_property
    def _search(self) -> Search:
        if len(self._gain) == 1:
            found = line_verdict(self.denoiser, self.survey)
            return Search(found.witness, found.reach)
        if self._flat:
            basis, (witness, reach) = self._flat[0], self._flat[1]._search
            point = self._gain @ self._problem.outline.corners[0]
            return Search(None if witness is None else point + basis.T @ (witness - basis @ point), reach)
        if self.ties:
            return Search(self.ties.failure(), self.ties.reach)
        return search(self._problem.kernel, self._gain, self._problem.outline.landmarks, self._hints())

    @property
    def _witness_to_follow(self) -> Array | None:
        return None if self.ties or len(self._gain) == 1 else self._search.witness

    def _hints(self) -> Array:
        """Each marginal's failure, with the other coordinate across its bulk and pushed far beyond."""
        hints = [np.empty((len(self._gain), 0))]
        for line, direction, *_ in self._marginals if self._problem.prior.dimension == 2 else []:
            if (u := line_verdict(line.denoiser, line.survey).witness) is not None:
                mean, across = line.kernel(u[None]).mean.item(), np.array([-direction[1], direction[0]])
                pull = line.gain.item() * (u.item() - line.gain.item() * mean)
                marks = self._problem.outline.landmarks @ across
                others = np.interp(_PUSHES, [-3, 3], [marks.min(), marks.max()])
                z = mean * direction[:, None] + np.outer(across, others)
                unit = np.linalg.norm(self._gain @ across)
                # At u, ψ is z where the gradient of φ is gainᵀ(u − gain·z).
                gradient = pull * direction[:, None] + np.outer(across, unit * _PUSHES)
                hints.append(self._gain @ z + np.linalg.solve(self._gain.T, gradient))
        return np.hstack(hints)
