"""Nothing is lost, and nothing brings the window down."""

import os
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from driver import Driver, wait_until
from priorscope_app.gui.error_log import catch_errors
from priorscope_app.gui.window import Window
from priorscope_app.modes.registry import picture
from walker import Walker

KILLED_IN_MID_STROKE = """
    import os, sys
    from pathlib import Path
    from driver import Driver, wait_until
    from PySide6.QtCore import QSettings
    from priorscope_app.gui.application import create_application
    from priorscope_app.gui.window import Window

    create_application()
    home = Path(sys.argv[1])
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    app = Driver(Window(home / "autosave"))
    app.press("prior", (2, 0.01))
    app.move("prior", (5, 0.02))
    wait_until(lambda: list(home.glob("autosave/*/1-D.json")))
    os._exit(9)
"""


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.run(
        command, cwd=Path(__file__).parents[1], env=os.environ | environment, capture_output=True, text=True
    )


def test_work_comes_back_after_a_kill_in_mid_stroke(app, answers, tmp_path):
    assert python(KILLED_IN_MID_STROKE, tmp_path).returncode == 9
    answers += [QMessageBox.StandardButton.Cancel, QMessageBox.StandardButton.Yes]
    app.window.autosave.offer_recovery()
    assert app.prior.kind == "bernoulli_gaussian"

    app.window.autosave.offer_recovery()
    drawing = next(part for part in app.prior.components if part.kind == "drawn")
    assert drawing.support == pytest.approx((2, 5), abs=0.05)
    assert app.window.documents.is_modified
    assert len(list(tmp_path.glob("autosave/*/1-D.json"))) == 1


def test_two_windows_keep_their_own_autosaves_and_tidy_up(app, answers, tmp_path):
    other = Driver(Window(tmp_path / "autosave"))
    for driver, noise in ((app, "2"), (other, "3")):
        driver.type("noise", noise)
    wait_until(lambda: len(list(tmp_path.glob("autosave/*/1-D.json"))) == 2)
    answers.append(QMessageBox.StandardButton.Discard)
    other.window.autosave.offer_recovery()
    assert answers

    other.close()
    [kept] = tmp_path.glob("autosave/*/1-D.json")
    assert '"noise_std": 2.0' in kept.read_text()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_and_the_window_lives_on(app, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_errors(app.window.session, tmp_path / "errors.log")
    for name in ("priorscope_app.gui.worker.picture", "priorscope_app.gui.plots.painter.MarkPainter.paint"):
        with monkeypatch.context() as broken:
            broken.setattr(name, lambda *_: 1 / 0)
            app.choose("binary" if "worker" in name else "levels")
            wait_until(lambda: "ZeroDivisionError" in app.verdict)
    with monkeypatch.context() as broken:
        broken.setattr("priorscope_app.marks.lettering.axis_ticks", lambda *_: [][0])
        app.window.resize(900, 700)
        wait_until(lambda: "IndexError" in app.verdict)
    app.choose("laplace")

    assert "is convex" in app.verdict
    assert "Traceback" in (tmp_path / "errors.log").read_text()


def test_a_picture_that_lags_behind_the_scene_says_so(app, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(
        "priorscope_app.gui.worker.picture", lambda *given: release.wait(30) and picture(*given)
    )
    app.row("gallery").buttons["laplace"].click()
    wait_until(lambda: "earlier scene" in app.verdict)

    release.set()
    app.settle()
    assert "is convex" in app.verdict


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="only Linux has DISPLAY")
def test_no_display_gives_one_line():
    done = python(
        "import sys, priorscope_app.cli as c; sys.exit(c.main([]))",
        DISPLAY="",
        WAYLAND_DISPLAY="",
        QT_QPA_PLATFORM="",
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "no display" in line


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk_breaks_nothing_and_can_be_undone(app, tmp_path, seed):
    first, walker = app.scene, Walker(app, seed, tmp_path, keeps_history=True)
    for _ in range(150):
        walker.step()
    walker.check_frame()
    while app.window.commands["undo"].isEnabled():
        app.window.commands["undo"].trigger()
    assert app.scene == first


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk_through_files_and_lessons_loses_no_work(app, tmp_path, seed):
    walker = Walker(app, seed, tmp_path)
    walker.moves = walker.document_moves
    for _ in range(120):
        walker.step()
    assert walker.ledger.checked > 15


def test_closing_while_computing_is_clean(app):
    app.keys("Ctrl+2")
    app.row("gallery").buttons["spiral"].click()
    wait_until(lambda: app.window.frames.is_current)
    assert not app.window.frames.is_settled
    assert app.window.close()
