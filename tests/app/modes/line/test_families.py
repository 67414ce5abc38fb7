"""Families of curves: in the window, on the command line, in files and in tables."""

import csv

import numpy as np
import pytest

import priorscope as ps
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.io.number_lists import typed_numbers
from priorscope_app.marks.marks import Curve, Dots
from priorscope_app.modes.line.family import family_of, members
from priorscope_app.modes.registry import picture, sliders, varied
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Question

SPARSE = bundled("bernoulli-gaussian")


def sparse(share, noise=1.0):
    return ScalarProblem(ps.BernoulliGaussian(share=share, std=3), noise)


def legend(app):
    return [entry.text for entry in app.window.grid.legend.entries]


def lines(panel):
    return [mark for mark in panel.marks if isinstance(mark, Curve) and mark.role.startswith("curve")]


def test_a_family_follows_the_other_sliders(app):
    app.click(app.row("prior.share").vary)
    assert legend(app) == ["p = 0.05", "p = 0.1", "p = 0.2", "p = 0.4", "φ not convex"]

    app.type("vary.values", "0.01, 0.2 0,5")
    app.slide("noise", 1, 0.5)
    assert legend(app)[:-1] == ["p = 0.01", "p = 0.2", "p = 0.5"]
    for share in (0.01, 0.2, 0.5):
        y, psi = app.curve("psi", f"p = {share}")
        assert psi == pytest.approx(sparse(share, app.scene.problem.noise).estimator().psi(y))
    assert len({each.role for each in lines(app.panel("phi"))}) == 3
    assert len({each.dash for each in lines(app.panel("phi"))}) == 3
    assert all(
        not view.geometry().intersects(app.window.grid.legend.geometry()) for view in app.window.grid.views
    )

    app.type("prior.share", "0.3")
    app.type("vary.0", "$p = 10^{-2}$")
    assert legend(app)[:-1] == ["$p = 10^{-2}$", "p = 0.2", "p = 0.5", "p = 0.3"]
    assert app.verdict.startswith("p = 0.3: φ is not convex")
    app.click(app.row("vary.values").button)
    assert legend(app) == []


def test_a_family_outlives_a_prior_that_lacks_its_slider(app):
    app.click(app.row("prior.share").vary)
    app.choose("laplace")
    assert legend(app) == []
    assert "vary.missing" in app.window.sidebar.rows
    app.choose("spike-and-laplace-slab")
    assert len(lines(app.panel("phi"))) >= 4


def test_maps_say_that_they_have_no_family(app):
    app.window.commands["2-D"].trigger()
    app.settle()
    before = app.scene
    app.click(app.row("noise").vary)
    assert "no shared axes" in app.verdict
    assert app.scene == before


@pytest.mark.parametrize(
    ("problems", "names"),
    [
        ([sparse(0.01), sparse(0.5)], ["p = 0.01", "p = 0.5"]),
        ([sparse(0.1, 1), sparse(0.1, 1.00001)], ["σ = 1", "σ = 1.00001"]),
        ([sparse(0.1, 1), sparse(0.2, 2)], ["p = 0.1, σ = 1", "p = 0.2, σ = 2"]),
        ([sparse(0.1)] * 2, ["Bernoulli-Gaussian", "Bernoulli-Gaussian (2)"]),
        (
            [
                ScalarProblem(each, 1.0)
                for each in (ps.Laplace(scale=1), ps.StudentT(df=1, scale=1), ps.StudentT(df=3, scale=1))
            ],
            ["Laplace", "Student t, ν = 1", "Student t, ν = 3"],
        ),
    ],
)
def test_default_names_state_what_differs(problems, names):
    assert [each.name for each in members(family_of(problems))] == names


@pytest.mark.parametrize("name", ["gaussian-mixture", "uniform", "levels", "binary"])
def test_every_slider_draws_a_family(name):
    scene = bundled(name).with_view(overlays=("soft",), question=Question("mcp"), panels=("phi", "objective"))
    for key, slider in sliders(scene).items():
        values = slider.neighbourhood()[:3]
        request = Request(
            varied(scene, key, values), effort=Effort.COMPLETE if "reverse" in key else Effort.FULL
        )
        shown = [{each.role for each in lines(panel) if each.name} for panel in picture(request).panels]
        assert max(map(len, shown)) == 3, key


