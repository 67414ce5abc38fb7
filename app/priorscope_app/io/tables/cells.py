"""A file as rows of text."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from priorscope import InputError
from priorscope.progress import Cancelled, checkpoint
from priorscope.scene_file import read_bounded
from priorscope_app.io.numerals import looks_numeric

LARGEST_FILE = 256 * 2**20
Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_DELIMITERS = "\t;,| "
_SAMPLE_LINES = 120


def read_rows(path: Path) -> tuple[Iterator[Row], str]:
    """The rows that are not empty, and the delimiter."""
    content = read_bounded(path, LARGEST_FILE)
    if content.startswith(b"PK\x03\x04"):
        return _filled(_workbook_rows(content)), ""
    from bs4 import UnicodeDammit

    # By its byte-order mark, or else the first of these that fits. Statistical detectors misread short files.
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("not a table: expected text, or an .xlsx workbook")
    return text_rows(text)


def text_rows(text: str) -> tuple[Iterator[Row], str]:
    lines = io.StringIO(text, newline=None).readlines()
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE_LINES))
    scores = {each: _score(sample, each) for each in _DELIMITERS}
    # A title can pass for a header by chance, so a header counts only if most of the numbers survive.
    most = max(amount for _, amount in scores.values())
    delimiter = max(
        scores, key=lambda each: (scores[each][0] and scores[each][1] > 0.7 * most, scores[each][1])
    )
    if (
        delimiter == ","
        and scores[","][1] == scores[" "][1]
        and not scores[","][0]
        and all(line.count(",") <= 1 for line in sample)
    ):
        if looks_numeric(sample[0]):
            raise InputError(
                f"{sample[0].strip()[:40]!r} could be two whole numbers or one with a decimal comma; "
                "add a header line"
            )
        delimiter = " "
    return _filled(_split(lines, delimiter)), delimiter


def _split(lines: list[str], delimiter: str) -> Iterator[Row]:
    prepared = (line.replace("\t", " ").strip() for line in lines) if delimiter == " " else lines
    reader = csv.reader(prepared, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if reader.line_num % 2000 == 0:
                checkpoint(reader.line_num / len(lines))
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _score(sample: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter cuts a header to fit the rows, and how much of the text it makes numbers."""
    rows = [cells for _, cells in _filled(_split(sample, delimiter))]
    numeric = [sum(len(cell.strip()) + 1 for cell in cells if looks_numeric(cell)) for cells in rows]
    widths = Counter(len(cells) for cells, amount in zip(rows, numeric, strict=True) if amount)
    if not widths or (delimiter != " " and max(widths) == 1):
        return False, -(delimiter != " ")
    first, width = next(k for k, amount in enumerate(numeric) if amount), widths.most_common(1)[0][0]
    return first > 0 and len(rows[first - 1]) == width > 1, sum(numeric)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return ((line, cells) for line, cells in rows if any(map(str.strip, cells)))


def _workbook_rows(content: bytes) -> Iterator[Row]:
    """Of the sheet that was open when the file was saved. Formulas give their stored values."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    try:
        if sum(each.file_size for each in ZipFile(io.BytesIO(content)).infolist()) > 4 * LARGEST_FILE:
            raise InputError("the workbook unpacks to more than the limit for a table")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheet = book.active
        expected = sheet.max_row or 1
        sheet.reset_dimensions()
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if line % 200 == 0:
                checkpoint(min(line / expected, 1))
            yield line, ["" if value is None else str(value) for value in values]
    except (InputError, Cancelled):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"not a readable .xlsx workbook ({type(error).__name__})") from None
