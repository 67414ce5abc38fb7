"""The graph of a 1-D estimator, sampled for the panels that are drawn from it."""

from functools import cached_property, partial

import numpy as np

from priorscope import Estimator
from priorscope.arrays import Array, Interval, Mask
from priorscope.charts import Graph, Samples
from priorscope_app.modes.line.quantities import QUANTITIES
from priorscope_app.sampling import refinement
from priorscope_app.sampling.request import Ranges, rounded_out

_FLAT = 1e-8
_BEYOND = np.outer([-1, 1], 1.25 ** np.arange(1, 14)).ravel()
_ABOUT_PROBE = np.linspace(-5, 5, 41)


class Curves:
    """The quantities along the graph of ψ, in order of z, with φ lowered to a minimum of 0."""

    failures: dict[str, Array]
    """Sorted (low, high) rows, in y and in z."""
    failing: Mask
    """For each step."""

    def __init__(
        self,
        estimator: Estimator,
        probe_y: float,
        shown: tuple[str, ...],
        size: tuple[float, float],
        ranges: Ranges,
    ) -> None:
        self.graph = graph = Graph(estimator)
        self.ranges, self._probe_y = ranges, probe_y
        low, high = graph.problem.profile.support
        self.image = (low + graph.origin, high + graph.origin)
        self._sample([QUANTITIES[panel].axes for panel in shown if panel in QUANTITIES], size)

    def _sample(self, pairs: list[tuple[str, str]], size: tuple[float, float]) -> None:
        graph = self.graph
        ends = graph.failures()
        self.failures = graph.failure_intervals(ends)
        about_probe = graph.u_of_y(np.array(self._probe_y)) + _ABOUT_PROBE
        fresh = graph.denoiser.at(np.concatenate([about_probe, self._across_view()]))
        samples = graph.problem.survey.samples.merged(fresh).merged(
            Samples(ends.table[:, np.isfinite(ends.u)])
        )
        samples = refinement.covering(graph.denoiser, samples, self._means_in_view(size[0]))
        # From the survey alone, so that no view or probe can move the curve.
        self.least_phi = graph.least_phi(graph.problem.survey.samples)

        self._settle_ranges(pairs, samples)
        if pairs:
            samples = refinement.refined(graph.denoiser, samples, partial(self._on_screen, pairs), size)
        samples = self._near_view(samples)
        self.values = self._quantities(samples)
        # A step fails when it starts at the low end of a failure, or inside one.
        self.failing = np.searchsorted(ends.u, samples.u[:-1], side="right") % 2 == 1

    @cached_property
    def probe(self) -> dict[str, float]:
        at = self.graph.denoiser.at(self.graph.u_of_y(np.array([self._probe_y])))
        return {name: float(values[0]) for name, values in self._quantities(at).items()}

    @cached_property
    def failing_values(self) -> dict[str, Array]:
        """The values along the failing steps, with a NaN after each run of them."""
        after_failing = np.append(False, self.failing)
        kept = np.flatnonzero(after_failing | np.append(self.failing, False))
        ends_run = ~np.append(self.failing, False)[kept]
        table = np.array(list(self.values.values()))[:, np.repeat(kept, 1 + ends_run)]
        table[:, np.flatnonzero(ends_run) + np.arange(1, ends_run.sum() + 1)] = np.nan
        return dict(zip(self.values, table, strict=True))

    def _near_view(self, samples: Samples) -> Samples:
        """Without those that lie beyond both the range of y and the range of z, but for the nearest."""
        u, means = (
            self.graph.u_of_y(np.array(self.ranges["y"])),
            self.graph.mean_of_z(np.array(self.ranges["z"])),
        )
        ends = [*samples.u.searchsorted(u), *samples.mean.searchsorted(means)]
        return Samples(samples.table[:, max(min(ends) - 1, 0) : max(ends) + 1])

    def _across_view(self) -> Array:
        return self.graph.u_of_y(np.linspace(*self.ranges["y"], 65))

    def _settle_ranges(self, pairs: list[tuple[str, str]], samples: Samples) -> None:
        for _, axis in pairs:
            self.ranges.settle(axis, partial(self._ideal_range, axis, samples))

    def wall_height(self, edge: float) -> float:
        """φ − min φ on an edge of the image. It is finite on an atom."""
        with np.errstate(divide="ignore"):
            mass = self.graph.problem.profile.mass_at(edge - self.graph.origin)
            return float(np.log(np.sqrt(2 * np.pi) * self.graph.noise) - np.log(mass)) - self.least_phi

    def misfit(self, z: Array) -> Array:
        return ((self._probe_y - self.graph.a * z) / self.graph.noise) ** 2 / 2

    def _means_in_view(self, pixels: float) -> Interval:
        low, high = self.ranges["z"]
        inset = (high - low) / pixels / 20
        ends = np.array([max(low, self.image[0] + inset), min(high, self.image[1] - inset)])
        first, last = self.graph.mean_of_z(ends)
        return first, last

    def _quantities(self, samples: Samples) -> dict[str, Array]:
        values = self.graph.quantities(samples)
        values["phi"] = values["phi"] - self.least_phi
        values["objective"] = values["phi"] + self.misfit(values["z"])
        return values

    def _on_screen(self, pairs: list[tuple[str, str]], samples: Samples) -> Array:
        values = self._quantities(samples)
        return np.array(
            [[self.ranges.share(axis, values[axis]) for axis in side] for side in zip(*pairs, strict=True)]
        )

    def _ideal_range(self, axis: str, samples: Samples) -> Interval:
        """All that happens within the prior's bulk, without following a steep tail all the way."""
        values = self._quantities(samples)
        bulk = self.graph.problem.profile.landmarks[[0, -1]] + self.graph.origin
        if axis == "log_evidence":
            shown = _between(values["y"], values[axis], self.ranges["y"])
            inner = _between(values["y"], values[axis], (self.graph.a * bulk).tolist())
            depth = min(np.ptp(shown), max(9, 1.2 * (shown.max() - inner.min())))
            return rounded_out(shown.max() - depth, shown.max(), margin=0.05)
        if axis not in ("phi", "objective"):
            return self._ideal_derivative_range(axis, values)
        inset = np.ptp(self.ranges["z"]) / 400
        view = np.clip(self.ranges["z"], self.image[0] + inset, self.image[1] - inset).tolist()
        shown = _between(values["z"], values["phi"], view)
        inner = _between(values["z"], values["phi"], np.clip(bulk, *view).tolist())
        top = max(min(shown.max(), max(9, 1.1 * inner.max())), 1e-6)
        if axis == "objective":
            top = max(1.3 * top, 1.5 * self.probe["objective"], 6)
        floor = shown.min() if shown.min() > top / 2 and axis == "phi" else 0
        low, high = rounded_out(floor, max(top, shown.min()) * 1.08)
        return low - (high - low) / 40, high

    def _ideal_derivative_range(self, axis: str, values: dict[str, Array]) -> Interval:
        """Derivatives of φ blow up at walls and cusps, so their extremes are left out."""
        across = QUANTITIES[axis].axes[0]
        if across == "y":
            shown = _between(values["y"], values[axis], self.ranges["y"])
        else:
            low, high = np.clip(self.ranges["z"], *self.image)
            even = np.interp(np.linspace(low, high, 200), values["z"], values[axis])
            shown = np.array(
                [np.quantile(even, 0.02 if axis == "phi_slope" else 0), 1.3 * np.quantile(even, 0.95)]
            )
        # A flat curve must look flat, and not be stretched until its rounding shows.
        gain = abs(self.graph.a) / self.graph.noise
        units = {"score": 1 / self.graph.noise, "phi_slope": gain, "phi_curvature": gain**2}
        least = _FLAT * units.get(axis, 0)
        low, high = np.clip([min(shown.min(), -least), max(shown.max(), least)], -1e40, 1e40)
        return rounded_out(low, high, margin=0.08)


