"""Surfaces, against rays cast through a formula."""

import numpy as np
import pytest

from priorscope_app.marks.layout import Box
from priorscope_app.marks.marks import Axis, Curve, Dots, Face, Label, Panel, Region, Relief, Shade, Surface
from priorscope_app.marks.surface.camera import BOX_HEIGHT, Camera
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.marks.surface.scan import Scan
from priorscope_app.marks.surface.terrain import Stencil, Terrain
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.marks.theme import load_theme
from priorscope_app.scene.scene import Viewpoint

UNIT = Axis("", (0, 1))
BOX = Box(0, 0, 30, 26)
VIEWPOINTS = [Viewpoint(*each) for each in [(22, 42), (0, 5), (90, 30), (-135, 60), (180, 85), (-70, 20)]]
ANGLES = np.linspace(0, 2 * np.pi, 200)
DISC = 0.5 + 0.25 * np.cos(ANGLES), 0.5 + 0.25 * np.sin(ANGLES)


def hills(a, b):
    return 0.45 + 0.4 * np.sin(7 * a) * np.cos(5 * b + 1)


def bump(a, b):
    return 0.8 * np.exp(-20 * ((a - 0.5) ** 2 + (b - 0.5) ** 2))


def shade_of(formula):
    values = formula(*np.meshgrid(*2 * [np.linspace(0, 1, 129)]))
    return Shade(values, values)


def projected(formula, *marks, viewpoint=VIEWPOINTS[0], section=None, axis=UNIT):
    surface = Surface((axis.span, axis.span), UNIT, viewpoint, section)
    panel = Panel("phi", "", "", axis, axis, [shade_of(formula), *marks], surface=surface)
    return Projection(panel, BOX, 600)


def marks_of(projection, kind, role=None):
    return [
        each for each in projection.flat.marks if isinstance(each, kind) and (not role or each.role == role)
    ]


@pytest.mark.parametrize("viewpoint", VIEWPOINTS)
def test_a_point_is_hidden_if_the_ray_to_the_eye_comes_out_through_a_hill(viewpoint):
    camera = Camera.fitted(viewpoint, Box(1, 1, 28, 24))
    scan = Scan(Terrain([shade_of(hills)], (UNIT,) * 3, (UNIT.span,) * 2), camera, (30, 26), 25)
    a, b = np.random.default_rng(0).uniform(0.03, 0.97, (2, 600))
    turn, tilt = np.radians([viewpoint.turn, viewpoint.tilt])
    t = np.linspace(0.03, 1.5, 600)[:, None]
    on_a, on_b = a + t * np.sin(turn), b - t * np.cos(turn)
    above = hills(a, b) + t * np.tan(tilt) / BOX_HEIGHT - hills(on_a, on_b)
    above[(np.abs(on_a - 0.5) > 0.5) | (np.abs(on_b - 0.5) > 0.5)] = np.nan
    buried = np.fmin.accumulate(above) < -0.03
    hidden, clear = (buried & (above > 0.03)).any(axis=0), ~(above < 0.003).any(axis=0)
    seen = scan.sees(np.array([a, b, hills(a, b)]))
    assert clear.sum() > 100
    assert hidden.any() or viewpoint.tilt > 50
    assert seen[clear].all()
    assert not seen[hidden].any()


@pytest.mark.parametrize("viewpoint", VIEWPOINTS[2:])
def test_the_pointer_finds_the_point_that_is_shown_under_it(viewpoint):
    projection = projected(lambda a, b: 0.3 + 0.1 * a + 0.2 * b, viewpoint=viewpoint)
    for point in np.random.default_rng(1).uniform(0.05, 0.95, (10, 2)):
        assert projection.point_at(*projection.place_of(*point)) == pytest.approx(point, abs=0.01)


def test_a_stencil_has_the_holes_of_its_rings():
    square = np.array([[0, 1, 1, 0, 0, np.nan], [0, 0, 1, 1, 0, np.nan]])
    a, b = np.hstack([square[:, :4], np.random.default_rng(2).uniform(0, 1, (2, 3000))])
    radius = np.hypot(a - 0.5, b - 0.5)
    clear = np.abs(radius - 0.25) > 0.004
    assert np.array_equal(Stencil(*np.hstack([square, DISC]))(a, b)[clear], radius[clear] > 0.25)


@pytest.mark.parametrize("theme", ["light", "dark", "contrast"])
def test_failure_has_its_colour_and_hatch_where_it_lies(theme):
    projection = projected(lambda a, b: 0.2 + 0.3 * b, Region(*DISC, "failure"))
    pixels = pixels_of(*marks_of(projection, Relief), load_theme(theme))
    for point, fails in [((0.5, 0.5), True), ((0.5, 0.72), True), ((0.5, 0.78), False), ((0.1, 0.2), False)]:
        across, up = projection.place_of(*point)
        red, _, blue, _ = pixels[int(up * pixels.shape[0]), int(across * pixels.shape[1])]
        assert (red > blue) == fails
    hatch = marks_of(projection, Curve, "failure")[0]
    places = [(x / BOX.width, y / BOX.height) for x, y in zip(hatch.x, hatch.y, strict=True) if x == x]
    radii = [np.hypot(*np.subtract(projection.point_at(*each), 0.5)) for each in places[::25]]
    assert 0.22 < max(radii) < 0.26


def test_only_a_curve_that_rises_above_its_chord_is_shaded():
    section = np.array([[0.1, 0.5], [0.9, 0.5]])
    assert marks_of(projected(bump, section=section), Face, "failure_field")
    assert not marks_of(
        projected(lambda a, b: (a - 0.5) ** 2 + b / 9, section=section), Face, "failure_field"
    )
    assert not marks_of(
        projected(lambda a, b: 40 * (a - 0.5) ** 2 + 0 * b, section=section), Face, "failure_field"
    )


def test_contours_are_separate_lines_also_where_the_surface_sinks_through_the_floor():
    projection = projected(lambda a, b: 0.9 - 3 * ((a - 0.5) ** 2 + (b - 0.5) ** 2))
    for lines in marks_of(projection, Curve, "contour"):
        assert np.nanmax(np.hypot(np.diff(lines.x), np.diff(lines.y))) < 1


def test_a_surface_ends_at_its_walls():
    around = np.array([[-1, 2, 2, -1, -1, np.nan], [-1, -1, 2, 2, -1, np.nan]])
    projection = projected(lambda a, b: 0.3 + 0 * a, Region(*np.hstack([around, np.flip(DISC, 1)]), "wall"))
    assert np.hypot(*np.subtract(projection.point_at(0, 0), 0.5)) == pytest.approx(0.25, abs=0.01)
    assert "+∞" in [label.text for label in marks_of(projection, Label)]


def test_a_probe_over_the_top_points_up():
    probe = Dots(np.array([0.5]), np.array([0.5]), "ink")
    assert marks_of(projected(bump, probe), Dots)[0].shape == "dot"
    assert marks_of(projected(lambda a, b: 2 * bump(a, b), probe), Dots)[0].shape == "up"


@pytest.mark.parametrize("viewpoint", VIEWPOINTS)
def test_the_axes_are_named_from_every_side(viewpoint):
    flat = projected(bump, viewpoint=viewpoint, axis=Axis("z", (-4, 4), "z"))
    assert [label.text for label in marks_of(flat, Label)].count("z") == 2
