"""Painting, and dragging Σ and A, in the 2-D window."""

import time
from functools import partial

import numpy as np

from posterior_2d import fft_moments, grid, scipy_mixture
from priorscope.kernels.gaussians import GaussianSet
from priorscope_app.io.gallery import gallery
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.request import Effort, Request
from timing import side_by_side, table
from window_timing import driver, matplotlib_rivals, panel_drag, peak_megabytes, show, slider_drag

ANGLES = np.linspace(0, 5, 30)
DRAGS = {
    "paint": partial(
        panel_drag, "prior", list(zip(0.5 + 0.36 * np.cos(ANGLES), 0.5 + 0.36 * np.sin(ANGLES), strict=True))
    ),
    "Σ": partial(slider_drag, "noise.12", 0.35, 0.8, 26),
    "A": partial(slider_drag, "A.12", 0.35, 0.7, 26),
}


def scipy_rival(scene):
    """Moments on 128² points. The rival is spared the inversion that φ needs."""
    source, noise = scene.problem.prior.source(), np.array(scene.problem.noise)
    if isinstance(source, GaussianSet):
        return partial(
            scipy_mixture,
            grid(128),
            source.log_weights,
            source.means,
            source.factors @ source.factors.mT,
            noise,
        )
    return partial(fft_moments, np.ones((128, 128)), noise)


def full_quality_ms(scene):
    start = time.perf_counter()
    picture(
        Request(
            scene.with_problem(noise=tuple(tuple(1.001 * v for v in row) for row in scene.problem.noise)),
            effort=Effort.FULL,
        )
    )
    return 1e3 * (time.perf_counter() - start)


def rows():
    for entry in gallery("2-D")[:-1]:
        for action, drag in DRAGS.items():
            show(entry.scene)
            median, slow = np.percentile(drag(), [50, 95])
            scene = driver().scene
            redraw, numerics = side_by_side(matplotlib_rivals()[0], scipy_rival(scene), seconds=0, least=3)
            yield entry.title, action, median, slow, (redraw + numerics) / median, full_quality_ms(scene)


def main():
    header = ["Prior", "Drag", "Median ms", "95th ms", "× redraw", "Full quality ms"]
    table("2-D frames at 1920 × 1080, against matplotlib + SciPy", header, rows())
    print(f"\nPeak memory, rivals included: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
