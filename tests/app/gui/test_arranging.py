"""Adding, removing, reordering and resetting panels."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT, PLAIN
from priorscope_app.scene.scene import DERIVATION


def shown(app):
    return tuple(view.panel.key for view in app.window.grid.views)


def pick(app, text):
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == text)
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
    app.settle()


def test_a_panel_is_moved_and_removed_by_keyboard_and_undo_brings_it_back(app):
    app.drag("psi", (1, 0))
    app.keys("Ctrl+Left", "Ctrl+Left", "Ctrl+Left")
    assert shown(app)[:3] == ("psi", "prior", "log_evidence")
    app.keys("Ctrl+W")
    assert "psi" not in shown(app)
    app.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert shown(app) == DERIVATION


def test_a_panel_is_carried_by_its_title(app):
    source, target = (app.window.grid.view(key) for key in ("phi", "prior"))
    there = source.mapFromGlobal(target.mapToGlobal(target.rect().center()))
    QTest.mousePress(source.viewport(), LEFT, PLAIN, QPoint(90, 8))
    QTest.mouseMove(source.viewport(), there)
    QTest.mouseRelease(source.viewport(), LEFT, PLAIN, there)
    app.settle()
    assert shown(app) == ("phi", "prior", "log_evidence", "psi", "psi_inverse", "objective")


def test_the_last_panel_stays_and_there_is_a_way_back_to_phi(app):
    app.drag("log_evidence", (1, -5))
    app.keys(*["Ctrl+W"] * 6)
    assert shown(app) == ("prior",)
    assert "1 to 16 panels" in app.verdict
    app.keys("Shift+W")
    pick(app, "Penalty φ")
    assert shown(app) == ("prior", "phi")


@pytest.mark.parametrize("mode", ["1-D", "2-D", "Regression"])
def test_reset_brings_back_the_modes_own_panels(app, mode):
    app.window.commands[mode].trigger()
    app.settle()
    before = shown(app)
    app.keys("Ctrl+W", "Ctrl+Right", "H", "X", "Ctrl+0")
    assert shown(app) == before
    assert not app.scene.view.hidden


def test_a_panel_that_goes_while_it_is_carried_moves_nothing(app):
    source, target = (app.window.grid.view(key) for key in ("objective", "prior"))
    QTest.mousePress(source.viewport(), LEFT, PLAIN, QPoint(90, 8))
    app.window.session.edit("Fewer panels", lambda scene: scene.with_view(panels=("prior", "psi")))
    app.settle()
    there = source.mapFromGlobal(target.mapToGlobal(target.rect().center()))
    QTest.mouseRelease(source.viewport(), LEFT, PLAIN, there)
    app.settle()
    assert shown(app) == ("prior", "psi")


def test_a_command_on_a_panel_of_the_mode_just_left_changes_nothing(app):
    window = app.window
    window.commands["Regression"].trigger()
    before = app.scene
    assert window.grid.current.panel.key not in before.view.panels
    window.commands["maximise"].trigger()
    window.grid.swap(window.grid.current, "path")
    app.settle()
    assert app.scene == before == window.frames.scene
