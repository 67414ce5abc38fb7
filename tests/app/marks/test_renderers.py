"""One suite for every renderer: each draws the same panels, and the pixels are read."""

import dataclasses
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageColor

from priorscope_app.export import matplotlib_figure, pgfplots
from priorscope_app.export.page import POINTS_PER_MM, Page
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.plot import Plot
from priorscope_app.io.gallery import bundled
from priorscope_app.marks.layout import Box, plot_box
from priorscope_app.marks.marks import (
    Area,
    Axis,
    Bands,
    Curve,
    Dots,
    Label,
    Maths,
    Panel,
    Region,
    Shade,
    Surface,
)
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.marks.theme import load_theme
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import Viewpoint

# A point is a pixel, and places are in units of the text's height.
EM, WIDTH, HEIGHT = 20, 600, 500
THEME = load_theme("light")
PAGE = Page(
    bundled("laplace"),
    FigureSettings(
        ("phi",), width_mm=WIDTH / POINTS_PER_MM, height_mm=HEIGHT / POINTS_PER_MM, dpi=72, font_size=EM
    ),
)
LINE = Panel(
    "line",
    Maths(r"$\varphi$"),
    "caption",
    Axis("x", (0, 10), Maths("$z$")),
    Axis("y", (0, 10), "height"),
    [
        Bands(np.array([[4, 5], [6, 6.001]]), "failure"),
        Bands(np.array([[9, np.inf]]), "wall"),
        Area(np.array([1.0, 3]), np.array([2.0, 2]), "convex"),
        Area(np.array([7.0, 8]), np.array([1e30, 1e30]), "convex"),
        Curve(np.array([0.5, 1.5, np.nan, 2.5, 3, 3]), np.array([5, 5, np.nan, 5, 5, 1e30]), "estimate"),
        Dots(np.array([1.0, 10.2]), np.array([3.5, 3.5]), "ink"),
        Dots(np.array([2.0]), np.array([3.5]), "ink", is_handle=True),
        Label(0.5, 8, "HH", "ink", (0, 0)),
        Label(2.5, 7, "HH", "ink", (1, 1)),
    ],
)
RAMP = np.tile(np.linspace(0, 1, 9)[:, None], 9)
MAP = Panel(
    "map",
    "A title that is very much too long for the width of this plot",
    "caption",
    Axis("x", (0, 10), "an axis label that is very much too long for the width of this plot"),
    Axis("y", (0, 10)),
    [
        Shade(RAMP, RAMP, dark_is_low=True),
        Region(
            np.array([1, 5, 5, 1, 1, np.nan, 2, 2, 4, 4, 2]),
            np.array([1, 1, 5, 5, 1, np.nan, 2, 4, 4, 2, 2]),
            "wall",
        ),
    ],
    bar=Axis("bar", (0, 1)),
    is_square=True,
)
SURFACE = dataclasses.replace(
    MAP,
    key="surface",
    marks=[Shade(RAMP, RAMP), Region(np.array([1, 5, 5, 1, 1]), np.array([1, 1, 5, 5, 1]), "failure")],
    surface=Surface((MAP.x.span, MAP.y.span), Axis("height", (0, 1.2)), Viewpoint()),
)


def by_qt(panel, folder):
    plot = Plot(Look(THEME, EM))
    plot.setFixedSize(WIDTH, HEIGHT)
    plot.show()
    plot.present(panel)
    plot.grab().save(str(folder / "figure.png"))
    plot.hide()


def by_matplotlib(panel, folder):
    (folder / "figure.png").write_bytes(matplotlib_figure.render(PAGE, [panel], "png"))


def by_pgfplots(panel, folder):
    if not all(map(shutil.which, ("pdflatex", "pdftoppm"))) or subprocess.call(["kpsewhich", "pgfplots.sty"]):
        pytest.skip("needs pdflatex, pgfplots and pdftoppm")
    (folder / "figure.tex").write_text(pgfplots.document(PAGE, [panel]), encoding="utf-8")
    for command in (
        "pdflatex -interaction=batchmode -halt-on-error figure.tex",
        "pdftoppm -r 72.27 -png -singlefile figure.pdf figure",
    ):
        subprocess.run(command.split(), cwd=folder, check=True)


