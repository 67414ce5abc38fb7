"""Numbers as they are written in tables."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

Mark = Literal[".", ","]

MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "?", ".", "-", "--", "–", "—", "#n/a", "<na>", "missing"}
)
_PLAIN = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_WRITTEN: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+)(?:\.\d*)?|\.\d+){_EXPONENT}", re.ASCII
    ),
    ",": re.compile(rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?|,\d+){_EXPONENT}", re.ASCII),
}
_TO_FLOAT: dict[Mark, dict[int, int | None]] = {
    ".": str.maketrans("", "", ", '"),
    ",": str.maketrans(",", ".", ". '"),
}


def value(cell: str, mark: Mark) -> float | None:
    """NaN for a missing value, and None for text."""
    cell = cell.translate(_PLAIN).strip()
    if _WRITTEN[mark].fullmatch(cell):
        return float(cell.translate(_TO_FLOAT[mark]))
    return np.nan if cell.lower() in MISSING else None


def looks_numeric(cell: str) -> bool:
    cell = cell.translate(_PLAIN).strip()
    return any(pattern.fullmatch(cell) for pattern in _WRITTEN.values())


def decimal_mark(cells: Iterable[str]) -> Mark | None:
    """The mark that most cells prove, by being a number under it alone."""
    votes = sum(
        (value(cell, ".") is not None) - (value(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if votes == 0 else "." if votes > 0 else ","
