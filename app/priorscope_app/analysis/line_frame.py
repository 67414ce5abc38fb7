"""A 1-D scene, sampled for its view."""

from functools import cached_property, partial

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Interval
from priorscope.line.denoiser import Samples
from priorscope.line.graph import Graph
from priorscope.line.profile import Profile
from priorscope_app.analysis import line_prior, sweep
from priorscope_app.analysis.extras import extra
from priorscope_app.analysis.request import Ranges, Request, rounded_out
from priorscope_app.document.line_controls import probe_of, scalars

# The horizontal and vertical quantity of each panel that is drawn from the graph of ψ.
CURVES = {
    "log_evidence": ("y", "log_evidence"),
    "psi": ("y", "z"),
    "psi_inverse": ("z", "y"),
    "phi": ("z", "phi"),
    "objective": ("z", "objective"),
}
_WITHOUT_CURVES = {"log_evidence": (-10.0, 0.5), "phi": (-0.2, 8.0), "objective": (-0.3, 12.0)}
_ABOUT_PROBE = np.linspace(-5, 5, 41)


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
            self.curves = Curves(self)
        except InputError as error:
            self.trouble = str(error)
            # The first stroke on a blank canvas will hold these still.
            for axis, span in _WITHOUT_CURVES.items():
                self.ranges.setdefault(axis, span)
        self.ranges.settle("density", self._ideal_density_range)
        self.ranges.settle("mass", lambda: (0, self.prior.masses.max(initial=0) / 0.86 or 1))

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
        about = np.linspace(-6, 6, 60)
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
        return line_prior.ideal_density_range(self.profile, self.prior)


class Curves:
    """The quantities along the graph of ψ, in order of z, with φ lowered to a minimum of 0."""

    def __init__(self, frame: LineFrame) -> None:
        self.graph = graph = Graph(frame.scene.problem.estimator())
        self._ranges = ranges = frame.ranges
        self._probe_y = probe_of(frame.scene)
        low, high = graph.problem.profile.support
        self.image = (low + graph.origin, high + graph.origin)

        ends = graph.failures()
        self.failures = graph.failure_intervals(ends)
        probe_u = graph.u_of_y(np.array([self._probe_y]))
        fresh = graph.denoiser.at(
            np.concatenate([probe_u, probe_u + _ABOUT_PROBE, graph.u_of_y(np.linspace(*ranges["y"], 65))])
        )
        samples = graph.problem.survey.samples.merged(fresh).merged(
            Samples(ends.table[:, np.isfinite(ends.u)])
        )
        samples = sweep.covering(graph.denoiser, samples, self._means_in_view(frame.request.size[0]))
        self.least_phi = graph.least_phi(samples)
        self.probe = {name: float(values[0]) for name, values in self._quantities(fresh).items()}

        pairs = [CURVES[panel] for panel in frame.scene.view.shown if panel in CURVES]
        coarse = self._quantities(samples)
        for _, axis in pairs:
            ranges.settle(axis, partial(self._ideal_range, axis, coarse))
        if pairs:
            samples = sweep.refined(
                graph.denoiser, samples, partial(self._on_screen, pairs), frame.request.size
            )
        self.values = self._quantities(samples)
        # A step fails when it starts at the low end of a failure, or inside one.
        self.failing = np.searchsorted(ends.u, samples.u[:-1], side="right") % 2 == 1

    def wall_height(self, edge: float) -> float:
        """φ − min φ on an edge of the image. It is finite on an atom."""
        with np.errstate(divide="ignore"):
            mass = self.graph.problem.profile.mass_at(edge - self.graph.origin)
            return float(np.log(np.sqrt(2 * np.pi) * self.graph.noise) - np.log(mass)) - self.least_phi

    def misfit(self, z: Array) -> Array:
        return ((self._probe_y - self.graph.a * z) / self.graph.noise) ** 2 / 2

    def _means_in_view(self, pixels: float) -> Interval:
        low, high = self._ranges["z"]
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

        def share(axis: str) -> Array:
            low, high = self._ranges[axis]
            return (values[axis] - low) / (high - low)

        return np.array([[share(across) for across, _ in pairs], [share(up) for _, up in pairs]])

    def _ideal_range(self, axis: str, values: dict[str, Array]) -> Interval:
        """All that happens within the prior's bulk, without following a steep tail all the way."""
        bulk = self.graph.problem.profile.landmarks[[0, -1]] + self.graph.origin
        if axis == "log_evidence":
            shown = _between(values["y"], values[axis], self._ranges["y"])
            inner = _between(values["y"], values[axis], (self.graph.a * bulk).tolist())
            depth = min(np.ptp(shown), max(9, 1.2 * (shown.max() - inner.min())))
            return rounded_out(shown.max() - depth, shown.max(), margin=0.05)
        inset = np.ptp(self._ranges["z"]) / 400
        view = np.clip(self._ranges["z"], self.image[0] + inset, self.image[1] - inset).tolist()
        shown = _between(values["z"], values["phi"], view)
        inner = _between(values["z"], values["phi"], np.clip(bulk, *view).tolist())
        top = max(min(shown.max(), max(9, 1.1 * inner.max())), 1e-6)
        if axis == "objective":
            top = max(1.3 * top, 1.5 * self.probe["objective"], 6)
        floor = shown.min() if shown.min() > top / 2 and axis == "phi" else 0
        low, high = rounded_out(floor, max(top, shown.min()) * 1.08)
        return low - (high - low) / 40, high


def _between(x: Array, values: Array, span: Interval | list[float]) -> Array:
    """The values where x lies in the span, its ends included."""
    order = slice(None, None, 1 if x[0] <= x[-1] else -1)
    x, values, (low, high) = x[order], values[order], sorted(span)
    return np.append(values[(low <= x) & (x <= high)], np.interp([low, high], x, values))
