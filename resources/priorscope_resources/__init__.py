"""The files that ship with Priorscope, and the one way to reach them."""

from pathlib import Path

_ROOT = Path(__file__).parent


def resource(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)


def named(folder: str) -> dict[str, Path]:
    """The files of a folder, by name without suffix."""
    return {path.stem: path for path in sorted(resource(folder).glob("*.*"))}
