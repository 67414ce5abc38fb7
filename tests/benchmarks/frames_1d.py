"""Drawing, and dragging the noise, in the 1-D window, with three overlays and the table of errors in view.

`QT_SCALE_FACTOR=2` gives twice the pixel density, on a screen of at least 3840 × 2160.
"""

from functools import partial

import numpy as np
from scipy import optimize

from posterior_1d import scipy_posterior
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.priors.profile import Profile
from priorscope_app.io.gallery import gallery
from priorscope_app.scene.comparing import compared
from timing import side_by_side, table
from window_timing import drag_times, driver, matplotlib_rivals, on_panel, on_slider, show, streamed_rate

ACROSS = np.linspace(0.15, 0.85, 50)
STROKE = list(zip(ACROSS, 0.45 + 0.35 * np.sin(14 * ACROSS), strict=True))
Y, Z = np.linspace(-8, 8, 1000), np.linspace(-8, 8, 256)
DRAGS = {"draw": partial(on_panel, "prior", STROKE), "noise": partial(on_slider, "noise", 0.25, 0.75)}


def scipy_rival(scene):
    """ψ in closed form or else from 256 atoms; then each rule, tuned, and its error."""
    source, profile, noise = scene.problem.prior.source(), Profile(scene.problem.prior), scene.problem.noise
    log_prior = np.clip(profile.log_density(Z), -690, 5)
    if isinstance(source, GaussianSet):
        weights, means, stds = np.exp(source.log_weights), source.means[:, 0], source.factors[:, 0, 0]
    else:
        weights, means, stds = np.exp(log_prior) / np.exp(log_prior).sum(), Z, 0 * Z

    def compute():
        log_evidence, psi, variance = scipy_posterior(Y, weights, means, stds, noise)
        p = np.exp(log_evidence - log_evidence.max()) + 1e-300
        p /= p.sum()

        def regret(estimate):
            return p @ (estimate - psi) ** 2

        def tuned(rule):
            return rule(optimize.minimize_scalar(lambda t: regret(rule(t)), bounds=(0, 8 * noise)).x)

        centre = weights @ means
        spread = weights @ (stds**2 + (means - centre) ** 2)
        rules = [
            Y - optimize.isotonic_regression(Y - psi, weights=p).x,
            tuned(lambda t: Y - np.clip(Y, -t, t)),
            tuned(lambda t: Y * (np.abs(Y) > t)),
            centre + spread / (spread + noise**2) * (Y - centre),
        ]
        if profile.has_mode:
            rules.append(Z[(np.outer(Y, Z) + (noise**2 * log_prior - Z**2 / 2)).argmax(axis=1)])
        return p @ variance + np.array([regret(each) for each in rules]), variance.max()

    return compute


def show_with_errors(scene):
    show(compared(scene))
    sidebar = driver().window.sidebar
    sidebar.ensureWidgetVisible(sidebar.rows["errors.table"])
    driver().settle()


def changing_texts():
    """The verdict, and the two tables in the sidebar."""
    picture = driver().window.frames.picture
    tables = ("\n".join(map("  ".join, picture.readouts[key])) for key in ("probe.values", "errors.table"))
    return [f"{picture.verdict.headline} {picture.verdict.detail}", *tables]


def rows():
    for entry in gallery("1-D"):
        for action, path in DRAGS.items():
            if entry.scene.problem.prior is None and action == "noise":
                continue
            show_with_errors(entry.scene)
            median, slow = np.percentile(drag_times(*path()), [50, 95])
            if action == "noise":
                show_with_errors(entry.scene)
            redraw, blit, numerics = side_by_side(
                *matplotlib_rivals(changing_texts()), scipy_rival(driver().scene), seconds=0.3
            )
            show_with_errors(entry.scene)
            rate = streamed_rate(*path())
            yield entry.title, action, median, slow, rate, *((np.array([redraw, blit]) + numerics) / median)


def main():
    header = ["Prior", "Drag", "Median ms", "95th ms", "Frames a second", "× redraw", "× blit"]
    density = driver().window.devicePixelRatioF()
    table(f"1-D frames at 1920 × 1080 and density {density:g}, against matplotlib + SciPy", header, rows())


if __name__ == "__main__":
    main()
