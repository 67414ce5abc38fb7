"""The numbers behind the panels, one point a row."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.path import Path

from priorscope.arrays import Array, Mask
from priorscope_app.io.spreadsheets import inert
from priorscope_app.marks.geometry import rings
from priorscope_app.marks.marks import Axis, Curve, Dots, Panel, Region, is_maths

CsvRow = tuple[str, float, float, float | str, int | str, str, str, str]

_COLUMNS = ("panel", "curve", "x", "y", "value", "nonconvex", "x_quantity", "y_quantity", "value_quantity")
_SYMBOLS = {
    **{"varphi": "φ", "psi": "ψ", "sigma": "σ", "Sigma": "Σ", "nu": "ν", "partial": "∂", "prime": "′"},
    **{",": " ", " ": " ", "|": "‖", "!": "", "mathrm": ""},
}


def table(panels: Sequence[Panel]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for panel in panels:
        for row in (*_map(panel), *_curves(panel)):
            writer.writerow([panel.key, *(inert(cell) if isinstance(cell, str) else cell for cell in row)])
    return text.getvalue()


def _plain(label: str) -> str:
    """Our own TeX, as a spreadsheet can show it."""
    if not is_maths(label):
        return label
    text = re.sub(r"\\([A-Za-z]+|.)", lambda found: _SYMBOLS.get(found[1], found[1]), label)
    return re.sub("[${}]", "", text.replace("frac{1}{2}", "½")).replace("-", "−")


def _true(axis: Axis, drawn: Array) -> Array:
    return 10**drawn if axis.scale == "log" else np.expm1(drawn) if axis.scale == "log1p" else drawn


def _curves(panel: Panel) -> Iterator[CsvRow]:
    named = [mark for mark in panel.marks if isinstance(mark, Curve | Dots) and mark.name]
    # A pin or a feature may share its name with another curve.
    groups: dict[tuple[str, str], list[Curve | Dots]] = {}
    for mark in named:
        quantity = mark.listed.quantity if mark.listed else _plain(panel.y.label)
        groups.setdefault((mark.name, quantity), []).append(mark)
    for (name, quantity), parts in groups.items():
        x, y = np.concatenate([each.x for each in parts]), np.concatenate([each.y for each in parts])
        fails = np.concatenate([_failing(each) for each in parts])
        is_judged = {each.role for each in parts} == {"estimate", "failure"} or all(
            isinstance(each, Curve) and each.failures is not None for each in parts
        )
        order = np.flatnonzero((panel.x.span[0] <= x) & (x <= panel.x.span[1]) & ~np.isnan(y))
        if is_judged and all(isinstance(each, Curve) and each.is_graph for each in parts):
            # The two colours share the points at which a failure ends, and there it does not fail.
            order = order[np.lexsort((fails[order], y[order], x[order]))]
            order = order[np.append(True, (np.diff(x[order]) != 0) | (np.diff(y[order]) != 0))[: len(order)]]
        masses = parts[0].values if isinstance(parts[0], Dots) else None
        heights = np.concatenate(
            [each.listed.values if each.listed else _true(panel.y, each.y) for each in parts]
        )
        quantities = _plain(panel.x.label), quantity, "" if masses is None else "mass"
        for k, across, up in zip(order, _true(panel.x, x[order]), heights[order], strict=True):
            mass = "" if masses is None else float(masses[k])
            yield name, float(across), float(up), mass, int(fails[k]) if is_judged else "", *quantities


def _failing(mark: Curve | Dots) -> Mask:
    if isinstance(mark, Curve) and mark.failures is not None:
        low, high = mark.failures.T[:, :, None]
        return np.asarray(((low < mark.x) & (mark.x < high)).any(axis=0))
    return np.full(len(mark.x), mark.role == "failure")


def _map(panel: Panel) -> Iterator[CsvRow]:
    if not (panel.shade and panel.bar):
        return
    rows, columns = panel.shade.values.shape
    points = np.array(
        np.meshgrid(np.linspace(*panel.x.span, columns), np.linspace(*panel.y.span, rows))
    ).reshape(2, -1)
    values = np.where(_covered(panel, "wall", points), np.inf, panel.shade.exact.ravel())
    flags = (
        _covered(panel, "failure", points).astype(int).tolist()
        if panel.shade.is_judged
        else [""] * len(values)
    )
    # A colour bar is named by its panel's title.
    quantities = _plain(panel.x.label), _plain(panel.y.label), _plain(panel.title)
    for (x, y), value, flag in zip(points.T.tolist(), values.tolist(), flags, strict=True):
        yield panel.bar.name, x, y, value, flag, *quantities


def _covered(panel: Panel, role: str, points: Array) -> Mask:
    # Nodes on the rim lie on the outline itself, so all are nudged inward.
    middle = np.array([[panel.x.at(0.5)], [panel.y.at(0.5)]])
    nudged = (middle + (points - middle) * (1 - 1e-9)).T
    inside = np.zeros(len(nudged), bool)
    for region in (mark for mark in panel.marks if isinstance(mark, Region) and mark.role == role):
        for ring in rings(region.x, region.y):
            inside ^= Path(ring).contains_points(nudged)
    return inside