@dataclasses.dataclass
class Drawing:
    pixels: np.ndarray
    plot: Box
    is_on_screen: bool

    def place(self, x, y):
        return self.plot.left + x / 10 * self.plot.width, self.plot.bottom - y / 10 * self.plot.height

    def within(self, left, top, right, bottom):
        return self.pixels[round(top * EM) : round(bottom * EM), round(left * EM) : round(right * EM)]

    def shows(self, colour, x, y, reach=0.1, tolerance=20):
        """Whether a pixel near a place on the page has the colour."""
        near = self.within(x - reach, y - reach, x + reach, y + reach)
        return np.abs(near - ImageColor.getrgb(colour)).max(axis=2).min() < tolerance

    def ink(self, left, top, right, bottom):
        """The left, top, right and bottom of what is written within a box, or None."""
        rows, columns = np.nonzero(self.within(left, top, right, bottom).max(axis=2) < 215)
        if not len(rows):
            return None
        return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / EM + [left, top] * 2


@pytest.fixture(scope="module", params=[by_qt, by_matplotlib, by_pgfplots])
def draw(request, qapp, tmp_path_factory):
    @cache
    def drawing(panel):
        folder = tmp_path_factory.mktemp(panel.key)
        request.param(panel, folder)
        pixels = np.array(Image.open(folder / "figure.png").convert("RGB"), int)
        return Drawing(pixels, plot_box(panel, WIDTH / EM, HEIGHT / EM), request.param is by_qt)

    return drawing


def test_a_surface_is_shaded_in_its_place_and_has_no_flat_axes(draw):
    shown = draw(SURFACE)
    plot, projection = shown.plot, Projection(SURFACE, shown.plot, 600)
    for point, fails in (((3, 3), True), ((8, 2), False), ((2, 8), False)):
        across, up = projection.place_of(*point)
        x, y = plot.left + across * plot.width, plot.bottom - up * plot.height
        red, _, blue = np.median(shown.within(x - 0.3, y - 0.3, x + 0.3, y + 0.3), axis=(0, 1))
        assert (red - blue if fails else blue - red) > 30
    assert shown.ink(plot.left - 0.5, plot.bottom - 2, plot.left + 2, plot.bottom + 0.2) is None


def test_the_title_and_the_caption_stand_over_the_plots_corners(draw):
    shown = draw(LINE)
    left, top, width, _ = shown.plot
    assert shown.ink(left, 0, left + width / 2, top - 0.2)[0] == pytest.approx(left, abs=0.2)
    assert shown.ink(left + width / 2, 0, 30, top - 0.2)[2] == pytest.approx(left + width, abs=0.2)


def test_axis_labels_are_centred_and_the_upright_one_is_turned(draw):
    shown = draw(LINE)
    x, y = shown.place(5, 5)
    left, _, right, _ = shown.ink(0, shown.plot.bottom + 1.7, 30, 25)
    assert (left + right) / 2 == pytest.approx(x, abs=0.15)
    left, top, right, bottom = shown.ink(0, 0, shown.plot.left - 2, 25)
    assert (top + bottom) / 2 == pytest.approx(y, abs=0.15)
    assert bottom - top > 2 * (right - left)


@pytest.mark.parametrize("value", [2, 4, 6, 8])
def test_ticks_and_their_numbers_stand_at_their_values(draw, value):
    shown = draw(LINE)
    (x, y), plot = shown.place(value, value), shown.plot
    for near, far in ((0.1, 0.25), (0.45, 1.6)):
        left, _, right, _ = shown.ink(x - 1, plot.bottom + near, x + 1, plot.bottom + far)
        _, top, _, bottom = shown.ink(plot.left - far, y - 1, plot.left - near, y + 1)
        assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((x, y), abs=0.15)


