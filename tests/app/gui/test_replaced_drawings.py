"""A drawing that the gallery or a formula replaced is not lost without a question."""

import shutil

import pytest
from PySide6.QtWidgets import QMessageBox

from driver import Driver
from priorscope_app.gui.window import Window
from priorscope_app.io.files import open_scene

Button = QMessageBox.StandardButton


@pytest.fixture
def drawing(app):
    app.choose("blank")
    app.drag("prior", (-2, 0.1), (0, 0.3), (2, 0.1))
    return app.prior


@pytest.mark.parametrize("key", ["Ctrl+Q", "Ctrl+N"])
def test_it_is_asked_about_and_cancel_leaves_undo_its_way_back(app, answers, drawing, key):
    app.choose("laplace")
    app.choose("binary")
    answers.append(Button.Cancel)
    app.keys(key)
    assert not answers
    assert app.window.isVisible()
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert app.prior == drawing


def test_it_can_be_saved_even_after_undo_has_forgotten_it(app, answers, drawing, tmp_path):
    app.choose("laplace")
    app.keys("Ctrl+Z", "Ctrl+Y", "Ctrl+2", "Ctrl+N")
    answers.append(Button.Save)
    app.will_pick_file(tmp_path / "kept.json")
    assert app.window.close()
    assert open_scene(tmp_path / "kept.json").problem.prior == drawing


def test_placed_spikes_count_as_a_drawing(app, answers):
    app.choose("gaussian")
    app.keys("K")
    app.drag("prior", (2, 0.1))
    app.choose("laplace")
    answers.append(Button.Cancel)
    assert not app.window.close()


def test_a_formula_asks_before_it_replaces_a_drawing(app, answers, drawing):
    answers.append(Button.Cancel)
    app.keys("Ctrl+F")
    app.accept()
    assert not answers
    assert app.prior == drawing


def test_nothing_is_asked_about_what_is_saved_or_only_slid(app, answers, drawing, tmp_path):
    app.will_pick_file(tmp_path / "kept.json")
    app.keys("Ctrl+S")
    app.choose("laplace")
    app.type("prior.scale", 2)
    app.choose("binary")
    answers.extend([Button.Discard, Button.Cancel])
    assert app.window.close()
    assert answers == [Button.Cancel]


@pytest.mark.parametrize("is_slid", [False, True])
def test_they_survive_a_crash_and_undo_leads_back_through_them(app, answers, drawing, tmp_path, is_slid):
    app.choose("blank")
    app.drag("prior", (-1, 0.3), (3, 0.1))
    priors = [drawing, app.prior]
    app.choose("laplace")
    if is_slid:
        app.type("prior.scale", 2)
        priors.append(app.prior)
    app.window.autosave._wait()
    app.window.autosave.flush()
    app.window.autosave._wait()
    shutil.copytree(next(tmp_path.glob("autosave/*/")), tmp_path / "after" / "crashed")

    other = Driver(Window(tmp_path / "after"))
    answers.append(Button.Yes)
    other.window.autosave.offer_recovery()
    assert "Undo brings back" in other.verdict
    assert len(list(tmp_path.glob("after/*/*.json"))) == len(priors)
    for prior in reversed(priors):
        assert other.prior == prior
        other.keys("Ctrl+Z")
    other.close()
