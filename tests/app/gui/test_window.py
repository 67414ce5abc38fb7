"""Looking around a 1-D scene: panels, the probe, messages."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from driver import Qt
from priorscope_app.io.gallery import gallery
from priorscope_app.marks.marks import Bands, Dots


def test_the_window_opens_on_six_panels_and_a_verdict(app):
    assert "Priorscope" in app.window.windowTitle()
    assert [view.panel.key for view in app.window.grid.views][:2] == ["prior", "log_evidence"]
    assert "0.512 < |z| < 3.83" in app.verdict
    assert "2.24 < |y| < 4.29" in app.verdict
    assert "σ* = 3.17" in app.verdict


def test_every_gallery_prior_shows_the_engines_curves(app):
    for entry in gallery("1-D")[:-1]:
        app.choose(entry.name)
        estimator = app.estimator
        y, log_evidence = app.curve("log_evidence")
        z, phi = app.curve("phi")

        assert log_evidence == pytest.approx(estimator.log_evidence(y), abs=1e-9)
        assert np.ptp(estimator.phi(z) - phi) < 1e-6
        assert phi.min() == pytest.approx(0, abs=2e-3)
        assert app.failures("psi").tolist() == [list(each) for each in estimator.nonconvex_intervals()]


@pytest.mark.parametrize("key", ["log_evidence", "psi", "psi_inverse", "phi", "objective"])
def test_the_probe_moves_in_every_panel(app, key):
    app.drag(key, (1, app.panel(key).y.at(0.5)), (-4, app.panel(key).y.at(0.5)))
    y, z = app.probe("psi")

    assert (y if key in ("log_evidence", "psi") else z) == pytest.approx(-4, abs=0.05)
    assert z == pytest.approx(app.estimator.psi(y))
    assert app.probe("psi_inverse") == (z, y)
    assert app.probe("prior")[0] == app.probe("phi")[0] == z
    along, objective = app.curve("objective")
    assert along[np.argmin(objective)] == pytest.approx(z)


def test_panels_share_their_ranges_through_zoom_pan_and_fit(app):
    before = app.panel("phi").x.span
    app.wheel("phi", (2, 3), notches=3)
    assert app.panel("phi").x.size == pytest.approx(np.ptp(before) / 1.2**3)
    app.drag("phi", (0, 3), (2, 3), modifier=Qt.KeyboardModifier.ShiftModifier)
    span = app.panel("phi").x.span
    assert span == app.panel("prior").x.span == app.panel("psi").y.span == app.panel("objective").x.span

    app.keys("F")
    assert app.panel("phi").x.span == before


def test_one_panel_is_maximised_and_restored(app):
    app.drag("phi", (1, 3))
    app.keys("X")
    assert [view.panel.key for view in app.window.grid.views] == ["phi"]
    app.keys("X")
    assert len(app.window.grid.views) == 6


def test_a_failure_narrower_than_a_pixel_still_shows(app):
    app.choose("binary")
    app.type("noise", "0.003")
    view = app.window.grid.view("log_evidence")
    at = view.to_pixel(0, view.panel.y.at(0.9)).toPoint()
    image = view.grab().toImage()

    assert np.ptp(app.failures("psi")) < view.panel.x.size / view.area.width() / 10
    assert QColor(app.window.look.theme["failure"]) in [
        image.pixelColor(at.x() + k, at.y()) for k in range(-2, 3)
    ]


def test_an_arrow_points_to_a_failure_off_screen(app):
    app.drag("psi", (0, 0))
    app.wheel("log_evidence", (0, -3), notches=10)
    assert [dots.shape for dots in app.marks("psi", Dots, "failure")] == ["left", "right"]
    assert app.labels("psi") == ["−2.24", "2.24"]


def test_a_bounded_prior_shows_its_walls(app):
    app.choose("uniform")
    assert [bands.intervals.tolist() for bands in app.marks("phi", Bands, "wall")] == [[[-3, -2]], [[2, 3]]]
    assert app.labels("phi") == ["+∞", "+∞"]


def test_a_zero_gain_and_a_single_atom_get_plain_messages(app):
    app.type("gain", "0")
    assert "A is zero" in app.verdict
    app.type("gain", "-2")
    assert "not convex" in app.verdict
    app.type("prior.share", "0")
    assert "one atom" in app.verdict


@pytest.mark.parametrize(("text", "cause"), [("-1", "positive"), ("abc", "not a number"), ("1,500", "comma")])
def test_a_bad_typed_value_changes_nothing(app, text, cause):
    before = app.scene
    app.type("noise", text)
    assert cause in app.verdict
    assert app.scene == before
    assert app.row("noise").field.text() == "1"
