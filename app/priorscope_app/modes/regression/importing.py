"""A regression, and its prior covariance, from tables."""

from collections.abc import Sequence

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, covariance_factor
from priorscope_app.io.importing import Imported
from priorscope_app.io.tables.table import Table
from priorscope_app.modes.regression.coding import held_out, indicators, is_split
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.phrases import counted, listed, without_options
from priorscope_app.scene.problems import Matrix, as_matrix
from priorscope_app.scene.scene import regression_scene

MOST_FEATURES = 20_000


def covariance_from(table: Table, features: Sequence[str]) -> Matrix:
    """If its header names the features, the matrix may be in any order."""
    names = table.numeric if len(table.numeric) == len(features) else table.measured
    values, _ = table.complete_rows(names)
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


def usual_features(table: Table) -> list[str]:
    """Numbers and categories, but neither identifiers nor a split into training and test rows."""
    return [
        each.name
        for each in table.columns
        if (each.is_numeric or each.is_category) and each.name not in table.identifiers and not is_split(each)
    ]


def regression_from(
    table: Table, target: str, features: Sequence[str] = (), hold_out: str | None = None
) -> Imported:
    """With no features named, the usual ones are used. `hold_out` is COLUMN or COLUMN=VALUE."""
    target = table.column(target).name
    splitter, label, is_held = (
        held_out(table, hold_out) if hold_out else (None, None, np.zeros(len(table.lines), bool))
    )
    taken = [target, *([splitter.name] if splitter else [])]
    used = [table.column(x).name for x in features or [x for x in usual_features(table) if x not in taken]]
    notes = [*table.notes_for([target, *used]), *_left_out(table, [*taken, *used])]
    if not used:
        raise ps.InputError(" ".join(["a regression needs at least one feature.", *notes]))
    complete, missing = table.complete([target, *used])
    if not (fitted := complete & ~is_held).any():
        raise ps.InputError(f"{label} holds out every complete row")

    columns: dict[str, dict[str, Array]] = {}
    codings, chosen = [], set(used)
    for column in table.columns:
        if column.levels and column.name in chosen:
            columns[column.name], coding = indicators(column, fitted)
            codings.append(coding)
        elif column.name == target:
            columns[target] = {target: table.numbers(target)}
        elif column.is_numeric and not column.flaw and column is not splitter:
            columns[column.name] = {column.name: column.values}  # so that the window can put it back
    names = tuple(name for each in used for name in columns[each])
    if len(names) > MOST_FEATURES:
        raise ps.InputError(f"a regression may have at most {MOST_FEATURES:,} features")
    notes += [f"Coded as 0 and 1: {listed(codings, 20)}."] * bool(codings)
    stored = {name: values for each in columns.values() for name, values in each.items()}
    if label:
        stored[label] = is_held.astype(float)
        notes.append(f"Held out {counted(int(is_held.sum()), 'row')} with {label}.")
    data = Dataset(tuple(stored), np.column_stack(list(stored.values())))
    design = Design(data, target, names, held_out=label)
    if untested := int(np.sum(is_held & complete)) - len(design.test_rows):
        notes.append(f"The error leaves out {untested:,} of them, whose category no fitted row has.")
    return Imported(
        regression_scene(Study(design, notes=tuple(map(without_options, notes)))), [*notes, *missing]
    )


def _left_out(table: Table, used: Sequence[str]) -> list[str]:
    """Notes on the columns that are neither used nor usual."""
    passed = set(usual_features(table)).union(used)
    reasons: dict[str, list[str]] = {}
    for column in (each for each in table.columns if each.name not in passed):
        if column.name in table.identifiers:
            reason = "as row numbers or identifiers; they can be chosen as features (--features)"
        elif is_split(column):
            reason = f"as a split of the rows; to test on one part, hold it out (--hold-out {column.name})"
        else:
            reason = "as free text or dates" if len(column.levels) > 1 else "as empty or constant"
        reasons.setdefault(reason, []).append(column.name)
    return [f"Left out {listed(names)}, {reason}." for reason, names in reasons.items()]
