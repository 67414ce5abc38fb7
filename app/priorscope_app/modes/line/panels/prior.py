"""The panel of a 1-D prior, with the posterior at the probe over it."""

from collections.abc import Iterator

import numpy as np

from priorscope.priors import Profile
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Area, Axis, Curve, Dots, Label, Listed, Mark, Maths, Panel, Shape
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import member_pen
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.gestures import handles
from priorscope_app.modes.line.measures import (
    SampledMeasure,
    ideal_density_range,
    ideal_z_range,
    sample_prior,
)
from priorscope_app.modes.line.panels.members import member_entries
from priorscope_app.modes.line.panels.observation import observation_marks
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.scene.scene import Scene

_LEAST_TOLD = 0.001


@panel("prior", "Prior")
def prior_panel(frame: LineFrame) -> Panel:
    """The blue prior says how likely each z is before anything is seen. An arrow is a spike: one exact
    value, as tall as its probability.

    The dotted likelihood, at an arbitrary height, says how well each z explains the observed y. Prior times
    likelihood gives the purple posterior, whose spikes are diamonds. Its mean is the dot on the axis, the
    estimate ψ(y).

    Draw here to change the prior.
    """
    ink = frame.request.ink
    x = Axis("z", frame.ranges["z"], Maths("$z$"))
    # Rounded, so that the axis is not repainted for the last digit of a product.
    y = Axis("density", (0, float(f"{frame.ranges['density'][1] * ink:.12g}")), "density")
    height_of_mass = y.size / frame.ranges["mass"][1]
    if frame.profiles and not any(each.densities for each in frame.profiles):
        y = y._replace(label="mass", unit=1 / height_of_mass)
    marks = list(
        _family_marks(frame, y, height_of_mass)
        if frame.priors
        else _prior_marks(frame.prior, y, height_of_mass, ink)
    )
    if frame.scene.view.samples:
        rug = np.ravel(frame.scene.view.samples)
        marks.append(Curve(*segments(rug, 0 * rug, rug, np.full_like(rug, y.at(0.03))), "contour", 0.3))
    if frame.posterior:
        marks += _posterior_marks(frame, frame.posterior, x, y, height_of_mass)
        marks += _mass_labels(frame, frame.posterior, "posterior", x, y, height_of_mass)
    if not frame.priors:
        marks += _mass_labels(frame, frame.prior, "estimate", x, y, height_of_mass)
    if frame.posterior:
        marks += observation_marks(frame, x, y)
    peaks = [each.at for each in handles(frame.scene, "prior", frame.ranges) if each.is_drawn]
    if peaks:
        across, up = np.array(peaks).T
        marks.append(Dots(across, up * ink, "estimate", "ring", is_handle=True))
    hint = "The prior and the posterior, on one scale. The heights of spikes show their masses. Draw here."
    legend = tuple(member_entries(frame)) if frame.priors else ()
    return drawing(Maths("$p_Z$"), "prior", x, y, marks, hint, legend=legend)


def thumbnail(scene: Scene) -> Panel:
    x = Axis("z", (-5, 5))
    if scene.problem.prior is None:
        return drawing("", "", x, Axis("", (0, 1)), [Curve(np.array(x.span), np.full(2, 0.05), "guide")])
    profile = Profile.of(scene.problem.prior)
    x = Axis("z", ideal_z_range(profile, 1))
    prior = sample_prior(profile, x.span, 120)
    y = Axis("", ideal_density_range(prior))
    return drawing("", "", x, y, list(_prior_marks(prior, y, 0.85 * y.size / prior.masses.max(initial=0.1))))


def _prior_marks(prior: SampledMeasure, y: Axis, height_of_mass: float, ink: float = 1.0) -> Iterator[Mark]:
    if prior.density.any():
        heights = np.minimum(prior.density * ink, 1e3 * y.size)
        yield Area(prior.z, np.minimum(heights, 2 * y.size), "fill")
        yield Curve(prior.z, heights, "estimate", name="density", listed=Listed("density", prior.density))
    if len(prior.spikes):
        heads = _heads(prior, height_of_mass, "estimate", "up", 1.3, "spikes")
        yield Curve(*segments(heads.x, 0 * heads.y, heads.x, heads.y), "estimate")
        yield heads


