"""What a class sees of a picture, in any mode: covers over its answers, and ink over those."""

import dataclasses
from collections.abc import Sequence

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
    return dataclasses.replace(picture, verdict=_GUESS, readouts={}, slider_marks=marks)


def _covered(panel: Panel) -> Panel:
    """It keeps its axes, so that the answer comes to lie under a guess."""
    question = Label(panel.x.at(0.5), panel.y.at(0.5), "?", anchor=(0.5, 0.5))
    return dataclasses.replace(panel, marks=[question], caption="", legend=(), surface=None)


def _inked(panel: Panel, ink: Sequence[InkStroke]) -> Panel:
    strokes = [_mark(each) for each in ink if each.panel == panel.key]
    return dataclasses.replace(panel, marks=[*panel.marks, *strokes]) if strokes else panel


def _mark(stroke: InkStroke) -> Mark:
    x, y = np.transpose(stroke.points)
    return (
        Curve(x, y, "marker", _INK_WEIGHT, is_graph=False) if len(x) > 1 else Dots(x, y, "marker", size=0.6)
    )
