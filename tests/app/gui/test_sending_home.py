"""Web pages and worksheets, from the window."""

from priorscope_app.io.files import locate, open_scene
from priorscope_app.io.lesson import lesson_of


def test_the_scene_goes_out_as_a_page(app, tmp_path):
    app.choose("laplace")
    app.will_pick_file(tmp_path / "mine")
    app.window.commands["scene_page"].trigger()
    app.settle()
    assert "Prior: Laplace" in (tmp_path / "mine.html").read_text("utf-8")


def test_the_lesson_goes_out_as_a_page_and_on_paper(app, tmp_path):
    app.window.lessons.start(lesson_of(open_scene(locate("gaussian")).with_view(panels=("psi",)), "Week 3"))
    app.keys("Ctrl+L")
    for button in ("Web page…", "Handout…"):
        app.will_pick_file(tmp_path / "week")
        app.click(app.window.editor.buttons[button])
    assert {each.name for each in tmp_path.glob("week*")} == {"week.html", "week.pdf", "week-answers.pdf"}
    assert "<h1>Week 3</h1>" in (tmp_path / "week.html").read_text("utf-8")
