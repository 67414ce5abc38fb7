"""What a column holds: numbers, categories, identifiers or free text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from priorscope.arrays import LARGEST, Array, Indices
from priorscope_app.io import numerals
from priorscope_app.io.tables.cells import SPOILED, WORD, kind

MOST_LEVELS = 60
_LOGICAL = [
    *[("false", "true"), ("f", "t"), ("no", "yes"), ("n", "y")],
    *[("falsch", "wahr"), ("faux", "vrai"), ("falso", "verdadero")],  # as Excel translates them
]
# "none" is a gap among numbers, but a level beside "low" and "high".
_NO_LEVEL = numerals.MISSING - {"none", "missing", "-"}
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{2,4}\b.*|\d{1,2}:\d\d.*|[A-Z][a-z]{2}[- ]\d{1,2},?[- ]\d{4}")
_IDENTIFIER = re.compile(
    r"(?i:row[._ ]?(names?|num(ber)?)|unnamed: 0(\.\d)?|(.*[._ -])?id|identifier)|.*[a-z]I[dD]"
)
# These may also name a measurement, so they count only over whole numbers that never repeat.
_COUNTER = re.compile(
    r"(?i:#|(.*[._ ])?(no|nr|num|number)\.?|index|idx|row|obs(ervation)?|case|record|serial|subject|patient"
    r"|participant|sample|\.\.\.1|_n_?)"
)


class Notation(NamedTuple):
    """How a table writes its numbers."""

    mark: numerals.DecimalMark
    is_sure: bool


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    """NaN where one is missing. In a column of words, each is the index of its level."""
    levels: tuple[str, ...] = ()
    """The distinct words, in alphabetical order, but false before true."""
    unit: str = ""
    flaw: str = ""
    """The first cell among numbers that is none, or could be two."""

    def shown(self, row: int) -> str:
        value = self.values[row]
        return "" if np.isnan(value) else self.levels[int(value)] if self.levels else f"{value:.15g}"

    @cached_property
    def is_empty(self) -> bool:
        return not self.flaw and bool(np.isnan(self.values).all())

    @property
    def is_numeric(self) -> bool:
        return not self.levels and not self.is_empty

    @property
    def is_logical(self) -> bool:
        return tuple(level.lower() for level in self.levels) in _LOGICAL

    @cached_property
    def is_category(self) -> bool:
        """A few short labels that recur, in most of the rows. Other words are free text."""
        if not 1 < len(self.levels) <= MOST_LEVELS:
            return False
        counts = np.bincount(self.values[~np.isnan(self.values)].astype(int))
        words = np.median([len(level.split()) for level in self.levels])
        recur = counts.sum() >= 1.5 * len(counts) and (np.median(counts) > 1 or words == 1)
        is_filled = counts.sum() > len(self.values) / 2
        return is_filled and (self.is_logical or bool(recur and words <= 5 and not self._holds_dates))

    @property
    def _holds_dates(self) -> bool:
        return all(map(_DATE.fullmatch, self.levels))

    @cached_property
    def counts_rows(self) -> bool:
        """0, 1, 2 … or 1, 2, 3 …"""
        first = self.values[0]
        return (
            self.is_numeric
            and first in (0, 1)
            and len(self.values) > 2
            and bool((np.diff(self.values) == 1).all())
        )

    @property
    def holds_codes(self) -> bool:
        """Many whole numbers of six digits or more that seldom repeat, and are not round as prices are."""
        values = self.values
        if len(values) < 50 or (values % 1).any() or np.median(values) < 100_000:
            return False
        return bool(len(np.unique(values)) > 0.9 * len(values) and np.mean(values % 10 == 0) < 0.3)

    @property
    def is_identifier(self) -> bool:
        """By its name, where its values agree. Year and dose count upward too, and are none."""
        is_named = bool(_IDENTIFIER.fullmatch(self.name))
        if not (is_named or _COUNTER.fullmatch(self.name)) or self.is_empty:
            return False
        present = self.values[~np.isnan(self.values)]
        if (present % 1).any():
            return self.name.lower().startswith(("row", "unnamed"))
        is_dense = len(present) > 2 and np.ptp(present) < 1.5 * len(present)
        return is_named or bool(is_dense and len(np.unique(present)) == len(present))


def column_of(name: str, cells: Array | list[str], lines: Indices, notation: Notation) -> Column:
    if isinstance(cells, list):
        return _read(name, cells, lines, notation)
    if max(np.fmax.reduce(cells), -np.fmin.reduce(cells)) > LARGEST:
        return _read(name, list(map(repr, cells.tolist())), lines, Notation(".", True))
    return Column(name, cells)


def _read(name: str, cells: list[str], lines: Indices, notation: Notation) -> Column:
    joined = "".join(cells)
    if "_" not in joined and ("," if notation.mark == "." else ".") not in joined:
        with suppress(ValueError):
            plain = np.array(cells if notation.mark == "." else [x.replace(",", ".") for x in cells], float)
            if not (np.abs(plain) > LARGEST).any():
                return Column(name, plain)
    counts = Counter(cells)
    if not notation.is_sure and (proven := numerals.decimal_mark(counts)):
        notation = Notation(proven, True)
    numbers = {cell for cell in counts if numerals.looks_numeric(cell)}
    others = [cell for cell in counts if cell not in numbers and cell.strip().lower() not in numerals.MISSING]
    words = [cell for cell in others if not numbers or kind(cell) != SPOILED or len(others) > 10]
    share = sum(counts[cell] for cell in words) / max(sum(counts[cell] for cell in (*numbers, *others)), 1)
    # Codes such as ticket numbers are often all digits, but many of them are not.
    if share >= (0.2 if len(words) > 10 else 0.5):
        return _words(name, cells, counts)
    return _numbers(name, cells, lines, notation)


def _numbers(name: str, cells: list[str], lines: Indices, notation: Notation) -> Column:
    amounts = {cell: numerals.amount(cell) for cell in dict.fromkeys(cells)}
    unit = next((unit for number, unit in amounts.values() if unit and numerals.looks_numeric(number)), "")
    values, flaw = {}, ""
    for cell, (number, own_unit) in amounts.items():
        value, cause = numerals.value(number, notation.mark), ""
        if value is None or abs(value) > LARGEST:
            value, cause = np.nan, "line {line} holds {cell!r}, which is not a usable number"
        elif "," in cell and not notation.is_sure:
            cause = "{cell!r} on line {line} " + numerals.TWO_READINGS
        elif abs(value) > 0 and own_unit != unit and (own_unit or unit == "%"):
            cause = "line {line} holds {cell!r}, but other lines are in " + unit
        values[cell] = value
        if cause and not flaw:
            flaw = cause.format(line=lines[row := cells.index(cell)], cell=cell.strip()[:40])
            if row == 0 and kind(cell) == WORD:
                flaw += f"; if that line is the header, name it (--header-line {lines[0]})"
    return Column(name, np.array([values[cell] for cell in cells]), unit=unit, flaw=flaw)


def _words(name: str, cells: Sequence[str], counts: Counter[str]) -> Column:
    keys = {cell: _level_key(cell) for cell in counts if cell.strip().lower() not in _NO_LEVEL}
    spellings = {key: " ".join(cell.split()) for cell, key in reversed(keys.items())}
    order = sorted(spellings, key=lambda key: (key.casefold(), key))
    places = {key: place for place, key in enumerate(order)}
    codes = {cell: places[keys[cell]] if cell in keys else np.nan for cell in counts}
    values = np.fromiter(map(codes.__getitem__, cells), float, len(cells))
    return Column(name, values, tuple(spellings[key] for key in order))


def _level_key(cell: str) -> str:
    """Male is male, but in codes as short as the genotypes Aa and AA, case is all the difference."""
    word = unicodedata.normalize("NFC", " ".join(cell.split()))
    is_code = len(word) < 3 and not any(word.lower() in pair for pair in _LOGICAL)
    return word if is_code else word.casefold()
