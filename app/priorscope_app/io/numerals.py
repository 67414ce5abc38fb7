"""Numbers as people write them: in tables, in the window's fields and on the command line."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from priorscope import InputError
from priorscope.arrays import LARGEST

DecimalMark = Literal[".", ","]

MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "?", ".", "-", "--", "–", "—", "#n/a", "<na>", "missing"}
)
TWO_READINGS = "could have a decimal comma or a thousands separator; write it with a point, or with neither"
_PLAIN = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_WRITTEN: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+)(?:\.\d*)?|\.\d+){_EXPONENT}", re.ASCII
    ),
    ",": re.compile(rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?|,\d+){_EXPONENT}", re.ASCII),
}
_TO_FLOAT: dict[DecimalMark, dict[int, int | None]] = {
    ".": str.maketrans("", "", ", '"),
    ",": str.maketrans(",", ".", ". '"),
}
_UNIT = re.compile(r"(?:US|[ACR])?[$€£¥₹₩₽]|\b(?:USD|EUR|GBP|CHF|JPY)\b|%$")


def amount(cell: str) -> tuple[str, str]:
    """A price or a percentage as its number and unit. Accountants bracket a loss, and write 0 as a dash."""
    text = cell.strip()
    if not (unit := _UNIT.search(text)):
        return cell, ""
    before, after = text[: unit.start()].strip(), text[unit.end() :].strip()
    if before.strip("-+−(") and after.strip(")"):
        return cell, ""
    number = re.sub(r"^\((.*)\)$", r"-\1", before + after)
    return ("0" if number == "-" else number or text), unit[0]


def value(cell: str, mark: DecimalMark) -> float | None:
    """NaN for a missing value, and None for text."""
    cell = cell.translate(_PLAIN).strip()
    if _WRITTEN[mark].fullmatch(cell):
        return float(cell.translate(_TO_FLOAT[mark]))
    return np.nan if cell.lower() in MISSING else None


def typed_number(text: str) -> float:
    """A number that stands alone, so that no other shows its decimal mark. A single point is one."""
    readings = [each for mark in _WRITTEN if (each := value(text, mark)) is not None and not np.isnan(each)]
    if not readings:
        raise InputError(f"{text!r} is not a number")
    if len(readings) > 1 and "," in text:
        raise InputError(f"{text!r} {TWO_READINGS}")
    if abs(readings[0]) > LARGEST:
        raise InputError(f"{text!r} is too large: a number may be at most {LARGEST:g} in size")
    return readings[0]


def looks_numeric(cell: str) -> bool:
    """Under either decimal mark, and with or without the sign of a price or a percentage."""
    return bool(_WRITTEN["."].fullmatch(cell)) or any(_readings(cell))


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that most cells prove, by being a number under it alone."""
    readings = (_readings(cell) for cell in cells if "." in cell or "," in cell)
    votes = sum(by_point - by_comma for by_point, by_comma in readings)
    return None if votes == 0 else "." if votes > 0 else ","


def _readings(cell: str) -> list[bool]:
    number = amount(cell)[0].translate(_PLAIN).strip()
    return [bool(pattern.fullmatch(number)) for pattern in _WRITTEN.values()]
