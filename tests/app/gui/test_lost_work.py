"""Save saves what is being edited, nothing unsaved goes without a question, and no file changes its kind."""

import gc
import shutil
import threading
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from driver import LEFT, PLAIN, Driver, drop, wait_until
from priorscope import InputError
from priorscope.progress import checkpoint
from priorscope_app.cli import main
from priorscope_app.export.files import FORMATS
from priorscope_app.gui.tasks import Task
from priorscope_app.gui.window import Window
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.gallery import bundled
from priorscope_app.io.kinds import refuse_other_kind
from priorscope_app.io.lesson import LONGEST_TEXT, Lesson, LessonStep, open_lesson, save_lesson

Button = QMessageBox.StandardButton
STEPS = tuple(
    LessonStep(name, f"About {name}", bundled(name).with_problem(noise=1.0))
    for name in ("laplace", "binary", "gaussian")
)


@pytest.fixture
def path(tmp_path):
    save_lesson(Lesson("Mine", STEPS), tmp_path / "mine.json")
    return tmp_path / "mine.json"


@pytest.fixture
def editor(app, path):
    drop(app, path)
    app.keys("Ctrl+L")
    return app.window.editor


def write(field, words):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, words)


def click_step(app, row):
    steps = app.window.editor.steps
    QTest.mouseClick(steps.viewport(), LEFT, PLAIN, steps.visualItemRect(steps.item(row)).center())
    app.settle()


def draw(app):
    before, top = app.prior, app.panel("prior").y.span[1]
    app.drag("prior", (1, 0.5 * top), (2, 0.7 * top))
    assert app.prior != before
    return app.prior


def outline(lesson):
    return [(step.title, step.scene.problem.noise) for step in lesson.steps]


def test_save_saves_the_lesson_that_the_title_names(app, editor, path):
    assert app.window.windowTitle() == "mine.json (lesson) – Priorscope"
    app.slide("noise", 1, 3)
    assert app.window.windowTitle() == "mine.json (lesson) • – Priorscope"
    app.keys("Ctrl+S")
    assert "•" not in app.window.windowTitle()
    assert open_lesson(path).steps[0].scene == app.scene != STEPS[0].scene
    assert open_lesson(path).steps[1:] == STEPS[1:]


def test_saving_on_a_detour_leaves_the_step_its_own_prior(app, path):
    drop(app, path)
    app.choose("uniform")
    app.keys("Ctrl+S")
    assert app.prior.kind == "uniform"
    assert open_lesson(path).steps == STEPS


