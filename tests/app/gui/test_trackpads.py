"""Wheels and trackpads, as each system reports them."""

import math
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from driver import LEFT, PLAIN, wait_until
from trackpad import TOUCHPAD, pinch, scroll, swipe


def canvas(app, key="phi"):
    return app.window.grid.view(key).viewport()


def sizes(app, key="phi"):
    app.settle()
    return np.array([app.panel(key).x.size, app.panel(key).y.size])


def pixel(app, point=(1, 1)):
    app.settle()
    return np.array(app.window.grid.view("phi").to_pixel(*point).toTuple())


def test_two_fingers_carry_the_picture_in_one_undo_step_and_inertia_adds_nothing(app):
    scene, size, place = app.scene, sizes(app), pixel(app)
    swipe(canvas(app), *[(6, -2)] * 10, inertia=[(20, 30)] * 40)
    assert pixel(app) - place == pytest.approx([60, -20])
    assert sizes(app) == pytest.approx(size)
    app.keys("Ctrl+Z")
    assert app.scene == scene


@pytest.mark.parametrize(
    ("system", "device", "turns", "moved"),
    [
        ("linux", TOUCHPAD, [(0, 30), (0, 10)], [0, 20]),
        ("win32", None, [(0, 7), (0, 30), (0, 3)], [0, 20]),
        ("linux", None, [(120, 0)], [60, 0]),
    ],
)
def test_scrolls_without_a_phase_pan_if_they_are_from_fingers_or_sideways(
    app, monkeypatch, system, device, turns, moved
):
    size, place = sizes(app), pixel(app)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        for turn in turns:
            scroll(canvas(app), turn, device=device)
    assert pixel(app) - place == pytest.approx(moved, abs=1e-6)
    assert sizes(app) == pytest.approx(size)


@pytest.mark.parametrize(
    ("system", "turns", "pixels", "keys"),
    [
        ("darwin", [120], 20, PLAIN),
        ("win32", [15] * 8, 0, PLAIN),
        ("win32", [7, 33, 80], 0, Qt.KeyboardModifier.ControlModifier),
    ],
)
def test_wheels_zoom_and_so_does_the_pinch_of_windows(app, monkeypatch, system, turns, pixels, keys):
    size = sizes(app)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        for turn in turns:
            scroll(canvas(app), (0, turn), (0, pixels), keys=keys)
    assert sizes(app) == pytest.approx(size / 1.2)


def test_a_pinch_zooms_about_the_fingers_in_one_undo_step(app):
    scene, size, place = app.scene, sizes(app), pixel(app)
    pinch(canvas(app), QPointF(*place), *[math.log(2) / 10] * 10)
    assert sizes(app) == pytest.approx(size / 2)
    assert pixel(app) == pytest.approx(place)
    app.keys("Ctrl+Z")
    assert app.scene == scene


def test_resting_fingers_and_inertia_leave_a_sweep_running(app):
    app.row("noise").play.click()
    gesture = app.window.session.gesture
    swipe(canvas(app), (0, 0), (1, 0), (0, -1), (-1, 1), inertia=[(0, 30)] * 5)
    pinch(canvas(app), QPointF(100, 100))
    assert (app.window.session.gesture, app.scene.view.ranges) == (gesture, {})
    swipe(canvas(app), (30, 0))
    wait_until(lambda: app.window.player.slider is None)


def brush_past(app):
    for key in ("prior", "phi"):
        scroll(canvas(app, key), (0, 120))
        swipe(canvas(app, key), (30, 30))
        pinch(canvas(app, key), QPointF(100, 100), 0.2)


def test_nothing_on_any_panel_interrupts_a_stroke(app):
    app.keys("Ctrl+N")
    app.drag("prior", (-2, 0.1), (0, 0.3), (2, 0.1))
    undisturbed = app.scene
    app.keys("Ctrl+N")
    app.press("prior", (-2, 0.1))
    app.move("prior", (0, 0.3))
    brush_past(app)
    app.move("prior", (2, 0.1))
    app.release("prior")
    assert app.scene == undisturbed


def test_nothing_interrupts_a_held_slider(app):
    track = app.row("noise").track
    QTest.mousePress(track, LEFT, PLAIN, QPoint(30, 8))
    QTest.mouseMove(track, QPoint(40, 8))
    held = app.scene
    brush_past(app)
    assert app.scene == held
    QTest.mouseMove(track, QPoint(90, 8))
    QTest.mouseRelease(track, LEFT, PLAIN, QPoint(90, 8))
    assert app.scene.problem.noise > held.problem.noise


def test_on_a_surface_two_fingers_turn_as_a_drag_does_and_a_pinch_changes_the_height(app):
    app.keys("Ctrl+2")
    view, before = app.window.grid.view("phi"), app.scene.view.viewpoint
    height = app.panel("phi").surface.height.size
    swipe(canvas(app), (20, 5), (20, 5))
    after = app.scene.view.viewpoint
    assert after.turn - before.turn == pytest.approx(-220 * 40 / view.area.width(), abs=0.02)
    assert after.tilt - before.tilt == pytest.approx(120 * 10 / view.area.height(), abs=0.02)
    pinch(canvas(app), view.area.center(), math.log(2))
    app.settle()
    assert app.panel("phi").surface.height.size == pytest.approx(height / 2)


def test_controls_pass_a_scroll_on_to_the_sidebar_or_the_form(app):
    scene, sidebar = app.scene, app.window.sidebar
    app.keys("Ctrl+E")
    boxes = [each for kind in (QComboBox, QDoubleSpinBox) for each in app.window.findChildren(kind)]
    assert len(boxes) > 5
    for control in (app.row("noise").track, *boxes):
        assert not any([scroll(control, (0, -120)), *swipe(control, (0, 40), (40, 0))]), control
    app.dialog().reject()
    app.window.resize(1024, 500)
    app.settle()
    swipe(sidebar.viewport(), (0, -60), (-60, 0))
    assert sidebar.verticalScrollBar().value() > 0 == sidebar.horizontalScrollBar().value()
    assert app.scene == scene
