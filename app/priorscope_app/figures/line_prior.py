"""The panel of a 1-D prior, with the posterior at the probe over it."""

from collections.abc import Iterator

import numpy as np

from priorscope.line.profile import Profile
from priorscope_app.analysis.line_frame import LineFrame
from priorscope_app.analysis.line_prior import Measure, ideal_density_range, ideal_z_range, sample_prior
from priorscope_app.document.line_gestures import handles
from priorscope_app.document.scene import Scene
from priorscope_app.figures.geometry import segments
from priorscope_app.figures.layout import text_width
from priorscope_app.figures.marks import Area, Axis, Curve, Dots, Label, Mark, Maths, Panel
from priorscope_app.figures.numerals import number

_TALLEST = 0.97


def prior_panel(frame: LineFrame) -> Panel:
    ink = frame.request.ink
    x = Axis("z", frame.ranges["z"], Maths("$z$"))
    # Rounded, so that the axis is not repainted for the last digit of a product.
    y = Axis("density", (0, float(f"{frame.ranges['density'][1] * ink:.12g}")), "density")
    height_of_mass = y.size / frame.ranges["mass"][1]
    marks = list(_measure_marks(frame.prior._replace(density=frame.prior.density * ink), y, height_of_mass))
    if frame.scene.view.samples:
        rug = np.ravel(frame.scene.view.samples)
        marks.append(Curve(*segments(rug, 0 * rug, rug, np.full_like(rug, y.at(0.03))), "contour", 0.3))
    if frame.posterior:
        marks += _posterior_marks(frame, frame.posterior, x, y, height_of_mass)
    marks += _mass_labels(frame, x, y, height_of_mass)
    peaks = [each.at for each in handles(frame.scene, "prior", frame.ranges) if each.is_drawn]
    if peaks:
        across, up = np.array(peaks).T
        marks.append(Dots(across, up * ink, "estimate", "ring", is_handle=True))
    hint = "The prior: a density, and spikes whose heights show their masses. Draw here."
    return Panel("prior", Maths("$p_Z$"), "prior", x, y, marks, hint)


def thumbnail(scene: Scene) -> Panel:
    x = Axis("z", (-5, 5))
    if scene.problem.prior is None:
        return Panel(
            "prior", "", "", x, Axis("", (0, 1)), [Curve(np.array(x.span), np.full(2, 0.05), "guide")]
        )
    profile = Profile.of(scene.problem.prior)
    x = Axis("z", ideal_z_range(profile, 1))
    prior = sample_prior(profile, x.span, 120)
    y = Axis("", ideal_density_range(profile, prior))
    return Panel(
        "prior", "", "", x, y, list(_measure_marks(prior, y, 0.85 * y.size / prior.masses.max(initial=0.1)))
    )


def _measure_marks(prior: Measure, y: Axis, height_of_mass: float) -> Iterator[Mark]:
    if prior.density.any():
        density = np.minimum(prior.density, 2 * y.size)
        yield Area(prior.z, density, "fill")
        yield Curve(prior.z, prior.density, "estimate", name="density")
    if len(prior.spikes):
        heights = np.minimum(prior.masses * height_of_mass, _TALLEST * y.size)
        yield Curve(*segments(prior.spikes, 0 * heights, prior.spikes, heights), "estimate")
        yield Dots(prior.spikes, heights, "estimate", "up", 1.3, name="spikes", values=prior.masses)


def _posterior_marks(
    frame: LineFrame, posterior: Measure, x: Axis, y: Axis, height_of_mass: float
) -> Iterator[Mark]:
    assert frame.curves
    # A pole must not flatten the rest.
    visible = posterior.density[np.gradient(posterior.z) > x.size * 1e-6]
    peak = visible.max(initial=0)
    scale = 0.8 * y.size / max(peak, 0.8 * y.size)
    shown = np.flatnonzero(posterior.density * scale > y.size / 1000)
    if len(shown):
        part = slice(max(shown[0] - 1, 0), shown[-1] + 2)
        z, density = posterior.z[part], np.minimum(posterior.density[part] * scale, 2 * y.size)
        yield Area(z, density, "posterior", opacity=0.13)
        yield Curve(z, density, "posterior", weight=0.55)
    if len(posterior.spikes):
        heights = np.minimum(posterior.masses * height_of_mass, 0.9 * y.size)
        yield Dots(posterior.spikes, heights, "posterior", "diamond", 0.9)
    mean = frame.curves.probe["z"]
    on_right = mean > x.at(0.5)
    text = "posterior" if scale == 1 else "posterior, scaled"
    yield Label(x.at(0.98 if on_right else 0.02), y.at(0.995), text, "posterior", (float(on_right), 1))
    yield Dots(np.array([mean]), np.zeros(1), "ink")


def _mass_labels(frame: LineFrame, x: Axis, y: Axis, height_of_mass: float) -> Iterator[Label]:
    """As many as there is room for, to the right of each head."""
    em = x.size * frame.request.em / frame.request.size[0]
    spikes, masses = frame.prior.spikes, frame.prior.masses
    room = np.diff(spikes, append=x.span[1]) / em
    for k in np.flatnonzero((room > 3) & (spikes > x.span[0]) & (spikes < x.span[1])):
        mass = number(masses[k], 2)
        text = f"mass {mass}" if room[k] > text_width(f"mass {mass}") + 1.5 else mass
        if room[k] > text_width(text) + 0.8:
            height = np.clip(masses[k] * height_of_mass, 0.04 * y.size, 0.87 * y.size)
            yield Label(spikes[k] + 0.7 * em, height, text, "estimate", (0, 0.5))
