"""What the regression mode tells a newcomer."""

from priorscope_app.modes.primer import WHERE_HELP_IS, Primer, Stop

PRIMER = Primer(
    hint="Choose an example or a prior in the sidebar, or drop a table of your own on the window.",
    verdict=(
        "Ridge regression is the posterior mean under a Gaussian prior of width s and noise of size ν. "
        "It minimises misfit + ν² × penalty.\n\n"
        "Least squares has the least misfit. Ridge accepts a little more for a smaller penalty, "
        "and so has the smaller objective.\n\n"
        "The degrees of freedom count how many coefficients the data really set: all of them at weight 0, "
        "and none at a very large weight.\n\n"
        "Under any other prior the posterior mean is no longer ridge. It is exact for a prior of a few "
        "Gaussians and spikes, and otherwise approximate, which the sentence then says."
    ),
    stated=("intercept", "ones", "standardize", "covariance", "prior"),
    gestures=(
        ("Set the weight", "Drag in a panel against the weight"),
        ("Add or move a toy point", "Drag in the data's panel"),
        ("Delete a toy point", "Right-click it"),
    ),
    stops=(
        Stop(
            "panel",
            "data",
            "The data",
            "A target y is explained by features X as Xw, plus noise. The coefficients w are unknown.",
        ),
        Stop(
            "panel",
            "coefficients",
            "Ridge is a prior",
            "A Gaussian prior says that coefficients are small. The posterior's mean, the filled dots, "
            "is ridge regression. The hollow dots are least squares, which has no prior.",
        ),
        Stop(
            "panel",
            "path",
            "How hard to shrink",
            "The narrower the prior, the larger the weight, and the nearer the coefficients are to zero. "
            "Drag here to set it.",
        ),
        Stop("verdict", "", "The verdict", f"This sentence sets ridge beside least squares. {WHERE_HELP_IS}"),
    ),
)
