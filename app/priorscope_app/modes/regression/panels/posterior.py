"""The panel of the prior and the posterior over the coefficients."""

import numpy as np

from priorscope import Prior
from priorscope.arrays import Array
from priorscope.priors import Profile
from priorscope_app.marks.geometry import segments
from priorscope_app.marks.marks import Area, Axis, Curve, Dots, Entry, Face, Label, Mark, Maths, Panel
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import guide
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.regression.frame import Belief, RegressionFrame
from priorscope_app.modes.regression.panels.axes import absence, coefficient_of, fitted_axis
from priorscope_app.sampling.grids import joined

_CIRCLE = np.array([np.cos(angles := np.linspace(0, 2 * np.pi, 97)), np.sin(angles)])
# In standard deviations, the circles that hold 50% and 95% of a Gaussian in the plane.
_RADII = np.sqrt(-2 * np.log([0.5, 0.05]))
_TITLE = Maths(r"$p(w),\ p(w \mid y)$")
_PRIOR, _POSTERIOR = Entry("prior", "muted", 0.6, "dashed"), Entry("posterior", "posterior", 0.8)


@panel("posterior", "Prior and posterior")
def posterior_panel(frame: RegressionFrame) -> Panel:
    """What is believed of two coefficients before the data, dashed, and after them, in purple. The inner
    ellipse of each holds 50% and the outer 95%. The posterior's centre is the ridge estimate.

    In the toy example each small dot is one of the thin lines in the data's panel. Under a prior other than
    ridge's, the panel shows that prior, with each coefficient's posterior mean on its axis.
    """
    if frame.study.prior:
        return _any_prior(frame, frame.study.prior)
    return _in_the_plane(frame) if len(frame.pair) == 2 else _on_the_line(frame)


def _coefficient_axes(frame: RegressionFrame) -> list[Axis]:
    """Fitted to the prior, so that they hold still as points come, unless the estimate leaves it."""
    prior, posterior = frame.beliefs
    reach = np.array([-2.6 * prior.stds, 2.6 * prior.stds, posterior.mean])
    return [
        fitted_axis(frame, f"belief{k + 1}", reach[:, k], coefficient_of(frame, term), 0.07)
        for k, term in enumerate(frame.pair)
    ]


def _curve(x: Array, y: Array, look: Entry) -> Curve:
    return Curve(x, y, look.role, look.weight, look.dash, look.text)


def _ellipses(belief: Belief) -> list[Array]:
    return [belief.mean + radius * (belief.root @ _CIRCLE).T for radius in _RADII]


def _in_the_plane(frame: RegressionFrame) -> Panel:
    (prior, posterior), (x, y) = frame.beliefs, _coefficient_axes(frame)
    rings = _ellipses(posterior)
    marks: list[Mark] = [
        guide([*x.span, np.nan, 0, 0], [0, 0, np.nan, *y.span]),
        *(
            Face(np.clip(across, x.at(-1), x.at(2)), np.clip(up, y.at(-1), y.at(2)), "posterior", 0.13)
            for across, up in map(np.transpose, rings)
        ),
        _curve(*joined(rings), _POSTERIOR),
        _curve(*joined(_ellipses(prior)), _PRIOR),
    ]
    if frame.shows_draws:
        marks.append(Dots(posterior.draws[0], posterior.draws[1], "posterior", size=0.45, name="draws"))
    caption = "● ridge"
    if frame.model.rank == frame.model.features:
        plain = frame.fit.ols.coefficients[frame.pair]
        marks.append(Dots(plain[:1], plain[1:], "soft", "ring", name="least squares"))
        caption += "   ○ least squares"
    marks.append(Dots(posterior.mean[:1], posterior.mean[1:], "estimate", name="ridge"))
    legend = tuple(each._replace(text=f"{each.text}, 50% and 95%") for each in (_PRIOR, _POSTERIOR))
    hint = "The prior and the posterior over two coefficients. Their ellipses hold 50% and 95%."
    return drawing(_TITLE, caption, x, y, marks, hint, is_square=True, legend=legend)


def _on_the_line(frame: RegressionFrame) -> Panel:
    [x], curves = _coefficient_axes(frame), []
    for belief, look in zip(frame.beliefs, (_PRIOR, _POSTERIOR), strict=True):
        mean, std = belief.mean.item(), belief.stds.item()
        w = np.union1d(np.linspace(*x.span, 100), mean + std * np.linspace(-5, 5, 101))
        curves.append(_curve(w, np.exp(-(((w - mean) / std) ** 2) / 2) / (std * np.sqrt(2 * np.pi)), look))
    y, posterior = _density_axis(frame, curves[1].y.max()), curves[1]
    marks: list[Mark] = [Area(posterior.x, posterior.y, "posterior", 0.13), *reversed(curves)]
    marks.append(Dots(frame.beliefs[1].mean, np.zeros(1), "estimate", name="ridge"))
    hint = "The prior and the posterior of the one coefficient."
    return drawing(_TITLE, "● ridge", x, y, marks, hint, legend=(_PRIOR, _POSTERIOR))


def _density_axis(frame: RegressionFrame, peak: float) -> Axis:
    return Axis("density", frame.ranges.settle("density", lambda: (0, 1.15 * peak or 1.0)), "density")


def _any_prior(frame: RegressionFrame, prior: Prior) -> Panel:
    """In the prior's own units, which are not the columns' if the features are standardised."""
    profile, fit = Profile.of(prior), frame.prior_fit
    means = fit.bayes.coefficients * frame.model.scales if fit else np.empty(0)
    centre, variance = profile.moments
    bulk = centre + np.array([-1, 1]) * min(3 * variance**0.5, profile.span / 2)
    label = "standardised coefficient" if frame.design.standardize else "coefficient"
    x = fitted_axis(
        frame, "under_prior", np.concatenate([bulk, profile.spikes, means, [0]]), frame.qualified(label)
    )
    w = np.linspace(*x.span, 400)
    density = np.exp(profile.log_density(w))
    y = _density_axis(frame, np.sort(density)[-3])  # the very highest may be a pole
    marks: list[Mark] = []
    if profile.densities:
        density = np.minimum(density, 1e3 * y.size)
        marks += [Area(w, density, "fill"), Curve(w, density, "estimate", name="prior")]
    else:
        y = y._replace(label="", scale="bare")
    if len(profile.spikes):
        at, heights = profile.spikes, 0.9 * y.size * profile.masses / profile.masses.max()
        marks.append(Curve(*segments(at, 0 * at, at, heights), "estimate"))
        marks.append(Dots(at, heights, "estimate", "up", 1.3, name="spikes", values=profile.masses))
        top = int(profile.masses.argmax())
        marks.append(
            Label(at[top] + x.size / 30, heights[top], f"mass {number(profile.masses[top], 2)}", "estimate")
        )
    marks.append(Dots(means, 0 * means, "posterior", size=0.8, name=frame.qualified("posterior mean")))
    hint = "The prior on each coefficient, with their posterior means on its axis."
    return drawing(Maths("$p(w)$"), "● posterior means", x, y, [*marks, *absence(frame, x, y)], hint)
