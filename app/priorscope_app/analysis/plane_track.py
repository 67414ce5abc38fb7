"""With one measurement, ψ is a curve through the plane."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.line.denoiser import Samples
from priorscope.space.chart import Chart
from priorscope.space.completion import DISTANCES
from priorscope_app.analysis import sweep
from priorscope_app.analysis.request import Ranges, rounded_out
from priorscope_app.analysis.sheets import Grid, Polyline, cut_polygon, joined


class Track:
    def __init__(self, chart: Chart, ranges: Ranges, view: Grid, size: tuple[float, float]) -> None:
        self._chart, self._view = chart, view
        denoiser, survey = chart.problem.denoiser, chart.problem.survey
        ends = survey.failures.ravel()
        u_in_view = chart.u_of(np.linspace(*ranges["y"], 49)[None])[0]
        samples = survey.samples.merged(denoiser.at(np.append(u_in_view, ends[np.isfinite(ends)])))
        reach = self._seen(view.corners().T)
        low, high = denoiser.profile.support
        inset = np.ptp(reach) / size[0] / 2
        means = max(reach.min(), low + inset), min(reach.max(), high - inset)
        samples = sweep.covering(denoiser, samples, means)

        shown = (
            samples.log_evidence[(u_in_view.min() <= samples.u) & (samples.u <= u_in_view.max())]
            - chart.log_normaliser
        )
        ranges.settle(
            "log_evidence", lambda: rounded_out(max(shown.min(), shown.max() - 14), shown.max(), 0.05)
        )

        def on_screen(samples: Samples) -> Array:
            across = (samples.u - u_in_view[0]) / (u_in_view[-1] - u_in_view[0])
            seen = (samples.mean - reach.min()) / np.ptp(reach)
            depth = (samples.log_evidence - chart.log_normaliser - ranges["log_evidence"][0]) / np.ptp(
                ranges["log_evidence"]
            )
            return np.array(
                [[across, across, seen], [depth, seen, samples.penalty / (1 + samples.penalty / 30) / 30]]
            )

        self._samples = samples = sweep.refined(denoiser, samples, on_screen, size)
        self.y = chart.y_of(samples.u[None])[0]
        self.along = chart.forward(self.y[None])
        self.measured: Array = (chart.A @ self.along.psi)[0]
        self.failing = np.searchsorted(ends, samples.u[:-1], side="right") % 2 == 1
        self.failures = np.sort(chart.y_of(ends[None])[0]).reshape(-1, 2)
        self._failing_means = np.interp(survey.failures, samples.u, samples.mean)

    def _seen(self, z: Array) -> Array:
        return floats(self._chart.problem.gain[0] @ (z - self._chart.origin))

    def phi(self, z: Array, h: str) -> Array:
        null = self._chart.problem.bases[1][0]
        seen, means = self._seen(z), np.maximum.accumulate(self._samples.mean)
        unseen = np.interp(seen, means, null @ self.along.psi)
        distance = DISTANCES.get(h, DISTANCES["squared"])
        return np.interp(seen, means, self.along.phi) + distance((null @ z)[:, None], unseen[:, None])

    def failure_strips(self) -> Polyline:
        row = self._chart.problem.gain[0]
        shift = (row @ self._chart.origin).item()
        sides = ([[*-row, low + shift], [*row, -high - shift]] for low, high in self._failing_means)
        return joined(
            [ring for each in sides if len(ring := cut_polygon(self._view.corners(), np.array(each)))]
        )