ROUTES = {
    "another step": lambda app: click_step(app, 2),
    "clicker": lambda app: app.keys("PgDown"),
    "reorder": lambda app: app.click(app.window.editor.buttons["Move down"]),
    "delete another": lambda app: (click_step(app, 1), app.click(app.window.editor.buttons["Delete"])),
    "delete and bring back": lambda app: [
        app.click(app.window.editor.buttons[name]) for name in ("Delete", "Bring back")
    ],
    "present": lambda app: app.keys("F5", "PgDown", "Esc"),
    "close the editor": lambda app: app.keys("Ctrl+L", "PgDown"),
    "new": lambda app: app.keys("Ctrl+N"),
    "another mode": lambda app: (app.keys("Ctrl+2"), click_step(app, 1)),
    "undo elsewhere": lambda app: app.keys("PgDown", "Ctrl+Z"),
    "save at once": lambda app: None,
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_caption_and_a_number_stay_with_their_step(app, editor, path, route):
    write(editor.title, "Changed")
    write(app.row("noise").field, "2")
    ROUTES[route](app)
    QTest.keyClick(app.window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    [changed] = [step for step in open_lesson(path).steps if step not in STEPS]
    assert changed == LessonStep("Changed", "About laplace", STEPS[0].scene.with_problem(noise=2.0))


def test_add_makes_a_new_step_of_what_was_typed_before_it_or_after_it(app, editor):
    write(editor.title, "Before")
    app.type("noise", "2")
    app.click(editor.buttons["Add this scene"])
    app.type("noise", "3")
    app.click(editor.buttons["Add this scene"])
    write(editor.title, "After")
    app.type("noise", "4")
    write(editor.title, "Before again")
    app.click(editor.buttons["Add this scene"])
    lesson = app.window.lessons.lesson
    assert outline(lesson)[:4] == [("laplace", 1), ("Before", 2), ("After", 3), ("Before again", 4)]
    assert (lesson.steps[0], *lesson.steps[4:]) == STEPS


def test_a_step_that_was_given_another_prior_can_be_brought_back(app, editor):
    app.choose("cauchy")
    click_step(app, 2)
    app.click(editor.buttons["Bring back"])
    first, changed, *_ = app.window.lessons.lesson.steps
    assert (first, changed.scene.problem.prior.kind) == (STEPS[0], "student_t")


def test_a_text_that_is_too_long_pushes_no_word_out(app, editor):
    QApplication.clipboard().setText("x" * LONGEST_TEXT)
    QTest.keyClick(editor.text, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert app.window.lessons.lesson.steps == STEPS
    assert "at most 1,200" in editor.hint.text()


def test_in_class_sliders_are_play_and_a_drawing_is_kept(app, path, answers):
    drop(app, path)
    answers.append(Button.Cancel)
    app.type("prior.scale", "2")
    app.keys("PgDown", "PgUp")
    assert app.scene == STEPS[0].scene
    drawn = draw(app)
    app.keys("PgDown", "PgUp")
    assert (app.prior, answers) == (drawn, [Button.Cancel])
    app.window.commands["close_lesson"].trigger()
    assert not answers
    assert app.window.caption.isVisible()


@pytest.mark.parametrize("route", ["lesson", "scene", "new", "table", "quit"])
def test_a_drawing_made_after_a_lesson_is_asked_about(app, path, tmp_path, answers, route):
    drop(app, path)
    app.window.commands["close_lesson"].trigger()
    app.settle()
    drawn = draw(app)
    answers.append(Button.Cancel)
    if route == "table":
        (tmp_path / "t.csv").write_text("z\n" + "\n".join(str(k * k % 17) for k in range(40)))
        drop(app, tmp_path / "t.csv")
        app.accept()
    elif route == "scene":
        save_scene(STEPS[1].scene, tmp_path / "s.json")
        drop(app, tmp_path / "s.json")
    else:
        app.window.commands[{"lesson": "lesson_heavy-tails"}.get(route, route)].trigger()
    assert (app.prior, answers) == (drawn, [])
    wait_until(lambda: list(tmp_path.glob("autosave/*/1-D.json")))


def test_carrying_a_regression_over_asks_about_the_painting_there(app, answers):
    app.keys("Ctrl+2")
    painted = draw(app)
    app.keys("Ctrl+3")
    answers.append(Button.Cancel)
    app.window.session.edit("Carry", lambda _: bundled("spiral"))
    assert (app.window.session.scenes["2-D"].problem.prior, answers) == (painted, [])


def test_lesson_edits_survive_a_crash_and_recovery_asks_before_it_replaces(app, editor, tmp_path, answers):
    write(editor.title, "Changed")
    app.type("noise", "2")
    edited = app.window.lessons.lesson
    wait_until(lambda: edited in map(open_lesson, tmp_path.glob("autosave/*/lesson.json")))
    shutil.copytree(next(tmp_path.glob("autosave/*/")), tmp_path / "after" / "crashed")
    other = Driver(Window(tmp_path / "after"))
    drawn = draw(other)
    answers += [Button.Yes, Button.Cancel]
    other.window.autosave.offer_recovery()
    assert other.prior == drawn

    answers += [Button.Yes, Button.Discard]
    other.window.autosave.offer_recovery()
    assert (other.window.lessons.lesson, other.scene) == (edited, edited.steps[0].scene)
    assert other.window.windowTitle() == "Mine (lesson) • – Priorscope"
    assert [open_lesson(each) for each in tmp_path.glob("after/*/*.json")] == [edited]
    other.close()


def test_a_scene_replaces_no_lesson_and_a_scene_only_when_told_to(app, path, tmp_path, answers):
    save_scene(STEPS[0].scene, old := tmp_path / "old.json")
    draw(app)
    for target, answer in ((path, Button.Yes), (old, Button.Cancel)):
        before = target.read_bytes()
        answers.append(answer)
        app.will_pick_file(target.with_suffix(""))
        app.keys("Ctrl+S")
        assert (target.read_bytes(), answers) == (before, [])
    answers.append(Button.Yes)
    app.will_pick_file(old.with_suffix(""))
    app.keys("Ctrl+S")
    assert open_scene(old) == app.scene

    shutil.copy(path, old)
    app.keys("Ctrl+S")
    assert "holds a lesson" in app.verdict
    assert app.window.documents.is_modified


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_replaces_anything_but_work_and_data(tmp_path, suffix, capsys):
    words = ["export", "laplace", "--panel", "psi", "--frames", "2", "--dpi", "30", "-o"]
    out = tmp_path / f"out.{suffix}"
    assert main([*words, str(out)]) == 0
    refuse_other_kind(out, "figure")
    assert main(["fit", "exp(-z^2)", "--as", "formula", "-o", str(out)]) == 1
    assert "would overwrite it" in capsys.readouterr().err

    theirs = {"pdf": b"%PDF-1.5", "png": b"\x89PNG"}.get(suffix, b"z\n1\n")
    out.write_bytes(theirs)
    is_data = suffix == "csv"
    assert (main([*words, str(out)]), out.read_bytes() == theirs) == (is_data, is_data)
    save_scene(bundled("laplace"), out)
    assert main([*words, str(out)]) == 1
    assert "holds a scene" in capsys.readouterr().err


def test_a_handout_and_a_lesson_are_kinds_of_their_own(tmp_path, path):
    save_lesson(Lesson("One", (LessonStep("", "", STEPS[2].scene.with_view(panels=("psi",))),)), path)
    handout = tmp_path / "out.pdf"
    assert main(["export", str(path), "-o", str(handout)]) == 0
    refuse_other_kind(handout, "handout")
    assert main(["export", "laplace", "--panel", "psi", "-o", str(handout)]) == 0
    with pytest.raises(InputError, match="holds a figure"):
        refuse_other_kind(handout, "handout")
    assert main(["fit", "exp(-z^2)", "--as", "formula", "-o", str(path)]) == 1
    assert open_lesson(path).title == "One"


def test_cancelling_does_not_wait_for_the_work(app):
    release, outcomes = threading.Event(), []
    task = Task(
        app.window, "Slow", lambda: release.wait(30) and checkpoint(), outcomes.append, outcomes.append
    )
    task.cancel()
    assert any(thread.name == "Slow" for thread in threading.enumerate())
    release.set()
    wait_until(lambda: not QApplication.instance().findChildren(Task))
    assert not outcomes


def test_garbage_is_collected_while_a_task_runs(app):
    class Cycle(list):
        pass

    freed, outcomes = threading.Event(), []

    def work():
        cycle = Cycle([] for _ in range(20_000))
        cycle.append(cycle)
        weakref.finalize(cycle, freed.set)
        del cycle
        return freed.wait(20)

    assert not gc.isenabled()
    Task(app.window, "", work, outcomes.append, outcomes.append)
    wait_until(lambda: outcomes)
    assert outcomes == [True]


@pytest.mark.parametrize("typed", ["1e30", "1e49", "1e-49"])
@pytest.mark.parametrize("name", ["laplace", "blobs"])
def test_whatever_noise_is_typed_the_saved_scene_opens_again(app, tmp_path, name, typed):
    app.window.session.start_over(bundled(name))
    app.settle()
    app.type("noise", typed)
    save_scene(app.scene, tmp_path / "extreme.json")
    assert open_scene(tmp_path / "extreme.json").problem == app.scene.problem


def test_a_stroke_where_the_prior_has_no_mass_leaves_a_scene_that_opens(app, tmp_path):
    app.window.session.edit("Pan", lambda scene: scene.with_ranges({"z": (70, 80)}), refit=True)
    app.settle()
    before, top = app.prior, app.panel("prior").y.span[1]
    app.drag("prior", (72, top / 4), (75, top / 2), (78, top / 4))
    save_scene(app.scene, path := tmp_path / "scene.json")
    assert app.prior != before
    assert open_scene(path) == app.scene
