"""Samples, tiles, colours, the rows of A and the table of errors, in the 2-D window."""

import json

import numpy as np
import pytest
from matplotlib.path import Path
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT, PLAIN, wait_until
from priorscope_app.gui.plots.playback import Playback
from priorscope_app.io.files import scene_from_json, scene_to_json
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.marks.geometry import rings
from priorscope_app.marks.marks import Curve, Dots, Label, Region
from priorscope_app.modes.plane.edits import with_rows
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.request import Effort, Request

ANGLES = np.linspace(0, 2 * np.pi, 30)
RING = list(zip(2.2 * np.cos(ANGLES), 2.2 * np.sin(ANGLES), strict=True))


@pytest.fixture
def app(app):
    app.keys("Ctrl+2")
    return app


def drawn(scene, key):
    return picture(Request(scene.with_view(panels=(key,)), effort=Effort.LIVE)).panels[0]


def dots(panel, name):
    [found] = [mark for mark in panel.marks if isinstance(mark, Dots) and mark.name == name]
    return np.column_stack([found.x, found.y])


def within(panel, role, points):
    [region] = [mark for mark in panel.marks if isinstance(mark, Region) and mark.role == role]
    return np.logical_xor.reduce([Path(ring).contains_points(points) for ring in rings(region.x, region.y)])


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("name", ["blobs", "ring", "any-pair"])
def test_each_sample_moves_to_the_estimate_of_its_y(name, rows):
    scene = with_rows(bundled(name).with_problem(A=((1, 0.4), (-0.3, 1))), rows)
    panel = drawn(scene, "psi")
    y = dots(panel, "noisy samples") @ np.array(scene.problem.A).T
    assert dots(panel, "their estimates") == pytest.approx(scene.problem.estimator().psi(y), abs=0.02)


def test_the_samples_keep_their_draws_under_other_noise(app):
    def noisy(level):
        app.type("noise", level)
        return dots(app.panel("psi"), "noisy samples")

    low, middle, high = map(noisy, ("0.5", "1", "1.5"))
    assert high - middle == pytest.approx(middle - low)
    assert (high - low).std() == pytest.approx(1, rel=0.2)


def test_a_stroke_takes_some_samples_and_leaves_the_rest(app):
    before = dots(app.panel("psi"), "noisy samples")
    app.drag("prior", (-3, 3), (-2, 3.5))
    after = dots(app.panel("psi"), "noisy samples")
    moved = (after != before).any(axis=1)
    assert 0 < moved.mean() < 0.4
    assert after[moved].mean(axis=0) == pytest.approx([-2.5, 3.2], abs=0.7)


def test_the_button_plays_the_move_and_changes_no_scene(app):
    view, scene = app.window.grid.view("psi"), app.scene
    assert [each for each in app.window.findChildren(Playback) if each.isVisible()] == [view.playback]
    at_rest = view.grab().toImage()

    QTest.mouseClick(view.playback, LEFT)
    assert dots(view.playback.shown(view.panel), "their estimates") == pytest.approx(
        dots(view.panel, "noisy samples")
    )
    assert view.grab().toImage() != at_rest
    wait_until(lambda: not view.playback.is_playing)
    assert view.playback.shown(view.panel) is view.panel
    assert app.scene is scene
    app.keys("V")
    assert view.playback.is_playing


@pytest.mark.parametrize("name", ["three-clusters", "correlated-gaussian", "ring"])
def test_tiles_are_those_of_the_estimate(name):
    scene = bundled(name)
    panel, estimator = drawn(scene, "psi_inverse"), scene.problem.estimator()
    y = np.random.default_rng(0).uniform(*panel.x.span, (600, 2))
    z = estimator.psi(y)
    is_clear = (np.abs(z - np.round(z)) < 0.45).all(axis=1)
    y, tiles, probed = y[is_clear], np.round(z[is_clear]), np.round(estimator.psi(scene.view.probe))

    assert (within(panel, "tile", y) == (tiles.sum(axis=1) % 2 == 1)).all()
    assert (within(panel, "marked tile", y) == (tiles == probed).all(axis=1)).all()
    [label] = [mark.text for mark in panel.marks if isinstance(mark, Label)]
    assert f"({probed[0]:.0f}, {probed[1]:.0f})".replace("-", "−") in label


def test_a_file_that_does_not_ask_for_samples_keeps_its_grids():
    saved = json.loads(json.dumps(scene_to_json(bundled("blobs"))))
    del saved["view"]["as_samples"]
    for key in ("psi", "psi_inverse"):
        marks = drawn(scene_from_json(saved), key).marks
        assert any(isinstance(mark, Curve) and mark.name == "grid" for mark in marks)


def test_colours_follow_a_stroke_from_its_first_dab(app):
    app.choose("blank-plane")
    app.press("prior", RING[0])
    app.settle()
    app.move("prior", *RING[1:])
    app.settle()
    held = app.panel("log_evidence")
    shares, middle = held.bar.share(held.shade.values), len(held.shade.values) // 2
    assert 0.8 < shares.max() < 1.05
    assert shares[middle, middle] < 0.6
    app.release("prior")
    assert app.panel("log_evidence").bar == held.bar


@pytest.mark.parametrize("entry", gallery("2-D")[:-1], ids=lambda entry: entry.name)
def test_nine_tenths_of_a_density_are_visibly_shaded(entry):
    panel = drawn(entry.scene, "prior")
    if shade := panel.shade:
        assert shade.exact[panel.bar.share(shade.values) > 0.13].sum() > 0.9 * shade.exact.sum()


