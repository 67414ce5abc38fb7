"""Simulated errors settle on the exact ones."""

import numpy as np
import pytest

from driver import wait_until
from priorscope_app.gui import commands
from priorscope_app.marks.marks import Curve, Dots
from priorscope_app.scene.scene import MOST_DRAWS


@pytest.fixture
def simulate(app, monkeypatch):
    monkeypatch.setattr(commands, "_SECONDS_A_SIMULATION", 0.2)

    def run():
        app.click(app.row("simulate").button)
        wait_until(lambda: app.window.player.slider is None)
        app.settle()

    return run


def running(app, name):
    return next(each.listed.values for each in app.marks("simulation", Curve) if each.name == name)


@pytest.mark.parametrize(("prior", "gain"), [("bernoulli-gaussian", 1), ("laplace", -2)])
def test_each_running_error_ends_on_the_tables(app, simulate, prior, gain):
    app.choose(prior)
    app.type("gain", gain)
    simulate()
    risks = app.estimator.risks()

    assert app.row("draws").field.text() == str(MOST_DRAWS)
    assert len(app.window.grid.views) == 6
    for rule, name in (("mmse", "MMSE"), ("convex", "best convex"), ("soft", "lasso"), ("ridge", "ridge")):
        assert running(app, name)[-1] == pytest.approx(risks[rule], rel=0.04)


def test_one_draw_shows_its_z_its_y_and_its_error(app, simulate):
    app.choose("gaussian")
    simulate()
    app.type("draws", 1)
    [true] = (each for each in app.marks("prior", Dots, "ink") if each.shape == "ring")
    y, estimate = app.probe("psi")
    [likelihood] = (each for each in app.marks("prior", Curve) if each.dash == "dotted")

    assert likelihood.x[np.argmax(likelihood.y)] == pytest.approx(y)
    assert running(app, "MMSE") == pytest.approx((estimate - true.x) ** 2)
    first = running(app, "MMSE")[0]
    app.click(app.row("draws.next").button)
    assert running(app, "MMSE")[0] == first
    assert app.probe("psi")[0] != y


def test_a_blank_canvas_is_refused(app, simulate):
    app.choose("blank")
    simulate()
    assert "the canvas is blank" in app.verdict
    assert "simulation" not in app.scene.view.panels
