"""A panel's Axes. It stays editable: its labels are matplotlib's own, and its ticks follow its limits."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import Formatter, Locator

from priorscope_app.export.typeset import mathtext
from priorscope_app.marks.layout import Box, axis_ticks
from priorscope_app.marks.marks import Axis, Panel
from priorscope_app.marks.numerals import Ticks


class PanelAxes(Axes):
    """What is added to it takes the figure's type, and a new title replaces the one at the left."""

    def set_title(self, label: str, fontdict: Any = None, loc: Any = None, *args: Any, **style: Any) -> Text:
        return super().set_title(label, fontdict or self._type("font"), loc or "left", *args, **style)

    def get_title(self, loc: Any = "left") -> str:
        return super().get_title(loc)

    def legend(self, *args: Any, **style: Any) -> Legend:
        return super().legend(*args, **({} if "fontsize" in style else self._type("prop")) | style)

    def _type(self, key: str) -> dict[str, Any]:
        return {key: self.xaxis.label.get_fontproperties().copy()}


class PanelTicks(Locator):
    """The ticks that the window would choose for the present limits."""

    axis: MatplotlibAxis

    def __init__(self, panel: Panel, box: Box, index: int) -> None:
        self._panel, self._box, self._index = dataclasses.replace(panel, marks=()), box, index

    def __call__(self) -> Sequence[float]:
        return self.ticks().values

    def ticks(self) -> Ticks:
        axis = Axis("", (0, 1), scale=(self._panel.x, self._panel.y)[self._index].scale)
        low, high = sorted(map(axis.drawn, self.axis.get_view_interval()))
        axis = axis._replace(span=(low, high))
        found = axis_ticks(dataclasses.replace(self._panel, x=axis, y=axis), self._box)[self._index]
        return found._replace(values=tuple(map(axis.read, found.values)))


class PanelNumerals(Formatter):
    """Short numerals need their factor or offset, so this keeps it at the end of the axis's label."""

    axis: MatplotlibAxis

    def __init__(self, locator: PanelTicks) -> None:
        self._locator, self._note = locator, ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.fix_minus(f"{x:.12g}")

    def format_ticks(self, values: list[float]) -> list[str]:
        ticks, label = self._locator.ticks(), self.axis.label
        are_ours = np.array_equal(values, ticks.values)
        stem, family = label.get_text().removesuffix(self._note), label.get_fontfamily()[0]
        self._note = mathtext(f"   {ticks.note}", family) if are_ours and ticks.note else ""
        label.set_text(stem + self._note)
        return [mathtext(each, family) for each in ticks.labels] if are_ours else list(map(self, values))
