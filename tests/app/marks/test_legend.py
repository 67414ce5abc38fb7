"""The legend's layout, and names that hold maths."""

from itertools import combinations

import numpy as np
import pytest

from priorscope_app.export.tex_text import tex
from priorscope_app.export.typeset import measure, with_maths
from priorscope_app.marks.layout import Box
from priorscope_app.marks.legend import inside, legend
from priorscope_app.marks.marks import Axis, Curve, Entry, Panel, is_maths

ENTRIES = [
    Entry(text, f"curve{k + 1}")
    for k, text in enumerate(["a", "a much longer name " * 3, "b", "Student t", "c"])
]


@pytest.mark.parametrize("room", [12, 30, 50, 200])
def test_entries_stay_apart_and_within_the_room(room):
    laid_out = legend(ENTRIES, room, measure)
    extents = [
        (stroke.y, stroke.left, text.x + measure(text.text, text.size))
        for stroke, text in zip(laid_out.strokes, laid_out.texts, strict=True)
    ]
    assert max(right for _, _, right in extents) == pytest.approx(laid_out.width)
    assert laid_out.width <= room + 1e-9
    for (row, _, right), (other_row, left, _) in combinations(extents, 2):
        assert right < left or other_row > row + 1


def test_a_legend_inside_a_plot_takes_a_corner_that_no_curve_crosses():
    def placed(*heights):
        curves = [Curve(np.array([0.0, 1]), np.array(each, float), "ink") for each in heights]
        return inside(
            ENTRIES[:1],
            Panel("", "", "", Axis("", (0, 1)), Axis("", (0, 1)), curves),
            Box(0, 0, 20, 20),
            measure,
        )

    assert placed((0, 1)).strokes[0].left < 10
    assert placed((1, 0)).strokes[0].left > 10
    assert placed((0, 1), (1, 0)) is None


@pytest.mark.parametrize(
    ("name", "in_tex"),
    [
        (r"$\sigma = 2^{-1}$ & co", r"$\sigma = 2^{-1}$ \& co"),
        ("$σ$ for 5$", r"${\sigma}$ for 5\$"),
        ("from $5 to $6", None),
        (r"$\input{secret}$", None),
    ],
)
def test_only_a_formula_that_can_be_set_is_maths(name, in_tex):
    text = with_maths(name)
    assert tex(text) == in_tex if in_tex else (text, is_maths(text)) == (name, False)
