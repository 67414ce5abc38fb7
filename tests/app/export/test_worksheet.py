"""A lesson's worksheet and its answer key."""

import pytest
from matplotlib.backends.backend_pdf import PdfPages

from priorscope import InputError
from priorscope_app.export.handout import write_handout
from priorscope_app.io.files import locate, open_scene
from priorscope_app.io.lesson import lesson_of
from priorscope_app.scene.teaching import InkStroke


def lesson(name, **view):
    return lesson_of(open_scene(locate(name)).with_view(**view), name)


@pytest.fixture
def printed(monkeypatch, tmp_path):
    """The figures that go into the worksheet and the key."""
    figures, save = [], PdfPages.savefig
    monkeypatch.setattr(PdfPages, "savefig", lambda *a, **k: (figures.append(a[1]), save(*a, **k)))
    return lambda lesson: write_handout(lesson, tmp_path / "sheet.pdf") or figures


def words(figure):
    return " ".join(text.get_text() for text in figure.texts)


@pytest.mark.parametrize(
    ("name", "given"), [("binary", "Noise σ = 0.6"), ("three-clusters", "Weight = 0.3333")]
)
def test_a_hidden_panel_is_blank_on_the_axes_of_its_answer(printed, name, given):
    guess = InkStroke("phi", ((0, 0), (0.2, 0.1), (0.5, 0.5)))
    sheet, key = printed(lesson(name, panels=("prior", "phi"), hidden=("phi",), ink=(guess,), surfaces=()))
    blank, answer = (next(each for each in page.axes if each.get_label() == "phi") for page in (sheet, key))
    assert (blank.get_xlim(), blank.get_ylim()) == (answer.get_xlim(), answer.get_ylim())
    assert not (blank.patches or blank.images or blank.texts)
    assert all(len(line.get_xdata()) == 2 for line in blank.lines)  # the zero lines
    assert answer.patches and any(len(line.get_xdata()) > 20 for line in answer.lines)
    assert "σ*" in words(key) and "σ*" not in words(sheet)
    for page in (sheet, key):
        assert given in words(page) and "φ is not convex" in words(page)
        assert any(each.get_hatch() for each in page.artists)


def test_the_key_to_the_hatching_does_not_tell_whether_there_is_any(printed):
    sheet, _ = printed(lesson("gaussian", panels=("phi",), hidden=("phi",)))
    assert "where φ is not convex" in words(sheet)


def test_the_answer_key_replaces_only_an_earlier_one(tmp_path):
    sheet, key, one = tmp_path / "week.pdf", tmp_path / "week-answers.pdf", lesson("laplace", panels=("psi",))
    key.write_bytes(b"%PDF my own solutions")
    with pytest.raises(InputError, match=r"week-answers\.pdf"):
        write_handout(one, sheet)
    assert key.read_bytes() == b"%PDF my own solutions" and not sheet.exists()
    key.unlink()
    for _ in range(2):
        write_handout(one, sheet)
    assert sheet.read_bytes() != key.read_bytes()