def _family_marks(frame: LineFrame, y: Axis, height_of_mass: float) -> Iterator[Mark]:
    """The live prior, which the pen edits, is the one that is filled."""
    ink = frame.request.ink
    if frame.prior.density.any():
        yield Area(frame.prior.z, np.minimum(frame.prior.density * ink, 2 * y.size), "fill")
    for (place, member, _, _), prior in zip(frame.traced, frame.priors, strict=True):
        pen = member_pen(place)
        if prior.density.any():
            heights = np.minimum(prior.density * (ink if member.is_live else 1), 2 * y.size)
            listed = Listed("density", prior.density)
            yield Curve(prior.z, heights, *pen, member.name, listed=listed)
        if len(prior.spikes):
            heads = _heads(prior, height_of_mass, pen.role, "up", 1.1, member.name)
            across, up = segments(heads.x, 0 * heads.y, heads.x, heads.y)
            yield Curve(across, up, *pen)
            yield heads


def _heads(
    measure: SampledMeasure, height_of_mass: float, role: str, shape: Shape, size: float, name: str
) -> Dots:
    masses = measure.masses
    heights, listed = masses * height_of_mass, Listed("mass", masses)
    return Dots(measure.spikes, heights, role, shape, size, name=name, values=masses, listed=listed)


def _posterior_marks(
    frame: LineFrame, posterior: SampledMeasure, x: Axis, y: Axis, height_of_mass: float
) -> Iterator[Mark]:
    """On the prior's own scales. What runs off the top is told in numbers."""
    assert frame.curves
    heights = np.minimum(posterior.density * frame.request.ink, 1e3 * y.size)
    shown = np.flatnonzero(heights > y.size / 1000)
    if len(shown):
        part = slice(max(shown[0] - 1, 0), shown[-1] + 2)
        z, listed = posterior.z[part], Listed("density", posterior.density[part])
        yield Area(z, np.minimum(heights[part], 2 * y.size), "posterior", opacity=0.13)
        yield Curve(z, heights[part], "posterior", 0.55, name="posterior density", listed=listed)
    if len(posterior.spikes):
        yield _heads(posterior, height_of_mass, "posterior", "diamond", 0.9, "posterior spikes")
    mean = frame.curves.probe["z"]
    is_cut = bool(heights.max() > y.size)
    text = f"posterior, peak {number(posterior.density.max(), 2)}" if is_cut else "posterior"
    text = f"◆ {text}" if len(posterior.spikes) else text
    on_right = (mean > x.at(0.5)) != is_cut
    yield Label(
        x.at(0.98 if on_right else 0.02), y.at(0.995), text, "posterior", (float(on_right), 1), is_cut
    )
    yield Dots(np.array([mean]), np.zeros(1), "ink")


def _mass_labels(
    frame: LineFrame, measure: SampledMeasure, role: str, x: Axis, y: Axis, height_of_mass: float
) -> Iterator[Label]:
    """As many as there is room for: the prior's right of each head and the posterior's left, if they fit."""
    em = x.size * frame.request.em / frame.request.size[0]
    spikes, masses, is_posterior = measure.spikes, measure.masses, role == "posterior"
    gaps = np.diff(spikes, prepend=x.span[0], append=x.span[1]) / em
    rooms = {-1: gaps[:-1], 1: gaps[1:]}
    # However close the spikes stand, the likeliest has its number.
    is_likeliest = (masses == masses.max(initial=0)) & is_posterior
    is_told = (np.maximum(*rooms.values()) > 3) | is_likeliest
    if is_posterior and len(spikes) > 2:
        is_told &= masses >= _LEAST_TOLD
    for k in np.flatnonzero(is_told & (spikes > x.span[0]) & (spikes < x.span[1])):
        text = f"< {_LEAST_TOLD}" if is_posterior and masses[k] < _LEAST_TOLD else number(masses[k], 2)
        sides = [
            side for side in ((-1, 1) if is_posterior else (1, -1)) if rooms[side][k] > text_width(text) + 0.8
        ]
        if sides or is_likeliest[k]:
            side = sides[0] if sides else -1
            text = f"mass {text}" if rooms[side][k] > text_width(f"mass {text}") + 1.5 else text
            height = np.clip(masses[k] * height_of_mass, 0.04 * y.size, 0.87 * y.size)
            yield Label(spikes[k] + side * 0.7 * em, height, text, role, (float(side < 0), 0.5), backed=True)
