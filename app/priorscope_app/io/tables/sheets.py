"""The sheet of a file that is to be read: its text, a sheet of its workbook, or its arrays."""

import gzip
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array
from priorscope.progress import Cancelled, checkpoint
from priorscope.scene_file import read_bounded
from priorscope_app.io.numerals import looks_numeric
from priorscope_app.io.tables.cells import Row
from priorscope_app.io.tables.text import Text
from priorscope_app.scene.phrases import listed

LARGEST_FILE = 256 * 2**20
_MOST_CELLS = 12_000_000
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password; save it as .xlsx or CSV",
    b"MATLAB 7.3": "in MATLAB's format 7.3; save it with -v7",
    b"\x89HDF": "in the HDF5 format; save the table as CSV",
    b"PAR1": "in the Parquet format; save the table as CSV",
    b"%PDF": "a PDF; save the table as CSV",
}
_MATLAB_NUMBERS = ("double", "single", "logical", "int", "uint")


@dataclass(frozen=True)
class Worksheet:
    """Formulas give their stored values, and a percentage is read as it is shown."""

    sheet: Any
    delimiter = ""

    def rows(self) -> Iterator[Row]:
        with _reading(".xlsx workbook"):
            self.sheet.reset_dimensions()
            for line, cells in enumerate(self.sheet.iter_rows(), 1):
                checkpoint()
                if any(map(str.strip, shown := [_shown(cell) for cell in cells])):
                    yield Row(line, shown)


@dataclass(frozen=True)
class Arrays:
    columns: list[tuple[str, Array]]

    def rows(self) -> Iterator[Row]:
        for line, values in enumerate(zip(*(values for _, values in self.columns), strict=True), 1):
            yield Row(line, [f"{value:g}" for value in values])


@dataclass(frozen=True)
class Sheet:
    content: Text | Worksheet | Arrays
    name: str = ""
    choices: Sequence[str] = ()
    """The file's sheets or variables."""
    notes: Sequence[str] = ()


def read_sheet(path: Path, name: str | None = None) -> Sheet:
    content = read_bounded(path, LARGEST_FILE)
    if is_packed := content.startswith(b"\x1f\x8b"):
        with _reading(".gz file"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_FILE + 1)
        _check_unpacked(len(content), LARGEST_FILE)
    for signature, cause in _FOREIGN.items():
        if content.startswith(signature):
            raise InputError(f"the file is {cause}")
    if content.startswith(b"PK\x03\x04"):
        return _archive(content, name)
    if content.startswith(b"MATLAB 5.0"):
        return _variables(_matlab(content), name)
    if name:
        raise InputError("only a workbook, a .mat or an .npz file has sheets to choose from")
    if content.startswith(b"\x93NUMPY"):
        with _reading(".npy file of numbers"):
            return _variables({"": np.load(io.BytesIO(content), allow_pickle=False)}, None)
    return _text(content, path.absolute() if path.is_file() and not is_packed else None)


def _text(content: bytes, path: Path | None) -> Sheet:
    if content.isascii() and b"\0" not in content:
        return Sheet(Text(content, path))  # decoding a large file would take a third as long as parsing it
    from bs4 import UnicodeDammit

    # By its byte-order mark, or else the first of these that fits. Statistical detectors misread short files.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise InputError("not a table: the file is binary, or UTF-16 text without its byte-order mark")
    is_unicode = (decoded.original_encoding or "utf").startswith("utf")
    note = "The text was read as Western European. If names look wrong, save the file as UTF-8."
    return Sheet(Text(text.encode()), notes=[] if is_unicode else [note])


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, Cancelled):
        raise
    except Exception as error:  # these libraries pass on whatever their parsers raise
        is_pickle = "pickle" in str(error)
        cause = "it holds Python objects, and loading them could run code" if is_pickle else "it is damaged"
        raise InputError(f"not a readable {what}: {cause}") from None


