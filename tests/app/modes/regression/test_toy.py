"""The toy example: its prior and posterior, against the textbook's formulas."""

from pathlib import Path

import numpy as np
import pytest

from priorscope_app.export.python_script import script
from priorscope_app.io.files import open_scene
from priorscope_app.io.gallery import bundled
from priorscope_app.marks.marks import Curve, Dots
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.modes.regression.edits import with_covariance, with_design
from priorscope_app.modes.regression.toy import with_points
from priorscope_app.sampling.request import Request

POINTS = np.array([[1.5, 2.1], [-1, -0.6], [0.5, 1.6]])
OLD_TOY = Path(__file__).parents[2] / "io/saved/v1-toy.json"


def named(panel, name):
    [mark] = [each for each in panel.marks if isinstance(each, Curve | Dots) and each.name == name]
    return np.array([mark.x, mark.y])[:, ~np.isnan(mark.x)]


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.parametrize("matrix", [None, ((2, -0.6), (-0.6, 0.5))])
def test_ellipses_band_and_lines_are_those_of_the_posterior(count, matrix):
    scene = with_points(with_covariance(bundled("toy-line"), matrix), POINTS[:count])
    data, plane = picture(Request(scene)).panels
    X, prior = np.column_stack([POINTS[:count, 0], np.ones(count)]), np.array(matrix or np.eye(2))
    cov = np.linalg.inv(X.T @ X / 0.25 + np.linalg.inv(prior))
    mean = cov @ X.T @ POINTS[:count, 1] / 0.25

    for name, centre, spread in (("prior", 0 * mean, prior), ("posterior", mean, cov)):
        off = named(plane, name).T - centre
        held = 1 - np.exp(-np.sum(off @ np.linalg.inv(spread) * off, axis=1) / 2)
        assert set(held.round(9)) == {0.5, 0.95}
    x, y = named(data, "95% of new points")
    rows = np.column_stack([x, np.ones_like(x)])
    assert abs(y - rows @ mean) == pytest.approx(1.959964 * np.sqrt(np.sum(rows @ cov * rows, 1) + 0.25))
    draws = named(plane, "draws").T
    x, y = named(data, "draws").reshape(2, len(draws), -1)
    assert y == pytest.approx(draws[:, :1] * x + draws[:, 1:])


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize("intercept", [True, False])
def test_every_panel_is_drawn_before_there_are_two_points(count, intercept):
    scene = with_design(with_points(bundled("toy-line"), POINTS[:count]), intercept=intercept)
    shown = picture(Request(scene.with_view(panels=tuple(MODES[scene.mode].panels))))
    assert all(panel.marks for panel in shown.panels)
    assert MODES[scene.mode].report(scene).facts["rows"] == count


def test_the_copied_script_of_the_empty_toy_gives_the_prior():
    names = {"__name__": "copied"}
    exec(script(bundled("toy-line").with_problem(prior_std=3.0)), names)
    assert names["fit"].std == pytest.approx([3, 3])


def test_the_prior_and_the_axes_hold_still_while_points_are_added(app):
    app.keys("Ctrl+3")
    app.select("data.examples", "Toy: add and drag points")

    def still():
        spans = [axis.span for key in ("data", "posterior") for axis in (app.panel(key).x, app.panel(key).y)]
        return named(app.panel("posterior"), "prior").tolist(), spans

    before = still()
    for point in (*POINTS, (2.9, 4.3)):
        app.drag("data", point)
        assert still() == before
    app.click(app.row("points.clear").button)
    assert named(app.panel("posterior"), "posterior").tolist() == before[0]


def test_a_reset_of_the_panels_and_a_typed_covariance_keep_the_empty_toy(app):
    app.keys("Ctrl+3")
    app.select("data.examples", "Toy: add and drag points")
    app.click(app.row("covariance").button)
    app.dialog().text.setPlainText("4 0\n0 1")
    app.accept()
    app.keys("Ctrl+W", "Ctrl+0")

    assert app.scene.view.panels == ("data", "posterior")
    assert named(app.panel("posterior"), "prior").max(axis=1) == pytest.approx([4.8955, 2.4477], abs=1e-3)


def test_the_toy_of_the_first_release_keeps_its_free_intercept_and_then_its_prior():
    scene = open_scene(OLD_TOY)
    points, fit = scene.problem.design.data.values, scene.problem.fit()
    x, y = (points - points.mean(axis=0)).T

    assert len(picture(Request(scene)).panels) == 6
    assert fit.bayes.coefficients == pytest.approx([x @ y / (x @ x + fit.weight)])
    assert with_points(scene, np.vstack([points, [3, -3]])).problem.fit()[:2] == fit[:2]
