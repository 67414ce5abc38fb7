"""Which rows of a table are its title, its header, its data and its remarks."""

from collections import Counter
from collections.abc import Iterator

from priorscope import InputError
from priorscope_app.io import numerals
from priorscope_app.io.tables.cells import Row
from priorscope_app.scene.phrases import counted, listed

_TOTALS = ("total", "totals", "sum", "grand total", "mean", "average")


def first_data_row(head: list[Row]) -> tuple[int, int]:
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
        if index == 0 and _is_numbered_header(cells):
            continue
        numbers = sum(k < len(row) and row[k] for k in numeric)
        blanks = sum(k >= len(cells) or cells[k].strip().lower() in numerals.MISSING for k in numeric)
        has_no_words = numbers > 0 and numbers + blanks == len(numeric)
        could_be_title = index == 0 and len(cells) != width and len(head) > 1
        # The first row needs a clearer majority: a header may name a column by a year or a dose.
        is_mostly_numbers = 2 * numbers > len(numeric) + (index == 0)
        if (has_no_words and not could_be_title) or is_mostly_numbers:
            return index, width
    return flags.index(with_numbers[0]), width


def _is_numbered_header(cells: list[str]) -> bool:
    """pandas names unnamed columns 0, 1, 2 and leaves the index without a name."""
    return len(cells) > 1 and [cell.strip() for cell in cells] == ["", *map(str, range(len(cells) - 1))]


def header(above: list[Row], width: int, delimiter: str) -> tuple[list[str], list[str]]:
    """The names in the first full row above the numbers, and notes. Rows before it are a title."""
    for index, (_, cells) in enumerate(above):
        names = _names(cells, delimiter)
        is_last = index == len(above) - 1
        is_full = len(names) >= width > 1 and sum(map(bool, names)) >= max(width - 1, 2)
        # R writes no cell above the names of the rows.
        is_partial = len(names) == width - 1 > 0 or any(names[1:]) or width == 1
        # Between spaces any sentence is a full row, so there only the last one counts.
        if (is_last and (is_full or is_partial)) or (is_full and delimiter != " "):
            if delimiter == " " and len(names) > width:
                raise InputError(
                    f"the header has {len(names)} words but the rows have {width} values; "
                    "put quotes around names with spaces"
                )
            skipped = [str(line) for line, _ in above[index + 1 :]]
            notes = [f"Left out line {listed(skipped)}, between the header and the numbers."] * bool(skipped)
            return [""] * (width - len(names)) + names, notes
    return [""] * width, []


def _names(cells: list[str], delimiter: str) -> list[str]:
    """Without the # that numpy.savetxt puts before a header. A column may be named # itself."""
    first, *rest = (" ".join(cell.split()) for cell in cells)
    if not first.startswith("#") or (first == "#" and delimiter != " "):
        return [first, *rest]
    first = first.lstrip("# ")
    return [first, *rest] if first else rest


def body(rows: Iterator[Row], width: int, notes: list[str]) -> Iterator[Row]:
    """The observations, each with `width` cells. Remarks among them are added to `notes`."""
    remarks = []
    for line, cells in rows:
        first = cells[0].strip().lower()
        if first.rstrip(":") in _TOTALS:
            raise InputError(f"line {line} is a row of totals, not an observation; remove it")
        if _is_remark(first, cells, width):
            remarks.append(str(line))
        elif len(cells) == width:
            yield line, cells
        elif any(map(str.strip, cells[width:])):
            raise InputError(f"line {line} has {len(cells)} values, but the table has {width} columns")
        else:
            yield line, (cells + [""] * width)[:width]
    if remarks:
        notes.append(f"Left out {counted(len(remarks), 'line')} of remarks: {listed(remarks)}.")


def _is_remark(first: str, cells: list[str], width: int) -> bool:
    """A comment after #, or words alone in the first cell, such as the source under a table."""
    if first in numerals.MISSING:
        return False
    if first.startswith("#") and not any(map(numerals.looks_numeric, cells[1:2])):
        return True
    if width == 1 or (len(cells) == width and cells[-1]):
        return False
    return not any(map(str.strip, cells[1:])) and not numerals.looks_numeric(first)