def test_contours_lie_over_the_hatching():
    for key in ("log_evidence", "phi"):
        scene = bundled("ring")
        roles = [getattr(mark, "role", "") for mark in drawn(scene, key).marks]
        assert roles.index("contour") > roles.index("double failure") > roles.index("failure")


def test_a_blank_canvas_keeps_nothing_of_the_last_prior(app):
    app.choose("blank-plane")
    assert not any(view.panel.marks for view in app.window.grid.views[1:])
    assert not app.panel("prior").shade.values.any()
    assert not app.row("probe.values").rows


def test_the_rows_of_A_are_dragged_in_their_editor_and_their_names_stay_clear(app):
    editor = app.row("A.rows")

    def at(x, y):
        return QPoint(round(editor.place(x, y).real), round(editor.place(x, y).imag))

    QTest.mousePress(editor, LEFT, PLAIN, at(1, 0))
    QTest.mouseMove(editor, at(0.5, 0.5))
    QTest.mouseMove(editor, at(0, 0.6))
    QTest.mouseRelease(editor, LEFT, PLAIN, at(0, 0.6))
    app.settle()
    assert app.scene.problem.A == ((0, 0.6), (0, 1))
    assert min(abs(label - tip) for label in editor.labels() for tip in editor.tips()) > 12
    app.keys("Ctrl+Z")
    assert app.scene.problem.A == ((1, 0), (0, 1))


def test_the_key_of_other_estimates_gives_way_to_the_handles_of_the_line():
    scene = bundled("blobs").with_view(
        panels=("phi", "section"), overlays=("ridge",), section=((-3.6, 4.2), (-3.6, -4.2))
    )
    [label] = [mark for mark in picture(Request(scene)).panels[0].marks if isinstance(mark, Label)]
    assert label.x > 0


def test_the_table_of_errors_and_the_report_give_the_engines_risks(app):
    app.click(app.row("errors").box)
    risks = app.estimator.risks()
    shown = {name: float(cells[0]) for name, *cells in app.row("errors.table").rows[1:]}
    assert list(shown) == ["MMSE", "least squares", "ridge, tuned", "lasso, tuned", "MAP"]
    assert list(shown.values()) == pytest.approx(list(risks.values()), rel=5e-3)
    assert MODES["2-D"].report(app.scene).facts["risks"] == risks

    app.click(app.row("overlay.ridge").box)
    app.type("weight.ridge", "0")
    assert app.row("errors.table").rows[3][1:] == app.row("errors.table").rows[2][1:]
    app.choose("sparse-pair")
    assert app.row("errors.table").rows[-1] == ("MAP", "not defined")


SKEW = {"A": ((1.0, 0.3), (-0.2, 0.9)), "noise_cov": ((0.5, 0.1), (0.1, 0.7))}


@pytest.mark.parametrize(
    ("name", "measurement"),
    [
        *((name, SKEW) for name in ("blobs", "ring", "square", "constellation", "sparse-pair", "any-pair")),
        ("cross", {"A": ((1.0, 0.6),), "noise_cov": ((0.25,),)}),
        ("three-clusters", {"noise_cov": ((0.0025, 0), (0, 0.0025))}),
    ],
)
def test_in_a_drag_the_table_of_errors_is_true_to_its_last_digit(name, measurement):
    scene = bundled(name).with_view(errors=True, panels=("prior",)).with_problem(**measurement)
    rows = picture(Request(scene, effort=Effort.LIVE, holding=True)).readouts["errors.table"][1:]
    shown = [row[1] for row in rows if row[1] != "not defined"]
    for text, risk in zip(shown, scene.problem.estimator().risks().values(), strict=True):
        assert abs(float(text) - risk) <= 10.0 ** -len(text.partition(".")[2])
        assert float(text) == pytest.approx(risk, rel=0.06)


def test_a_table_that_could_take_seconds_waits_for_a_pause():
    scene = bundled("laplace-pair").with_problem(A=((1.0, 0.95), (1.0, 1.0)))
    scene = scene.with_view(errors=True, panels=("prior",))
    rows = picture(Request(scene, effort=Effort.LIVE, holding=True)).readouts["errors.table"][1:]
    assert {row[1] for row in rows} == {"…"}


def test_other_estimates_stay_on_the_map_in_a_drag():
    scene = bundled("blobs").with_view(panels=("phi",), surfaces=(), overlays=("ridge", "soft", "map"))
    live, rest = (
        {
            mark.role: (mark.x[-1], mark.y[-1])
            for mark in picture(Request(scene, effort=effort)).panels[0].marks
            if isinstance(mark, Dots) and mark.role in scene.view.overlays
        }
        for effort in (Effort.LIVE, Effort.COMPLETE)
    )
    assert len(live) == 3
    assert live == rest
    dragged = picture(Request(scene, effort=Effort.LIVE, holding=True)).panels[0]
    assert any(isinstance(mark, Curve) and mark.name == "−log prior" for mark in dragged.marks)


@pytest.mark.parametrize("rows", [1, 2])
def test_a_figure_can_leave_out_the_probe(rows):
    scene = with_rows(bundled("three-clusters"), rows).with_view(overlays=("ridge",), surfaces=())
    for panel in picture(Request(scene, effort=Effort.LIVE, with_probe=False)).panels:
        roles = {getattr(mark, "role", "") for mark in panel.marks}
        assert not roles & {"ink", "posterior", "marked tile", "ridge"}, panel.key
