"""A 2-D scene, sampled for its view."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

import priorscope as ps
from priorscope import InputError
from priorscope.arrays import Array, Interval, Mask
from priorscope.charts import Backward, Chart, Forward, SpaceProblem
from priorscope.compare import RULES, PlaneCase, Spread, least_squares
from priorscope_app.modes.plane import edits, searches
from priorscope_app.modes.plane.level_of_detail import FULL_SIDE, LevelOfDetail
from priorscope_app.modes.plane.psi_curve import PsiCurve
from priorscope_app.modes.plane.ranges import settle_ranges
from priorscope_app.sampling.frame import Cache, Frame
from priorscope_app.sampling.grids import Grid, Polyline, failure_regions, inside, resampled
from priorscope_app.sampling.request import Effort, Request, rounded_out
from priorscope_app.scene.problems import MatrixProblem
from priorscope_app.scene.scene import ChoiceOfH

Kept = TypeVar("Kept")


class PenaltyMap(NamedTuple):
    """φ on the grid of z. Nodes outside the image hold the value at its edge."""

    values: Array
    failures: list[Polyline]
    walls: Array
    solved: Backward | None = None


@dataclass
class _Finest(Generic[Kept]):
    """The finest field so far of one problem in one view. Moving the probe leaves it as it is."""

    of: tuple[MatrixProblem, Interval, Interval] | None = None
    side: int = 0
    value: Kept | None = None


@dataclass
class _Memory:
    """What one frame leaves for the next."""

    level_of_detail: LevelOfDetail = field(default_factory=LevelOfDetail)
    evidence: _Finest[Forward] = field(default_factory=_Finest)
    penalty: _Finest[Backward] = field(default_factory=_Finest)
    gradient: Array | None = None


class PlaneFrame(Frame):
    """`chart` is None, and `trouble` says why, when only the prior can be shown."""

    def __init__(self, request: Request, cache: Cache) -> None:
        super().__init__(request, cache)
        self.problem = edits.problem_in(self.scene)
        self._started = time.perf_counter()
        self._has_worked = False
        self._memory = cache.get(_Memory)
        self.count = self._memory.level_of_detail.side(request.effort)
        self.is_complete = self.count == FULL_SIDE
        self.chart: Chart | None = None
        try:
            self.chart = _usable(Chart(self.scene.problem.estimator()))
        except InputError as error:
            self.trouble = str(error)
        self.rank = self.chart.rank if self.chart else min(len(edits.matrix_of(self.scene)), 2)
        settle_ranges(self.ranges, request, edits.landmarks(self.scene), self.chart, self.rank)
        self.z_grid = Grid(self.ranges["z1"], self.ranges["z2"], self.count)

    def adapt_detail(self) -> None:
        """Choose the next live frame's resolution from what this one cost."""
        if self._has_worked and not self.request.at_rest:
            self._memory.level_of_detail.learn(time.perf_counter() - self._started)

    @property
    def known(self) -> Chart:
        assert self.chart
        return self.chart

    @property
    def y_grid(self) -> Grid:
        return Grid(self.ranges["y1"], self.ranges["y2"], self.count)

    @cached_property
    def density(self) -> Array:
        prior = self.scene.problem.prior
        count = 257 if self.request.at_rest else 96
        density = prior.density_on_grid(*self.z_grid.axes(count)) if prior else np.zeros((2, 2))
        area = np.ptp(self.ranges["z1"]) * np.ptp(self.ranges["z2"])
        # A pole must not bleach the rest.
        self.ranges.settle("density", lambda: (0, rounded_out(0, _bulk_peak(density) or 8 / area)[1]))
        return density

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
    def evidence(self) -> Forward:
        """On the grid of y, when y has two coordinates."""

        def compute() -> Forward:
            grid = self.y_grid
            return Forward(*map(grid.shaped, self.known.forward(grid.points())))

        return self._kept(self._memory.evidence, self.y_grid, compute)

    @cached_property
    def y_failures(self) -> list[Polyline]:
        excess = self.evidence.excess.copy()
        if self.request.at_rest:
            # A band can pass between two nodes. ψ then rises faster than y between them, which proves it.
            chart, grid = self.known, self.y_grid._replace(side=excess.shape[-1])
            seen = np.einsum("ij,jyx->iyx", chart.problem.gain, self.evidence.psi)
            for axis, (span, near, far) in enumerate(
                ((grid.across, np.s_[:, :-1], np.s_[:, 1:]), (grid.up, np.s_[:-1], np.s_[1:]))
            ):
                step = chart.whiten[:, axis] * (span[1] - span[0]) / (grid.side - 1)
                slope = np.einsum("i,iyx->yx", step, np.diff(seen, axis=2 - axis)) / (step @ step)
                hidden = (slope > 1.001) & (excess[-1][near] <= 0) & (excess[-1][far] <= 0)
                excess[-1][near][hidden] = excess[-1][far][hidden] = 1e-3 - excess[-1][near][hidden] / 20
        return failure_regions(self.y_grid, excess)

    @cached_property
    def psi_curve(self) -> PsiCurve:
        """The curve of ψ, when y has one coordinate."""
        side = max(self.request.size) * (4 if self.request.at_rest else 1)
        return PsiCurve(self.known, self.ranges, self.z_grid, (side, side))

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
            grid = self.z_grid._replace(side=2 * max(self.count, 49) - 1)
            values = grid.shaped(self.psi_curve.phi(grid.points(), self.h))
            return PenaltyMap(
                values, [self.psi_curve.failure_region(self.h)], self.known.walls(self.known.problem)
            )
        solved = self._kept(self._memory.penalty, self.z_grid, lambda: self._solve(problem, self.z_grid))
        return PenaltyMap(
            solved.phi, failure_regions(self.z_grid, solved.excess), self.known.walls(problem), solved
        )

    @cached_property
    def least_phi(self) -> float:
        """Over the whole plane. While the problem is being dragged, the least in view stands in."""
        found = self.deferred(searches.least_phi, self.problem)
        return float(self.penalty.values.min()) if found is None else found

    @cached_property
    def section(self) -> tuple[Array, Array, Mask]:
        """Distances along the line, φ, and whether it bends downward there."""
        ends = edits.section_of(self.scene)
        shares, step = np.linspace(0, 1, 3 * self.count), ends[1] - ends[0]
        z, chart = (ends[0] + shares[:, None] * step).T, self.known
        finite = inside(self.penalty.walls, z)
        if problem := self.solvable:
            solved = chart.backward(problem, chart.pulled_inside(problem, z, 1e-6), 0 * z, 1e-8, 80)
            bend = np.einsum("i,ijn,j->n", step, solved.hessian, step)
            phi, dented = solved.phi, (bend < 0) & (solved.excess[-1] > 0)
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
        spread = self.deferred(Spread.of, self.known.estimator.prior) if is_wanted else None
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
                elif boxed := self.deferred(searches.slow_estimate, self.problem, y, name, weight):
                    found[name] = boxed[0]
        return {name: estimate for name, estimate in found.items() if name in view.overlays}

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

    def _solve(self, problem: SpaceProblem, grid: Grid) -> Backward:
        chart, memory = self.known, self._memory
        guess = memory.gradient if self.request.holding and not self.request.at_rest else None
        if grid.side == FULL_SIDE:
            guess = self._solve(problem, grid._replace(side=33)).gradient
        gradient = (
            np.zeros((2, grid.side**2))
            if guess is None
            else resampled(guess, grid.side, False).reshape(2, -1)
        )
        nodes = grid.points()
        z = chart.pulled_inside(problem, nodes, inset=0.5 / grid.side)
        # Nodes outside the image are hidden. They copy the node nearest to where they were pulled.
        low, high = np.array([grid.across, grid.up]).T[:, :, None]
        shares = np.clip((z - low) / (high - low), 0, 1)
        column, row = np.round(shares * (grid.side - 1)).astype(int)
        needed, source = np.unique(row * grid.side + column, return_inverse=True)
        tolerance, most_steps = (1e-3, 200) if self.request.at_rest else (2e-2, 60)
        found = chart.backward(problem, z[:, needed], gradient[:, needed], tolerance, most_steps)
        solved = Backward(*(grid.shaped(each.take(source, axis=-1)) for each in found))
        memory.gradient = solved.gradient
        return solved

    def _kept(self, finest: _Finest[Kept], grid: Grid, compute: Callable[[], Kept]) -> Kept:
        of = (self.problem, grid.across, grid.up)
        if finest.value is None or finest.of != of or finest.side < grid.side:
            finest.value, finest.of, finest.side = compute(), of, grid.side
            self._has_worked = True
        return finest.value


def _usable(chart: Chart) -> Chart:
    hull = chart.problem.hull
    if hull.dimension == 0:
        raise InputError("A sees the prior as a single point, so ψ is constant and φ is finite only there")
    if hull.is_degenerate:
        raise InputError("the prior lies on one line, so φ is finite only on that line; add mass beside it")
    return chart


def _bulk_peak(density: Array) -> float:
    return float(min(density.max(), 3 * np.quantile(density, 0.99) or np.inf))
