"""Priors from a table of samples, clean or noisy."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, Indices
from priorscope.learn import rounding_step
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.importing import Imported, modest_noise, scene_for, two_digits
from priorscope_app.io.kinds import refuse_other_kind
from priorscope_app.io.spreadsheets import POSTERIOR_COLUMNS, inert
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.phrases import listed
from priorscope_app.scene.problems import as_matrix
from priorscope_app.scene.scene import Scene

_ERROR = re.compile(
    r"(.*[ ._(])?(se[im]?|s\.e\.?|(std|st|standard)[ ._]*err(or)?s?)\)?|se[ ._(].*", re.IGNORECASE
)
_PERHAPS_ERROR = re.compile(
    r"(.*[ ._])?(s\.?d\.?|std|stdev|sigma|σ|err(or)?|uncertainty)|e_.*|yerr|dy", re.IGNORECASE
)
_VARIANCE = re.compile(r"vi|var|(sampling[ ._])?variance", re.IGNORECASE)


class Noisy(NamedTuple):
    """Samples, each with the standard deviation of its noise."""

    table: Table
    name: str
    kept: Indices
    values: Array
    stds: Array
    notes: list[str]


def sample_columns(table: Table) -> list[str]:
    """Those that are used unless the user names others. Samples never count 1, 2, 3 beside other numbers."""
    counters = [each.name for each in table.columns if each.counts_rows]
    return [name for name in table.measured if name not in counters] or table.measured or table.numeric


def noise_column(table: Table) -> str | None:
    """The column that its name shows to hold standard errors. Beside one other column, a hint is enough."""
    names = sample_columns(table)
    patterns = (_ERROR, _VARIANCE, _PERHAPS_ERROR) if len(names) == 2 else (_ERROR,) * (len(names) > 2)
    found = [name for name in names if any(pattern.fullmatch(name) for pattern in patterns)]
    return found[0] if len(found) == 1 and not (table.numbers(found[0]) < 0).any() else None


def _chosen(table: Table, names: Sequence[str], most: int, noise: str = "") -> tuple[list[str], list[str]]:
    """The columns of samples, and notes on what was passed over."""
    offered = [name for name in sample_columns(table) if name != noise]
    used = [table.column(name).name for name in names] or offered
    if not 0 < len(used) <= most:
        wanted = "1 or 2 columns" if most == 2 else "1 column"
        hint = "; if one holds standard errors, name it (--noise-column)" * (not noise)
        raise ps.InputError(f"the samples are in {wanted}; choose among {listed(offered)} (--column){hint}")
    others = [name for name in table.numeric if name not in (*used, noise) and not names]
    note = f"Left out {listed(others)}, as row numbers or identifiers; they can be chosen (--column)."
    words = [each.name for each in table.columns if each.levels and not names]
    return used, [note] * bool(others) + [f"Left out {listed(words)}, as text."] * bool(words)


def clean_samples(table: Table, names: Sequence[str] = (), exact: bool = False) -> tuple[Array, list[str]]:
    if not names and not table.header_line and len(table.lines) == 1:
        return table.complete_rows(table.numeric)[0].T, ["Read the one row as a list of samples."]
    used, passed_over = _chosen(table, names, 2)
    values, notes = table.complete_rows(used)
    for name, column in zip(used, values.T, strict=True):
        if not exact and (step := rounding_step(column)):
            notes.append(
                f"Took {name} as rounded to steps of {step:.3g}. "
                "For counts or levels, keep exact values (--exact)."
            )
    return values, [*notes, *passed_over]


def from_samples(table: Table, names: Sequence[str] = (), exact: bool = False) -> Imported:
    values, notes = clean_samples(table, names, exact)
    prior = ps.prior_from_samples(values, exact=exact)
    if prior.dimension == 1:
        return Imported(scene_for(prior, modest_noise(prior), values), notes)
    cov = np.diag([two_digits(0.4 * each or 1) ** 2 for each in values.std(axis=0)])
    return Imported(scene_for(prior, 1, values).with_problem(noise_cov=as_matrix(cov)), notes)


def noisy_samples(table: Table, names: Sequence[str], noise: str | float) -> Noisy:
    """`noise` is the standard deviation of all samples, or the column that holds each one's."""
    errors = [table.column(noise).name] if isinstance(noise, str) else []
    [name], passed_over = _chosen(table, names, 1, *errors)
    if name in errors:
        raise ps.InputError(f"{name!r} cannot hold both the samples and their standard errors")
    values, notes = table.complete_rows([name, *errors])
    kept = np.flatnonzero(table.complete([name, *errors])[0])
    if not isinstance(noise, str):
        return Noisy(table, name, kept, values[:, 0], np.full(len(kept), noise), notes + passed_over)
    y, stds = values.T
    if (stds <= 0).any():
        row = np.argmax(stds <= 0)
        raise ps.InputError(
            f"column {noise!r}: line {table.lines[kept[row]]} holds {stds[row]:g}, "
            "but a standard error must be positive"
        )
    is_variance = bool(_VARIANCE.fullmatch(errors[0]))
    stds = np.sqrt(stds) if is_variance else stds
    notes.append(
        f"Took {'the square root of ' * is_variance}{errors[0]} as the standard error of {name}. "
        f"The scene shows the rule for the median one, {np.median(stds):.3g}."
    )
    return Noisy(table, name, kept, y, stds, notes + passed_over)


def from_noisy_samples(samples: Noisy) -> Imported:
    prior = ps.prior_from_noisy_samples(samples.values, samples.stds)
    return Imported(scene_for(prior, float(np.median(samples.stds)), samples.values[:, None]), samples.notes)


def posteriors(samples: Noisy, scene: Scene) -> str:
    """As CSV: each row's line, labels, value and noise, and its posterior under the scene's prior."""
    table, prior = samples.table, scene.problem.prior
    assert isinstance(prior, ps.Atoms)
    labels = [each for each in table.columns if each.levels or each.name in table.identifiers]
    found = ps.posteriors_of_samples(prior, samples.values, samples.stds)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["line", *(inert(each.name) for each in labels), inert(samples.name), *POSTERIOR_COLUMNS])
    for row, *numbers in zip(samples.kept, samples.values, samples.stds, *found, strict=True):
        names = (inert(each.shown(row)) for each in labels)
        writer.writerow([table.lines[row], *names, *(f"{each:.10g}" for each in numbers)])
    return text.getvalue()


def save_posteriors(text: str, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise ps.InputError("the name of a table of posteriors must end in .csv")
    refuse_other_kind(path, "table of posteriors")
    write_atomically(path, text.encode("utf-8-sig"))  # without the mark Excel garbles names
