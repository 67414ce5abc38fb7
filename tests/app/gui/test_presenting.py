import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from priorscope_app.cli import main
from priorscope_app.export.paragraphs import complaints
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.gallery import bundled, titles
from priorscope_app.io.lesson import Lesson, LessonStep, open_lesson
from priorscope_app.marks.marks import Curve
from priorscope_app.modes.registry import picture
from priorscope_app.modes.showing import shown_readouts, shown_sliders
from priorscope_app.sampling.request import Request
from priorscope_resources import named

GUESS = [(-4, -3), (0, 0.5), (4, 3)]


def press(app, *keys):
    """To whatever has the keyboard, as a real key goes."""
    for key in keys:
        target = QApplication.activePopupWidget() or app.window.focusWidget()
        QTest.keySequence(target, QKeySequence(key))
        app.settle()


def pick(app, *path):
    """From the open menu, by the arrows and Enter."""
    for text in path:
        menu = QApplication.activePopupWidget()
        assert any(text in each.text() for each in menu.actions()), text
        while not (menu.activeAction() and text in menu.activeAction().text()):
            QTest.keyClick(menu, Qt.Key.Key_Down)
        press(app, "Return")


@pytest.fixture
def lesson(app):
    laplace = bundled("laplace")
    steps = (
        LessonStep("Guess", "", laplace.with_view(hidden=("psi",), sliders=("noise", "prior.scale"))),
        LessonStep("Binary", "", bundled("binary")),
    )
    app.window.lessons.start(Lesson("Two steps", steps))
    app.keys("Ctrl+Shift+P")
    assert app.window.presenter.is_on
    return app.window.documents.lesson


@pytest.mark.parametrize(("on", "back"), [("Space", "Shift+Space"), ("Right", "Left"), ("Down", "Up")])
def test_space_and_the_arrows_reveal_and_turn(app, lesson, on, back):
    press(app, on)
    assert (lesson.index, app.scene.view.hidden) == (0, ())
    press(app, on)
    assert lesson.index == 1
    press(app, back)
    assert lesson.index == 0


def test_away_from_class_the_arrows_still_move_a_focused_slider(app, lesson):
    press(app, "Esc")
    noise = app.scene.problem.noise
    app.row("noise").track.setFocus()
    press(app, "Right")
    assert app.scene.problem.noise > noise
    assert app.scene.view.hidden


def test_the_keys_move_each_shown_slider(app, lesson):
    before = app.scene.problem
    press(app, "Shift+Right", "Shift+Down", "Shift+Left")
    assert app.scene.problem.noise > before.noise
    assert app.prior.scale < before.prior.scale


@pytest.mark.parametrize("key", ["Space", "Right", "R", "PgDown"])
def test_a_number_box_keeps_its_number_and_passes_other_keys_on(app, lesson, key):
    press(app, "Return", "2", ".", "5", key)
    assert (app.scene.problem.noise, app.scene.view.hidden) == (2.5, ())
    press(app, "2")
    assert app.scene.view.hidden == ("log_evidence",)


def test_enter_ends_the_typing_and_escape_takes_it_back(app, lesson):
    press(app, "Return", "3", "Return", "Return", "7", "Esc")
    assert app.scene.problem.noise == 3
    assert app.window.strip.rows["noise"].field.text() == "3"
    assert app.window.presenter.is_on
    assert app.window.grid.hasFocus()


def test_a_guess_is_inked_on_a_hidden_panel_and_the_answer_comes_under_it(app, lesson):
    problem, axes = app.scene.problem, (app.panel("psi").x, app.panel("psi").y)
    press(app, "I")
    app.drag("psi", *GUESS)
    press(app, "Space")
    ink = app.panel("psi").marks[-1]
    assert np.column_stack([ink.x, ink.y]) == pytest.approx(np.array(GUESS), abs=0.3)
    assert (app.panel("psi").x, app.panel("psi").y) == axes
    assert len(app.curve("psi")[0])
    app.drag("prior", (-1, 0.1), (1, 0.2))
    assert app.scene.problem == problem
    press(app, "Backspace")
    assert not app.marks("psi", Curve, "marker")
    press(app, "Ctrl+Z", "Esc")
    assert app.marks("psi", Curve, "marker")
    app.drag("prior", (-1, 0.1), (1, 0.2))
    assert app.scene.problem != problem


@pytest.mark.parametrize("is_kept", [False, True])
def test_ink_outlasts_its_step_only_when_it_is_kept(app, lesson, is_kept):
    press(app, "I")
    app.drag("psi", *GUESS)
    press(app, *["Shift+I"] * is_kept, "Shift+Right", "Space", "Space", "Left", "0")
    assert len(app.scene.view.ink) == is_kept == lesson.is_unsaved
    assert app.scene.with_view(ink=()) == lesson.saved.steps[0].scene


