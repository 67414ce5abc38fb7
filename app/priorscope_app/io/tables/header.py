"""Which of a table's first rows are its title, its header and its data. A second reading is said."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from priorscope import InputError
from priorscope_app.io.numerals import value
from priorscope_app.io.tables.cells import (
    BLANK,
    COUNTED,
    NUMBER,
    SPOILED,
    WORD,
    Row,
    is_whole,
    kind,
)
from priorscope_app.io.tables.names import are_units, names_in, under_headings
from priorscope_app.scene.phrases import counted, listed

_YEARS = range(1700, 2200)


class Layout(NamedTuple):
    names: list[str]
    """One for each column, and empty where it has none."""
    header_line: int
    """0 if there is no header."""
    start: int
    """The index of the first row of data."""
    numeric: list[int]
    """The columns that are mostly numbers."""
    notes: list[str]


class _Rank(NamedTuple):
    """How well a row would serve as the header. Each field counts only where those before it tie."""

    words: int
    """Distinct ones, over the columns of numbers."""
    is_unmarked: bool
    is_not_units: bool
    is_full: bool
    adjoins_next: bool
    has_no_number: bool
    is_one_word: bool
    place: int

    @property
    def merit(self) -> tuple[int, ...]:
        """Rows that tie in this are two readings."""
        return self.words, self.is_unmarked, self.is_not_units, self.is_full


class Head:
    """The first rows of a table."""

    def __init__(self, rows: list[Row], delimiter: str) -> None:
        self._rows, self._delimiter = rows, delimiter
        self._kinds = ["".join(map(kind, row.cells)) for row in rows]
        counts = {k: each.count(NUMBER) for k, each in enumerate(self._kinds) if not rows[k].is_marked}
        lengths: Counter[int] = Counter()
        for index, count in counts.items():
            lengths[len(self._kinds[index])] += count
        if not lengths.total():
            raise InputError("found no rows of numbers")
        usual = max(lengths, key=lambda each: (lengths[each], each))
        self._typical = [k for k, count in counts.items() if count and len(self._kinds[k]) == usual]
        self._width = max(rows[k].length for k in self._typical)
        columns = ["".join(self._kinds[index][k] for index in self._typical) for k in range(self._width)]
        self._filled = [k for k, each in enumerate(columns) if each.strip(BLANK)]
        self._numeric = [
            k
            for k, each in enumerate(columns)
            if each.count(NUMBER) + each.count(SPOILED) > each.count(WORD)
            if NUMBER in each
        ] or self._filled

    def layout(self, header_line: int | None = None) -> Layout:
        first = next(filter(self._is_observation, range(len(self._rows))), self._typical[0])
        header, notes = self._found(first) if header_line is None else (self._at(header_line), [])
        if header is None:
            names, start = [""] * self._width, first
            while start and self._has_values(start - 1):
                start -= 1
            notes += self._about_titles(start)
        else:
            names, start = self._full_names(header), header + 1
            while start < len(self._rows) and self._continues_header(start):
                start += 1
            if above := [str(self._rows[k].line) for k in range(header) if self._has_values(k)]:
                notes.append(f"Left out line {listed(above)}, above the header.")
            if below := [str(row.line) for row in self._rows[header + 1 : start] if not row.is_marked]:
                notes.append(f"Left out line {listed(below)}, between the header and the numbers.")
        return Layout(names, 0 if header is None else self._rows[header].line, start, self._numeric, notes)

    def _at(self, line: int) -> int | None:
        found = next((k for k, row in enumerate(self._rows) if row.line == line), None)
        if line and found is None:
            raise InputError(f"line {line} is empty or past the end, so it cannot be the header")
        if found is not None and self._delimiter == " " and len(self._names(found)) != self._width:
            raise InputError(self._misfit(found))
        return found

    def _found(self, first: int) -> tuple[int | None, list[str]]:
        """The header among the rows down to the first that could be data."""
        ranked = sorted(filter(self._could_be_header, range(first)), key=self._rank, reverse=True)
        if not ranked:
            is_header = self._is_numbered_header(first)
            notes = [] if is_header is None else [self._two_readings(first, is_header)]
            return first if is_header else None, notes
        best, *others = ranked
        if (self._width == 1 or self._rows[best].is_marked) and self._is_numbered_header(first):
            return best, [self._two_readings(first, False)]  # what is above it may be a title
        if self._in_numeric(best).count(WORD) < 2 and {NUMBER, COUNTED} & set(self._kinds[best]):
            return best, [self._two_readings(best, True)]
        rivals = [k for k in others if abs(k - best) == 1 and self._rank(k).merit == self._rank(best).merit]
        line, other = self._rows[best].line, self._rows[(rivals or ranked)[0]].line
        note = f"Line {line} was read as the header. It could also be line {other} (--header-line {other})."
        return best, [note] * bool(rivals and not self._rows[best].is_marked)

    def _two_readings(self, index: int, is_header: bool) -> str:
        line, cells = self._rows[index]
        subject = f"Line {line} ({listed([cell.strip() for cell in cells], 4)}) was read as"
        if is_header:
            return f"{subject} the header. It could also be data, with no header line (--header-line 0)."
        return f"{subject} data. It could also be the header line (--header-line {line})."

    def _about_titles(self, start: int) -> list[str]:
        """The line just above a table without a header may have been meant as one."""
        if not start or self._rows[start - 1].is_marked:
            return []
        return [f"There is no header: {self._misfit(start - 1)}."]

    def _misfit(self, index: int) -> str:
        line, count = self._rows[index].line, len(self._names(index))
        if count == self._width or self._is_sizes(index):
            return f"line {line} does not name the columns, and was left out"
        advice = "; put quotes around names with spaces" * (self._delimiter == " " and count > 1)
        return f"line {line} has {counted(count, 'name')} for {counted(self._width, 'column')}{advice}"

    def _in_numeric(self, index: int) -> str:
        """The kinds of this row's cells in the columns of numbers."""
        kinds = self._kinds[index].ljust(self._width, BLANK)
        return "".join(kinds[k] for k in self._numeric)

    def _is_observation(self, index: int) -> bool:
        row, kinds = self._rows[index], self._in_numeric(index)
        fits = len(row.cells) == self._width if self._delimiter == " " else len(row.cells) >= self._width
        if row.is_marked or not fits or set(kinds) - {BLANK} != {NUMBER} or self._is_sizes(index):
            return False
        # "Year,2024" over a header is a title, though it has the look of a row.
        numbers = [cell for cell in row.cells if kind(cell) == NUMBER]
        if (len(numbers) > 1 and index) or self._width == 1 or not all(map(is_whole, numbers)):
            return True
        headers = list(filter(self._could_be_header, range(min(index + 4, len(self._rows)))))
        return not headers or headers[0] < index

    def _is_sizes(self, index: int) -> bool:
        """scikit-learn and others start with the numbers of rows and of features."""
        cells = [cell.strip() for cell in self._rows[index].cells]
        return (
            index == 0
            and self._width > 3
            and is_whole(cells[0])
            and cells[1:2] == [str(self._width - 1)]
            and NUMBER not in self._kinds[index][2:]
        )

    def _has_values(self, index: int) -> bool:
        """Whether the row is data, however spoiled."""
        kinds = self._in_numeric(index)
        values = len(kinds) - kinds.count(WORD) - kinds.count(BLANK)
        is_title = self._rows[index].length == 1 < self._width or self._is_sizes(index)
        return 0 < values >= kinds.count(WORD) and not is_title and not self._rows[index].is_marked

    def _continues_header(self, index: int) -> bool:
        """Units, a ruled line or a second row of names."""
        row = self._rows[index]
        has_values = bool({NUMBER, SPOILED, COUNTED} & set(self._kinds[index]))
        is_ruled = not re.search(r"[\w?.]", "".join(row.cells))
        return self._is_units(index) or is_ruled or (not has_values and self._rank(index).words > 1)

    def _is_units(self, index: int) -> bool:
        return NUMBER not in self._kinds[index] and are_units(self._names(index))

    def _could_be_header(self, index: int) -> bool:
        names = self._names(index)
        is_strict = self._delimiter == " " or self._rows[index].is_marked
        if len(names) < self._width or (is_strict and any(names[self._width :])) or self._is_sizes(index):
            return False
        named = [k for k in self._filled if names[k]]
        if 2 * len(named) < len(self._filled) or named == self._filled[:1] != self._filled:
            return False
        kinds = [kind(names[k]) for k in self._numeric]
        words = kinds.count(WORD) + kinds.count(COUNTED)
        values = [names[k] for k in self._numeric if kind(names[k]) in (NUMBER, SPOILED)]
        if words > len(values) or (self._is_corner(index) and self._has_row_names() and NUMBER not in kinds):
            return True
        # Columns may be named by years or by doses.
        steps = _rising(values)
        return bool(words and steps and (kinds[0] == WORD or (len(steps) > 1 and steps[0] in _YEARS)))

    def _rank(self, index: int) -> _Rank:
        names, row = self._names(index), self._rows[index]
        words = {names[k] for k in self._numeric if k < len(names) and kind(names[k]) == WORD}
        is_set_apart = index + 1 < len(self._rows) and self._rows[index + 1].line > row.line + 1
        # Of two rows of words the upper is the header, unless it could well be a title.
        could_be_title = (
            len(row.cells) > 1 or row.cells[0].endswith(":")
            if self._delimiter == " "
            else len(self._numeric) == self._width == 2
        )
        return _Rank(
            words=len(words),
            is_unmarked=not row.is_marked,
            is_not_units=not self._is_units(index),
            is_full=all(names[k] for k in self._filled[1:] if k < len(names)),
            adjoins_next=not is_set_apart,
            has_no_number=NUMBER not in self._kinds[index],
            is_one_word=self._width == 1 and not could_be_title,
            place=index if could_be_title or row.is_marked else -index,
        )

    def _is_numbered_header(self, index: int) -> bool | None:
        """pandas names columns 0, 1, 2, and people name them by years. None if the row is plainly data."""
        cells = [cell.strip() for cell in self._rows[index].cells[: self._width]]
        below = [self._rows[k].cells for k in self._typical if k > index]
        years = _rising([cells[k] for k in self._numeric if cells[k]])
        if below and len(years) > 1 and years[0] in _YEARS and years[-1] in _YEARS:
            next_row = _rising([below[0][k] for k in self._numeric])
            return None if next_row and next_row[0] in _YEARS else True
        if self._is_corner(index) and (self._has_row_names() or _is_scale(cells[1:])):
            return True
        if len(cells) > 2 and cells == [str(k + 1) for k in range(len(cells))]:
            return True if below and not any(is_whole(cell) for row in below for cell in row) else None
        has_index = len(cells) > 1 and not cells[0]
        if not below or cells[has_index:] != [str(k) for k in range(len(cells) - has_index)]:
            return None
        if has_index or len(cells) > 3 or len(self._numeric) < len(cells):
            return True
        if len(cells) == 3:
            return not all(is_whole(cell) for row in below for cell in row[:3])
        column = [row[0] for row in below]
        return not any(map(is_whole, column)) and not _is_scale(["0", *column])

    def _names(self, index: int) -> list[str]:
        row = self._rows[index]
        names = names_in(row, self._delimiter, self._width)
        if not self._delimiter:
            return names + [""] * (self._width - len(names))
        if len(names) == self._width - 1 and not row.is_marked and self._has_row_names():
            return ["", *names]  # R writes no cell above them
        return names

    def _is_corner(self, index: int) -> bool:
        """Whether its one empty cell is the first, over a column that has none, as over the names of rows."""
        kinds, below = self._kinds[index][: self._width], [k for k in self._typical if k > index]
        is_bare = len(kinds) > 2 and not self._rows[index].cells[0].strip() and BLANK not in kinds[1:]
        return is_bare and bool(below) and all(self._kinds[k][0] != BLANK for k in below)

    def _has_row_names(self) -> bool:
        cells = [cell for k in self._typical if (cell := self._rows[k].cells[0].strip())]
        return len(set(cells)) == len(cells) and (0 not in self._numeric or all(map(is_whole, cells)))

    def _full_names(self, index: int) -> list[str]:
        names = self._names(index)
        names += [""] * (self._width - len(names))
        above = self._names(index - 1) if index and self._delimiter != " " else []
        return under_headings(names, above) if sum(map(bool, above)) > 1 else names


def _rising(cells: list[str]) -> list[int]:
    """The cells as whole numbers if they rise, or else nothing."""
    numbers = [int(cell) for cell in cells] if all(map(is_whole, cells)) else []
    return numbers if all(a < b for a, b in pairwise(numbers)) else []


def _is_scale(cells: list[str]) -> bool:
    """Whether they are three or more numbers in about even steps."""
    steps = np.diff([value(cell, "," if "," in cell else ".") or 0 for cell in cells])
    return len(steps) > 1 and bool(steps[0]) and bool(np.allclose(steps, steps[0], rtol=0.25, atol=0))
