"""A 1-D scene, sampled for its view."""

import dataclasses
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Interval
from priorscope.compare import Rule
from priorscope.priors import Profile
from priorscope.reverse import Answer, PenaltyRule
from priorscope_app.modes.line import comparisons, measures
from priorscope_app.modes.line.comparisons import AtAnyNoise
from priorscope_app.modes.line.curves import Curves, Draft
from priorscope_app.modes.line.edits import probe_of, problem_in
from priorscope_app.modes.line.family import Member, members
from priorscope_app.modes.line.quantities import QUANTITIES
from priorscope_app.modes.line.question import answer
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.request import Effort, Ranges, Request, rounded_out
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.family import MOST_CURVES
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene

_KEPT = MOST_CURVES + 1
_WITHOUT_CURVES = {"log_evidence": (-10.0, 0.5), "phi": (-0.2, 8.0), "objective": (-0.3, 12.0)}


class Asked(NamedTuple):
    """The rule of the reverse question, and at rest its answer."""

    title: str
    estimate: Callable[[Array], Array]
    penalty: Callable[[Array], Array] | None
    answer: Answer | None
    nearest: Curves | None


class _View(NamedTuple):
    """All else that another problem's curves depend on, so that most drags do not pay for a pin."""

    shown: tuple[str, ...]
    size: tuple[float, float]
    spans: frozenset[tuple[str, Interval]]
    logarithmic: frozenset[str]


class Traced(NamedTuple):
    """A member of the family that has an estimator, and its place in the legend."""

    place: int
    member: Member
    scene: Scene
    curves: Curves

    @property
    def profile(self) -> Profile:
        assert self.scene.problem.prior
        return Profile.of(self.scene.problem.prior)


