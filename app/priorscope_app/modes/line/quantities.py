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
    ),
    "psi": Quantity(
        "Estimate ψ",
        ("y", "z"),
        r"$\psi(y) = \mathrm{E}[Z\,|\,y]$",
        "estimate",
        r"$z = \psi(y)$",
        "The MMSE estimator: the posterior mean. φ fails to be convex where it is steeper than 1/a.",
        lambda y, a, _: y / a,
    ),
    "psi_inverse": Quantity(
        "Inverse ψ⁻¹",
        ("z", "y"),
        r"$\psi^{-1}$",
        "inverse",
        r"$y = \psi^{-1}(z)$",
        "The observation that gives each estimate.",
        lambda z, a, _: z * a,
    ),
    "phi": Quantity(
        "Penalty φ",
        ("z", "phi"),
        r"$\varphi - \min\,\varphi$",
        "penalty",
        r"$\varphi(z) - \min\,\varphi$",
        "The penalty that ψ minimises. It is not minus the log of the prior.",
    ),
    "objective": Quantity(
        "Objective",
        ("z", "objective"),
        r"$(y - az)^2/2\sigma^2 + \varphi(z)$",
        "one minimum, at ψ(y)",
        r"objective $-\ \min\,\varphi$",
        "Misfit (dotted) plus φ − min φ (thin), at the probe's y. It is convex even where φ is not.",
    ),
    "psi_slope": Quantity(
        "Slope ψ′",
        ("y", "psi_slope"),
        r"$\psi\prime$",
        "slope",
        r"$\psi\prime(y)$",
        "φ fails to be convex where this passes 1/a.",
        lambda y, a, _: np.full_like(y, 1 / a),
    ),
    "variance": Quantity(
        "Posterior variance",
        ("y", "variance"),
        r"$\mathrm{Var}[Z\,|\,y]$",
        "posterior variance",
        "variance",
        "φ fails to be convex where this passes σ²/a².",
        lambda y, a, noise: np.full_like(y, (noise / a) ** 2),
    ),
    "score": Quantity(
        "Score",
        ("y", "score"),
        r"$(\log\,p_Y)\prime$",
        "score",
        "score",
        "(aψ(y) − y)/σ². φ fails to be convex where this rises.",
        _zero,
    ),
    "phi_slope": Quantity(
        "Slope φ′",
        ("z", "phi_slope"),
        r"$\varphi\prime$",
        "slope of the penalty",
        r"$\varphi\prime(z)$",
        "φ fails to be convex where this falls.",
        _zero,
    ),
    "phi_curvature": Quantity(
        "Curvature φ″",
        ("z", "phi_curvature"),
        r"$\varphi\prime\!\prime$",
        "curvature",
        r"$\varphi\prime\!\prime(z)$",
        "Its least value is minus the weak-convexity constant.",
        _zero,
    ),
}
