"""Rows of text as named columns of numbers. Whatever is left out is said."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from priorscope import InputError
from priorscope.arrays import LARGEST, Array
from priorscope_app.io import numerals
from priorscope_app.io.tables import structure
from priorscope_app.io.tables.cells import Row, read_rows, text_rows
from priorscope_app.scene.phrases import counted, listed

MOST_CELLS = 12_000_000
_HEAD = 300
_CHUNK = 4000


@dataclass(eq=False)
class Column:
    name: str
    chunks: list[Array] = field(default_factory=list)
    texts: int = 0
    flaw: str = ""
    """The first cell that is no number, or could be two."""

    @property
    def values(self) -> Array:
        """NaN where one is missing."""
        self.chunks = [np.concatenate(self.chunks)]
        return self.chunks[0]

    @property
    def is_numeric(self) -> bool:
        return int(np.isfinite(self.values).sum()) > self.texts


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    lines: Array
    preview: list[list[str]]
    notes: list[str]

    @property
    def numeric(self) -> list[str]:
        return [column.name for column in self.columns if column.is_numeric]

    def column(self, name: str) -> Column:
        """Letter case and stray spaces do not matter, unless they alone tell two columns apart."""
        found = [each for each in self.columns if each.name == name.strip()]
        found = found or [each for each in self.columns if _folded(each.name) == _folded(name)]
        if not found:
            names = [each.name for each in self.columns]
            close = difflib.get_close_matches(name, names, n=1)
            raise InputError(
                f"no column is named {name!r}; "
                + (f"did you mean {close[0]!r}?" if close else f"there are {listed(names)}")
            )
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename one")
        if found[0].flaw or not found[0].is_numeric:
            raise InputError(f"column {found[0].name!r}: {found[0].flaw or 'it is empty'}")
        return found[0]

    def complete_rows(self, names: Sequence[str]) -> tuple[Array, list[str]]:
        """The rows that have a value in each of these columns, and notes on all that is left out."""
        values = np.column_stack([self.column(name).values for name in names])
        missing = np.isnan(values).any(axis=1)
        if missing.all():
            raise InputError(f"no row has a value in each of {listed(names)}")
        lines = [f"{line:.0f}" for line in self.lines[missing]]
        note = f"Left out {counted(len(lines), 'row')} with missing values, on line {listed(lines)}."
        return values[~missing], [*self.notes, *[note] * bool(lines)]


def read_table(path: Path) -> Table:
    return _table(*read_rows(path))


def typed_table(text: str) -> Table:
    return _table(*text_rows(text))


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _table(rows: Iterator[Row], delimiter: str) -> Table:
    head = list(islice(rows, _HEAD))
    start, width = structure.first_data_row(head)
    names, notes = structure.header(head[:start], width, delimiter)
    columns = [Column(name) for name in names]
    mark, is_sure = _decimal_mark([cell for _, cells in head[start:] for cell in cells], delimiter)
    lines: list[int] = []
    body = structure.body(chain(head[start:], rows), len(names), notes)
    while chunk := list(islice(body, _CHUNK)):
        lines += [line for line, _ in chunk]
        if len(lines) * len(names) > MOST_CELLS:
            raise InputError(f"the table has more than the limit of {MOST_CELLS:,} cells")
        for column, cells in zip(columns, zip(*(cells for _, cells in chunk), strict=True), strict=True):
            _extend(column, cells, lines[-len(chunk) :], mark, is_sure)
    if not lines:
        raise InputError("found no rows of numbers")

    kept = [k for k, each in enumerate(columns) if each.texts or np.isfinite(each.values).any() or each.name]
    if len(kept) > 1 and any(names) and _folded(names[kept[0]]) in ("", "unnamed: 0"):
        kept.pop(0)
        notes.append("Left out the unnamed first column, as an index.")
    for place, k in enumerate(kept, 1):
        columns[k].name = columns[k].name or f"column {place}"
    if texts := [columns[k].name for k in kept if not columns[k].is_numeric]:
        notes.append(f"Left out {counted(len(texts), 'column')} without numbers: {listed(texts)}.")
    preview = [
        [cells[k].strip() if k < len(cells) else "" for k in kept] for _, cells in head[start : start + 30]
    ]
    return Table([columns[k] for k in kept], np.array(lines, float), preview, notes)


def _decimal_mark(cells: list[str], delimiter: str) -> tuple[numerals.DecimalMark, bool]:
    """The mark, and whether it is sure. A workbook has no delimiter, and its numbers come with points."""
    if proven := numerals.decimal_mark(cells) if delimiter else ".":
        return proven, True
    # Where no cell proves the mark, semicolons and commas speak for themselves. Other files may not guess.
    has_commas = any("," in cell for cell in cells)
    return "," if delimiter == ";" and has_commas else ".", delimiter in (";", ",")


def _extend(
    column: Column, cells: Sequence[str], lines: list[int], mark: numerals.DecimalMark, is_sure: bool
) -> None:
    joined = "\n".join(cells)
    if "_" not in joined and ("," if mark == "." else ".") not in joined:
        with suppress(ValueError):
            quick = np.array(cells if mark == "." else joined.replace(",", ".").split("\n"), float)
            if len(quick) == len(cells) and not (np.abs(quick) > LARGEST).any():
                column.chunks.append(quick)
                return
    values = np.full(len(cells), np.nan)
    for k, (line, cell) in enumerate(zip(lines, cells, strict=True)):
        found = numerals.value(cell, mark)
        if found is None or abs(found) > LARGEST:
            column.texts += not numerals.looks_numeric(cell)
            column.flaw = (
                column.flaw or f"line {line} holds {cell.strip()[:40]!r}, which is not a usable number"
            )
        else:
            values[k] = found
        if found is not None and not is_sure and "," in cell:
            column.flaw = column.flaw or f"{cell.strip()!r} on line {line} {numerals.TWO_READINGS}"
    column.chunks.append(values)
