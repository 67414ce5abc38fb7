import numpy as np
import pytest

from priorscope_app.export.paragraphs import complaints, paragraph
from priorscope_app.export.typeset import formula, measure, outline, with_maths
from priorscope_app.marks.captions import pieces
from priorscope_app.marks.marks import Maths, is_maths


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"a\le b\ge c", r"a\leq b\geq c"),
        (r"\frac12+\tfrac a{b}", r"\frac{1}{2}+\frac{a}{b}"),
        (r"\frac{\sqrt2}\pi", r"\frac{\sqrt{2}}{\pi}"),
        (r"\lvert z\rvert", "|z|"),
        (r"\bigl\lVert z\bigr\rVert", r"\Vert z\Vert"),
        (r"\mathbb E\,\mathcal N", r"\mathbb{E}\,\mathcal{N}"),
        (r"\displaystyle\sum\limits_i\sqrt[3]x", r"\sum_i\sqrt[3]{x}"),
    ],
)
def test_an_everyday_spelling_draws_what_the_plain_one_does(typed, plain):
    assert np.array_equal(outline(formula(typed)).vertices, outline(Maths(f"${plain}$")).vertices)


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("$5 and $6, or $5-$6", [("text", "$5 and $6, or $5-$6")]),
        (r"\$x\$", [("text", "$x$")]),
        (r"$5 ($\psi$)", [("text", "$5 ("), ("maths", r"\psi"), ("text", ")")]),
        (r"$2x$ \(n\)th", [("maths", "2x"), ("text", " "), ("maths", "n"), ("text", "th")]),
        ("So\n$$ a\n= b $$.", [("text", "So"), ("break", ""), ("display", "a = b.")]),
        (r"a \\ b \[c\]", [("text", "a"), ("break", ""), ("text", "b"), ("display", "c")]),
    ],
)
def test_a_caption_divides_into_text_and_maths(caption, expected):
    assert [each[:2] for each in pieces(caption)] == expected
    assert "".join(each.typed for each in pieces(caption)) == caption
    assert not list(complaints(caption))


@pytest.mark.parametrize(
    ("caption", "named"),
    [
        (r"$\left(\frac12\right) \nosuch$", r"\nosuch is not known"),
        (r"$\frac{1$", "braces"),
        (r"$$\begin{pmatrix}1\end{pmatrix}$$", "matrices"),
        (r"$\left(x$", r"\left and \right"),
        (r"a \le b", r"\le is not in a formula"),
        ("$x + 1", "$x is not in a formula"),
        ("$中$", "has no 中"),
        ("$" + "{" * 140 + "}" * 140 + "$", "too deeply nested"),
    ],
)
def test_what_cannot_be_set_is_named_and_stays_as_typed(caption, named):
    [complaint] = complaints(caption)
    assert named in complaint
    assert with_maths(caption) == caption
    assert not is_maths(with_maths(caption))


def test_lines_make_room_for_their_fractions():
    tall = r"\frac{1}{\sqrt{2\pi}}e^{-\frac{z^{2}}{2\sigma_{\mathrm{n}}^{2}}}"
    set_out = paragraph(f"$${tall}$$ $\\dfrac{{a}}{{g}}$\n$${'x+' * 90}x$$", 40, 1, measure)
    floor = 0
    for text in set_out.texts:
        assert is_maths(text.text)
        box = outline(text.text).get_extents()
        assert text.y - box.y1 * text.size >= floor - 1e-9
        assert -1e-9 <= text.x <= 40 + 1e-9 - measure(text.text, text.size)
        floor = text.y - box.y0 * text.size
    assert floor <= set_out.height
    first = set_out.texts[0]
    assert first.x + measure(first.text, first.size) / 2 == pytest.approx(20)


def test_a_caption_of_many_lines_is_fitted_and_keeps_every_word():
    set_out = paragraph("word\n" * 200, 60, 1, measure, tallest=15)
    assert len(set_out.texts) == 200
    assert set_out.height <= 15
