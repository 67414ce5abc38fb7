"""The panel of many unknowns, its trial, and the score of a wrong prior."""

import csv
import json
import math

import pytest
from PySide6.QtTest import QTest

import priorscope as ps
from driver import drop, wait_until
from priorscope_app.cli import main
from priorscope_app.gui import commands
from priorscope_app.gui.dialogs.table_import import RULE
from priorscope_app.gui.dialogs.table_uses import RuleUse
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.marks.marks import Curve, Dots
from priorscope_app.marks.numerals import number
from priorscope_app.modes.line.sensing import DECODERS


@pytest.fixture
def shown(app):
    app.choose("bernoulli-gaussian")
    app.type("noise", 0.2)
    app.click(app.row("show.sensing").box)
    return app


def on_curves(app):
    curves = {each.name: each for each in app.marks("sensing", Curve)}
    ratio = app.scene.view.sensing.ratio
    return {key: curves[name].listed.values[curves[name].x == ratio].item() for key, name in DECODERS.items()}


def table(app, key):
    return {name: cells for name, *cells in app.row(key).rows}


def test_the_curves_the_table_the_report_and_the_export_agree_under_a_gain(shown, tmp_path, capsys):
    shown.type("gain", -2)
    shown.drag("sensing", (0.9, -1), (0.5, -1))
    ratio = shown.scene.view.sensing.ratio
    exact = ps.sensing_errors(shown.prior, ratio, 0.1)
    save_scene(shown.scene, tmp_path / "s.json")
    assert main(["report", "s.json", "--json"]) == 0
    reported = json.loads(capsys.readouterr().out)
    assert main(["export", "s.json", "-o", "s.csv", "--panel", "sensing"]) == 0
    with (tmp_path / "s.csv").open(encoding="utf-8-sig") as file:
        exported = {row["curve"]: float(row["y"]) for row in csv.DictReader(file) if float(row["x"]) == ratio}

    assert ratio == pytest.approx(0.5, abs=0.01)
    assert open_scene(tmp_path / "s.json") == shown.scene
    assert on_curves(shown) == pytest.approx(exact, rel=3e-3)
    assert reported["sensing_errors"] == pytest.approx(exact)
    rows = table(shown, "sensing.table")
    assert rows["amounts to noise τ"] == [number(reported["many_unknowns"]["effective_noise"])]
    for key, name in DECODERS.items():
        assert rows[name] == [number(exact[key])]
        assert exported[name] == pytest.approx(exact[key], rel=3e-3)
    assert {"0.21", "0.33"} <= set(shown.labels("sensing"))


def test_one_click_sets_the_noise_that_it_amounts_to_and_the_curves_stay(shown):
    shown.type("gain", 2)
    before = on_curves(shown)
    for _ in range(2):
        [ring] = shown.marks("sensing", Dots)
        shown.drag("sensing", (ring.x.item(), ring.y.item()))
        assert shown.estimator.risks()["mmse"] == pytest.approx(before["bayes"], rel=0.01)
        assert on_curves(shown) == before
    shown.click(shown.row("sensing.back").button)
    assert shown.scene.problem.noise == 0.2
    shown.click(shown.row("sensing.noise").button)
    shown.type("noise", 1)
    assert on_curves(shown) == pytest.approx(ps.sensing_errors(shown.prior, 0.3, 0.5), rel=3e-3)


def test_the_curves_are_live_in_a_drag_of_the_noise(shown):
    pictures = []
    shown.window.frames.ready.connect(lambda picture, at_rest: at_rest or pictures.append(picture))
    shown.slide("noise", 0.3, 0.5)
    assert pictures
    for picture in pictures:
        assert "lasso" in {mark.name for mark in picture.panels[-1].marks if isinstance(mark, Curve)}


@pytest.mark.parametrize(("prior", "message"), [("cauchy", "no variance"), ("blank", "canvas is blank")])
def test_what_has_no_limit_gets_a_plain_message(shown, prior, message):
    shown.choose(prior)
    shown.window.resize(1024, 768)
    shown.settle()
    label = " ".join(shown.labels("sensing"))
    shown.keys("Shift+U")
    assert message in label
    assert message in shown.verdict


def test_a_trial_runs_in_view_and_lands_on_the_curves(shown, monkeypatch):
    monkeypatch.setattr(commands, "_SECONDS_A_TRIAL", 0.2)
    shown.click(shown.row("try_it").button)
    wait_until(lambda: shown.scene.view.sensing.rounds > 1 and shown.window.player.slider is None)
    shown.settle()

    def landed():
        return {each.name: each.listed.values.item() for each in shown.marks("sensing", Dots) if each.name}

    limits = {f"{DECODERS[key]}, trial": on_curves(shown)[key] for key in ("bayes", "soft", "least_squares")}
    assert landed() == pytest.approx(limits, rel=0.2)
    shown.type("rounds", 1)
    assert landed()["message passing, trial"] > 10 * limits["message passing, trial"]
    shown.click(shown.row("trial.stop").button)
    assert not landed()


def test_a_pinned_estimator_is_scored_on_the_present_prior_and_noise(app, tmp_path, capsys):
    app.choose("gaussian")
    shrink = float(app.estimator.psi(1))
    app.keys("N")
    app.choose("laplace")
    app.type("noise", 0.5)
    app.type("gain", 2)
    risk = 2 * (2 * shrink - 1) ** 2 + (0.5 * shrink) ** 2
    save_scene(app.scene, tmp_path / "s.json")
    assert main(["report", "s.json", "--json"]) == 0

    assert [row[1] for row in app.row("wrong_prior.table").rows[1:]] == [
        number(app.estimator.risks()["mmse"]),
        number(risk),
    ]
    assert list(json.loads(capsys.readouterr().out)["wrong_prior"].values()) == pytest.approx(
        [risk], rel=1e-5
    )


@pytest.fixture
def rounded_rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{k / 10},{math.tanh(k / 10):.1f}\n" for k in range(-40, 41))
    (tmp_path / "rule.csv").write_text("y,f(y)\n" + rows)
    return tmp_path / "rule.csv"


def test_fit_judges_a_measured_rule_within_its_stated_error(rounded_rule, tmp_path, capsys):
    for error, answer in (("0", "No prior has this rule"), ("0.05", "Yes")):
        assert main(["fit", "rule.csv", "--as", "rule", "--rule-error", error, "-o", "s.json"]) == 0
        assert answer in capsys.readouterr().err
    assert open_scene(tmp_path / "s.json").view.question.error == 0.05


def test_the_import_dialog_takes_a_measured_rules_error(app, rounded_rule):
    drop(app, rounded_rule)
    dialog = app.dialog()
    dialog.use.setCurrentText(RULE)
    QTest.keyClicks(dialog.findChild(RuleUse).error, "0.05")
    app.accept()
    assert app.window.frames.picture.readouts["reverse.answer"][0][0].startswith("Yes")
    app.type("reverse.error", 0)
    assert app.window.frames.picture.readouts["reverse.answer"][0][0].startswith("No")
