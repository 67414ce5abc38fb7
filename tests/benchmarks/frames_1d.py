"""Drawing, and dragging the noise, in the 1-D window."""

from functools import partial

import numpy as np

from posterior_1d import scipy_posterior
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.priors.profile import Profile
from priorscope_app.io.gallery import gallery
from timing import side_by_side, table
from window_timing import driver, matplotlib_rivals, panel_drag, peak_megabytes, show, slider_drag

ACROSS = np.linspace(0.15, 0.85, 70)
STROKE = list(zip(ACROSS, 0.45 + 0.35 * np.sin(14 * ACROSS), strict=True))


def scipy_rival(scene):
    """Closed form where there is one, and otherwise 256 atoms; at 1,000 points."""
    source, y = scene.problem.prior.source(), np.linspace(-8, 8, 1000)
    if isinstance(source, GaussianSet):
        arrays = np.exp(source.log_weights), source.means[:, 0], source.factors[:, 0, 0]
    else:
        z = np.linspace(-8, 8, 256)
        arrays = np.exp(Profile(scene.problem.prior).log_density(z)) + 1e-300, z, 0 * z
    return partial(scipy_posterior, y, *arrays, scene.problem.noise)


def rows():
    for entry in gallery("1-D"):
        for action, drag in (
            ("draw", partial(panel_drag, "prior", STROKE)),
            ("noise", partial(slider_drag, "noise", 0.25, 0.75)),
        ):
            if entry.scene.problem.prior is None and action == "noise":
                continue
            show(entry.scene)
            median, slow = np.percentile(drag(), [50, 95])
            if action == "noise":
                show(entry.scene)
            redraw, blit, numerics = side_by_side(
                *matplotlib_rivals(), scipy_rival(driver().scene), seconds=0.3
            )
            yield entry.title, action, median, slow, (redraw + numerics) / median, (blit + numerics) / median


def main():
    header = ["Prior", "Drag", "Median ms", "95th ms", "× redraw", "× blit"]
    table("1-D frames at 1920 × 1080, against matplotlib + SciPy", header, rows())
    print(f"\nPeak memory, rivals included: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
