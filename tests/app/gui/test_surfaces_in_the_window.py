"""Switching, turning and probing surfaces, and getting them out."""

import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from driver import LEFT, PLAIN, wait_until
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene, scene_from_json, scene_to_json
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.marks.layout import Box
from priorscope_app.marks.marks import Face, Label, Relief
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.scene import SURFACES, Viewpoint


@pytest.fixture
def ring(app):
    app.keys("Ctrl+2")
    app.choose("ring")
    return app


def rises_above_its_chord(app):
    marks = app.window.grid.view("phi").projection.flat.marks
    return any(isinstance(each, Face) and each.role == "failure_field" for each in marks)


def test_a_key_and_a_button_switch_between_map_and_surface(ring):
    assert [key for key in SURFACES if ring.panel(key).surface] == ["phi"]
    view = ring.window.grid.view("objective")
    view.hovered.emit(True)
    ring.click(next(each for each in view.findChildren(QToolButton) if "surface" in each.accessibleName()))
    assert ring.scene.view.surfaces == ("phi", "objective")
    ring.keys("D")
    assert not ring.panel("objective").surface
    ring.keys("Ctrl+Z")
    assert ring.panel("objective").surface


def test_turning_computes_no_frame_and_is_one_step(ring):
    view, before, finished = ring.window.grid.view("phi"), ring.scene, []
    ring.window.frames.worker.finished.connect(lambda *result: finished.append(result))
    start = view.area.topLeft().toPoint() + QPoint(10, 10)
    QTest.mousePress(view.viewport(), LEFT, PLAIN, start)
    for step in (20, 40):
        QTest.mouseMove(view.viewport(), start + QPoint(step, step))
        assert view.panel.surface.viewpoint == ring.scene.view.viewpoint != Viewpoint()
    ring.release("phi")
    assert not finished
    assert ring.scene.view.viewpoint.tilt > Viewpoint().tilt
    assert ring.scene.work() == before.work()
    ring.keys("Ctrl+Z")
    assert (ring.scene, view.panel.surface.viewpoint) == (before, Viewpoint())


def test_the_probe_is_dragged_and_clicked_over_the_surface(ring):
    ring.drag("phi", (0.3, -0.9))
    assert ring.probe("phi") == pytest.approx((0.3, -0.9), abs=0.08)
    ring.drag("phi", ring.probe("phi"), (-0.6, -1.0))
    assert ring.probe("phi") == pytest.approx((-0.6, -1.0), abs=0.08)
    assert ring.scene.view.viewpoint == Viewpoint()


def test_the_section_is_moved_by_its_end(ring):
    start, end = ring.panel("phi").surface.section
    ring.drag("phi", start, (-0.5, -1.0))
    assert np.array(ring.scene.view.section) == pytest.approx(np.array([(-0.5, -1.0), end]), abs=0.08)


def test_the_wheel_changes_the_height_until_the_panel_is_fitted(ring):
    ring.keys("F")
    top = ring.panel("phi").surface.height.span[1]
    ring.wheel("phi", (0, 0), -2)
    assert ring.panel("phi").surface.height.span == pytest.approx((0, 1.44 * top))
    ring.window.grid.fit(ring.window.grid.view("phi"))
    ring.settle()
    assert ring.panel("phi").surface.height.span == pytest.approx((0, top))


def test_a_painted_ring_raises_a_bump_with_the_button_down_and_noise_sinks_it(app):
    app.keys("Ctrl+2", "Ctrl+N")
    points = [(2.4 * np.cos(each), 2.4 * np.sin(each)) for each in np.linspace(0, 2 * np.pi, 40)]
    app.press("prior", points[0])
    app.move("prior", *points[1:3])
    wait_until(lambda: app.window.frames.scene is app.scene)
    app.move("prior", *points[3:])
    wait_until(lambda: app.window.frames.scene is app.scene)
    phi = app.panel("phi")
    middle = phi.shade.exact[len(phi.shade.exact) // 2, len(phi.shade.exact) // 2]
    assert 0.5 < phi.surface.height.share(middle) < 1
    assert rises_above_its_chord(app)
    app.release("prior")
    app.type("noise", "3")
    assert not rises_above_its_chord(app)


@pytest.mark.parametrize("entry", gallery("2-D"), ids=lambda entry: entry.name)
def test_every_prior_of_the_gallery_has_its_four_surfaces(entry):
    scene = entry.scene.with_view(panels=SURFACES, surfaces=SURFACES)
    for panel in picture(Request(scene, effort=Effort.LIVE)).panels:
        [relief] = [m for m in Projection(panel, Box(0, 0, 30, 26), 200).flat.marks if isinstance(m, Relief)]
        assert (np.mean(relief.tones > 0) > 0.01) == bool(scene.problem.prior or panel.key == "prior")


def test_a_file_without_the_key_keeps_its_maps():
    scene = bundled("ring").with_view(viewpoint=Viewpoint(-40, 30))
    data = json.loads(json.dumps(scene_to_json(scene)))
    assert scene_from_json(data) == scene
    del data["view"]["surfaces"]
    assert not any(
        each.surface for each in picture(Request(scene_from_json(data), effort=Effort.LIVE)).panels
    )


def test_the_command_line_chooses_surfaces_and_the_viewpoint(tmp_path, capsys):
    def export(name, *words):
        return main(["export", "ring", "-o", str(tmp_path / name), "--panel", "phi", "--dpi", "60", *words])

    assert export("a.png", "--surface", "prior", "--viewpoint", "-30", "50") == 0
    view = open_scene(tmp_path / "a.png").view
    assert (view.surfaces, view.viewpoint) == (("prior", "phi"), Viewpoint(-30, 50))
    assert export("b.png", "--map", "phi") == 0
    assert not np.array_equal(*(Image.open(tmp_path / name) for name in ("a.png", "b.png")))
    assert export("c.png", "--viewpoint", "0", "90") == 1
    assert "tilt from 5 to 85" in capsys.readouterr().err
    assert export("map.csv", "--map", "phi") == export("surface.csv") == 0
    assert (tmp_path / "map.csv").read_bytes() == (tmp_path / "surface.csv").read_bytes()


def test_the_key_of_other_estimates_stays_off_the_surface():
    scene = bundled("ring").with_view(panels=("phi",), overlays=("ridge", "soft"))
    [phi] = picture(Request(scene, effort=Effort.FULL)).panels
    marks = Projection(phi, Box(0, 0, 30, 26), 200).flat.marks
    names = [each for each in marks if isinstance(each, Label) and each.text in ("ridge", "lasso")]
    assert len(names) == 2
    assert all(each.x < 2 and each.y > 23 for each in names)


def test_a_map_has_its_axes_back_after_a_surface(ring):
    view = ring.window.grid.view("objective")
    view.hovered.emit(True)
    before = view.grab().toImage()
    ring.keys("D", "D")
    assert view.grab().toImage() == before


def test_the_box_closes_in_on_the_surface_unless_the_ranges_are_chosen():
    def floor(scene):
        return picture(Request(scene.with_view(panels=("phi",)), effort=Effort.LIVE)).panels[0].surface.floor

    assert np.abs(floor(bundled("ring"))).max() < 3.5
    assert floor(bundled("ring").with_ranges({"z1": (-9, 9), "z2": (-8, 8)})) == ((-9, 9), (-8, 8))