def test_each_member_shows_its_own_failure():
    """Two atoms at ±1 fail below σ* = 1, where the posterior variance passes σ²."""
    scene = varied(bundled("binary"), "noise", [0.5, 0.9, 1.1]).with_view(panels=("psi",))
    [panel] = picture(Request(scene)).panels
    [halo] = [mark for mark in panel.marks if isinstance(mark, Curve) and mark.role == "halo"]
    ends = np.flatnonzero(np.isnan(halo.x)) - 1
    assert halo.y[ends] == pytest.approx(np.sqrt(1 - np.array([0.5, 0.9]) ** 2))

    [panel] = picture(
        Request(varied(SPARSE, "noise", [1, 5]).with_view(panels=("psi",), ranges={"y": (-1, 1)}))
    ).panels
    assert sorted(
        each.shape for each in panel.marks if isinstance(each, Dots) and each.role == "failure"
    ) == ["left", "right"]


@pytest.mark.parametrize("entry", gallery("1-D")[:-1], ids=lambda entry: entry.name)
def test_a_draft_lies_within_a_few_pixels_of_the_exact_curve(entry):
    scene = varied(entry.scene, "noise", [0.05, 0.4, 1, 4]).with_view(panels=("log_evidence", "psi", "phi"))
    exact = picture(Request(scene, effort=Effort.FULL))
    draft = picture(Request(scene, effort=Effort.LIVE, previous=exact.ranges, holding=True))
    for panel, rough in zip(exact.panels, draft.panels, strict=True):
        named = ([each for each in lines(shown) if each.name] for shown in (panel, rough))
        for true, drawn in zip(*named, strict=True):
            points, path = (
                480 * panel.x.share(each.x) + 380j * panel.y.share(each.y) for each in (true, drawn)
            )
            offsets, steps = points[panel.holds(true.x, true.y), None] - path[:-1], np.diff(path)
            along = ((offsets * steps.conj()).real / (abs(steps) ** 2 + 1e-12)).clip(0, 1)
            assert abs(offsets - along * steps).min(axis=1).max(initial=0) < 3, (panel.key, true.name)


def test_the_csv_holds_every_member_under_its_name(tmp_path):
    path = tmp_path / "family.csv"
    words = ["export", "bernoulli-gaussian", "--vary", "prior.share", "0.01", "0.5", "--panel", "phi"]
    assert main([*words, "--labels", "", "$p=1/2$, dense", "-o", str(path)]) == 0
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))

    assert {(row["x_quantity"], row["y_quantity"]) for row in rows} == {("z", "φ(z) − min φ")}
    assert {row["curve"] for row in rows} == {"p = 0.01", "$p=1/2$, dense"}
    for name, share in (("p = 0.01", 0.01), ("$p=1/2$, dense", 0.5)):
        z, phi, flags = np.array(
            [[row[key] for key in ("x", "y", "nonconvex")] for row in rows if row["curve"] == name], float
        ).T
        estimator = sparse(share).estimator()
        assert phi == pytest.approx(estimator.phi(z) - estimator.phi(0), abs=1e-7)
        assert (flags == (estimator.posterior_cov(estimator.psi_inverse(z)) > 1 + 1e-6)).all()


def test_each_prior_has_its_own_log_density_beside_phi():
    priors = [ps.Laplace(scale=1), ps.StudentT(df=3, scale=1), ps.Horseshoe(scale=1)]
    scene = family_of([ScalarProblem(each, 1.0) for each in priors])
    phi, log_prior = picture(Request(scene.with_view(panels=("phi", "log_prior"), overlays=("map",)))).panels
    for prior, curve in zip(priors, lines(log_prior), strict=True):
        assert curve.listed.values == pytest.approx(-prior.log_density(curve.x))
    assert sorted(each.role for each in lines(phi)) == sorted(["curve1", "curve2", "curve3"] * 2)


def test_a_family_is_kept_in_the_scene(tmp_path):
    scene = varied(family_of([sparse(0.5), sparse(0.1)], ["a", "b"]), "noise", [1, 2], ["", "$x$"])
    save_scene(scene, tmp_path / "scene.json")
    assert open_scene(tmp_path / "scene.json") == scene


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("laplace --vary share 1 2", "prior.scale"),
        ("laplace --vary noise", "then its values"),
        ("laplace --vary noise 1 -1", "cannot be -1"),
        ("laplace --vary gain 0 1", "cannot be 0"),
        ("laplace --vary noise 1 1", "all differ"),
        ("laplace --vary noise 1 2 3 4 5 6 7 8 9", "at most 8"),
        ("laplace --vary noise 1 2 --labels a", "1 name cannot name 2 curves"),
        ("blobs --vary noise 1 2", "no shared axes"),
        ("laplace --with blobs", "no shared axes"),
    ],
)
def test_a_bad_family_is_refused_with_its_cause(words, cause, tmp_path, capsys):
    assert main(["export", *words.split(), "-o", str(tmp_path / "a.csv")]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("text", ["0.5, 2", "0.5,2", " 0,5 2 ", "0,5; 2;", "5e-1\t2"])
def test_values_are_read_as_people_type_them(text):
    assert typed_numbers(text) == [0.5, 2]
