"""A 1-D scene, sampled for its view."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Interval
from priorscope.compare.penalties import PenaltyRule
from priorscope.compare.reverse import Answer
from priorscope.compare.rules import Rule
from priorscope.line.profile import Profile
from priorscope_app.modes.line import comparisons
from priorscope_app.modes.line import measures as line_prior
from priorscope_app.modes.line.controls import scalars
from priorscope_app.modes.line.curves import CURVES, Curves
from priorscope_app.sampling.deferred import extra
from priorscope_app.sampling.request import Ranges, Request, rounded_out
from priorscope_app.scene.comparing import MOST_PINS, answer
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.scene import Problem

_WITHOUT_CURVES = {"log_evidence": (-10.0, 0.5), "phi": (-0.2, 8.0), "objective": (-0.3, 12.0)}


class Asked(NamedTuple):
    """The rule of the reverse question, and at rest its answer."""

    title: str
    estimate: Callable[[Array], Array]
    penalty: Callable[[Array], Array] | None
    answer: Answer | None
    nearest: Curves | None


class LineFrame:
    """The prior, which can always be shown. `curves` is None, and `trouble` says why, when only it can."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.scene = request.scene
        problem = self.scene.problem
        self.a, self.noise = scalars(problem)
        self.profile = Profile.of(problem.prior) if problem.prior else None
        self.ranges = Ranges(request)
        self.ranges.settle(
            "z", lambda: line_prior.ideal_z_range(self.profile, self.noise / (abs(self.a) or 1))
        )
        self.ranges.settle("y", self._ideal_y_range)
        self.curves: Curves | None = None
        self.trouble = ""
        try:
            self.curves = Curves(problem, request, self.ranges)
        except InputError as error:
            self.trouble = str(error)
            # The first stroke on a blank canvas will hold these still.
            for axis, span in _WITHOUT_CURVES.items():
                self.ranges.setdefault(axis, span)
        self.ranges.settle("density", self._ideal_density_range)
        self.ranges.settle("mass", lambda: line_prior.ideal_mass_range(self.prior, self.posterior))

    @cached_property
    def prior(self) -> line_prior.Measure:
        if self.profile is None:
            return line_prior.Measure(np.array(self.ranges["z"]), np.zeros(2), np.empty(0), np.empty(0))
        return line_prior.sample_prior(self.profile, self.ranges["z"], self.request.size[0])

    @cached_property
    def posterior(self) -> line_prior.Measure | None:
        if not (self.curves and self.profile):
            return None
        probe = self.curves.probe
        about = np.linspace(-6, 6, 61)
        near = [probe["z"] + np.sqrt(probe["variance"]) * about, (probe["y"] + self.noise * about) / self.a]
        z = np.union1d(self.prior.z, np.clip(near, *self.ranges["z"]))
        return line_prior.sample_posterior(
            self.profile, z, probe["y"], self.a, self.noise, probe["log_evidence"]
        )

    @property
    def critical_noise(self) -> float | None:
        if not self.curves:
            return None
        problem = self.scene.problem
        return extra(
            self.request, ("critical noise", problem.prior, self.a), problem.estimator().critical_noise
        )

    @cached_property
    def table(self) -> comparisons.Table | None:
        problem = self.scene.problem
        if self.curves is None or self.profile is None or self.profile.is_single_atom:
            return None
        return extra(self.request, ("table", problem), partial(comparisons.table, problem))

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
        found = extra(
            self.request, ("answer", question, a, noise), partial(answer, question, a, noise), slow=True
        )
        nearest = found and self._other_curves(Problem(found.prior, noise, a))
        if question.table:
            y, estimates = np.array(sorted(question.table)).T
            return Asked(
                "your rule", lambda x: np.interp(a * x, y, estimates, np.nan, np.nan), None, found, nearest
            )
        if found is None:
            return None
        rule = PenaltyRule(question.penalty, noise / abs(a), question.weight, question.shape)
        return Asked(rule.kind.title, rule, rule.penalty, found, nearest)

    def phase_key(self, slider: Slider) -> Hashable:
        """The phase diagram does not change as its own parameter does."""
        for end in slider.span:
            with suppress(InputError):
                return "phase", slider.key, slider.reach, self.a, slider.apply(self.scene, end).problem.prior
        return "phase", slider.key, self.scene.problem

    def _other_curves(self, problem: Problem) -> Curves:
        """They change only with the view, so a drag does not pay for them."""
        request = self.request
        key = (
            request.scene.view.shown,
            request.size,
            *(self.ranges.get(axis) for pair in CURVES.values() for axis in pair),
        )
        kept: dict[Problem, tuple[object, Curves]] = request.memory.setdefault("other curves", {})
        if problem not in kept or kept[problem][0] != key:
            if len(kept) > 2 * MOST_PINS:
                kept.clear()
            kept[problem] = key, Curves(problem, request, self.ranges)
        return kept[problem][1]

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
        return line_prior.ideal_density_range(self.prior, self.posterior)
