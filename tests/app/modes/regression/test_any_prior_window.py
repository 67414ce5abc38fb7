"""Any prior on a regression's coefficients: in the window, in files and on the command line."""

import json

import numpy as np
import pytest

import priorscope as ps
from priorscope.learn import expectation_propagation
from priorscope_app.cli import main
from priorscope_app.export.files import export
from priorscope_app.export.python_script import script
from priorscope_app.export.report import written
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.gallery import bundled
from priorscope_app.marks.marks import Dots
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.modes.regression.edits import with_covariance, with_design, with_prior
from priorscope_app.sampling.request import Request
from priorscope_app.scene.figure import FigureSettings

SPARSE, LAPLACE = ps.BernoulliGaussian(share=0.3, std=1), ps.Laplace(scale=0.4)
TABLE = bundled("eight-features").problem.design.data


def expected(prior, noise=None, **options):
    return ps.Regression(TABLE.values[:, :-1], TABLE.values[:, -1], **options).fit(noise, prior=prior)


def dots(app, key):
    return {each.name: each.x for each in app.marks(key, Dots)}


def test_a_spike_and_slab_is_chosen_and_follows_its_slider(app, tmp_path):
    app.keys("Ctrl+3")
    ridge = app.scene
    app.select("prior.kind", "Spike and slab")
    app.slide("prior.share", 0.4, 0.2)
    fit, shown = expected(app.prior), dots(app, "coefficients")

    assert app.prior.share == pytest.approx(0.2, abs=0.02)
    for name, line in (("posterior mean", fit.bayes), ("ridge", fit.ridge), ("lasso", fit.lasso)):
        assert shown[name] == pytest.approx(line.coefficients)
    assert app.curve("coefficients", "95% interval")[0] == pytest.approx(fit.interval.T.ravel())
    assert dots(app, "zeros")["chance of zero"] == pytest.approx(fit.zero_chance)
    assert "exact" in app.verdict
    assert "approximate" not in app.verdict
    save_scene(app.scene, tmp_path / "scene.json")
    assert open_scene(tmp_path / "scene.json") == app.scene
    app.select("prior.kind", "Ridge")
    assert app.scene == ridge


def test_the_prior_of_the_line_window_is_taken_as_drawn(app):
    app.keys("Ctrl+1")
    app.choose("laplace")
    app.drag("prior", (1, 0.3), (2, 0.4), (3, 0.1))
    drawn = app.prior
    app.keys("Ctrl+3")
    app.click(app.row("line_prior").button)

    assert app.prior == drawn
    mean = dots(app, "coefficients")["posterior mean (approximate)"]
    assert mean == pytest.approx(expected(drawn).bayes.coefficients)
    assert "approximate" in app.verdict
    assert "approximate" in app.row("regression.posterior").accessibleDescription()


@pytest.mark.parametrize("prior", [SPARSE, LAPLACE])
def test_approximate_numbers_and_no_others_are_called_so_everywhere(prior, tmp_path):
    scene = with_prior(bundled("eight-features"), prior)
    texts = [written(scene, is_json) for is_json in (False, True)]
    for key in ("data", "posterior", "coefficients", "zeros"):
        export(scene, tmp_path / "figure.tex", FigureSettings((key,), marks=()))
        texts.append((tmp_path / "figure.tex").read_text(encoding="utf-8"))
    export(scene, tmp_path / "figure.csv", FigureSettings(("coefficients",)))
    texts.append((tmp_path / "figure.csv").read_text(encoding="utf-8"))
    assert {"approximate" in text for text in texts} == {prior is LAPLACE}


def test_a_fit_that_does_not_settle_is_refused_and_ridge_stays(monkeypatch):
    monkeypatch.setattr(expectation_propagation, "_MOST_ROUNDS", 1)
    scene = with_prior(bundled("eight-features"), LAPLACE)
    shown = picture(Request(scene.with_view(panels=tuple(MODES[scene.mode].panels))))

    assert "does not settle" in shown.verdict.detail
    assert [each.name for each in shown.panels[2].marks if isinstance(each, Dots)] == ["ridge"]
    with pytest.raises(ps.InputError, match="does not settle"):
        written(scene, is_json=True)


def test_a_prior_and_a_covariance_replace_each_other():
    scene = with_prior(with_covariance(bundled("collinear-pair"), ((1, 0.5), (0.5, 2))), LAPLACE)
    assert scene.problem.design.prior_cov is None
    assert with_covariance(scene, ((1, 0), (0, 2))).problem.prior is None


def test_the_copied_script_gives_the_same_posterior():
    names = {"__name__": "copied"}
    exec(script(with_design(with_prior(bundled("eight-features"), LAPLACE), standardize=True)), names)
    scales = TABLE.values[:, :-1].std(axis=0, ddof=1)
    fit = expected(LAPLACE, standardize=True)
    assert names["fit"].bayes.coefficients == pytest.approx(fit.bayes.coefficients * scales, rel=1e-4)


def test_regress_takes_the_prior_of_a_scene(tmp_path, capsys):
    np.savetxt(tmp_path / "t.csv", TABLE.values, delimiter=",", header=",".join(TABLE.names), comments="")
    ps.save(tmp_path / "prior.json", ps.Estimator(SPARSE, 9))
    command = ["regress", str(tmp_path / "t.csv"), "--target", "y", "--noise-std", "1.5", "--json", "--prior"]
    assert not main([*command, str(tmp_path / "prior.json")])
    bayes, fit = json.loads(capsys.readouterr().out)["bayes"], expected(SPARSE, 1.5)

    assert list(bayes["coefficients"].values()) == pytest.approx(fit.bayes.coefficients)
    assert list(bayes["zero_chance"].values()) == pytest.approx(fit.zero_chance)
    for wrong, cause in (("ring", "1-D prior"), ("blank", "no prior"), ("toy-line", "no prior")):
        assert main([*command, wrong])
        assert cause in capsys.readouterr().err
