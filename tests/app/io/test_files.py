import os

import pytest
from PySide6.QtWidgets import QMessageBox

import priorscope as ps
from driver import drop
from priorscope_app.io.files import open_scene


def save_drawing(app, path):
    app.drag("prior", (2, 0.01), (5, 0.02))
    app.will_pick_file(path.with_suffix(""))
    app.keys("Ctrl+S")
    return app.scene


def test_a_drawing_is_saved_and_opened_whole(app, tmp_path):
    path = tmp_path / "drawing.json"
    saved = save_drawing(app, path)
    assert ps.load(path).prior == saved.problem.prior
    assert app.window.documents.recent == [path]

    app.keys("Ctrl+N")
    app.will_pick_file(path)
    app.keys("Ctrl+O")
    assert app.scene == saved
    assert "drawing.json" in app.window.windowTitle()

    app.keys("Ctrl+N")
    drop(app, path)
    assert app.scene == saved


def test_work_is_not_discarded_without_asking(app, answers):
    app.drag("prior", (2, 0.01), (5, 0.02))
    drawn = app.scene
    answers += [QMessageBox.StandardButton.Cancel] * 2
    app.keys("Ctrl+N", "Ctrl+Q")

    assert not answers
    assert app.scene == drawn
    assert app.window.isVisible()


def test_a_broken_file_gets_a_message_and_loses_nothing(app, tmp_path):
    app.drag("prior", (2, 0.01), (5, 0.02))
    drawn = app.scene
    (tmp_path / "broken.json").write_text('{"version": 1,')
    drop(app, tmp_path / "broken.json")

    assert "broken.json: not valid JSON at line 1" in app.verdict
    assert app.scene == drawn


def test_a_full_disk_leaves_the_old_file_whole(app, tmp_path, monkeypatch):
    path = tmp_path / "drawing.json"
    saved = save_drawing(app, path)
    app.type("noise", "2")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    app.keys("Ctrl+S")
    assert "No space left" in app.verdict
    assert open_scene(path) == saved
    assert app.window.documents.is_modified
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_a_panel_is_exported_from_the_window(app, tmp_path, suffix, start):
    app.drag("phi", (1, 3))
    app.keys("Ctrl+Shift+E")
    app.will_pick_file(tmp_path / f"phi.{suffix}")
    app.accept()
    assert (tmp_path / f"phi.{suffix}").read_bytes().startswith(start)
