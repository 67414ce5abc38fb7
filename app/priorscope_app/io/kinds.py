"""What a file holds, so that one kind of file never replaces another."""

import re
from pathlib import Path
from typing import Literal

from priorscope import InputError
from priorscope.scene_file import LARGEST_FILE, read_bounded, read_document

Kind = Literal["scene", "lesson", "figure", "handout"]

# How exports are known, whichever release wrote them. The first that fits counts.
_EXPORTS: tuple[tuple[Kind, bytes], ...] = (
    ("figure", rb"(\x89PNG|%PDF|<).*priorscope-scene:"),
    ("figure", rb"(\xef\xbb\xbf)?panel,curve,x,y,"),
    ("figure", rb"\\documentclass\{article\}\s+\\usepackage\[margin=0pt, papersize.*\\definecolor\{ps "),
    ("figure", rb"GIF89a.{,800}NETSCAPE2"),
    ("handout", rb"%PDF(?=.*/Creator \(Matplotlib)(?=.*/Title )(?=.*/MediaBox \[ 0 0 841\.8)"),
)


def refuse_other_kind(path: Path, kind: Kind) -> None:
    """Raises unless a file of this kind may take the place of whatever is at `path`."""
    if path.is_file() and path.stat().st_size and (found := _kind_of(path)) != kind:
        held = f"a {found}" if found else f"something other than a Priorscope {kind}"
        raise InputError(f"the file holds {held}, and a {kind} would overwrite it; choose another name")


def _kind_of(path: Path) -> Kind | None:
    try:
        content = read_bounded(path, LARGEST_FILE)
        for kind, pattern in _EXPORTS:
            if re.match(pattern, content, re.DOTALL):
                return kind
        document = read_document(path)
    except InputError:
        return None
    if "version" not in document:
        return None
    return "lesson" if "steps" in document else "scene" if document.keys() & {"prior", "regression"} else None
