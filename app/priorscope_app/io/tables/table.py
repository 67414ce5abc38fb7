"""A sheet as named columns. Whatever is left out is said."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Indices, Mask
from priorscope.progress import tracked
from priorscope_app.io import numerals
from priorscope_app.io.tables import body
from priorscope_app.io.tables.cells import Row
from priorscope_app.io.tables.columns import Column, Notation, column_of
from priorscope_app.io.tables.header import Head
from priorscope_app.io.tables.sheets import Arrays, Sheet, read_sheet
from priorscope_app.io.tables.text import Text
from priorscope_app.scene.phrases import counted, listed

ROW_NAMES = "row names"
_HEAD_ROWS = 100
_HEAD_CELLS = 1000
_LONG_TEXT = 300_000  # bytes; a shorter text is not worth loading pandas for
_LONGEST_PREAMBLE = 5000


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    lines: Indices
    """Of each row, in the file."""
    header_line: int
    """0 if there is no header."""
    places: list[int]
    """Of each column, among a line's cells."""
    notes: list[str]

    @property
    def numeric(self) -> list[str]:
        return [column.name for column in self.columns if column.is_numeric]

    @cached_property
    def identifiers(self) -> list[str]:
        """A first column needs no telling name if it counts or codes the rows, and two others remain."""
        first = self.columns[0]
        is_index = (
            first.name in ("column 1", "X", "V1")
            and len(self.numeric) > 2
            and (first.counts_rows or first.holds_codes)
        )
        return [each.name for each in self.columns if each.is_identifier or (is_index and each is first)]

    @property
    def measured(self) -> list[str]:
        """The columns of numbers that are no identifiers."""
        return [name for name in self.numeric if name not in self.identifiers]

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        found: dict[str, list[Column]] = {}
        for column in self.columns:
            found.setdefault(_folded(column.name), []).append(column)
        return found

    def column(self, name: str) -> Column:
        """Letter case and stray spaces do not matter, unless they alone tell two columns apart."""
        found = self._by_name.get(_folded(name), [])
        found = [each for each in found if each.name == name.strip()] or found
        if not found:
            names = [each.name for each in self.columns]
            close = difflib.get_close_matches(name, names, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"there are {listed(names)}."
            raise InputError(" ".join([f"no column is named {name!r}; {hint}", *self.notes]))
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename one")
        if found[0].flaw or found[0].is_empty:
            raise InputError(f"column {found[0].name!r}: {found[0].flaw or 'it is empty'}")
        return found[0]

    def numbers(self, name: str) -> Array:
        """True and false are 1 and 0."""
        column = self.column(name)
        if column.levels and not column.is_logical:
            row = np.flatnonzero(~np.isnan(column.values))[0]
            word = column.levels[int(column.values[row])][:40]
            raise InputError(f"column {column.name!r} holds text, such as {word!r} on line {self.lines[row]}")
        return column.values

    def complete(self, names: Sequence[str]) -> tuple[Mask, list[str]]:
        """Which rows have a value in each of these columns, and a note on the others."""
        missing = np.any([np.isnan(self.column(name).values) for name in names], axis=0)
        if missing.all():
            gaps = [name for name in names if np.isnan(self.column(name).values).any()]
            raise InputError(f"no row has a value in each of {listed(gaps)}")
        lines = [str(line) for line in self.lines[missing]]
        note = f"Left out {counted(len(lines), 'row')} with missing values, on line {listed(lines)}."
        return ~missing, [note] * bool(lines)

    def complete_rows(self, names: Sequence[str]) -> tuple[Array, list[str]]:
        """The numbers in those rows, and all the notes on how they were read."""
        values = np.column_stack([self.numbers(name) for name in names])
        kept, missing = self.complete(names)
        return values[kept], [*self.notes_for(names), *missing]

    def notes_for(self, names: Sequence[str]) -> list[str]:
        used = [self.column(name) for name in names]
        points = [each.name for each in used if each.unit == "%"]
        return [*self.notes, *[f"Read {listed(points)} in percentage points."] * bool(points)]


def read_table(path: Path, sheet: str | None = None, header_line: int | None = None) -> Table:
    """A `header_line` of 0 says that there is none."""
    return table_of(read_sheet(path, sheet), header_line)


def typed_table(text: str) -> Table:
    return table_of(Sheet(Text(text.encode(errors="replace"))))


def table_of(sheet: Sheet, header_line: int | None = None) -> Table:
    content, notes = sheet.content, list(sheet.notes)
    if isinstance(content, Arrays):
        if header_line:
            raise InputError("an array has no header line")
        lines = np.arange(1, len(content.columns[0][1]) + 1)
        return _table(content.columns, lines, 0, Notation(".", True), notes)
    rows = content.rows()
    head = list(_head(rows, header_line or 0))
    layout = Head(head, content.delimiter).layout(header_line)
    notation = _notation(head[layout.start :], content.delimiter)
    data, found = head[layout.start :], None
    if data and isinstance(content, Text) and len(content.utf8) > _LONG_TEXT:
        found = body.plain(content, data[0].line, layout, notation.mark)
    cells, lines, remarks = found or body.careful(chain(data, rows), layout, content.delimiter)
    named = zip(layout.names, cells, strict=True)
    return _table(named, lines, layout.header_line, notation, [*notes, *layout.notes, *remarks])


def _head(rows: Iterator[Row], header_line: int) -> Iterator[Row]:
    """Enough rows to show what the data look like, however long the comments above them."""
    count = 0
    for row in islice(rows, _LONGEST_PREAMBLE):
        yield row
        count += row.line > header_line and not row.is_marked and any(map(numerals.looks_numeric, row.cells))
        if count == _HEAD_ROWS or (count >= 20 and count * len(row.cells) > _HEAD_CELLS):
            return


def _notation(rows: list[Row], delimiter: str) -> Notation:
    """A workbook has no delimiter, and its numbers come with points."""
    cells = [cell for row in rows for cell in row.cells]
    if delimiter == "," and not any("," in cell for cell in cells):
        return Notation(".", True)
    if proven := numerals.decimal_mark(cells) if delimiter else ".":
        return Notation(proven, True)
    # Where no cell proves the mark, semicolons and commas speak for themselves. Other files may not guess.
    has_commas = any("," in cell and numerals.looks_numeric(cell) for cell in cells)
    return Notation(",", True) if delimiter == ";" and has_commas else Notation(".", delimiter == ",")


def _table(
    named: Iterable[tuple[str, body.Cells]],
    lines: Indices,
    header_line: int,
    notation: Notation,
    notes: list[str],
) -> Table:
    read = [
        column_of(name, body.listed_cells(cells), lines, notation) for name, cells in tracked(list(named))
    ]
    places = [k for k, each in enumerate(read) if each.name or not each.is_empty]
    columns = [replace(read[k], name=read[k].name or f"column {n}") for n, k in enumerate(places, 1)]
    if all(each.is_empty for each in columns):
        raise InputError("found no rows of numbers")
    if header_line and len(places) > 1 and not read[places[0]].name and read[places[1]].name:
        columns[0] = replace(columns[0], name=ROW_NAMES)
    body.refuse_totals(columns, lines)
    return Table(columns, lines, header_line, places, notes)


def _folded(name: str) -> str:
    return re.sub(r"^[#%] ?(?=.)", "", " ".join(unicodedata.normalize("NFC", name).split())).casefold()