def _check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"the file unpacks to more than the limit of {limit // 2**20} MB")


def _archive(content: bytes, name: str | None) -> Sheet:
    with _reading(".xlsx workbook or .npz file"):
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        _check_unpacked(sum(each.file_size for each in members), 4 * LARGEST_FILE)
        if all(each.filename.endswith(".npy") for each in members):
            return _variables(dict(np.load(io.BytesIO(content), allow_pickle=False)), name)
        if not any(each.filename.startswith("xl/") and "workbook.xml" in each.filename for each in members):
            raise InputError("the file is an archive, or another program's workbook; save it as .xlsx or CSV")
        return _workbook(content, name)


def _workbook(content: bytes, name: str | None) -> Sheet:
    """Unless one is named: the sheet that was open or, if that is a mere cover, the first with a table."""
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {each.title: Worksheet(each) for each in book.worksheets}

    def promise(title: str) -> tuple[int, bool]:
        rows = sum(any(map(looks_numeric, row.cells)) for row in islice(sheets[title].rows(), 100))
        return min(rows, 4), title == book.active.title

    chosen = _named(name, list(sheets)) if name else max(sheets, key=promise)
    note = f"Read the sheet {chosen}, of {listed(list(sheets))}; another can be named (--sheet)."
    return Sheet(sheets[chosen], chosen, list(sheets), [note] * (len(sheets) > 1 and not name))


def _shown(cell: Any) -> str:
    if type(cell.value) in (int, float) and cell.number_format.endswith("%"):
        return f"{100 * cell.value:.15g}%"
    return "" if cell.value is None else str(cell.value)


def _named(name: str, choices: list[str]) -> str:
    """By its name or, failing that, by its place."""
    known = {str(place): each for place, each in enumerate(choices, 1)}
    known |= {each.strip().casefold(): each for each in choices} | {each: each for each in choices}
    if found := known.get(name) or known.get(name.strip().casefold()):
        return found
    raise InputError(f"no sheet is named {name!r}; there are {listed(choices)}")


def _matlab(content: bytes) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    file: Any = io.BytesIO(content)  # SciPy's stubs admit only paths
    with _reading(".mat file"):
        found = whosmat(file)
        shapes = {name: shape for name, shape, held in found if held.startswith(_MATLAB_NUMBERS)}
        check_size(sum(np.prod(shape, dtype=float) for shape in shapes.values()))
        loaded: dict[str, Any] = dict(loadmat(file, variable_names=list(shapes)))
        return {name: loaded[name] for name in shapes}


def _variables(stored: dict[str, Any], name: str | None) -> Sheet:
    """Unless one is named: the largest array, and beside it all others with as many rows."""
    arrays = {key: np.squeeze(each) for key, each in stored.items()}
    arrays |= {field: each[field] for each in arrays.values() for field in each.dtype.names or ()}
    usable = {
        key: each
        for key, each in arrays.items()
        if each.dtype.kind in "biuf" and each.ndim in (1, 2) and each.size
    }
    if not usable:
        raise InputError(
            "the file holds no vector or matrix of real numbers (structs and cells are not read)"
        )
    rows = len(max(usable.values(), key=np.size))
    used = [_named(name, list(usable))] if name else [key for key in usable if len(usable[key]) == rows]
    check_size(sum(usable[key].size for key in used))
    columns = [
        (f"{key} {place}" if key and usable[key].ndim > 1 else key, values.astype(float))
        for key in used
        for place, values in enumerate(np.atleast_2d(usable[key].T), 1)
    ]
    note = f"Read {listed(used)}, of {listed(list(usable))}; another can be named (--sheet)."
    notes = [note] * (len(used) < len(usable) and not name)
    return Sheet(Arrays(columns), used[0] if name else "", list(usable), notes)


def check_size(cells: float) -> None:
    if cells > _MOST_CELLS:
        raise InputError(f"the table has more than the limit of {_MOST_CELLS:,} cells")
