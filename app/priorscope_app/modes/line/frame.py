"""A 1-D scene, sampled for its view."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Interval
from priorscope.compare import Rule
from priorscope.priors import Profile
from priorscope.reverse import Answer, PenaltyRule
from priorscope_app.modes.line import comparisons, measures
from priorscope_app.modes.line.comparisons import AtAnyNoise
from priorscope_app.modes.line.curves import Curves
from priorscope_app.modes.line.edits import probe_of, problem_in
from priorscope_app.modes.line.quantities import QUANTITIES
from priorscope_app.modes.line.question import answer
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.request import Effort, Ranges, Request, rounded_out
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import MOST_PINS

_WITHOUT_CURVES = {"log_evidence": (-10.0, 0.5), "phi": (-0.2, 8.0), "objective": (-0.3, 12.0)}


class Asked(NamedTuple):
    """The rule of the reverse question, and at rest its answer."""

    title: str
    estimate: Callable[[Array], Array]
    penalty: Callable[[Array], Array] | None
    answer: Answer | None
    nearest: Curves | None


class LineFrame(Frame):
    """The prior, which can always be shown. `curves` is None, and `trouble` says why, when only it can."""

    def __init__(self, request: Request, cache: Cache) -> None:
        super().__init__(request, cache)
        self.problem = problem = problem_in(self.scene)
        self.a, self.noise = problem.A, problem.noise
        self._any_noise = AtAnyNoise(problem.prior, self.a, self.noise)
        self.profile = Profile.of(problem.prior) if problem.prior else None
        self.ranges.settle("z", lambda: measures.ideal_z_range(self.profile, self.noise / (abs(self.a) or 1)))
        self.ranges.settle("y", self._ideal_y_range)
        self.curves: Curves | None = None
        try:
            self.curves = Curves(
                problem, probe_of(self.scene), self.scene.view.shown, request.size, self.ranges
            )
        except InputError as error:
            self.trouble = str(error)
            # The first stroke on a blank canvas will hold these still.
            for axis, span in _WITHOUT_CURVES.items():
                self.ranges.setdefault(axis, span)
        self.ranges.settle("density", self._ideal_density_range)
        self.ranges.settle("mass", lambda: measures.ideal_mass_range(self.prior, self.posterior))

    @cached_property
    def prior(self) -> measures.SampledMeasure:
        if self.profile is None:
            return measures.SampledMeasure(np.array(self.ranges["z"]), np.zeros(2), np.empty(0), np.empty(0))
        return measures.sample_prior(self.profile, self.ranges["z"], self.request.size[0])

    @cached_property
    def posterior(self) -> measures.SampledMeasure | None:
        if not (self.curves and self.profile):
            return None
        probe = self.curves.probe
        about = np.linspace(-6, 6, 61)
        near = [probe["z"] + np.sqrt(probe["variance"]) * about, (probe["y"] + self.noise * about) / self.a]
        z = np.union1d(self.prior.z, np.clip(near, *self.ranges["z"]))
        return measures.sample_posterior(
            self.profile, z, probe["y"], self.a, self.noise, probe["log_evidence"]
        )

    @property
    def critical_noise(self) -> float | None:
        return self.deferred(comparisons.critical_noise, self._any_noise) if self.curves else None

    @cached_property
    def table(self) -> comparisons.ErrorTable | None:
        if self.curves is None or self.profile is None or self.profile.is_single_atom:
            return None
        return self.deferred(comparisons.error_table, self.problem)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        table, weights = self.table, self.scene.view.weights
        return {name: table.comparison.rule(name, weights.get(name)) for name in table.rules} if table else {}

    @cached_property
    def pins(self) -> list[tuple[str, Curves]]:
        return [(pin.name, self._other_curves(pin.problem)) for pin in self.scene.view.pins if self.curves]

    @cached_property
    def question(self) -> Asked | None:
        question, a, noise = self.scene.view.question, self.a, self.noise
        if question is None or not a:
            return None
        found = self.deferred(answer, question, a, noise, effort=Effort.COMPLETE)
        nearest = found and self._other_curves(ScalarProblem(found.prior, noise, a))
        if question.table:
            y, estimates = np.array(sorted(question.table)).T
            return Asked(
                "your rule", lambda x: np.interp(a * x, y, estimates, np.nan, np.nan), None, found, nearest
            )
        if found is None:
            return None
        rule = PenaltyRule(question.penalty, noise / abs(a), question.weight, question.shape)
        return Asked(rule.kind.title, rule, rule.penalty, found, nearest)

    def errors_by_noise(self, logs: Interval) -> dict[str, Array] | None:
        return self.deferred(comparisons.errors_by_noise, self._any_noise, logs, effort=Effort.COMPLETE)

    def failure_map(self, y: Interval, logs: Interval, critical: float) -> comparisons.FailureMap | None:
        return self.deferred(
            comparisons.failure_map, self._any_noise, y, logs, critical, effort=Effort.COMPLETE
        )

    def phase_boundary(self, slider: Slider) -> tuple[Array, Array] | None:
        """Asked with the slider at one end, since the diagram does not change as its own parameter does."""
        problem = self._any_noise
        for end in reversed(slider.span):
            with suppress(InputError):
                problem = dataclasses.replace(problem, prior=slider.apply(self.scene, end).problem.prior)
        return self.deferred(
            comparisons.phase_boundary, problem, slider.key, slider.reach, effort=Effort.COMPLETE
        )

    def _other_curves(self, problem: ScalarProblem) -> Curves:
        """They change only with the view, so a drag does not pay for them."""
        axes = {axis for each in QUANTITIES.values() for axis in each.axes}
        spans = frozenset(each for each in self.ranges.items() if each[0] in axes)
        return self.cache.get(
            _ghost, problem, self.scene.view.shown, self.request.size, spans, keep=MOST_PINS + 1
        )

    def _ideal_y_range(self) -> Interval:
        ends = np.array(self.ranges["z"])
        if self.profile and "z" not in self.scene.view.ranges:
            seen = self.a * self.profile.landmarks[[0, -1]]
            centre, reach = seen.mean(), np.hypot(np.ptp(seen) / 2, 3 * self.noise)
            if reach > 1.15 * np.ptp(self.a * ends) / 2:
                return rounded_out(centre - reach, centre + reach)
        low, high = sorted(self.a * ends if self.a else (-3 * self.noise, 3 * self.noise))
        return rounded_out(low, high)

    def _ideal_density_range(self) -> Interval:
        if self.profile is None:
            return 0.0, 5 / float(np.ptp(self.ranges["z"]))
        return measures.ideal_density_range(self.prior, self.posterior)


def _ghost(
    problem: ScalarProblem,
    shown: tuple[str, ...],
    size: tuple[float, float],
    spans: frozenset[tuple[str, Interval]],
) -> Curves:
    ranges = Ranges(dict(spans), {}, holding=False)
    return Curves(problem, sum(ranges["y"]) / 2, shown, size, ranges)
