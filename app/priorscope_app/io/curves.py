"""A density or a rule from a table of points, which may hold several curves."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, Mask
from priorscope_app.io.importing import Imported, modest_noise, scene_for
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.phrases import counted, listed
from priorscope_app.scene.scene import Question, Scene

_MOST_KNOTS = 20_000
_VALUE_NAMES = ("density", "pdf", "probability", "p(z)", "p(x)", "f(y)", "f(x)", "estimate")
# Of the peak. A hand that traces the axis strays this far below it.
_DEEPEST_DIP = 0.03
_FEWEST_POINTS = 3


class Curve(NamedTuple):
    columns: Sequence[str]
    rows: Mask | None = None
    """None for all of them."""


def argument_first(table: Table, argument: str) -> list[str]:
    """The numeric columns of a function's graph: as they stand, unless the header says otherwise."""

    def rank(name: str) -> int:
        if name.casefold() in (argument, "x"):
            return 0
        return 2 if name.casefold() in _VALUE_NAMES else 1

    return sorted(table.measured if len(table.measured) > 1 else table.numeric, key=rank)


def curves_in(table: Table, argument: str) -> dict[str, Curve]:
    """Side by side in pairs of columns, over one shared column, or one under another. Empty for one curve."""
    names = argument_first(table, argument)
    if len(names) == 2:
        return _stacked(table, names)
    pairs = list(zip(table.measured[::2], table.measured[1::2], strict=False))
    if len(names) % 2 == 0 and all(_is_monotone(table.numbers(first)) for first, _ in pairs):
        return {_shared_heading(*pair): Curve(pair) for pair in pairs}
    return {name: Curve([names[0], name]) for name in names[1:]}


def _is_monotone(values: Array) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _shared_heading(first: str, second: str) -> str:
    heading = first.rpartition(" ")[0]
    return heading if heading == second.rpartition(" ")[0] and heading not in ("", "column") else second


def _stacked(table: Table, names: list[str]) -> dict[str, Curve]:
    """Told apart by a column of labels, or by a return to the start. Pieces of one curve do not overlap."""
    z = table.numbers(names[0])
    labels = next((each for each in table.columns if each.is_category), None)
    if labels:
        groups = {level: labels.values == code for code, level in enumerate(labels.levels)}
    else:
        steps = np.diff(z) * (1 if np.sum(np.diff(z) > 0) >= len(z) // 2 else -1)
        starts = np.flatnonzero(steps < -0.5 * (np.nanmax(z) - np.nanmin(z))) + 1
        if np.sum(steps < 0) > len(starts) + len(z) // 20 or len(starts) > len(z) // _FEWEST_POINTS:
            return {}
        run = np.searchsorted(starts, np.arange(len(z)), "right")
        groups = {f"curve {k + 1}": run == k for k in range(len(starts) + 1)}
    parts = [z[rows & ~np.isnan(z)] for rows in groups.values()]
    if min(map(len, parts)) < _FEWEST_POINTS:
        return {}
    spans = sorted((each.min(), each.max()) for each in parts)
    overlap = any(later[0] < earlier[1] for earlier, later in pairwise(spans))
    return {name: Curve(names, rows) for name, rows in groups.items()} if overlap else {}


def points(table: Table, names: Sequence[str], argument: str) -> tuple[Array, Array, list[str]]:
    """In order, with their lines and notes. `names` are two columns, one of several curves, or none."""
    curves = {} if len(names) == 2 else curves_in(table, argument)
    curve = Curve(names or argument_first(table, argument))
    if curves:
        asked = [each for name, each in curves.items() if [name.casefold()] == [x.casefold() for x in names]]
        if not asked:
            raise ps.InputError(
                f"the table holds {counted(len(curves), 'curve')}: {listed(list(curves))}; "
                "choose one, or two columns (--column)"
            )
        curve = asked[0]
    if len(curve.columns) != 2:
        raise ps.InputError(f"a curve takes 2 columns; choose among {listed(table.numeric)}")
    values, notes = table.complete_rows(curve.columns)
    kept, _ = table.complete(curve.columns)
    values = np.column_stack([values, table.lines[kept]])
    values = values if curve.rows is None else values[curve.rows[kept]]
    if not 0 < len(values) <= _MOST_KNOTS:
        raise ps.InputError(f"a curve must have points, and at most {_MOST_KNOTS:,} of them")
    # A jump is two rows at one z, and their order says which side is which.
    values = values[::-1] if values[0, 0] > values[-1, 0] else values
    values = values[np.argsort(values[:, 0], kind="stable")]
    return values[:, :2], values[:, 2], notes


def density_points(table: Table, names: Sequence[str] = ()) -> tuple[Array, list[str]]:
    values, lines, notes = points(table, names, "z")
    density = values[:, 1]
    lowest = f"{density.min():g} on line {lines[density.argmin()]:.0f}"
    if density.min() < -_DEEPEST_DIP * density.max():
        raise ps.InputError(f"a density cannot be negative, and {lowest} is too deep for a slip in tracing")
    if dips := int(np.sum(density < 0)):
        notes.append(f"Clipped {counted(dips, 'value')} below zero to zero; the lowest was {lowest}.")
    return np.column_stack([values[:, 0], np.maximum(density, 0)]), notes


def from_density(table: Table, names: Sequence[str] = ()) -> Imported:
    values, notes = density_points(table, names)
    prior = ps.Drawn(z=values[:, 0], density=values[:, 1])
    return Imported(scene_for(prior, modest_noise(prior)), notes)


def from_rule(table: Table, names: Sequence[str], scene: Scene) -> Imported:
    """`scene` is a 1-D scene, whose gain and noise the rule is taken to be for."""
    values, _, notes = points(table, names, "y")
    return Imported(
        scene.with_view(question=Question(table=tuple((y, f) for y, f in values.tolist()))), notes
    )
