"""The rows under a table's header: observations, remarks, and rows that are neither."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from priorscope import InputError
from priorscope.arrays import Array, Indices
from priorscope_app.io.numerals import DecimalMark
from priorscope_app.io.tables.cells import BLANK, COMMENT_MARK, NUMBER, WORD, Row, kind
from priorscope_app.io.tables.columns import Column
from priorscope_app.io.tables.header import Layout
from priorscope_app.io.tables.sheets import check_size
from priorscope_app.io.tables.text import Text
from priorscope_app.scene.phrases import counted, listed

Cells = NDArray[Any] | list[str]
"""One column, as numbers or as text."""

_CHUNK = 4000
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum):?", re.IGNORECASE)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(mean|average):?", re.IGNORECASE)


class Body(NamedTuple):
    columns: Sequence[Cells]
    lines: Indices
    notes: Sequence[str] = ()


def plain(text: Text, line: int, layout: Layout, mark: DecimalMark) -> Body | None:
    """What `careful` would give from this line on, but quickly. None if some line needs its care."""
    width = len(layout.names)
    frame = text.frame(line, layout.numeric, width, mark)
    if (
        frame is None
        or frame.shape[1] != width
        or any(frame[k].dtype.kind not in "if" for k in layout.numeric)
    ):
        return None
    check_size(frame.size)
    # Empty lines at the end came as rows of gaps.
    tail = text.utf8[-200:]
    frame = frame[: len(frame) - max(len(tail[len(tail.rstrip()) :].splitlines()) - 1, 0)]
    numbers = {k: frame[k].to_numpy(float) for k in layout.numeric}
    words = {k: frame[k].fillna("").tolist() for k in range(width) if k not in numbers}
    bare = np.arange(len(frame))  # the rows without a number, which may be remarks
    for values in numbers.values():
        bare = bare[np.isnan(values[bare])]
    has_comments = any(map(COMMENT_MARK.match, set(words.get(0, ()))))
    has_long_cells = any(re.search("[\r\n]", "".join(set(each))) for each in words.values())
    has_short_rows = text.delimiter == " " and (frame[width - 1].isna() | (frame[width - 1] == "")).any()
    if len(bare) or has_comments or has_long_cells or has_short_rows:
        return None
    columns: dict[int, Cells] = {**numbers, **words}
    return Body([columns[k] for k in range(width)], np.arange(line, line + len(frame)))


def careful(rows: Iterator[Row], layout: Layout, delimiter: str) -> Body:
    remarks: list[str] = []
    observations = _observations(rows, layout, delimiter, remarks)
    lines, blocks = [], []
    while chunk := list(islice(observations, _CHUNK)):
        lines += [row.line for row in chunk]
        check_size(len(lines) * len(layout.names))
        blocks.append(
            np.array([row.cells for row in chunk], "T")
        )  # a quarter of the memory of Python's strings
    if not lines:
        raise InputError("found no rows of numbers")
    note = f"Left out {counted(len(remarks), 'line')} of remarks: {listed(remarks)}."
    return Body(list(np.concatenate(blocks).T), np.array(lines), [note] * bool(remarks))


def listed_cells(cells: Cells) -> Array | list[str]:
    return cells if isinstance(cells, list) or cells.dtype == float else list(cells.tolist())


def _observations(rows: Iterator[Row], layout: Layout, delimiter: str, remarks: list[str]) -> Iterator[Row]:
    """Each with one cell for each column. The lines of remarks among them are added to `remarks`."""
    width = len(layout.names)
    for row in rows:
        line, cells = row
        if 0 in layout.numeric and width > 1 and _SUMMARY.fullmatch(cells[0].strip()):
            raise _totals(line)
        if _is_remark(row, layout, delimiter):
            remarks.append(str(line))
        elif len(cells) == width:
            yield row
        elif delimiter == " " and width == 1 and any(kind(cell) != NUMBER for cell in cells):
            yield Row(line, [" ".join(cells)])
        elif row.length > width or delimiter == " ":
            raise InputError(
                f"line {line} has {counted(len(cells), 'value')}, but the table has "
                f"{counted(width, 'column')}{_advice(row, layout, delimiter)}"
            )
        else:
            yield Row(line, (cells + [""] * width)[:width])


def _advice(row: Row, layout: Layout, delimiter: str) -> str:
    has_words = WORD in map(kind, row.cells)
    if delimiter == " " and has_words:
        return "; between spaces, a name with spaces needs quotes, and a missing value needs NA"
    if not layout.header_line and not has_words:
        return "; if this is one list wrapped over several lines, put each value on its own line"
    return "; between spaces, a missing value needs NA" * (
        delimiter == " " and row.length < len(layout.names)
    )


def _is_remark(row: Row, layout: Layout, delimiter: str) -> bool:
    """A comment, or words with no number beside them, such as the source under a table."""
    cells, width = row.cells, len(layout.names)
    if row.is_marked:
        return 0 in layout.numeric or len(cells) != width or kind(cells[layout.numeric[0]]) != NUMBER
    if len(cells) == width > 1 and cells[-1] and delimiter != " ":
        return False
    if kind(cells[0]) != WORD or _TOTAL.fullmatch(cells[0].strip()):
        return False
    if width == 1 or (len(cells) == width and delimiter == " "):
        return len(cells) > 1 and cells[0].endswith(":") and kind(cells[1]) == WORD
    if delimiter == " ":
        return cells[0].endswith(":") or not {kind(cell) for cell in cells} - {WORD, BLANK}
    return row.length == 1 or (len(cells) != width and all(kind(cell) == WORD for cell in cells))


def refuse_totals(columns: list[Column], lines: Indices) -> None:
    """Known by its label or, in the last row, by its sums. "Average" may be a grade, but then it recurs."""
    first, rows = columns[0], []
    for code, level in enumerate(first.levels):
        if _TOTAL.fullmatch(level) or (_SUMMARY.fullmatch(level) and not first.is_category):
            rows.append(int(np.argmax(first.values == code)))
    summed = [each.values for each in columns if each.is_numeric and not np.isnan(each.values[-1])]
    is_labelled = 0 < len(summed) < len(columns) and len(lines) > (3 if len(summed) > 1 else 8)
    if is_labelled and all(
        np.isclose(np.nansum(each[:-1]), each[-1], 1e-9, 0) and each[-1] for each in summed
    ):
        rows.append(-1)
    if rows:
        raise _totals(lines[rows[0]])


def _totals(line: int) -> InputError:
    return InputError(f"line {line} is a row of totals, not an observation; remove it")