class Draft(Curves):
    """A member of a family in mid-drag: fewer points, and failures only as far as those points show them."""

    def _sample(self, pairs: list[tuple[str, str]], size: tuple[float, float]) -> None:
        graph, denoiser = self.graph, self.graph.denoiser
        view = self._across_view()
        # Points beyond the view cost less now than in a call of their own.
        beyond = view.mean() + np.ptp(view) / 2 * _BEYOND
        samples = denoiser.at(
            np.unique(np.concatenate([view, beyond, denoiser.gain * graph.problem.profile.landmarks]))
        )
        samples = refinement.covering(denoiser, samples, self._means_in_view(size[0]))
        self.least_phi = graph.least_phi(samples)
        self._settle_ranges(pairs, samples)
        axes = list({axis for pair in pairs for axis in pair} - {"objective"} | {"z"})

        def shares(samples: Samples) -> Array:
            self.values = self._quantities(samples)
            return np.array([self.ranges.share(axis, self.values[axis]) for axis in axes])

        samples = refinement.drafted(denoiser, self._near_view(samples), shares)
        excess = samples.variance - 1 - samples.rounding
        self.failing = excess[:-1] + excess[1:] > 0
        ends = np.flatnonzero(np.diff(self.failing, prepend=False, append=False))
        self.failures = graph.failure_intervals(Samples(samples.table[:, ends]))


def _between(x: Array, values: Array, span: Interval | list[float]) -> Array:
    """The values where x lies in the span, its ends included."""
    order = slice(None, None, 1 if x[0] <= x[-1] else -1)
    x, values, (low, high) = x[order], values[order], sorted(span)
    return np.append(values[(low <= x) & (x <= high)], np.interp([low, high], x, values))
