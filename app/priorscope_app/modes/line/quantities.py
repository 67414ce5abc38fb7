"""The panels that are drawn from the graph of ψ. An entry here is all that such a panel needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array


class Quantity(NamedTuple):
    title: str
    axes: tuple[str, str]
    """Across and up, by the names of `Curves.values`."""
    heading: str
    caption: str
    label: str
    hint: str
    about: str
    guide: Callable[[Array, float, float], Array] | None = None
    """The line of no shrinkage, or the level that decides convexity: from the abscissa, a and σ."""


def _zero(across: Array, *_: float) -> Array:
    return np.zeros_like(across)


QUANTITIES = {
    "log_evidence": Quantity(
        "Log evidence",
        ("y", "log_evidence"),
        r"$\log\,p_Y$",
        "evidence",
        r"$\log\,p_Y(y)$",
        "The log density of the observation. φ fails to be convex where this curves upward.",
        "How likely each observation y is, on a log scale: the prior, blurred by the noise. All else "
        "follows from this curve, since its slope says how far ψ moves y. Where it curves upward it is "
        "hatched, and there φ fails to be convex.",
    ),
    "psi": Quantity(
        "Estimate ψ",
        ("y", "z"),
        r"$\psi(y) = \mathrm{E}[Z\,|\,y]$",
        "estimate",
        r"$z = \psi(y)$",
        "The MMSE estimator: the posterior mean. φ fails to be convex where it is steeper than 1/a.",
        "ψ(y) is the posterior's mean: the estimate of z with the least mean squared error, or MMSE. The "
        "grey line, y/a, takes the observation at its word. Where ψ is steeper than that line it is "
        "hatched, and there φ fails to be convex. The dot is the probe: drag it to try another y.",
        lambda y, a, _: y / a,
    ),
    "psi_inverse": Quantity(
        "Inverse ψ⁻¹",
        ("z", "y"),
        r"$\psi^{-1}$",
        "inverse",
        r"$y = \psi^{-1}(z)$",
        "The observation that gives each estimate.",
        "ψ read backwards: the observation y that gives each estimate z. Its height above the grey line "
        "sets the slope of φ, so φ is not convex in the hatching, where that height falls. In a grey band "
        "no y gives such an estimate.",
        lambda z, a, _: z * a,
    ),
    "phi": Quantity(
        "Penalty φ",
        ("z", "phi"),
        r"$\varphi - \min\,\varphi$",
        "penalty",
        r"$\varphi(z) - \min\,\varphi$",
        "The penalty that ψ minimises. It is not minus the log of the prior.",
        "The penalty for which ψ(y) is the z with the least misfit + φ(z), as a parabola is for ridge and "
        "|z| for the lasso. It is not minus the log of the prior, and it changes with the noise. In the "
        "hatching it bends downward, so it is not convex. In a grey band it is infinite.",
    ),
    "objective": Quantity(
        "Objective",
        ("z", "objective"),
        r"$(y - az)^2/2\sigma^2 + \varphi(z)$",
        "one minimum, at ψ(y)",
        r"objective $-\ \min\,\varphi$",
        "Misfit (dotted) plus φ − min φ (thin), at the probe's y. It is convex even where φ is not.",
        "What is minimised for the probe's y. The dotted grey curve is the misfit, (y − az)²/2σ², which "
        "wants z to explain y. The thin grey curve is the penalty φ, less its least value. Their blue sum "
        "is convex even where φ is not, and its one minimum is ψ(y).",
    ),
    "psi_slope": Quantity(
        "Slope ψ′",
        ("y", "psi_slope"),
        r"$\psi\prime$",
        "slope",
        r"$\psi\prime(y)$",
        "φ fails to be convex where this passes 1/a.",
        "How fast the estimate moves with the observation. Past the grey level, 1/a, it moves faster than "
        "y/a does. No convex penalty can do that, so there φ fails to be convex.",
        lambda y, a, _: np.full_like(y, 1 / a),
    ),
    "variance": Quantity(
        "Posterior variance",
        ("y", "variance"),
        r"$\mathrm{Var}[Z\,|\,y]$",
        "posterior variance",
        "variance",
        "φ fails to be convex where this passes σ²/a².",
        "How unsure of z one still is after seeing y. Above the grey level, σ²/a², one is less sure than "
        "the noise alone would leave one, as between two humps of the prior. There φ fails to be convex.",
        lambda y, a, noise: np.full_like(y, (noise / a) ** 2),
    ),
    "score": Quantity(
        "Score",
        ("y", "score"),
        r"$(\log\,p_Y)\prime$",
        "score",
        "score",
        "(aψ(y) − y)/σ². φ fails to be convex where this rises.",
        "The slope of the log evidence. By Tweedie's formula it is (aψ(y) − y)/σ², so it says which way the "
        "estimate pulls y, and how hard. Where it rises, φ fails to be convex.",
        _zero,
    ),
    "phi_slope": Quantity(
        "Slope φ′",
        ("z", "phi_slope"),
        r"$\varphi\prime$",
        "slope of the penalty",
        r"$\varphi\prime(z)$",
        "φ fails to be convex where this falls.",
        "How hard the penalty pushes back at each z. For ridge this would be a straight line, and for the "
        "lasso a step. Where it falls, φ is not convex.",
        _zero,
    ),
    "phi_curvature": Quantity(
        "Curvature φ″",
        ("z", "phi_curvature"),
        r"$\varphi\prime\!\prime$",
        "curvature",
        r"$\varphi\prime\!\prime(z)$",
        "Its least value is minus the weak-convexity constant.",
        "How φ bends: it is not convex where this is below zero. It never falls to −a²/σ², which is why the "
        "misfit always makes the objective convex. Its least value is minus the weak-convexity constant.",
        _zero,
    ),
}
