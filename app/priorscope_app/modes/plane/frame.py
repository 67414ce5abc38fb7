"""A 2-D scene, sampled for its view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar, TypeVarTuple

import numpy as np

import priorscope as ps
from priorscope import InputError
from priorscope.arrays import Array, Mask
from priorscope.charts import Backward, Chart, Forward, Maps, SpaceProblem, has_few_parts
from priorscope.compare import RULES, PlaneCase, Spread, least_squares
from priorscope_app.modes.plane import edits, searches
from priorscope_app.modes.plane.psi_curve import PsiCurve
from priorscope_app.modes.plane.ranges import settle_ranges
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.grids import Grid, Polyline, failure_regions, inside
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import MatrixProblem
from priorscope_app.scene.scene import ChoiceOfH

# One more than a multiple of 16, so that the warped grid's lines lie on nodes.
SIDE = 129
_FAINTEST = 1e-300  # a lower density has too few digits for the ticks of its colour bar

Kept = TypeVar("Kept")
Arguments = TypeVarTuple("Arguments")


class PenaltyMap(NamedTuple):
    """φ on the grid of z. Nodes outside the image hold the value at its edge."""

    values: Array
    failures: list[Polyline]
    walls: Array
    solved: Backward | None = None


@dataclass
class _Latest:
    """The maps of the last frame. Moving the probe leaves them as they are."""

    of: tuple[MatrixProblem, Grid, Grid | None] | None = None
    maps: Maps | None = None


class PlaneFrame(Frame):
    """`chart` is None, and `trouble` says why, when only the prior can be shown."""

    def __init__(self, request: Request, cache: Cache) -> None:
        super().__init__(request, cache)
        self.problem = edits.problem_in(self.scene)
        self.chart: Chart | None = None
        try:
            self.chart = _usable(Chart(self.scene.problem.estimator()), self.scene.view.h)
        except InputError as error:
            self.trouble = str(error)
        self.rank = self.chart.rank if self.chart else min(len(edits.matrix_of(self.scene)), 2)
        settle_ranges(self.ranges, request, edits.landmarks(self.scene), self.chart, self.rank)
        self.z_grid = Grid(self.ranges["z1"], self.ranges["z2"], SIDE)

    @property
    def known(self) -> Chart:
        assert self.chart
        return self.chart

    @property
    def y_grid(self) -> Grid:
        return Grid(self.ranges["y1"], self.ranges["y2"], SIDE)

    @cached_property
    def density(self) -> Array:
        prior = self.scene.problem.prior
        density = prior.density_on_grid(*self.z_grid.axes()) if prior else np.zeros((2, 2))
        return np.where(density > _FAINTEST, density, 0)

    @cached_property
    def probe_y(self) -> Array:
        """In the chart's coordinates, as a column."""
        observation = self.known.estimator.observation
        u, _ = observation.reduce(edits.probe_of(self.scene)[:, None])
        return self.known.colour @ u

    @cached_property
    def probe(self) -> Forward:
        return self.known.forward(self.probe_y)

    @cached_property
    def maps(self) -> Maps:
        assert self.solvable
        latest, y_grid = self.cache.get(_Latest), self.y_grid if self.rank == 2 else None
        if latest.maps is None or latest.of != (self.problem, self.z_grid, y_grid):
            earlier = latest.maps if self.request.holding else None
            latest.maps = Maps(
                self.known, self.solvable, self.z_grid.axes(), y_grid and y_grid.axes(), earlier
            )
            latest.of = self.problem, self.z_grid, y_grid
        return latest.maps

    @cached_property
    def evidence(self) -> Forward:
        """On the grid of y, when y has two coordinates."""
        return self._finest(Maps.evidence)

    @cached_property
    def y_failures(self) -> list[Polyline]:
        return failure_regions(self.y_grid, self.evidence.excess)

    @cached_property
    def psi_curve(self) -> PsiCurve:
        """The curve of ψ, when y has one coordinate."""
        return PsiCurve(self.known, self.ranges, self.z_grid, self.request)

    @cached_property
    def h(self) -> ChoiceOfH:
        return edits.shown_h(self.scene)

    @cached_property
    def solvable(self) -> SpaceProblem | None:
        """The problem whose inversion gives φ, unless φ comes from the curve of ψ and a distance."""
        completion = self.known.estimator.completion
        if completion is None:
            return self.known.problem
        return completion.convex if self.h == "convex" else None

    @cached_property
    def penalty(self) -> PenaltyMap:
        if (problem := self.solvable) is None:
            values = self.z_grid.shaped(self.psi_curve.phi(self.z_grid.points(), self.h))
            return PenaltyMap(
                values, [self.psi_curve.failure_region(self.h)], self.known.walls(self.known.problem)
            )
        solved = self._finest(Maps.backward)
        return PenaltyMap(
            solved.phi, failure_regions(self.z_grid, solved.excess), self.known.walls(problem), solved
        )

    @cached_property
    def least_phi(self) -> float:
        """Over the whole plane. While the problem is being dragged, the least near the view stands in."""
        found = self.deferred(searches.least_phi, self.problem)
        if found is not None:
            return found
        nearby = self.maps.least_phi if self.solvable else self.psi_curve.along.phi.min()
        return float(min(nearby, self.penalty.values.min()))

    @cached_property
    def section(self) -> tuple[Array, Array, Mask]:
        """Distances along the line, φ, and whether it bends downward there."""
        ends = edits.section_of(self.scene)
        shares, step = np.linspace(0, 1, 2 * SIDE), ends[1] - ends[0]
        z = (ends[0] + shares[:, None] * step).T
        finite = inside(self.penalty.walls, z)
        if self.solvable:
            phi, dented = self.maps.section(z, step)
        else:
            phi, dented = self.psi_curve.phi(z, self.h), self.psi_curve.is_dented(z, step, self.h)
        return shares * np.linalg.norm(step), np.where(finite, phi, np.nan), dented & finite

    @cached_property
    def matched_weights(self) -> dict[str, float]:
        """Of the rules with a weight, once one is switched on and the prior's variance is known."""
        kinds = {
            name: kind for name, kind in RULES.items() if kind.in_plane and kind.weight_power is not None
        }
        is_wanted = any(name in kinds for name in self.scene.view.overlays)
        spread = self._soon(Spread.of, self.known.estimator.prior) if is_wanted else None
        return {name: kind.matched_weight(spread) for name, kind in kinds.items()} if spread else {}

    @cached_property
    def rivals(self) -> dict[str, Array | None]:
        """The other estimates that are switched on and known. None where one is not defined."""
        chart, view = self.known, self.scene.view
        u = chart.whiten @ self.probe_y[:, 0]
        case = PlaneCase(chart.estimator.prior, chart.problem.gain, u, self.probe.psi[:, 0])
        found: dict[str, Array | None] = {"least_squares": least_squares(case.gain, u)}
        weights, y = self.matched_weights | dict(view.weights), tuple(edits.probe_of(self.scene).tolist())
        for name, kind in reversed(RULES.items()):
            is_ready = kind.weight_power is None or self.matched_weights
            if name in view.overlays and kind.in_plane and is_ready:
                weight = weights.get(name, 0.0)
                if not kind.is_slow:
                    found[name] = kind.in_plane(case, weight)
                elif boxed := self._soon(searches.slow_estimate, self.problem, y, name, weight):
                    found[name] = boxed[0]
        return {name: estimate for name, estimate in found.items() if name in view.overlays}

    def _soon(self, compute: Callable[[*Arguments], Kept], *arguments: *Arguments) -> Kept | None:
        """In every frame, unless the prior has so many parts that it must wait for a pause."""
        effort = Effort.LIVE if has_few_parts(self.known) else Effort.FULL
        return self.deferred(compute, *arguments, effort=effort)

    @cached_property
    def critical_level(self) -> searches.CriticalLevel | None:
        if self.chart is None:
            return None
        return self.deferred(
            searches.critical_level, searches.AtAnyLevel.of(self.scene), effort=Effort.COMPLETE
        )

    @property
    def convexity(self) -> ps.Verdict | None:
        """Of the φ that is shown, over the whole plane."""
        if self.rank == 1:
            return self.deferred(searches.convexity_with, self.problem, self.h)
        return self.deferred(searches.convexity_in_chart, self.problem)

    @property
    def separability(self) -> ps.Verdict | None:
        return self.deferred(searches.separability, self.problem)

    def _finest(self, compute: Callable[[Maps, bool], Kept]) -> Kept:
        """What was polished at rest stays on screen while only the probe moves."""
        at_rest = self.request.at_rest or self.cache.holds(compute, self.maps, True)
        self.is_complete &= at_rest
        return self.cache.get(compute, self.maps, at_rest, keep=1)


def _usable(chart: Chart, h: ChoiceOfH) -> Chart:
    hull = chart.problem.hull
    if hull.dimension == 0:
        raise InputError("A sees the prior as a single point, so ψ is constant and φ is finite only there")
    if hull.is_degenerate:
        raise InputError("the prior lies on one line, so φ is finite only on that line; add mass beside it")
    completion = chart.estimator.completion
    if h == "convex" and completion and completion.offers_convex and completion.convex.hull.is_degenerate:
        raise InputError(
            "the prior lies on one line, and with the convex h φ is finite only there; choose another h"
        )
    return chart
