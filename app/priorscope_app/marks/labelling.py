"""Placing labels: each curve is named where it stands most clear of the others, and none overlap."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, floats
from priorscope_app.marks.geometry import clipped
from priorscope_app.marks.layout import square_side, text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Label, Mark, Panel
from priorscope_app.sampling.request import Request

_LINE = 1.05
_HEIGHT = 1.1
_SAMPLES = 40
_CORNERS = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_LONGEST_NAME = 28
_FAR = 1e9
_NEARBY = 16
_LOYALTY = 1.0  # the room that a label gives up to stay where it is


class _Box(NamedTuple):
    centre: complex
    width: float


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def direct_labels(marks: Sequence[Mark], x: Axis, y: Axis, request: Request) -> Iterator[Label]:
    """For the curves that have a `label`."""
    curves = [mark for mark in marks if isinstance(mark, Curve) and mark.role != "guide"]
    if not any(curve.label for curve in curves):
        return
    # A place is a complex number, in heights of the text from the plot's lower left corner.
    size = complex(*request.size) / request.em

    def place(across: Array | float, up: Array | float) -> Array:
        return np.asarray(x.share(floats(across)) * size.real + 1j * y.share(floats(up)) * size.imag)

    def box(label: Label) -> _Box:
        width = text_width(label.text)
        offset = complex((0.5 - label.anchor[0]) * width, (0.5 - label.anchor[1]) * _HEIGHT)
        return _Box(complex(place(label.x, label.y)) + offset, width)

    paths = [_evenly(place(*clipped(curve.x, curve.y, x.span, y.span))) for curve in curves]
    taken = [box(mark) for mark in marks if isinstance(mark, Label)]
    for index, (curve, path) in enumerate(zip(curves, paths, strict=True)):
        if not (curve.label and len(path)):
            continue
        text = shortened(curve.label)
        others = np.concatenate([[_FAR], *paths[:index], *paths[index + 1 :]])
        last = complex(place(*request.labels[text])) if text in request.labels else _FAR
        search = partial(_clearest, path, others, taken, text_width(text), size, last)
        # In mid-drag it follows its curve, and looks further only if it has to.
        if found := (request.holding and last != _FAR and search(_NEARBY)) or search(None):
            taken.append(found)
            across, up = found.centre.real / size.real, found.centre.imag / size.imag
            yield Label(x.at(across), y.at(up), text, curve.role, (0.5, 0.5), backed=True)


def _evenly(path: Array) -> Array:
    """Places at equal distances along a path that may have gaps."""
    is_drawn = ~np.isnan(path)
    if not is_drawn.any():
        return path[:0]
    length = np.cumsum(np.nan_to_num(np.abs(np.diff(path, prepend=path[:1]))))[is_drawn]
    return np.asarray(np.interp(np.linspace(0, length[-1], _SAMPLES), length, path[is_drawn]))


def _clearest(
    path: Array,
    others: Array,
    taken: list[_Box],
    width: float,
    size: complex,
    last: complex,
    most: int | None,
) -> _Box | None:
    """The best room beside the path: off its own line, far from the others, and on no label."""
    centres = (path[:, None] + _CORNERS.real * (width / 2 + 0.2) + 0.7j * _CORNERS.imag).ravel()
    centres = centres[np.argsort(np.abs(centres - last))[:most]] if most else centres
    score = np.minimum(_gaps(centres, others, width, _HEIGHT), 1.5)
    score += 2 * np.minimum(_gaps(centres, path, width, _HEIGHT), 0.1)
    # Of equal places the rightmost wins, so that a label does not flit between mirror images.
    score += 0.004 * centres.real
    score += _LOYALTY / (1 + np.abs(centres - last))
    off_middle = centres - size / 2
    is_free = (np.abs(off_middle.real) < (size.real - width) / 2) & (
        np.abs(off_middle.imag) < size.imag / 2 - 0.7
    )
    for other in taken:
        is_free &= _gaps(centres, np.array([other.centre]), width + other.width, 2 * _HEIGHT) >= 0.05
    return _Box(centres[is_free][np.argmax(score[is_free])], width) if is_free.any() else None


def _gaps(centres: Array, points: Array, width: float, height: float) -> Array:
    """From a box at each centre to the nearest point."""
    across, up = np.abs(points.real[:, None] - centres.real), np.abs(points.imag[:, None] - centres.imag)
    return floats(np.maximum(across - width / 2, up - height / 2).min(axis=0))


def uncluttered(panel: Panel, request: Request) -> Panel:
    """Without the labels that would leave the plot or cover an earlier one, or lie under a map's handle."""
    width, height = (each / request.em for each in request.size)
    if panel.is_square:
        width = height = square_side(width, height)
    return apart(panel, width, height)


def apart(panel: Panel, width: float, height: float) -> Panel:
    """`uncluttered`, for a plot of this size in units of the text's height."""
    taken = [
        (
            panel.x.share(x) * width - 0.3,
            panel.x.share(x) * width + 0.3,
            panel.y.share(y) * height - _LINE / 2,
        )
        for mark in panel.marks
        if isinstance(mark, Dots) and mark.is_handle and panel.is_square
        for x, y in zip(mark.x.tolist(), mark.y.tolist(), strict=True)
    ]

    def has_room(label: Label) -> bool:
        length = text_width(label.text)
        left = panel.x.share(label.x) * width - label.anchor[0] * length
        bottom = panel.y.share(label.y) * height - label.anchor[1] * _LINE
        if left < -0.3 or left + length > width + 0.3 or not -0.3 < bottom < height - _LINE + 0.3:
            return False
        if any(
            abs(bottom - other) < _LINE and start < left + length and left < end
            for start, end, other in taken
        ):
            return False
        taken.append((left, left + length, bottom))
        return True

    marks = [mark for mark in panel.marks if not isinstance(mark, Label) or has_room(mark)]
    return panel if len(marks) == len(panel.marks) else dataclasses.replace(panel, marks=marks)
