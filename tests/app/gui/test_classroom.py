import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLineEdit, QMessageBox, QSlider

from driver import wait_until
from priorscope_app.export.typeset import words
from priorscope_app.io.lesson import open_lesson
from priorscope_app.marks.marks import Maths
from priorscope_app.marks.theme import THEMES, load_theme


def test_presenting_tucks_the_controls_away_and_keeps_drawing_and_the_noise(app):
    window = app.window
    app.keys("F5")
    em = window.look.em
    assert window.isFullScreen()
    assert not any(each.isVisible() for each in (window.sidebar, window.toolbar, window.menuBar()))

    app.keys("+")
    assert window.look.em > em
    app.drag("prior", (2, 0.01), (5, 0.02))
    assert app.prior.kind == "mixture"
    QTest.keyClick(window.strip.current.track, Qt.Key.Key_End)
    assert app.scene.problem.noise == 30

    app.keys("Esc")
    assert window.sidebar.isVisible()
    assert app.row("noise").field.text() == "30"


def test_hidden_panels_and_the_verdict_come_back_one_by_one(app):
    app.keys("H")
    assert app.labels("phi") == ["?"]
    assert "convex" not in app.verdict
    assert app.window.frames.picture.slider_marks["noise"] == {}
    app.keys("R", "5")
    assert [app.labels(key) == ["?"] for key in ("log_evidence", "psi", "phi")] == [False, True, False]
    app.keys("H")
    assert "not convex" in app.verdict


def test_a_clicker_steps_through_a_lesson_without_being_asked(app, answers):
    app.window.commands["lesson_gaussian-gives-ridge"].trigger()
    app.settle()
    answers.append(QMessageBox.StandardButton.Cancel)
    app.type("noise", "2")
    app.keys("PgDown", "PgDown")
    assert (app.window.caption.title, app.scene.view.hidden) == ("Guess the estimate", ())
    app.keys("PgDown", "PgDown", "PgDown", "PgUp")
    assert app.window.caption.title == "A straight line"
    assert answers


def test_a_lesson_does_not_replace_unsaved_work_without_asking(app, answers):
    app.drag("prior", (2, 0.01), (5, 0.02))
    drawn = app.scene
    answers.append(QMessageBox.StandardButton.Cancel)
    app.window.commands["lesson_heavy-tails"].trigger()
    assert app.scene == drawn


def test_a_lesson_is_built_reordered_saved_and_printed(app, tmp_path):
    editor = app.window.editor
    app.keys("Ctrl+L")
    for name in ("laplace", "binary", "cauchy"):
        app.choose(name)
        app.click(editor.buttons["Add this scene"])
        QTest.keyClicks(editor.title, name)
    QTest.keyClicks(editor.text, r"Costs $5 and $6. $\psi$ and $\nosuch$ <b>")
    for button in ("Move up", "Move up", "Delete", "Bring back"):
        app.click(editor.buttons[button])
    app.will_pick_file(tmp_path / "mine.json")
    app.click(editor.buttons["Save"])
    app.will_pick_file(tmp_path / "mine.pdf")
    app.click(editor.buttons["Handout…"])

    lesson = open_lesson(tmp_path / "mine.json")
    assert lesson == app.window.lessons.lesson
    assert [(step.title, step.scene.problem.prior.kind) for step in lesson.steps] == [
        ("cauchy", "student_t"),
        ("laplace", "laplace"),
        ("binary", "binary"),
    ]
    assert [word.text for word in words(lesson.steps[0].text) if isinstance(word.text, Maths)] == [r"$\psi$"]
    assert re.search(rb"/Count 3\b", (tmp_path / "mine.pdf").read_bytes())


def contrast(one, other):
    def luminance(colour):
        channels = (each / 255 for each in bytes.fromhex(colour[1:]))
        linear = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    low, high = sorted([luminance(one), luminance(other)])
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("name", THEMES)
def test_a_theme_covers_the_window_and_is_legible_in_grey(app, name):
    theme = load_theme(name)
    app.window.commands[f"theme_{name}"].trigger()
    app.settle()
    for widget, role in (
        (app.window.sidebar, "chrome"),
        (app.window.banner, "paper"),
        (app.window.grid, "paper"),
    ):
        assert widget.grab().toImage().pixelColor(3, 3).name() == theme[role]
    for role in (
        "ink",
        "muted",
        "estimate",
        "failure",
        "posterior",
        "map",
        "soft",
        "hard",
        "best_convex",
        *(f"curve{place}" for place in range(1, 10)),
    ):
        assert contrast(theme[role], theme["paper"]) > 3, role


@pytest.mark.parametrize("mode", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_every_control_has_a_name_and_takes_the_keyboard(app, mode):
    app.keys(mode)
    for kind in (QAbstractButton, QSlider, QLineEdit, QComboBox):
        for widget in app.window.sidebar.findChildren(kind):
            assert widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
                QAccessible.Text.Name
            )
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_the_first_start_has_a_hint_and_the_question_mark_lists_unique_shortcuts(app):
    keys = [key.toString() for action in app.window.commands.values() for key in action.shortcuts()]
    assert len(set(keys)) == len(keys)
    assert app.window.statusBar().isVisible()
    app.keys("?")
    wait_until(
        lambda: [each for each in app.window.findChildren(QDialog) if each.windowTitle() == "Shortcuts"]
    )
