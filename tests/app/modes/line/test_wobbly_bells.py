"""Bells as a hand draws them: the pen settles, the verdict gives the cost, and one step mends them."""

import re

import numpy as np
import pytest

Z = np.linspace(-4.5, 4.5, 61)


def draw_bell(app, seed):
    """Its tails waver 2 to 12 pixels above the axis."""
    app.choose("blank")
    pixel = app.panel("prior").y.size / app.window.grid.view("prior").area.height()
    wobble = np.random.default_rng(seed).uniform(2, 12, len(Z))
    app.drag("prior", *zip(Z, 0.4 * np.exp(-(Z**2) / 2) + wobble * pixel, strict=True))


@pytest.mark.parametrize("seed", range(2))
def test_wavering_tails_settle_onto_the_axis_in_one_piece(app, seed):
    draw_bell(app, seed)
    start, end = app.prior.polyline.segments[:2]
    assert (start[1:] == end[:-1]).all()
    assert -4 < start[0] < -2.2
    assert 2.2 < end[-1] < 4


def test_one_undoable_step_makes_a_drawing_convex_at_every_noise(app):
    draw_bell(app, 0)
    app.type("noise", 0.05)
    drawing = app.prior
    assert "not convex" in app.verdict
    app.click(app.window.banner.remedy)

    assert "convex at every noise level" in app.verdict
    assert not app.window.banner.remedy.isVisible()
    assert np.exp(app.prior.log_density(Z)) == pytest.approx(np.exp(drawing.log_density(Z)), abs=0.015)
    app.keys("Ctrl+Z")
    assert app.prior == drawing


def test_the_verdict_says_what_the_best_convex_penalty_costs(app):
    risks = app.estimator.risks()
    told = float(re.search(r"best convex penalty costs ([\d.]+)% more error", app.verdict)[1])
    assert told == pytest.approx(100 * (risks["convex"] / risks["mmse"] - 1), rel=0.05)
    assert not app.window.banner.remedy.isVisible()
