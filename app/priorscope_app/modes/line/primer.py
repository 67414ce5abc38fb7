"""What the 1-D mode tells a newcomer."""

import numpy as np

from priorscope_app.marks.marks import Bands
from priorscope_app.modes.primer import NOISE_STOP, WHERE_HELP_IS, Hatching, Primer, Stop

PRIMER = Primer(
    hint="Draw on the prior, or drag the noise past σ* and watch the hatching vanish.",
    verdict=(
        "φ is the penalty that turns the best estimate into a minimisation: ψ(y) is the z with the least "
        "misfit + φ(z). Orange hatching marks where φ bends downward, and so is not convex. That is "
        "where the log evidence, log p(y), bends upward.\n\n"
        "σ* is the least noise at which φ is convex. It is 0 for a log-concave prior, such as a Gaussian.\n\n"
        "The cost says whether a failure matters: it is how much more mean squared error the best convex "
        "penalty has than ψ. A wobble of the pen may cost 0.01%, and a sparse prior 14%."
    ),
    gestures=(
        ("Draw", "Drag in the prior's panel"),
        ("Move the probe", "Drag in a panel against y or z"),
        ("Delete a spike or a component", "Right-click it"),
    ),
    hatchings=(Hatching((Bands(np.array([[0.0, 1.0]]), "failure"),), "where φ is not convex"),),
    stated=("prior",),
    stops=(
        Stop(
            "panel",
            "prior",
            "Start from a belief",
            "An unknown number z is seen through noise, as y. The blue prior says which z are likely "
            "beforehand, and the purple posterior which are likely after one y. Draw here, and all "
            "panels follow.",
        ),
        Stop(
            "panel",
            "psi",
            "ψ is the best guess",
            "ψ(y) is the posterior's mean: no estimate of z has less mean squared error. "
            "Drag here to try another y. View > Simulate puts that claim to the test.",
        ),
        Stop(
            "panel",
            "phi",
            "φ is its penalty",
            "Minimising misfit + φ(z) gives exactly ψ(y), as a parabola gives ridge and |z| the lasso. "
            "Orange hatching marks where φ is not convex.",
        ),
        NOISE_STOP,
        Stop(
            "verdict",
            "",
            "The verdict",
            f"This sentence says whether φ is convex, why, and how much it matters. {WHERE_HELP_IS}",
        ),
    ),
)
