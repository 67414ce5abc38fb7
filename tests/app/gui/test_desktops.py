"""The window among the system's own: keys, menus, full screen, drops and files from the desktop."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence, QScreen
from PySide6.QtWidgets import QApplication

import priorscope as ps
from driver import LEFT
from priorscope_app.gui.window import Window
from priorscope_resources import named

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction
LAPLACE = named("scenes")["laplace"]


@pytest.fixture
def mac(app, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        window = Window(tmp_path / "mac")
    yield window
    window.close()
    window.deleteLater()


def test_standard_keys_work_and_no_key_has_two_meanings(app):
    keys = Counter(each.toString() for action in app.window.commands.values() for each in action.shortcuts())
    assert [each for each, count in keys.items() if count > 1] == []
    before = app.window.grid.current.panel.x.size
    app.keys(QKeySequence.StandardKey.ZoomIn)
    assert app.window.grid.current.panel.x.size < before


def test_a_mac_has_its_menu_roles_and_needs_no_function_key(mac):
    Role = QAction.MenuRole
    roles = {each.text(): each.menuRole() for each in mac.commands.values() if each.menuRole() != Role.NoRole}
    editing = dict.fromkeys(("Cut", "Copy", "Paste", "Select All"), Role.TextHeuristicRole)
    assert roles == {"&Quit": Role.QuitRole, "&About Priorscope": Role.AboutRole, **editing}
    shown = [each.shortcut()[0].key() for each in mac.commands.values() if each.shortcuts()]
    assert [each for each in shown if Qt.Key.Key_F1 <= each <= Qt.Key.Key_F35] == []


def test_a_macs_edit_menu_acts_on_the_field_with_the_focus(mac):
    field = mac.sidebar.rows["noise"].field
    field.setFocus()
    text = field.text()
    for key in ("select_all", "copy", "cut"):
        mac.commands[key].trigger()
    assert (field.text(), QApplication.clipboard().text()) == ("", text)
    for _ in range(2):
        mac.commands["paste"].trigger()
    assert field.text() == 2 * text


@pytest.mark.parametrize("free", [QRect(0, 0, 1280, 672), QRect(70, 25, 1023, 549), QRect(0, 0, 2560, 1400)])
def test_the_first_window_and_its_frame_fit_beside_the_taskbar(app, monkeypatch, tmp_path, free):
    monkeypatch.setattr(QScreen, "availableGeometry", lambda _: free)
    window = Window(tmp_path / "first")
    window.show()
    with_windows_frame = QRect(window.pos(), window.size()).adjusted(0, 0, 16, 39)
    window.close()
    window.deleteLater()
    assert free.contains(with_windows_frame)


@pytest.mark.parametrize("was_full_screen", [False, True])
def test_leaving_full_screen_by_the_system_stops_presenting_and_minimising_does_not(app, was_full_screen):
    window = app.window
    if was_full_screen:
        window.showFullScreen()
    app.keys("Ctrl+Shift+P")
    window.showMinimized()
    window.showFullScreen()
    app.settle()
    assert window.presenter.is_on
    window.windowHandle().setWindowStates(Qt.WindowState.WindowNoState)
    app.settle()
    assert not window.presenter.is_on and not window.isFullScreen()
    assert window.sidebar.isVisible() and window.toolbar.isVisible()


def dropped_on(widget, urls, offered=COPY | MOVE):
    """The action that the drag's source is told of, at each stage."""
    data, window = QMimeData(), widget.window()
    data.setUrls(urls)
    at, answers = QPointF(widget.mapTo(window, widget.rect().center())), []
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(at, offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window.windowHandle(), event)
        answers.append(event.isAccepted() and event.dropAction())
    return answers


@pytest.mark.parametrize("target", ["panel", "field"])
def test_a_file_dropped_anywhere_is_copied_and_opens_once_the_drag_is_over(app, target):
    widget = app.row("noise").field if target == "field" else app.window.grid.view("phi")
    before = app.scene
    assert dropped_on(widget, [QUrl.fromLocalFile(LAPLACE)]) == [COPY] * 3
    assert app.scene == before
    app.settle()
    assert isinstance(app.prior, ps.Laplace)


def test_links_moves_and_several_files_open_nothing(app):
    before, grid, file = app.scene, app.window.grid, QUrl.fromLocalFile(LAPLACE)
    assert not any(dropped_on(grid, [QUrl("mailto:")]) + dropped_on(grid, [file], MOVE))
    dropped_on(grid, [file, file])
    app.settle()
    assert app.scene == before
    assert "one file at a time" in app.verdict


FROM_THE_DESKTOP = """
import sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from priorscope_app.gui import application

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
application._home = lambda: application.Path(sys.argv[2])
running = application.create_application()

def report():
    [window] = (each for each in running.topLevelWidgets() if isinstance(each, application.Window))
    QApplication.sendEvent(running, QFileOpenEvent(sys.argv[1]))
    print(window.session.scene.problem.prior.kind)
    window.close()

QTimer.singleShot(0, report)
application.run("binary")
"""


def test_the_desktop_opens_a_file_in_the_running_window(tmp_path):
    command = [sys.executable, "-c", FROM_THE_DESKTOP, os.fspath(LAPLACE), tmp_path]
    assert subprocess.run(command, capture_output=True, text=True, timeout=60).stdout == "laplace\n"