def test_long_texts_shrink_to_the_plot_and_the_caption_gives_way(draw):
    shown = draw(MAP)
    plot = shown.plot
    left, _, right, _ = shown.ink(0, 0, plot.right + 0.35, plot.top - 0.6)
    assert plot.left - 0.2 < left < plot.left + 0.75 * plot.width < right < plot.right + 0.2
    assert shown.ink(plot.right + 0.2, 0, 30, plot.top - 0.6) is None
    left, _, right, _ = shown.ink(0, plot.bottom + 1.7, 30, 25)
    # It may overhang by half an em, and more where letters are fitted to whole pixels.
    assert plot.left - 1 < left < right < plot.right + 1


def test_a_label_hangs_from_its_anchor(draw):
    shown = draw(LINE)
    left, _, _, bottom = shown.ink(*shown.place(0.2, 9.5), *shown.place(2.8, 7.5))
    _, top, right, _ = shown.ink(*shown.place(0.2, 7.5), *shown.place(2.8, 5.5))
    assert (left, bottom) == pytest.approx(shown.place(0.5, 8), abs=0.35)
    assert (right, top) == pytest.approx(shown.place(2.5, 7), abs=0.35)


def test_a_curve_breaks_at_nan_and_survives_a_huge_value(draw):
    shown = draw(LINE)
    on_curve = [shown.shows(THEME["estimate"], *shown.place(*at)) for at in ((1, 5), (2, 5), (3, 9.5))]
    assert on_curve == [True, False, True]


def test_an_area_fills_its_corners_and_stays_within_the_plot(draw):
    shown = draw(LINE)
    for at in ((1.1, 0.2), (2.9, 0.2), (1.1, 1.8), (2.9, 1.8), (7.5, 9.8)):
        assert shown.shows(THEME["convex"], *shown.place(*at))
    assert not shown.shows(THEME["convex"], *shown.place(7.5, 10.2))


def test_failures_are_hatched_however_narrow_and_walls_are_plain(draw):
    shown = draw(LINE)
    failure, wall = (shown.within(*shown.place(x, 6), *shown.place(x + 0.6, 4)) for x in (4.2, 9.2))
    assert shown.shows(THEME["failure_field"], *shown.place(4.5, 5), reach=0.3, tolerance=4)
    assert np.ptp(failure[..., 2]) > 40
    assert (wall == ImageColor.getrgb(THEME["wall_field"])).all()
    assert shown.shows(THEME["failure"], *shown.place(6, 5), tolerance=90)


def test_dots_show_only_in_view_and_handles_only_on_screen(draw):
    shown = draw(LINE)
    dots = [shown.shows(THEME["ink"], *shown.place(x, 3.5)) for x in (1, 10.2, 2)]
    assert dots == [True, False, shown.is_on_screen]


def test_a_map_and_its_bar_run_the_same_way(draw):
    shown = draw(MAP)
    for height, share in ((0.5, 0.95), (5, 0.5), (9.5, 0.05)):
        colour, (x, y) = "#" + THEME.shades[round(255 * share)].tobytes().hex(), shown.place(8, height)
        assert shown.shows(colour, x, y, tolerance=6)
        assert shown.shows(colour, shown.plot.right + 0.7, y, tolerance=6)


def test_the_bars_numbers_stand_at_their_values(draw):
    shown = draw(MAP)
    for value in (0, 1):
        _, y = shown.place(0, 10 * value)
        _, top, _, bottom = shown.ink(shown.plot.right + 1.2, y - 0.8, 30, y + 0.8)
        assert (top + bottom) / 2 == pytest.approx(y, abs=0.15)


def test_a_region_keeps_its_hole(draw):
    shown = draw(MAP)
    assert [shown.shows(THEME["wall_field"], *shown.place(x, 3)) for x in (1.5, 3)] == [True, False]
