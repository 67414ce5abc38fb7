"""What the 2-D mode tells a newcomer."""

import numpy as np

from priorscope_app.marks.marks import Region
from priorscope_app.modes.primer import NOISE_STOP, WHERE_HELP_IS, Hatching, Primer, Stop

_SQUARE = np.array([0.0, 1, 1, 0, 0]), np.array([0.0, 0, 1, 1, 0])
_ONE_WAY, _BOTH_WAYS = Region(*_SQUARE, "failure"), Region(*_SQUARE, "double failure")

PRIMER = Primer(
    hint="Paint on the prior, or drag the noise's ellipse on the evidence.",
    verdict=(
        "φ is the penalty that turns the best estimate into a minimisation: ψ(y) is the z with the least "
        "misfit + φ(z). Orange hatching marks where φ bends downward in one direction, and cross-hatching "
        "where it does in both.\n\n"
        "σ* is the least noise, of the present shape, at which φ is convex. φ is separable if it is a "
        "function of z₁ plus a function of z₂.\n\n"
        "With one measurement the estimates lie on a curve, and a chosen term h completes φ off that curve."
    ),
    gestures=(
        ("Paint", "Drag in the prior's panel"),
        ("Move the probe", "Drag in any other map"),
        ("Shape a Gaussian, the noise or A", "Drag a ring"),
        ("Delete an atom or a component", "Right-click it"),
    ),
    hatchings=(
        Hatching((_ONE_WAY,), "φ is not convex: one direction bends down"),
        Hatching((_ONE_WAY, _BOTH_WAYS), "both directions bend down"),
    ),
    stated=("prior", "h"),
    stops=(
        Stop(
            "panel",
            "prior",
            "Two unknowns",
            "A point z is seen through noise, as y = Az + b. The prior's shade says which z are likely. "
            "Paint here, and all panels follow.",
        ),
        Stop(
            "panel",
            "psi",
            "ψ is the best guess",
            "ψ(y) is the posterior's mean: no estimate of z has less mean squared error. "
            "It pulls each y towards the prior's mass.",
        ),
        Stop(
            "panel",
            "phi",
            "φ is its penalty",
            "Minimising misfit + φ(z) gives exactly ψ(y). Orange hatching marks where φ is not convex.",
        ),
        NOISE_STOP,
        Stop("verdict", "", "The verdict", f"This sentence says whether φ is convex. {WHERE_HELP_IS}"),
    ),
)
