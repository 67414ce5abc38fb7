"""A table's columns as a regression's: categories as indicators, and which rows are held out."""

import re

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array, Mask
from priorscope_app.io.tables.columns import Column
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.phrases import listed

_MOST_LEVELS = 500
_MOST_PARTS = 10
_TRAINING = re.compile(r"(is|in)?[ ._]?(train(ing)?|learn(ing)?)([ ._]?set)?", re.IGNORECASE)
_TESTING = re.compile(
    r"(is|in)?[ ._]?(test(ing)?|valid(ation)?|h[eo]ld[ ._-]?out)([ ._]?set)?", re.IGNORECASE
)


def indicators(column: Column, fitted: Mask) -> tuple[dict[str, Array], str]:
    """One for each level but the first, the base, among the rows that are fitted; and words that say so."""
    name, levels = column.name, column.levels
    if column.is_logical:
        return {name: column.values}, f"{name} ({levels[1]} against {levels[0]})"
    base, *others = np.unique(column.values[fitted]).astype(int).tolist()
    if len(others) > _MOST_LEVELS:
        raise InputError(f"column {name!r} has more than the limit of {_MOST_LEVELS} categories")
    # No coefficient speaks for a level that was not fitted, so its rows count as missing.
    unknown = np.where(np.isin(column.values, [base, *others]), 0, np.nan)
    coded = {f"{name}: {levels[code]}": (column.values == code) + unknown for code in others}
    return coded, f"{name} (against {levels[base]})"


def is_split(column: Column) -> bool:
    """Whether its words mark rows for training or testing, so that it is no feature."""
    if column.is_logical:
        return bool(
            _TRAINING.fullmatch(column.name) or (_TESTING.fullmatch(column.name) and column.name != "test")
        )
    return len(column.levels) < _MOST_PARTS and all(
        any(map(pattern.fullmatch, column.levels)) for pattern in (_TRAINING, _TESTING)
    )


def parts(column: Column) -> dict[str, Mask]:
    """The sets of rows that it could hold out, each named COLUMN=VALUE."""
    if column.flaw or len(np.unique(column.values[:1000])) > _MOST_PARTS:
        return {}
    codes = np.unique(column.values[~np.isnan(column.values)])
    rows = (column.values == code for code in codes) if 1 < len(codes) <= _MOST_PARTS else ()
    return {f"{column.name}={column.shown(int(each.argmax()))}": each for each in rows}


def held_out(table: Table, request: str) -> tuple[Column, str, Mask]:
    """For COLUMN=VALUE those rows. For COLUMN alone the true ones, unless it marks the rows for training."""
    is_whole_name = any(each.name == request for each in table.columns)
    name, _, value = (request, "", "") if is_whole_name or "=" not in request else request.partition("=")
    column = table.column(name)
    offered = parts(column)
    labels, values = list(offered), [label[len(column.name) + 1 :] for label in offered]
    if value:
        found = [k for k, each in enumerate(values) if each.casefold() == value.strip().casefold()]
    elif column.is_logical or values == ["0", "1"]:
        found = [0 if _TRAINING.fullmatch(column.name) else 1]
    else:
        found = [k for k, each in enumerate(values) if not _TRAINING.fullmatch(each)] * is_split(column)
    if not offered:
        raise InputError(f"column {column.name!r} cannot hold rows out: it needs 2 to {_MOST_PARTS} values")
    if not found:
        raise InputError(f"say which rows to hold out: {listed(labels)}")
    rows = np.any([offered[labels[k]] for k in found], axis=0)
    return column, f"{column.name}={' or '.join(values[k] for k in found)}", rows
