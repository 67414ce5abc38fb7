"""The files that ship with Priorscope, and the one way to reach them."""

from pathlib import Path

_ROOT = Path(__file__).parent


def resource(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)


def manual() -> Path:
    """The folder of the manual's pages. A wheel holds a copy of them, and a checkout has them in `docs`."""
    return resource("manual") if resource("manual").is_dir() else _ROOT.parents[1] / "docs"


def named(folder: str) -> dict[str, Path]:
    """The files of a folder, by name without suffix."""
    return {path.stem: path for path in sorted(resource(folder).glob("*.*"))}
