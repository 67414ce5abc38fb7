"""What the engine raises."""


class InputError(ValueError):
    """A value that the engine cannot use. The message names the cause in plain words."""
