"""What the tables that Priorscope writes have in common."""

POSTERIOR_COLUMNS = ("noise_std", "posterior_mean", "posterior_std")
"""The last columns of a table of posteriors, by which one is known."""


def inert(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
