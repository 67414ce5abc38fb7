"""What a class sees of a picture, in any mode: covers over its answers, and ink over those."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from priorscope_app.marks.marks import Curve, Dots, Label, Mark, Panel, Picture, Sentence
from priorscope_app.scene.scene import View
from priorscope_app.scene.teaching import InkStroke

_INK_WEIGHT = 1.15
_GUESS = Sentence("notice", "What will the hidden panels show?", "I inks a guess. R reveals the next.")


def taught(picture: Picture, view: View) -> Picture:
    panels = [_covered(each) if each.key in view.hidden else each for each in picture.panels]
    picture = dataclasses.replace(picture, panels=[_inked(each, view.ink) for each in panels])
    if not any(each.key in view.hidden for each in panels):
        return picture
    marks = {
        key: {name: value for name, value in each.items() if name != "σ*"}
        for key, each in picture.slider_marks.items()
    }
    readouts = {
        key: [(name, "?") for name, *cells in rows if name and cells]
        for key, rows in picture.readouts.items()
    }
    return dataclasses.replace(picture, verdict=_GUESS, readouts=readouts, slider_marks=marks)


def _covered(panel: Panel) -> Panel:
    """It keeps its axes, so that the answer comes to lie under a guess."""
    question = Label(panel.x.at(0.25), panel.y.at(0.8), "?", anchor=(0.5, 0.5))
    return dataclasses.replace(
        panel, marks=[*_zero_lines(panel), question], caption="", legend=(), surface=None
    )


def _zero_lines(panel: Panel) -> Iterator[Curve]:
    """To aim a sketch at."""
    if panel.x.scale == "linear" and 0.05 < panel.x.share(0.0) < 0.95:
        yield Curve(np.zeros(2), np.array(panel.y.span), "guide", 0.3)
    if panel.y.scale == "linear" and 0.05 < panel.y.share(0.0) < 0.95:
        yield Curve(np.array(panel.x.span), np.zeros(2), "guide", 0.3)


def _inked(panel: Panel, ink: Sequence[InkStroke]) -> Panel:
    strokes = [_mark(each) for each in ink if each.panel == panel.key]
    return dataclasses.replace(panel, marks=[*panel.marks, *strokes]) if strokes else panel


def _mark(stroke: InkStroke) -> Mark:
    x, y = np.transpose(stroke.points)
    return (
        Curve(x, y, "marker", _INK_WEIGHT, is_graph=False) if len(x) > 1 else Dots(x, y, "marker", size=0.6)
    )
