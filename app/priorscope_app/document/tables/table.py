"""Rows of text as named columns of numbers. Whatever is left out is said."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from priorscope import InputError
from priorscope.arrays import LARGEST, Array
from priorscope_app.document.tables import numerals
from priorscope_app.document.tables.cells import Row, read_rows, text_rows

MOST_CELLS = 12_000_000
_HEAD = 300
_CHUNK = 4000
_TOTALS = ("total", "totals", "sum", "grand total", "mean", "average")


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def read_table(path: Path) -> Table:
    return _table(*read_rows(path))


def typed_table(text: str) -> Table:
    return _table(*text_rows(text))


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _table(rows: Iterator[Row], delimiter: str) -> Table:
    head = list(islice(rows, _HEAD))
    start, width = _first_data_row(head)
    names, notes = _names(head[:start], width, delimiter)
    columns = [Column(name) for name in names]
    proven = numerals.decimal_mark(cell for _, cells in head[start:] for cell in cells) if delimiter else "."
    # Where nothing proves the mark, semicolons and commas speak for themselves. Other files may not guess.
    mark = proven or (
        "," if delimiter == ";" and any("," in cell for _, cells in head[start:] for cell in cells) else "."
    )
    lines: list[int] = []
    body = _body(chain(head[start:], rows), len(names), notes)
    while chunk := list(islice(body, _CHUNK)):
        lines += [line for line, _ in chunk]
        if len(lines) * len(names) > MOST_CELLS:
            raise InputError(f"the table has more than the limit of {MOST_CELLS:,} cells")
        for column, cells in zip(columns, zip(*(cells for _, cells in chunk), strict=True), strict=True):
            _extend(column, cells, lines[-len(chunk) :], mark, is_sure=bool(proven) or delimiter in ";,")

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


def _first_data_row(head: list[Row]) -> tuple[int, int]:
    """Its index, and the number of cells in a row."""
    flags = [[numerals.looks_numeric(cell) for cell in cells] for _, cells in head]
    with_numbers = [row for row in flags if any(row)]
    if not with_numbers:
        raise InputError("found no rows of numbers")
    widths = Counter(map(len, with_numbers))
    width = max(widths, key=lambda each: (widths[each], each))
    votes = Counter(k for row in with_numbers for k, flag in enumerate(row) if flag)
    numeric = [k for k, count in votes.items() if 2 * count >= max(votes.values())]
    for index, ((_, cells), row) in enumerate(zip(head, flags, strict=True)):
        blank = [k >= len(cells) or cells[k].strip().lower() in numerals.MISSING for k in numeric]
        hits = sum(k < len(row) and row[k] for k in numeric)
        # pandas names unnamed columns 0, 1, 2 and leaves the index without a name.
        is_numbered_header = (
            index == 0
            and len(cells) > 1
            and [cell.strip() for cell in cells] == ["", *map(str, range(len(cells) - 1))]
        )
        if not is_numbered_header and (
            (hits and hits + sum(blank) == len(numeric) and (index or len(cells) == width or len(head) == 1))
            or 2 * hits > len(numeric) + (index == 0)
        ):
            return index, width
    return flags.index(with_numbers[0]), width


def _names(above: list[Row], width: int, delimiter: str) -> tuple[list[str], list[str]]:
    """The header is the first full row above the numbers. Rows before it are a title."""
    for index, (_, cells) in enumerate(above):
        names = [" ".join(cell.split()) for cell in cells]
        if (names[0].startswith("#") and len(names[0]) > 1) or (names[0] == "#" and delimiter == " "):
            names = [name for name in (names[0].lstrip("# "),) if name] + names[1:]
        is_last = index == len(above) - 1
        is_full = (
            len(names) >= width > 1
            and sum(map(bool, names)) >= max(width - 1, 2)
            and (delimiter != " " or is_last)
        )
        if is_full or (is_last and (len(names) == width - 1 > 0 or any(names[1:]) or width == 1)):
            if delimiter == " " and len(names) > width:
                raise InputError(
                    f"the header has {len(names)} words but the rows have {width} values; "
                    "put quotes around names with spaces"
                )
            skipped = [str(line) for line, _ in above[index + 1 :]]
            notes = [f"Left out line {listed(skipped)}, between the header and the numbers."] * bool(skipped)
            return [""] * (width - len(names)) + names, notes
    return [""] * width, []


def _body(rows: Iterator[Row], width: int, notes: list[str]) -> Iterator[Row]:
    remarks = []
    for line, cells in rows:
        first = cells[0].strip().lower()
        is_remark = (
            first.startswith("#")
            and first not in numerals.MISSING
            and not any(map(numerals.looks_numeric, cells[1:2]))
        )
        if len(cells) != width or not cells[-1]:
            is_remark |= (
                width > 1
                and not any(map(str.strip, cells[1:]))
                and not numerals.looks_numeric(first)
                and first not in numerals.MISSING
            )
        if first.rstrip(":") in _TOTALS:
            raise InputError(f"line {line} is a row of totals, not an observation; remove it")
        if is_remark:
            remarks.append(str(line))
        elif len(cells) == width:
            yield line, cells
        elif any(map(str.strip, cells[width:])):
            raise InputError(f"line {line} has {len(cells)} values, but the table has {width} columns")
        else:
            yield line, (cells + [""] * width)[:width]
    if remarks:
        notes.append(f"Left out {counted(len(remarks), 'line')} of remarks: {listed(remarks)}.")


def _extend(
    column: Column, cells: Sequence[str], lines: list[int], mark: numerals.Mark, is_sure: bool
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
            column.flaw = column.flaw or (
                f"{cell.strip()!r} on line {line} could have a decimal comma or a thousands "
                "separator; write it with a point, or with neither"
            )
    column.chunks.append(values)