@pytest.mark.parametrize("mode", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_ink_lands_on_every_panel_and_changes_nothing_else(app, mode):
    app.keys(mode, "I")
    before = app.scene
    for key in before.view.panels:
        x, y = app.panel(key).x, app.panel(key).y
        app.drag(key, (x.at(0.4), y.at(0.4)), (x.at(0.6), y.at(0.6)))
        assert app.marks(key, Curve, "marker")
    assert app.scene.with_view(ink=()) == before


def test_ink_is_saved_and_exported(app, tmp_path):
    app.keys("I")
    app.drag("psi", *GUESS)
    save_scene(app.scene, tmp_path / "inked.json")
    assert open_scene(tmp_path / "inked.json") == app.scene
    main(["export", str(tmp_path / "inked.json"), "--panel", "psi", "-o", str(tmp_path / "inked.svg")])
    assert app.window.look.theme["marker"] in (tmp_path / "inked.svg").read_text()


def test_a_detour_to_another_prior_is_named_and_reset(app, lesson):
    step = app.scene
    press(app, "Space", "G")
    pick(app, "Binary")
    assert app.prior.kind == "binary"
    assert "detour" in app.window.caption.place
    assert list(app.window.strip.rows) == ["noise"]
    press(app, "0")
    assert app.scene == step
    assert app.window.caption.place == "1 of 2"
    assert app.window.presenter.is_on


def test_a_step_that_kept_a_drawing_is_reset_too(app, lesson):
    step = app.scene
    app.drag("prior", (1, 0.1), (2, 0.2))
    press(app, "Space", "Space", "Left")
    assert app.prior != step.problem.prior
    press(app, "0", "Space", "Space", "Left")
    assert app.scene == step
    assert not lesson.is_unsaved


@pytest.mark.parametrize(
    ("mode", "slider", "readout"),
    [
        ("Ctrl+1", ("Prior", "Slab width"), ("probe", "Posterior std")),
        ("Ctrl+2", ("Prior", "Gaussian 2: μ₁"), ("probe", "Log evidence")),
        ("Ctrl+3", ("Noise and prior", "Prior width s"), ("Misfit", "Intercept")),
    ],
)
def test_a_step_shows_the_sliders_and_readouts_chosen_for_it(app, tmp_path, mode, slider, readout):
    app.keys(mode, "Ctrl+L")
    editor, strip = app.window.editor, app.window.strip
    app.click(editor.buttons["Add this scene"])
    for path in (slider, readout):
        app.click(editor.buttons["Sliders and readouts to show…"])
        pick(app, *path)
    app.will_pick_file(tmp_path / "mine.json")
    app.click(editor.buttons["Save"])
    [row] = [
        each for rows in app.window.frames.picture.readouts.values() for each in rows if each[0] == readout[1]
    ]

    app.window.lessons.start(open_lesson(tmp_path / "mine.json"))
    app.keys("F5")
    assert [each.label.text() for each in strip.rows.values()][1:] == [slider[1]]
    [(name, value)] = strip.readings.shown
    assert name == row[0]
    assert all(cell in value for cell in row[1:])
    app.keys("H")
    assert strip.readings.shown == [(name, "?")]


def test_what_is_chosen_for_a_step_with_hidden_panels_stays_when_the_next_is_added(app):
    editor = app.window.editor
    app.keys("H", "Ctrl+L")
    app.click(editor.buttons["Add this scene"])
    app.keys("O")
    pick(app, "Errors", "MMSE")
    app.choose("binary")
    app.keys("O")
    pick(app, "Observation", "Gain")
    app.click(editor.buttons["Add this scene"])
    first, second = (step.scene.view for step in app.window.lessons.lesson.steps)
    assert (first.sliders, first.readouts) == (("noise",), {"errors.table": ("MMSE",)})
    assert second.sliders == ("noise", "gain")


def test_the_editor_names_what_it_cannot_set(app):
    editor = app.window.editor
    app.keys("Ctrl+L")
    app.click(editor.buttons["Add this scene"])
    QTest.keyClicks(editor.text, r"$a \le \frac12$ costs $5")
    assert "⚠" not in editor.hint.text()
    QTest.keyClicks(editor.title, r"$\nosuch$")
    assert r"\nosuch is not known" in editor.hint.text()


@pytest.mark.parametrize("name", list(titles("Lessons"))[:2])
def test_the_editor_leaves_the_panels_their_room_on_a_small_screen(app, name):
    window = app.window
    window.resize(1024, 700)
    window.commands[f"lesson_{name}"].trigger()
    app.settle()
    width = window.grid.width()
    app.keys("Ctrl+L")
    assert (window.width(), window.height(), window.grid.width()) == (1024, 700, width)
    parts = (window.sidebar, window.editor, window.caption, window.banner, window.grid)
    boxes = [QRect(each.mapTo(window, QPoint()), each.size()) for each in parts]
    assert all(window.rect().contains(box) and sum(map(box.intersects, boxes)) == 1 for box in boxes)
    assert all(each.width() >= each.sizeHint().width() for each in window.editor.buttons.values())


@pytest.mark.parametrize("name", titles("Lessons"))
def test_a_bundled_lesson_has_all_that_it_shows(name):
    for step in open_lesson(named("lessons")[name]).steps:
        scene = step.scene
        assert not [*complaints(step.title), *complaints(step.text)]
        assert tuple(each.key for each in shown_sliders(scene)) == scene.view.sliders
        if scene.view.readouts:
            shown = shown_readouts(scene.view, picture(Request(scene)))
            assert "–" not in dict(shown).values()
