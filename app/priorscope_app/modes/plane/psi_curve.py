"""With one measurement, ψ is a curve through the plane."""

from functools import cached_property

import numpy as np

from priorscope.arrays import Array, Mask, floats
from priorscope.charts import DISTANCES, Bends, Chart, Moments, Samples
from priorscope_app.modes.plane.ranges import followed
from priorscope_app.sampling import refinement
from priorscope_app.sampling.grids import Grid, Polyline, positive_part
from priorscope_app.sampling.request import Ranges, Request, rounded_out

_CROWDED = 1e-9  # of the view: against a wall the samples lie within rounding of each other


class PsiCurve:
    def __init__(self, chart: Chart, ranges: Ranges, view: Grid, request: Request) -> None:
        side = max(request.size) * (4 if request.at_rest else 1)
        self._chart, self._view = chart, view
        denoiser, survey = chart.convexity.denoiser, chart.convexity.survey
        ends = survey.failures.ravel()
        u_in_view = chart.u_of(np.linspace(*ranges["y"], 49)[None])[0]
        samples = survey.samples.merged(denoiser.at(np.append(u_in_view, ends[np.isfinite(ends)])))
        self._reach = reach = self._seen(view.corners().T)
        low, high = denoiser.gain * np.array(denoiser.profile.support)
        inset = np.ptp(reach) / side / 2
        means = max(reach.min(), low + inset), min(reach.max(), high - inset)
        samples = refinement.covering(denoiser, samples, means)

        shown = (
            samples.log_evidence[(u_in_view.min() <= samples.u) & (samples.u <= u_in_view.max())]
            - chart.log_normaliser
        )
        ideal = rounded_out(max(shown.min(), shown.max() - 14), shown.max(), 0.05)
        followed(ranges, request, "log_evidence", ideal, 0, 0.35)

        def on_screen(samples: Samples) -> Array:
            across = (samples.u - u_in_view[0]) / (u_in_view[-1] - u_in_view[0])
            seen = (samples.mean - reach.min()) / np.ptp(reach)
            depth = (samples.log_evidence - chart.log_normaliser - ranges["log_evidence"][0]) / np.ptp(
                ranges["log_evidence"]
            )
            return np.array(
                [[across, across, seen], [depth, seen, samples.penalty / (1 + samples.penalty / 30) / 30]]
            )

        self._samples = samples = refinement.refined(denoiser, samples, on_screen, (side, side))
        self.y = chart.y_of(samples.u[None])[0]
        self.along = chart.at(samples.u[None])
        self.measured: Array = (chart.A @ self.along.psi)[0]
        self.failing = np.searchsorted(ends, samples.u[:-1], side="right") % 2 == 1
        self.failures = np.sort(chart.y_of(ends[None])[0]).reshape(-1, 2)

    def _seen(self, z: Array) -> Array:
        return floats(self._chart.problem.gain[0] @ (z - self._chart.origin))

    def phi(self, z: Array, h: str) -> Array:
        """φ and the unseen coordinate are read from cubics in s = gain·z, whose slopes are exact."""
        from scipy.interpolate import CubicHermiteSpline

        along, (row,), (null,) = self.along, self._chart.problem.gain, self._chart.problem.bases[1]
        known = np.maximum.accumulate(self._seen(along.psi))
        least_step = _CROWDED * min(np.ptp(self._reach), np.ptp(known))
        kept = np.unique(np.rint(known / least_step), return_index=True)[1]
        known = known[kept]
        spread = np.einsum("i,ijn->jn", row, along.cov)
        values = np.array([along.phi, null @ along.psi])[:, kept]
        slopes = np.array([self._samples.u - self._seen(along.psi), null @ spread / (row @ spread + 1e-300)])
        seen = self._seen(z).clip(known[0], known[-1])
        phi, curve = CubicHermiteSpline(known, values, slopes[:, kept], axis=1)(seen)
        return floats(phi + DISTANCES[h]((null @ z)[:, None], curve[:, None]))

    @cached_property
    def _bends(self) -> tuple[Array, Array, Array, Array, Array]:
        """Between the samples: s = gain·z, the curve's unseen coordinate m, m′, f″ and m″."""
        chart, along, u = self._chart, self.along, self._samples.u
        moments = Moments(along.phi - chart.log_normaliser, along.psi - chart.origin, along.cov)
        penalty, (image,) = Bends.along(chart.problem, u[None], moments)
        seen, unseen = self._seen(along.psi), chart.problem.bases[1][0] @ along.psi
        rising = np.flatnonzero(np.diff(np.maximum.accumulate(seen)) > _CROWDED * np.ptp(self._reach))
        step = np.diff(seen)[rising]
        # The survey knows the sign of f″ where rounding hides it here.
        penalty = np.where(self.failing, -1, 1) * np.abs(penalty)
        middles = ((each[rising] + each[rising + 1]) / 2 for each in (seen, unseen))
        return (
            next(middles),
            next(middles),
            np.diff(unseen)[rising] / step,
            penalty[rising] / step,
            image[rising] / step,
        )

    def failure_region(self, h: str) -> Polyline:
        """Where φʰ bends down in some direction. On each side of the curve, that is linear in z₂."""
        chart, (row,), null = self._chart, self._chart.problem.gain, self._chart.problem.bases[1][0]
        known = self._bends[0]
        seen = np.union1d(self._reach, known[(self._reach.min() < known) & (known < self._reach.max())])
        curve, _, penalty, image = self._bends_at(seen)
        low, high = np.sort(self._view.corners() @ null)[[0, -1]]
        crossing = np.clip(curve, low, high)
        unseen = np.array([np.full_like(seen, low), crossing, crossing, np.full_like(seen, high)])
        pull = np.array([[-1], [-1], [1], [1]]) if h == "absolute" else unseen - curve
        along = (seen + row @ chart.origin) / (row @ row)
        across, up = row[:, None, None] * along + null[:, None, None] * unseen
        dent = pull * image - penalty
        return positive_part(across, up, dent / (np.abs(penalty) + (high - low) * np.abs(image) + 1e-300))

    def is_dented(self, z: Array, direction: Array, h: str) -> Mask:
        """Whether φʰ bends down along the direction."""
        null, speed = self._chart.problem.bases[1][0], self._chart.problem.gain[0] @ direction
        curve, slope, penalty, image = self._bends_at(self._seen(z))
        offset = null @ z - curve
        bend = speed**2 * (penalty - (np.sign(offset) if h == "absolute" else offset) * image)
        dented: Mask = bend + (h == "squared") * (null @ direction - speed * slope) ** 2 < 0
        return dented

    def _bends_at(self, seen: Array) -> list[Array]:
        known, *values = self._bends
        return [np.interp(seen, known, each) if known.size else 0 * seen for each in values]
