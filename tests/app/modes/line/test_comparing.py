"""Overlays, errors, pins, maps and the reverse question, in the window."""

import json

import numpy as np
import pytest
from matplotlib.path import Path

import priorscope as ps
from driver import wait_until
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.marks.marks import Dots, Region
from priorscope_app.modes.registry import MODES


def errors(app):
    return {name: values for name, *values in app.row("errors.table").rows}


def test_a_laplace_priors_map_is_a_lasso_and_the_best_lasso_is_another(app):
    app.choose("laplace")
    app.keys("C")
    y, mode = app.curve("psi", "MAP")
    marks = app.window.frames.picture.slider_marks["weight.soft"]

    assert mode == pytest.approx(y - np.clip(y, -1, 1), abs=1e-6)
    assert {each.text for each in app.window.grid.legend.entries} == {
        "MMSE",
        "MAP, −log prior",
        "lasso",
        "ridge",
    }
    assert (
        marks["MAP"]
        == 1
        > marks["tuned"]
        == pytest.approx(float(app.row("weight.soft").field.text()), rel=1e-3)
    )
    assert errors(app)["lasso"] == ["0.671", "6.2%", "0.26"]

    app.type("weight.soft", "1")
    assert errors(app)["lasso"] == errors(app)["MAP"]
    app.click(app.row("weight.soft.reset").button)
    assert errors(app)["lasso"][0] == "0.671"


def test_the_legend_names_each_rule_once(app):
    app.click(app.row("overlay.soft").box)
    app.click(app.row("show.errors").box)
    assert [each.text for each in app.window.grid.legend.entries] == ["MMSE", "lasso"]


def test_the_table_says_when_an_error_is_infinite_or_undefined(app):
    assert errors(app)["MAP"] == ["not defined"]
    app.choose("horseshoe")
    assert errors(app)["MAP"] == ["infinite"]


def test_a_pin_keeps_its_curves(app):
    before = app.estimator
    app.keys("N")
    app.type("pin.0", "<b>$x_1$</b>")
    app.choose("laplace")
    y, psi = app.curve("psi", "<b>$x_1$</b>")

    assert psi == pytest.approx(before.psi(y))
    assert [each.text for each in app.panel("phi").legend][:2] == ["<b>$x_1$</b>", "Laplace"]
    app.click(app.row("pin.0").button)
    assert app.window.grid.legend.entries == []


def test_the_noise_map_agrees_with_the_intervals_and_a_click_sets_the_noise(app):
    app.click(app.row("show.noise_map").box)
    [region] = app.marks("noise_map", Region)
    rings = np.split(np.column_stack([region.x, region.y]), np.flatnonzero(np.isnan(region.x)))
    y = np.array([2.15, 2.35, 4.2, 4.4])
    inside = sum(
        Path(ring[np.isfinite(ring[:, 0])]).contains_points(np.column_stack([y, 0 * y])) for ring in rings
    )

    assert inside.tolist() == [0, 1, 1, 0]
    assert "σ* = 3.17" in app.labels("noise_map")
    app.drag("noise_map", (1, np.log10(4)))
    assert app.scene.problem.noise == pytest.approx(4, rel=0.03)
    assert "is convex" in app.verdict


def test_the_phase_diagram_of_two_atoms_is_half_their_distance(app):
    app.choose("binary")
    app.click(app.row("show.phase").box)
    app.select("phase.parameter", "2. High value")
    high, log_critical = app.curve("phase", "critical noise")
    assert 10**log_critical == pytest.approx(np.abs(high + 1) / 2, rel=5e-3)


def slope(function, at, step=1e-5):
    return (function(at + step) - function(at - step)) / (2 * step)


@pytest.mark.parametrize(("a", "noise"), [(1.7, 0.6), (-0.8, 0.45)])
@pytest.mark.parametrize(
    ("key", "exact"),
    [
        ("psi_slope", lambda estimator, y: slope(estimator.psi, y)),
        ("variance", ps.Estimator.posterior_cov),
        ("score", lambda estimator, y: slope(estimator.log_evidence, y)),
        ("phi_slope", ps.Estimator.grad_phi),
        ("phi_curvature", ps.Estimator.hess_phi),
    ],
)
def test_a_swapped_in_panel_shows_its_quantity(app, key, exact, a, noise):
    app.type("gain", str(a))
    app.type("noise", str(noise))
    assert (app.scene.problem.A, app.scene.problem.noise) == (a, noise)
    app.window.grid.swap(app.window.grid.view("objective"), key)
    app.settle()
    along, values = app.curve(key)
    assert values == pytest.approx(exact(app.estimator, along), abs=1e-7)
    assert len(app.failures(key)) == 2


def test_the_play_button_sweeps_a_slider_as_one_step(app):
    before = app.scene
    app.row("prior.std").play.click()
    wait_until(lambda: app.prior.std > 3.3)
    app.click(app.row("prior.std").play)
    assert app.window.player.slider is None
    app.keys("Ctrl+Z")
    assert app.scene == before


def test_the_lasso_is_refused_and_its_nearest_prior_loads(app):
    app.select("reverse.penalty", "Lasso")
    assert "flat piece" in app.row("reverse.answer").label.text()
    y, nearest = app.curve("psi", "nearest prior")
    app.click(app.row("reverse.load").button)
    assert app.estimator.psi(y) == pytest.approx(nearest)


def test_the_plane_marks_the_other_estimates(app):
    app.keys("Ctrl+2")
    app.choose("laplace-pair")
    app.keys("C")
    app.click(app.row("overlay.least_squares").box)
    found = {dots.role: (dots.x[-1], dots.y[-1]) for dots in app.marks("phi", Dots)}

    assert found["least_squares"] == pytest.approx((2.4, 0.8))
    assert found["soft"] == pytest.approx((2.4 - 0.64 / 0.8, 0), abs=1e-4)
    assert found["map"] == pytest.approx(found["soft"], abs=1e-3)
    assert len(app.curve("phi", "−log prior")[0])


def test_everything_survives_save_and_open_and_exports(app, tmp_path, capsys):
    app.keys("N", "C")
    app.choose("gaussian-mixture")
    app.type("weight.ridge", "0.5")
    app.select("reverse.penalty", "SCAD")
    path = tmp_path / "all.json"
    save_scene(app.scene, path)

    assert open_scene(path) == app.scene
    assert (
        main(
            ["export", str(path), "-o", str(tmp_path / "all.pdf"), "--panel", *list(MODES["1-D"].panels)[2:]]
        )
        == 0
    )
    assert main(["report", str(path), "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts["risks"] == pytest.approx(app.estimator.risks())
    assert facts["reverse"]["is_mmse"] is False
