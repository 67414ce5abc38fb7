"""Reading a clean CSV, as the command line and the import dialog do, against pandas.read_csv."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from priorscope_app.io.tables.table import read_table
from timing import side_by_side, table

ROWS, COLUMNS = 100_000, 50


def rows():
    rng = np.random.default_rng()
    numbers = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS))).add_prefix("x")
    mixed = numbers.mask(rng.random(numbers.shape) < 0.01).assign(x1=rng.choice(["low", "high"], ROWS))
    for name, frame, digits in (
        ("4 decimals", numbers, "%.4f"),
        ("8 digits", numbers, "%.8g"),
        ("All digits", numbers, None),
        ("8 digits, a category and gaps", mixed, "%.8g"),
    ):
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder, "table.csv"), index=False, float_format=digits)
            rival, ours = side_by_side(partial(pd.read_csv, path), partial(read_table, path))
        yield name, rival, ours, ours / rival


def main():
    table(f"Reading {ROWS:,} × {COLUMNS}", ["Cells", "pandas ms", "Ours ms", "Cost ratio"], rows())


if __name__ == "__main__":
    main()
