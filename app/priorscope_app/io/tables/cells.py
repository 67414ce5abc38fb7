"""What one cell, or one row of cells, looks like."""

import re
from typing import NamedTuple

from priorscope_app.io import numerals

NUMBER, BLANK, WORD, SPOILED, COUNTED = "n", "-", "w", "s", "c"
"""`<0.1` and `(2)` are spoiled numbers. `4 kg` and `1st` start with a count, and may be values or names."""

COMMENT_MARK = re.compile(r"\s*(?!#(?:N/A|[A-Z/0]+[!?]))(#+|%+|//+|!|\*\*+)\s*")
_RULE = re.compile(r"[-=_+:]+")
_SPOILED = re.compile(
    r"[\W\d]*\d[\W\d]*|[<>≤≥~≈]\s*[-.\d].*|[+-]?inf(inity)?|n\.[ad]\.?|#[A-Z/0]+[!?]", re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_marked(self) -> bool:
        """Whether it starts as a comment does."""
        return bool(COMMENT_MARK.match(self.cells[0]))

    @property
    def length(self) -> int:
        """Without the empty cells at its end."""
        return max((k for k, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


def kind(cell: str) -> str:
    if numerals.looks_numeric(cell):
        return NUMBER
    cell = cell.strip()
    if cell.lower() in numerals.MISSING or _RULE.fullmatch(cell):
        return BLANK
    return SPOILED if _SPOILED.fullmatch(cell) else COUNTED if cell[0].isdigit() else WORD


def is_whole(cell: str) -> bool:
    """As it is spelled: 6.0 is not."""
    return bool(re.fullmatch(r"-?[0-9]{1,18}", cell.strip()))
