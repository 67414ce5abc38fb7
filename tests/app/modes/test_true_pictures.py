"""Each mark is on its axis's scale, no view moves a curve, and labels name what is shown."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

import priorscope as ps
from priorscope_app.export import report
from priorscope_app.export.curves_csv import table
from priorscope_app.export.files import export
from priorscope_app.io.files import locate, open_scene
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.marks.layout import Box, axis_ticks
from priorscope_app.marks.marks import Curve, Dots, Label
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.family import Pin
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene

POLES = {
    "horseshoe": (ps.Horseshoe(scale=1), 0),
    "shifted horseshoe": (ps.Horseshoe(loc=0.3, scale=2), 0.3),
    "formula, at an end": (ps.Formula(expression="1/sqrt(z)", low=0, high=1), 0),
    "formula, inside": (ps.Formula(expression="exp(-z^2)/sqrt(abs(z-1))"), 1),
}


def panel(scene, key, **view):
    return picture(Request(scene.with_view(panels=(key,), **view))).panels[0]


def named(shown, name):
    [mark] = [each for each in shown.marks if isinstance(each, Curve | Dots) and each.name == name]
    return mark


def labels(shown):
    return [each.text for each in shown.marks if isinstance(each, Label)]


def rows(shown):
    return list(csv.DictReader(table([shown]).splitlines()))


def listed(shown, name):
    return {float(row["x"]): float(row["y"]) for row in rows(shown) if row["curve"] == name}


def test_masses_share_one_scale_which_the_axis_reads():
    shown = panel(bundled("binary"), "prior")
    _, up = axis_ticks(shown, Box(0, 0, 30, 25))
    readings = np.array(up.labels, float)
    odds = 2 * 0.3 / 0.6**2

    assert shown.y.label == "mass"
    for name, masses in (("spikes", [0.5, 0.5]), ("posterior spikes", expit([-odds, odds]))):
        assert np.interp(named(shown, name).y, up.values, readings) == pytest.approx(masses)
        assert list(listed(shown, name).values()) == pytest.approx(masses)
    assert {"0.16", "0.84"} <= {text.removeprefix("mass ") for text in labels(shown)}


def test_a_mass_that_leaves_the_panel_is_not_drawn_lower_and_keeps_its_number():
    shown = panel(bundled("binary"), "prior", ranges={"mass": (0, 0.6)})
    assert named(shown, "posterior spikes").y[1] / named(shown, "spikes").y[1] == pytest.approx(
        0.841 / 0.5, 1e-3
    )
    assert "mass 0.84" in labels(shown)


@pytest.mark.parametrize("noise", [1, 0.02])
def test_a_posterior_density_is_drawn_as_it_is(noise):
    shown = panel(Scene(ScalarProblem(ps.Gaussian(std=2), noise)), "prior", probe=(1,))
    share = 4 / (4 + noise**2)
    exact, drawn = stats.norm(share, noise * share**0.5), named(shown, "posterior density")
    peak = exact.pdf(share)

    assert drawn.y == pytest.approx(exact.pdf(drawn.x))
    assert labels(shown)[0] == ("posterior" if peak < shown.y.span[1] else f"posterior, peak {peak:.0f}")


def test_a_posterior_of_a_spike_and_a_slab_adds_up_to_one_as_drawn():
    shown = panel(bundled("bernoulli-gaussian"), "prior", probe=(2,))
    slab, spike = named(shown, "posterior density"), named(shown, "posterior spikes")
    mass = 0.9 * spike.y.item() / named(shown, "spikes").y.item()
    assert np.trapezoid(slab.y, slab.x) + mass == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("prior", "pole"), POLES.values(), ids=POLES)
def test_a_pole_is_infinite_in_tables_and_no_zoom_moves_its_overlay(prior, pole):
    scene = Scene(ScalarProblem(prior, 1.0)).with_view(overlays=("map",))
    estimator = scene.problem.estimator()
    least_phi = -estimator.log_evidence(np.linspace(-2, 2, 4001)).max()
    for span in ((-4, 4), (pole - 0.01, pole + 0.02), (0.4, 0.9)):
        overlay = listed(panel(scene, "phi", ranges={"z": span}), "−log prior")
        z, values = np.array(list(overlay.items())).T
        assert values == pytest.approx(-prior.log_density(z) - least_phi, abs=1e-5)
        assert overlay.get(pole) == (-np.inf if span[0] < pole < span[1] else None)
    shown = panel(scene, "prior")
    assert listed(shown, "density")[pole] == np.inf
    assert shown.y.span[1] < 30


@pytest.mark.parametrize("span", [(-6, 6), (2, 3)])
def test_overlays_and_pins_keep_their_minimum_when_it_is_out_of_view(span):
    scene = Scene(ScalarProblem(ps.Laplace(scale=0.5), 1.0)).with_view(
        overlays=("map", "soft", "ridge", "hard"),
        weights={"soft": 3, "ridge": 2, "hard": 1.5},
        pins=(Pin("pin", ScalarProblem(ps.Gaussian(mean=-1, std=2), 1.0)),),
    )
    shown = panel(scene, "phi", ranges={"z": span, "phi": (0, 10)})
    for name, exact in {
        "−log prior, Laplace": lambda z: 2 * np.abs(z),
        "lasso": lambda z: 3 * np.abs(z),
        "ridge": np.square,
        "hard threshold": lambda z: 1.5 * (z != 0),
        "pin": lambda z: (z + 1) ** 2 / 8,
    }.items():
        z, values = np.array(list(listed(shown, name).items())).T
        assert values == pytest.approx(exact(z), abs=1e-9), name


@pytest.mark.parametrize("entry", gallery("1-D")[:-1], ids=lambda entry: entry.name)
@pytest.mark.parametrize("noise", [0.05, 1.0, 20.0])
def test_phi_is_lowered_by_its_least_value_whatever_is_in_view(entry, noise):
    scene = entry.scene.with_problem(noise=noise)
    least = -scene.problem.estimator().log_evidence(np.linspace(-5, 5, 5001)).max()
    far = scene.with_view(panels=("phi",), ranges={"z": (0.7, 0.8), "y": (3, 4)}, probe=(3.5,))
    assert LineFrame(Request(far), Cache()).curves.least_phi == pytest.approx(least, abs=2e-4)


def test_tables_name_their_quantities_in_plain_text():
    scene = bundled("binary")
    found = {
        (row["curve"], row["x_quantity"], row["y_quantity"])
        for key in MODES["1-D"].panels
        for row in rows(panel(scene, key))
    }
    assert found >= {
        ("phi", "z", "φ(z) − min φ"),
        ("objective", "z", "objective − min φ"),
        ("misfit", "z", "misfit"),
        ("spikes", "z", "mass"),
        ("MMSE", "σ", "mean squared error"),
    }
    assert all(text and not re.search(r"[\\$]", text) for each in found for text in each)


def test_a_table_gives_an_infinite_critical_noise_as_infinite():
    shown = panel(bundled("cauchy"), "phase", phase_parameter="prior.scale")
    assert set(listed(shown, "critical noise").values()) == {np.inf}
    assert "σ* = ∞ throughout" in labels(shown)


def test_the_failure_map_points_to_failures_beyond_its_edge():
    scene = bundled("student-t")
    shown = panel(scene, "noise_map", ranges={"y": (-35, 35)})
    pointers = [each for each in shown.marks if isinstance(each, Label) and each.text[0].isdigit()]

    assert "fails at every noise: σ* = ∞" in labels(shown)
    assert pointers
    for label in pointers:
        start = scene.with_problem(noise=10**label.y).problem.estimator().nonconvex_intervals()[-1][0]
        assert start > 35
        assert float(label.text) == pytest.approx(start, rel=0.01)


@pytest.mark.parametrize(
    ("logs", "text"),
    [
        ((0.5, 1), "fails only below σ* = 1.00"),
        ((-2, -1), "fails up to σ* = 1.00"),
        ((-2, 0.05), "σ* = 1.00"),
    ],
)
def test_the_failure_map_tells_the_critical_noise_wherever_it_lies(logs, text):
    assert text in labels(panel(bundled("binary"), "noise_map", ranges={"noise": logs}))


def test_a_regressions_objective_adds_up_from_the_numbers_beside_it():
    scene = bundled("eight-features")
    sentence = picture(Request(scene)).verdict.detail
    misfit, penalty, objective, variance = (
        float(re.search(rf"{name} ([\d.]*\d)", sentence)[1])
        for name in ("misfit", "penalty", "objective", "ν² =")
    )
    assert misfit + variance * penalty == pytest.approx(objective, rel=3e-3)

    text = report.written(scene, is_json=False)
    misfit, penalty, objective, variance = (
        float(re.search(rf"{name} +([\d.]+)", text)[1])
        for name in (r"\(misfit\)", r"\(penalty\)", r"\(objective\)", r"= misfit \+")
    )
    assert misfit + variance * penalty == pytest.approx(objective, rel=1e-5)


def test_contours_say_when_they_are_a_slice_and_name_coefficients():
    cut, whole = (panel(bundled(name), "contours") for name in ("eight-features", "collinear-pair"))

    assert (cut.x.label, cut.y.label) == ("coefficient of x1", "coefficient of x2")
    assert "slice: 6 others held at ridge" in labels(cut)
    assert not listed(cut, "least squares")
    assert listed(whole, "least squares")
    assert not any("slice" in text for text in labels(whole))


def test_a_table_counts_the_features_in_their_own_order():
    scene = bundled("eight-features")
    coefficients = scene.problem.fit().bayes.coefficients
    assert listed(panel(scene, "coefficients"), "ridge") == {w: k + 1 for k, w in enumerate(coefficients)}


@pytest.mark.parametrize(
    ("name", "key", "text"),
    [
        ("binary", "prior", "mass 0.84"),
        ("horseshoe", "prior", r"posterior, peak $\infty$"),
        ("student-t", "noise_map", "fails at every noise"),
        ("eight-features", "contours", "slice: 6 others held at ridge"),
        (Path(__file__).parents[1] / "io/saved/v1-toy.json", "contours", r"$\nu$${}^{2}$ $\times$ penalty"),
    ],
)
def test_tex_carries_the_same_words(tmp_path, name, key, text):
    export(open_scene(locate(str(name))), tmp_path / "figure.tex", FigureSettings((key,)))
    assert text in (tmp_path / "figure.tex").read_text(encoding="utf-8")


def test_a_thin_clear_strip_of_the_failure_map_has_arrows_too():
    shown = panel(bundled("student-t"), "noise_map", ranges={"y": (-35, 35), "noise": (-1.5, 0.98)})
    assert {each.shape for each in shown.marks if isinstance(each, Dots)} >= {"left", "right"}


@pytest.mark.parametrize(("name", "is_heavy"), [("spike-and-laplace-slab", False), ("student-t", True)])
def test_only_heavy_tails_are_blamed_on_their_weight(name, is_heavy):
    assert ("heavier than exponential" in picture(Request(bundled(name))).verdict.detail) == is_heavy


def test_an_axis_of_noise_may_reach_below_any_noise_that_is_allowed():
    scene = bundled("binary").with_view(panels=("errors", "noise_map")).with_ranges({"noise": (-15, 1)})
    errors, _ = picture(Request(scene)).panels
    ridge = next(each for each in errors.marks if isinstance(each, Curve) and each.name == "ridge")
    variance = 100**ridge.x
    assert ridge.x.min() < -8
    assert ridge.y == pytest.approx(np.log10(variance / (1 + variance)), abs=1e-3)


def test_a_pole_without_weight_has_its_handle_at_the_axis():
    prior = ps.Mixture(components=[ps.Gaussian(mean=3, std=1), ps.Horseshoe(scale=1)], weights=[1, 0])
    ranges = {"density": (0, 1), "mass": (0, 1)}
    _, handle = MODES["1-D"].handles(Scene(ScalarProblem(prior, 1, 1)), "prior", ranges)
    assert handle.at == pytest.approx((0, 0), abs=0.03)
