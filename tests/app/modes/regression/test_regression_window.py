import numpy as np
import pytest

import priorscope as ps
from driver import RIGHT, drop
from priorscope_app.gui.dialogs import table_import
from priorscope_app.io.files import open_scene, save_scene


@pytest.fixture
def app(app):
    app.keys("Ctrl+3")
    return app


def table_at(path, rows, names="a,b,y"):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 2))
    values = np.column_stack([X, X @ [1, -2] + rng.normal(size=rows)])
    np.savetxt(path, values, delimiter=",", header=names, comments="")
    return values


def test_points_are_added_dragged_and_deleted_and_the_line_follows(app):
    app.select("data.examples", "Toy: add and drag points")
    app.drag("data", (-2, 1))
    app.drag("data", (0, 2))
    app.drag("data", (1.5, 0), (1.6, -0.4))
    points = app.scene.problem.design.data.values
    x, y = app.curve("data", "least squares")

    assert points[-1] == pytest.approx([1.6, -0.4], abs=0.05)
    assert y == pytest.approx(np.polyval(np.polyfit(*points.T, 1), x))
    for point in points:
        app.drag("data", point, button=RIGHT)
    assert "the posterior is the prior" in app.verdict


def test_a_click_on_the_path_sets_the_weight_and_the_button_restores_it(app):
    best = app.scene.problem.fit()
    app.drag("path", (2, 0))
    assert app.scene.problem.fit().weight == pytest.approx(100, rel=0.05)
    app.click(app.row("widths.reset").button)
    assert float(app.row("noise").field.text()) == pytest.approx(best.noise_std, rel=1e-3)


def test_a_table_is_previewed_imported_and_kept_when_it_moves(app, tmp_path):
    values = table_at(tmp_path / "data.csv", 9000, names="<b>a</b>,$b$,y")
    drop(app, tmp_path / "data.csv")
    assert "9,000 rows will be used" in app.dialog().message.text()
    app.accept()
    (tmp_path / "data.csv").unlink()
    save_scene(app.scene, tmp_path / "scene.json")

    assert app.labels("coefficients") == ["<b>a</b>", "$b$"]
    assert open_scene(tmp_path / "scene.json") == app.scene
    assert app.scene.problem.design.data.values.tolist() == values.tolist()


def test_a_pair_is_carried_into_the_plane_and_keeps_its_data_under_any_prior(app):
    app.select("data.examples", "A collinear pair")
    fit = app.scene.problem.fit()
    app.click(app.row("carry").button)
    assert app.probe("phi") == pytest.approx(fit.bayes.coefficients)
    app.choose("laplace-pair")
    assert app.scene.view.probe == pytest.approx(fit.ols.coefficients)


def test_a_covariance_is_typed_and_a_bad_one_is_explained(app):
    app.select("data.examples", "A collinear pair")
    app.click(app.row("covariance").button)
    app.dialog().text.setPlainText("1 2\n2 1")
    app.accept()
    assert "positive definite" in app.dialog().message.text()
    app.dialog().text.setPlainText("1 0.5\n0.5 2")
    app.accept()
    assert app.scene.problem.design.prior_cov == ((1, 0.5), (0.5, 2))

    app.click(app.row("feature.0").box)
    assert app.scene.problem.design.prior_cov == ((2,),)


def test_priors_come_from_samples_and_from_a_formula(app, tmp_path):
    table_at(tmp_path / "data.csv", 300)
    drop(app, tmp_path / "data.csv")
    app.dialog().use.setCurrentText(table_import.CLEAN)
    app.accept()
    assert app.prior.std == pytest.approx(1, abs=0.1)
    assert len(app.scene.view.samples) == 300

    app.keys("Ctrl+F")
    app.accept()
    assert app.prior == ps.Formula(expression="exp(-abs(z)^1.5)")
