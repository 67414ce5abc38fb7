"""Delimited text, cut into rows."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from priorscope import InputError
from priorscope.progress import checkpoint
from priorscope_app.io.numerals import DecimalMark, looks_numeric
from priorscope_app.io.tables.cells import COMMENT_MARK, Row

if TYPE_CHECKING:
    from pandas import DataFrame

_DELIMITERS = "\t;,| "
_WIDE = 1000  # columns, from which pandas's chunks of a few rows cost more memory than they save
_SAMPLE_LINES = 120
_SAMPLE_LETTERS = 10_000
_WRAPPING = re.compile(r"sep=.$|```|\x1a")  # as Excel, chat programs and DOS add it
_USUAL_GAPS = ["", "NA", "NaN", "nan", "N/A", "?", "."]


@dataclass(frozen=True)
class Text:
    utf8: bytes
    path: Path | None = None
    """A file that holds just these bytes."""

    @cached_property
    def delimiter(self) -> str:
        """A space stands for any run of spaces and tabs."""
        sample = self._sample()
        scores = {each: _score(sample, each) for each in _DELIMITERS}
        # A title can pass for a header by chance, so a header counts only if most of the numbers survive.
        most = max(amount for _, amount in scores.values())
        best = max(scores, key=lambda each: (scores[each][0] and scores[each][1] > most / 2, scores[each][1]))
        if best != "," or scores[","] != (False, scores[" "][1]) or any(x.count(",") > 1 for x in sample):
            return best
        if looks_numeric(sample[0]):
            raise InputError(
                f"{sample[0].strip()[:40]!r} could be two whole numbers or one with a decimal comma; "
                "add a header line"
            )
        return " "

    def rows(self) -> Iterator[Row]:
        """Those that are not empty."""
        record: list[str] = []
        source = io.BytesIO(self.utf8)

        def lines() -> Iterator[str]:
            for number, line in enumerate(io.TextIOWrapper(source, "utf-8"), 1):
                if number % 2000 == 0:
                    checkpoint(source.tell() / len(self.utf8))
                record.append(line)
                yield line

        line = 1
        try:
            for cells in _split(lines(), self.delimiter):
                if len(record) > 1 or (cells and "\n" in cells[-1]):
                    _check_quotes(record, len(cells), self.delimiter)
                if any(map(str.strip, cells)) and not _WRAPPING.match(record[0]):
                    yield Row(line, cells)
                line += len(record)
                record.clear()
        except csv.Error:
            cause = "opens a quote that is not closed" if '"' in record[0] else "is too long for a table"
            raise InputError(f"line {line} {cause}") from None

    def frame(self, line: int, numeric: Sequence[int], width: int, mark: DecimalMark) -> "DataFrame | None":
        """From this line on, ten times as fast as by `rows`. None if pandas cannot split the lines."""
        import pandas as pd

        # Given a path, pandas reads on several threads. But it would miscount the lines of a title.
        path = self.path if line <= 2 else None
        source = io.BytesIO(self.utf8)
        source.seek(sum(len(each.encode()) for each in islice(self._lines(), line - 1)))
        gaps: dict[Any, list[str]] = dict.fromkeys(numeric, _USUAL_GAPS)
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                path or source,
                skiprows=line - 1 if path else 0,
                compression=None,
                sep=r"\s+" if self.delimiter == " " else self.delimiter,
                header=None,
                dtype={k: object for k in range(width) if k not in gaps} or None,
                decimal=mark,
                na_values=gaps,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=width < _WIDE,
            )
        return None

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")

    def _sample(self) -> list[str]:
        """The first lines. Of the comments only the last before them counts, which may be the header."""
        comment: list[str] = []
        lines: list[str] = []
        for line in filter(str.strip, self._lines()):
            if not (COMMENT_MARK.match(line) or _WRAPPING.match(line)):
                lines.append(line)
            elif not (lines or _WRAPPING.match(line)):
                comment = [COMMENT_MARK.sub("", line, count=1)]
            if len(lines) > _SAMPLE_LINES or (len(lines) > 9 and len(lines) * len(line) > _SAMPLE_LETTERS):
                break
        return comment + lines


def _split(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _check_quotes(record: list[str], width: int, delimiter: str) -> None:
    """A quoted cell may run over lines, but it must end properly and must not swallow whole rows."""
    list(_split(record, delimiter, strict=True))
    if all(line.count(delimiter) == width - 1 > 0 for line in record):
        raise csv.Error


def _score(sample: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter cuts a header to fit the rows, and how much of the text it makes numbers."""
    if delimiter != " " and not any(delimiter in line for line in sample):
        return False, -1
    # Line by line, so that a stray quote spoils only its own.
    rows = [next(_split([line[: csv.field_size_limit() - 1]], delimiter)) for line in sample]
    numeric = [sum(len(cell.strip()) + 1 for cell in cells if looks_numeric(cell)) for cells in rows]
    widths = Counter(len(cells) for cells, amount in zip(rows, numeric, strict=True) if amount)
    if not widths or (delimiter != " " and max(widths) == 1):
        return False, -(delimiter != " ")
    [(width, _)] = widths.most_common(1)
    first = next(k for k, amount in enumerate(numeric) if amount and len(rows[k]) == width)
    leaves_others = delimiter == " " and any(cell.endswith((",", ";", "|")) for cell in rows[first])
    return first > 0 and len(rows[first - 1]) == width > 1 and not leaves_others, sum(numeric)
