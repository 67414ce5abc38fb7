"""A regression, and its prior covariance, from tables."""

from collections.abc import Sequence

import numpy as np

import priorscope as ps
from priorscope.arrays import covariance_factor
from priorscope_app.io.importing import Imported
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.problems import Matrix, as_matrix
from priorscope_app.scene.scene import regression_scene

MOST_FEATURES = 20_000


def covariance_from(table: Table, features: Sequence[str]) -> Matrix:
    """If its header names the features, the matrix may be in any order."""
    values, _ = table.complete_rows(names := table.numeric)
    if values.shape != (len(features), len(features)) or len(values) != len(table.lines):
        raise ps.InputError(
            f"the covariance must be {len(features)} × {len(features)} with no gaps, "
            f"but is {len(table.lines)} × {len(names)}"
        )
    if names[0] != "column 1" and not names[0].isdigit() and not names[0].startswith("column "):
        order = [names.index(table.column(name).name) for name in features]
        values = values[np.ix_(order, order)]
    covariance_factor("the covariance", values)
    return as_matrix(values)


def regression_from(table: Table, target: str, features: Sequence[str] = ()) -> Imported:
    """With no features named, all other columns of numbers are used."""
    target = table.column(target).name
    used = [
        table.column(name).name for name in features or [each for each in table.numeric if each != target]
    ]
    if len(used) > MOST_FEATURES:
        raise ps.InputError(f"a regression may have at most {MOST_FEATURES:,} features")
    _, notes = table.complete_rows([target, *used])
    usable = {each.name: each for each in table.columns if each.is_numeric and not each.flaw}
    data = Dataset(tuple(usable), np.column_stack([each.values for each in usable.values()]))
    return Imported(
        regression_scene(Study(Design(data, target, tuple(used)), notes=tuple(table.notes))), notes
    )
