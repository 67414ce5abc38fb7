"""ψ as noisy samples that move onto the prior."""

from collections.abc import Iterator

import numpy as np

from priorscope.arrays import Array
from priorscope.editing import steady_sample
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.marks import Curve, Dots, Mark
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.panels.prior import plot_side

_COUNT = 70
_SIDE_A_DOT = 38  # so that dots shrink with a small plot


def noisy_samples(frame: PlaneFrame) -> tuple[Array, Array]:
    """Where each sample lies under its noise, and ψ of its y. The draws are the same in every frame.

    The noise is carried back to z by least squares, so in plain denoising a noisy sample is y itself.
    """
    chart = frame.known
    observation, z = chart.estimator.observation, steady_sample(chart.estimator.prior, _COUNT).T
    white = np.random.default_rng(0).normal(size=(observation.rows, _COUNT))
    noise, _ = observation.reduce(np.linalg.cholesky(observation.noise_cov) @ white)
    y = chart.A @ z + chart.colour @ noise
    return z + np.linalg.pinv(observation.gain) @ noise, chart.forward(y).psi


def sample_marks(frame: PlaneFrame) -> Iterator[Mark]:
    noisy, estimates = noisy_samples(frame)
    size = float(np.clip(plot_side(frame) / _SIDE_A_DOT, 0.33, 0.6))
    yield Curve(*segments(*noisy, *estimates), "muted", 0.22)
    yield Dots(noisy[0], noisy[1], "muted", "ring", 0.9 * size, name="noisy samples")
    yield Dots(estimates[0], estimates[1], "estimate", size=size, name="their estimates", origin=noisy)


def probe_marks(frame: PlaneFrame) -> Iterator[Mark]:
    """The probe moves like a sample, from the nearest z that explains its y without noise."""
    if not frame.request.with_probe:
        return
    chart, estimate = frame.known, frame.probe.psi
    noisy = estimate + np.linalg.pinv(chart.A) @ (frame.probe_y - chart.A @ estimate)
    yield Curve(*segments(*noisy, *estimate), "ink", 0.6)
    yield Dots(noisy[0], noisy[1], "least_squares", "ring", 0.85)
    yield Dots(estimate[0], estimate[1], "ink", origin=noisy)