class LineFrame(Frame):
    """The prior, which can always be shown. `curves` is None, and `trouble` says why, when only it can."""

    def __init__(self, request: Request, cache: Cache) -> None:
        super().__init__(request, cache)
        self.problem = problem = problem_in(self.scene)
        self.a, self.noise = problem.A, problem.noise
        self._any_noise = AtAnyNoise(problem.prior, self.a, self.noise)
        self.profile = Profile.of(problem.prior) if problem.prior else None
        self.members = members(self.scene)
        others = (problem_in(each.scene) for each in self.members if each.scene)
        self._problems = list(dict.fromkeys([problem, *others]))
        self.priors_differ = len({each.prior for each in self._problems}) > 1
        # A varied probe or weight leaves the estimator as it is.
        self.shows_family = len(self._problems) > 1 or bool(self.scene.view.pins or self.scene.view.name)
        self.ranges.settle("z", lambda: _hull(map(_ideal_z_range, self._problems)))
        self.ranges.settle("y", lambda: _hull(map(self._ideal_y_range, self._problems)))
        self.curves: Curves | None = None
        try:
            estimator = problem.estimator()
            self._make_room_for_family()
            self.curves = Curves(
                estimator, probe_of(self.scene), self.scene.view.shown, request.size, self.ranges
            )
        except InputError as error:
            self.trouble = str(error)
            # The first stroke on a blank canvas will hold these still.
            for axis, span in _WITHOUT_CURVES.items():
                self.ranges.setdefault(axis, span)
        self.ranges.settle("density", self._ideal_density_range)
        self.ranges.settle("mass", self._ideal_mass_range)

    @cached_property
    def prior(self) -> measures.SampledMeasure:
        if self.profile is None:
            return measures.SampledMeasure(np.array(self.ranges["z"]), np.zeros(2), np.empty(0), np.empty(0))
        return measures.sample_prior(self.profile, self.ranges["z"], self.request.size[0])

    @cached_property
    def posterior(self) -> measures.SampledMeasure | None:
        if not (self.curves and self.profile) or self.priors_differ or not self.request.with_probe:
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
        """It waits for the curves of many unknowns, which a pause has just time for."""
        effort = Effort.COMPLETE if "sensing" in self.scene.view.shown else Effort.FULL
        if self.profile and (self.profile.is_log_concave or any(self.profile.failing_by_kind)):
            effort = Effort.LIVE  # it is 0 or ∞, with no search
        return (
            self.deferred(comparisons.critical_noise, self._any_noise, effort=effort) if self.curves else None
        )

    @cached_property
    def table(self) -> comparisons.ErrorTable | None:
        if self.curves is None or self.profile is None or self.profile.is_single_atom:
            return None
        exact = self.deferred(comparisons.error_table, self.problem)
        if exact or self.request.is_first:
            return exact
        return self.cache.get(comparisons.drafted_error_table, self.problem)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        table, weights = self.table, self.scene.view.weights
        return {name: table.comparison.rule(name, weights.get(name)) for name in table.rules} if table else {}

    @cached_property
    def traced(self) -> list[Traced]:
        found = []
        for place, member in enumerate(self.members):
            if member.scene and self.curves:
                problem = problem_in(member.scene)
                with suppress(InputError):
                    curves = self.curves if problem == self.problem else self._member_curves(problem)
                    found.append(Traced(place, member, member.scene, curves))
        return found

    @property
    def profiles(self) -> list[Profile]:
        """Of all the priors that are shown."""
        return [each.profile for each in self.traced] or ([self.profile] if self.profile else [])

    @cached_property
    def priors(self) -> list[measures.SampledMeasure]:
        """Of the traced members, if they differ."""
        view = self.ranges["z"], self.request.size[0]
        return [
            self.cache.get(measures.sample_prior, each.profile, *view, keep=MOST_CURVES)
            for each in self.traced
            if self.priors_differ
        ]

    @cached_property
    def question(self) -> Asked | None:
        question, a, noise = self.scene.view.question, self.a, self.noise
        if question is None or not a:
            return None
        found = self.deferred(answer, question, a, noise, effort=Effort.COMPLETE)
        nearest = found and self.cache.get(
            _sampled, ScalarProblem(found.prior, noise, a), self._view, keep=_KEPT
        )
        if question.table:
            y, estimates = np.array(sorted(question.table)).T
            return Asked(
                "your rule", lambda x: np.interp(a * x, y, estimates, np.nan, np.nan), None, found, nearest
            )
        rule = PenaltyRule(question.penalty, noise / abs(a), question.weight, question.shape)
        return Asked(rule.kind.title, rule, rule.penalty, found, nearest)

    def varies(self, key: str) -> bool:
        family = self.scene.view.family
        return family is not None and family.slider == key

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

    @cached_property
    def _view(self) -> _View:
        shown = self.scene.view.shown
        axes = {axis for each in QUANTITIES.values() for axis in each.axes}
        spans = frozenset(each for each in self.ranges.items() if each[0] in axes)
        # A member's objective is drawn from its φ.
        shown += ("phi",) * ("objective" in shown)
        return _View(shown, self.request.size, spans, self.request.logarithmic)

    def _member_curves(self, problem: ScalarProblem) -> Curves:
        exact = self.deferred(_sampled, problem, self._view, keep=_KEPT)
        return exact or self.cache.get(_drafted, problem, self._view, keep=_KEPT)

    def _make_room_for_family(self) -> None:
        @cache
        def fitted() -> list[Ranges]:
            found = []
            for problem in self._problems:
                ranges = Ranges({axis: self.ranges[axis] for axis in "zy"}, {}, holding=False)
                with suppress(InputError):
                    Draft(problem.fresh_estimator(), probe_of(self.scene), shown, self.request.size, ranges)
                    found.append(ranges)
            return found

        def ideal(axis: str) -> Interval:
            return _hull(each[axis] for each in fitted())

        shown = self.scene.view.shown
        if len(self._problems) > 1:
            for axis in (QUANTITIES[key].axes[1] for key in shown if key in QUANTITIES):
                self.ranges.settle(axis, partial(ideal, axis))

    def _ideal_y_range(self, problem: ScalarProblem) -> Interval:
        ends, a, noise = np.array(self.ranges["z"]), problem.A, problem.noise
        if problem.prior and "z" not in self.scene.view.ranges:
            seen = a * Profile.of(problem.prior).landmarks[[0, -1]]
            centre, reach = seen.mean(), np.hypot(np.ptp(seen) / 2, 3 * noise)
            if reach > 1.15 * np.ptp(a * ends) / 2:
                return rounded_out(centre - reach, centre + reach)
        low, high = sorted(a * ends if a else (-3 * noise, 3 * noise))
        return rounded_out(low, high)

    def _ideal_density_range(self) -> Interval:
        if self.profile is None:
            return 0.0, 5 / float(np.ptp(self.ranges["z"]))
        return _hull(
            measures.ideal_density_range(each, self.posterior) for each in (self.prior, *self.priors)
        )

    def _ideal_mass_range(self) -> Interval:
        return _hull(measures.ideal_mass_range(each, self.posterior) for each in (self.prior, *self.priors))


def _ideal_z_range(problem: ScalarProblem) -> Interval:
    profile = Profile.of(problem.prior) if problem.prior else None
    return measures.ideal_z_range(profile, problem.noise / (abs(problem.A) or 1))


def _hull(spans: Iterable[Interval]) -> Interval:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)


def _in_view(kind: type[Curves], problem: ScalarProblem, view: _View) -> Curves:
    ranges = Ranges(dict(view.spans), {}, holding=False, logarithmic=view.logarithmic)
    return kind(problem.fresh_estimator(), sum(ranges["y"]) / 2, view.shown, view.size, ranges)


_sampled, _drafted = partial(_in_view, Curves), partial(_in_view, Draft)
