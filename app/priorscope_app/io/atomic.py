"""Writing a file safely, and saying why that failed."""

from priorscope.atomic import write_atomically as write_atomically


def reason(error: Exception) -> str:
    """Why something failed, in words that name no temporary file."""
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
