"""Placing labels: each curve is named where it stands most clear of the others, and none overlap."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from priorscope.arrays import Array, floats
from priorscope_app.analysis.request import Request
from priorscope_app.figures.geometry import clipped
from priorscope_app.figures.layout import square_side, text_width
from priorscope_app.figures.marks import Axis, Curve, Label, Mark, Panel

_LINE = 1.05
_SAMPLES = 40
_CORNERS = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_LONGEST_NAME = 28


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def direct_labels(marks: Sequence[Mark], x: Axis, y: Axis, request: Request) -> Iterator[Label]:
    """For the curves that have a `label`, except in mid-drag. Lengths are in heights of the text."""
    curves = [mark for mark in marks if isinstance(mark, Curve) and mark.role != "guide"]
    is_dragging = request.holding and not request.at_rest
    if is_dragging or not any(curve.label for curve in curves):
        return
    size = complex(*request.size) / request.em

    def spread(curve: Curve) -> Array:
        across, up = clipped(curve.x, curve.y, x.span, y.span)
        points = (across - x.span[0]) / x.size * size.real + 1j * (up - y.span[0]) / y.size * size.imag
        steps = np.abs(np.diff(points, prepend=points[:1]))
        length, points = np.cumsum(np.nan_to_num(steps))[~np.isnan(points)], points[~np.isnan(points)]
        return np.interp(np.linspace(0, length[-1], _SAMPLES), length, points) if len(points) else points

    points = [spread(curve) for curve in curves]
    boxes = [
        (
            (mark.x - x.span[0]) / x.size * size.real
            + (0.5 - mark.anchor[0]) * text_width(mark.text)
            + 1j * ((mark.y - y.span[0]) / y.size * size.imag + (0.5 - mark.anchor[1]) * 1.1),
            text_width(mark.text),
        )
        for mark in marks
        if isinstance(mark, Label)
    ]
    for index, curve in enumerate(curves):
        if not (curve.label and len(points[index])):
            continue
        text = shortened(curve.label)
        width = text_width(text)
        centres = (points[index][:, None] + _CORNERS.real * (width / 2 + 0.2) + 0.7j * _CORNERS.imag).ravel()
        others = np.concatenate([[1e9], *points[:index], *points[index + 1 :]])
        score = np.minimum(_gaps(centres, others, width, 1.1), 1.5) + 2 * np.minimum(
            _gaps(centres, points[index], width, 1.1), 0.1
        )
        for centre, other_width in boxes:
            score -= 10 * (_gaps(centres, np.array([centre]), width + other_width, 2.2) < 0.05)
        inside = (np.abs(centres.real - size.real / 2) < (size.real - width) / 2) & (
            np.abs(centres.imag - size.imag / 2) < size.imag / 2 - 0.7
        )
        # Of equal places the rightmost wins, so that a label does not flit between mirror images.
        best = int(np.argmax(np.where(inside, score + 0.004 * centres.real, -np.inf)))
        if inside[best] and score[best] > -5:
            boxes.append((centres[best], width))
            at = centres[best]
            yield Label(
                x.at(at.real / size.real),
                y.at(at.imag / size.imag),
                text,
                curve.role,
                (0.5, 0.5),
                backed=True,
            )


def _gaps(centres: Array, points: Array, width: float, height: float) -> Array:
    """From a box at each centre to the nearest point."""
    apart = centres[:, None] - points
    return floats(np.maximum(np.abs(apart.real) - width / 2, np.abs(apart.imag) - height / 2).min(axis=1))


def uncluttered(panel: Panel, request: Request) -> Panel:
    """Without the labels that would leave the plot or cover an earlier one, as in a small figure."""
    width, height = (each / request.em for each in request.size)
    if panel.is_square:
        width = height = square_side(width, height)
    taken: list[tuple[float, float, float]] = []

    def has_room(label: Label) -> bool:
        length = text_width(label.text)
        left = (label.x - panel.x.span[0]) / panel.x.size * width - label.anchor[0] * length
        bottom = (label.y - panel.y.span[0]) / panel.y.size * height - label.anchor[1] * _LINE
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
