"""The window's shortcuts, while a field has the focus."""

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from driver import wait_until


def typed(app, text, *keys):
    field = app.row("noise").field
    wait_until(app.window.isActiveWindow)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    for each in keys:
        QTest.keySequence(field, QKeySequence(each))
    app.settle()
    return field


@pytest.mark.parametrize("text", ["2.5\r", "2.5"])
def test_the_export_dialog_opens_on_the_number_that_was_typed(app, text):
    typed(app, text, "Ctrl+E")
    assert app.dialog().windowTitle() == "Export"
    assert app.scene.problem.noise == 2.5


def test_undo_and_letters_reach_the_window_once_the_number_is_entered(app):
    typed(app, "2.5\r", "Ctrl+Z", "S")
    assert (app.scene.problem.noise, app.window.toolbox.tool) == (1, "smooth")


def test_a_number_being_typed_keeps_its_own_keys(app):
    assert typed(app, "25e-1", "Backspace", "2", "Return").text() == "0.25"
    assert app.window.toolbox.tool == "pen"
