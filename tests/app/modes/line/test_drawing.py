"""The 1-D tools, through real mouse events."""

import numpy as np
import pytest

import priorscope as ps
from driver import RIGHT
from priorscope.priors.profile import Profile
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene

Z = np.linspace(-4, 4, 41)
TWO_HUMPS = list(zip(Z, 0.35 * (np.exp(-2 * (Z + 2) ** 2) + np.exp(-2 * (Z - 2) ** 2)), strict=True))


def density(prior, z):
    return np.exp(Profile(prior).log_density(np.array(z, float)))


def test_two_humps_show_their_failure_while_the_button_is_down(app):
    app.choose("blank")
    assert "blank" in app.verdict
    app.press("prior", TWO_HUMPS[0])
    app.move("prior", *TWO_HUMPS[1:])
    app.settle()

    assert "not convex" in app.verdict
    for key in ("log_evidence", "psi", "psi_inverse", "phi"):
        assert any(low < 0 < high for low, high in app.failures(key))
    app.release("prior")

    critical = app.estimator.critical_noise()
    assert app.window.frames.picture.slider_marks["noise"] == {"σ*": pytest.approx(critical)}
    app.slide("noise", 1, critical * 0.93)
    assert len(app.failures("phi")) == 1
    app.slide("noise", 1, critical * 1.07)
    assert "is convex" in app.verdict
    assert len(app.failures("phi")) == 0


def test_the_curves_are_those_of_the_drawing(app):
    app.choose("blank")
    app.drag("prior", *TWO_HUMPS)
    z = np.linspace(-5, 5, 20_001)
    y, psi = app.curve("psi")
    weights = np.interp(z, app.prior.z, app.prior.density, 0, 0) * np.exp(
        -((y[:, None] - z) ** 2) / (2 * 0.5**2)
    )

    assert isinstance(app.prior, ps.Drawn)
    assert psi == pytest.approx(weights @ z / weights.sum(axis=1), abs=1e-3)


def test_the_line_stays_under_the_pen_and_the_axes_hold_still(app):
    before = [(panel.x, panel.y) for panel in app.window.frames.picture.panels]
    top = app.panel("prior").y.size
    app.press("prior", (3, 0.7 * top))
    app.move("prior", (7, 0.7 * top))
    app.settle()

    assert [(panel.x, panel.y) for panel in app.window.frames.picture.panels] == before
    assert np.interp(5, *app.curve("prior", "density")) == pytest.approx(0.7 * top, rel=0.01)
    app.release("prior")
    assert density(app.prior, 5) == pytest.approx(0.7 * app.panel("prior").y.size, rel=0.01)


def test_a_fast_stroke_leaves_no_gaps(app):
    app.choose("blank")
    app.drag("prior", (-4, 0.2), (4, 0.2))
    assert density(app.prior, np.linspace(-3.9, 3.9, 200)) == pytest.approx(1 / 8, rel=0.01)


def test_a_stroke_keeps_the_tails(app):
    app.choose("cauchy")
    before, far = app.prior, [-500, -3, 4, 1e4]
    app.drag("prior", (1, 0.3), (2, 0.2))
    ratio = density(app.prior, far) / density(before, far)

    assert ratio == pytest.approx(ratio[0], rel=1e-12)
    assert app.failures("psi")[-1, 1] == np.inf


def test_a_spike_is_placed_dragged_and_deleted(app):
    app.choose("gaussian")
    app.keys("K")
    app.drag("prior", (2, 0.1))
    assert Profile(app.prior).spikes == pytest.approx([2], abs=0.03)

    head = app.marks("prior", object)[3]
    app.drag("prior", (head.x[0], head.y[0]), (-1, head.y[0]))
    assert Profile(app.prior).spikes == pytest.approx([-1], abs=0.03)

    head = app.marks("prior", object)[3]
    app.drag("prior", (head.x[0], head.y[0]), button=RIGHT)
    assert app.prior == ps.Gaussian(std=1.5)


def test_the_mirror_repeats_a_stroke(app):
    app.choose("blank")
    app.keys("M")
    app.drag("prior", (1, 0.1), (3, 0.4))
    assert density(app.prior, [-2.5, -1.5]) == pytest.approx(density(app.prior, [2.5, 1.5]))
    assert density(app.prior, [0, 2]).astype(bool).tolist() == [False, True]


def test_smoothing_rounds_a_corner(app):
    app.choose("uniform")
    app.keys("S")
    app.drag("prior", (1.9, 0.1), (2, 0.1), (2.1, 0.1))
    inside, edge, outside = density(app.prior, [0, 1.95, 2.05])
    assert inside > edge > outside > 0


def test_erasing_everything_says_so_and_undo_brings_it_back(app):
    app.choose("uniform")
    before = app.scene
    app.keys("E")
    app.drag("prior", (-2.5, 0.1), (0, 0.1), (2.5, 0.1))
    assert "blank" in app.verdict

    app.keys("Ctrl+Z")
    assert app.scene == before
    app.keys("Ctrl+Shift+Z")
    assert app.prior is None


def test_erasing_all_but_the_faintest_tails_leaves_a_scene_that_saves(app, tmp_path):
    app.window.session.start_over(Scene(ScalarProblem(ps.Gaussian(std=1), 1.0)).with_ranges({"z": (-50, 50)}))
    app.settle()
    app.keys("E")
    app.drag("prior", (-22, 0.1), (22, 0.1))
    assert app.prior.kind == "cut"

    save_scene(app.scene, tmp_path / "tails.json")
    assert open_scene(tmp_path / "tails.json") == app.scene


def test_components_are_added_dragged_and_removed(app):
    app.choose("gaussian-mixture")
    [handles] = [mark for mark in app.panel("prior").marks if getattr(mark, "is_handle", False)]
    app.drag("prior", (handles.x[0], handles.y[0]), (-1, handles.y[0] / 2))
    moved = app.prior.components[0]
    assert (moved.mean, moved.std) == pytest.approx((-1, 1.2), abs=0.03)

    app.select("add", "Laplace")
    assert [each.kind for each in app.prior.components] == ["gaussian", "gaussian", "laplace"]
    app.click(app.row("prior.0").button)
    assert [each.kind for each in app.prior.components] == ["gaussian", "laplace"]


def test_a_slider_drag_is_one_step_of_the_history(app):
    before = app.scene
    app.slide("noise", 0.3, 0.4, 2, 5)
    assert app.scene.problem.noise == pytest.approx(5, rel=0.05)
    app.keys("Ctrl+Z")
    assert app.scene == before
