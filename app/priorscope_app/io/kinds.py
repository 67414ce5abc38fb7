"""What a file holds, so that no save or export replaces work of another kind."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from priorscope import InputError
from priorscope.scene_file import read_document
from priorscope_app.io.files import is_figure
from priorscope_app.io.spreadsheets import POSTERIOR_COLUMNS

Kind = Literal["scene", "lesson", "figure", "handout", "web page", "table of posteriors"]


_OTHER = "something else"
_DATA = "a table of data"
# An export can be made again, so it may replace any file but these.
_WORK = ("a scene", "a lesson", _DATA)
_PROTECTED = {"figure": _WORK} | dict.fromkeys(
    ("handout", "web page", "table of posteriors"), (*_WORK, "a figure")
)


def refuse_other_kind(path: Path, kind: Kind) -> None:
    """Raises unless a file of this kind may take the place of whatever is at `path`."""
    if not (path.is_file() and path.stat().st_size):
        return
    held = _held_by(path)
    if held in _PROTECTED[kind] if kind in _PROTECTED else held != f"a {kind}":
        held = f"something other than a Priorscope {kind}" if held == _OTHER else held
        raise InputError(f"the file holds {held}, and a {kind} would overwrite it; choose another name")


def _held_by(path: Path) -> str:
    with suppress(InputError):
        document = read_document(path)
        if is_figure(path):
            return "a figure"
        if "version" in document and document.keys() & {"steps", "prior", "regression"}:
            return "a lesson" if "steps" in document else "a scene"
    if path.suffix.lower() != ".csv":
        return _OTHER
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline(100_000).strip()
    is_ours = header.startswith("panel,curve,x,y,") or header.endswith(",".join(POSTERIOR_COLUMNS))
    return _OTHER if is_ours else _DATA
