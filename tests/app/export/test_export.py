import csv
import itertools
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image
from PySide6.QtGui import QGuiApplication

import priorscope as ps
import priorscope_app
from driver import drop, wait_until
from priorscope.progress import Cancelled, watched_by
from priorscope_app.cli import main
from priorscope_app.export.files import export
from priorscope_app.export.matplotlib_figure import build_figure
from priorscope_app.export.page import Page
from priorscope_app.export.python_script import script
from priorscope_app.io.files import open_scene
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.family import Pin
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import regression_scene

NASTY = r"=$\bad{x}$ <b>&%_#^~ é σ 中"
LAPLACE = bundled("laplace")
BUSY = bundled("bernoulli-gaussian").with_view(
    overlays=("soft", "ridge"), pins=(Pin(NASTY, LAPLACE.problem),)
)
PRIVATE = regression_scene(
    Study(Design(Dataset((NASTY, "y"), np.array([[1.2345, 2], [2, 3.5], [4, 4]])), "y", (NASTY,)))
)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "tex"])
def test_a_figure_carries_its_scene(tmp_path, suffix):
    path = tmp_path / f"figure.{suffix}"
    export(BUSY, path, FigureSettings(("phi",), dpi=50))

    assert open_scene(path) == BUSY.with_view(panels=("phi",), figure=FigureSettings(dpi=50))
    assert ps.load(path).prior == BUSY.problem.prior
    assert str(tmp_path).encode() not in path.read_bytes()


def test_a_figure_keeps_the_users_data_only_when_asked(app, tmp_path, capsys):
    path = tmp_path / "figure.png"
    export(LAPLACE.with_view(samples=((1.2345,),)), path, FigureSettings(("phi",), dpi=50))
    assert open_scene(path).view.samples == ()
    export(PRIVATE, path, FigureSettings(("path",), dpi=50, with_data=True))
    assert open_scene(path).problem == PRIVATE.problem

    export(PRIVATE, path, FigureSettings(("path",), dpi=50))
    drop(app, path)
    assert app.scene.problem.design.data.values.size == 0
    assert "without the table's rows" in app.verdict
    assert app.window.documents.path is None
    assert main(["report", str(path)]) == 1
    assert "without the table's rows" in capsys.readouterr().err


def test_svg_and_pdf_are_vector_with_embedded_fonts_and_literal_text(tmp_path):
    for suffix in ("svg", "pdf"):
        export(BUSY, tmp_path / f"figure.{suffix}", FigureSettings(("psi", "phi"), title=NASTY))
    svg, pdf = (tmp_path / "figure.svg").read_text(encoding="utf-8"), (tmp_path / "figure.pdf").read_bytes()

    assert NASTY in [each.text for each in ElementTree.fromstring(svg).iter()]
    assert "@font-face" in svg
    assert "<image" not in svg
    assert b"/FontFile2" in pdf
    assert b"/Subtype /Image" not in pdf


@pytest.mark.parametrize(
    "scene",
    [
        BUSY,
        bundled("levels"),
        bundled("constellation").with_view(overlays=("map", "soft")),
        bundled("eight-features"),
        BUSY.with_view(panels=tuple(MODES["1-D"].panels)[6:]),
    ],
    ids=["overlays", "spikes", "plane", "regression", "more panels"],
)
@pytest.mark.parametrize("columns", [None, 3])
def test_no_label_is_clipped_or_overlaps_at_85_mm(scene, columns):
    page = Page(scene, FigureSettings(columns=columns, width_mm=85, title="A title"))
    figure = build_figure(page, page.panels())
    figure.set_dpi(600)
    figure.canvas.draw()
    texts = [each for each in figure.findobj(Text) if each.get_visible() and each.get_text()]
    boxes = [(each.get_text(), each.get_window_extent().padded(-3)) for each in texts]

    assert [
        text for text, box in boxes if not (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max))
    ] == []
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []


def test_a_png_has_the_size_that_was_asked_for(tmp_path):
    words = (
        f"export binary -o {tmp_path / 'a.png'} --preset slide --width 4in --height 76.2mm --dpi 100 "
        "--font-size 7 --transparent"
    )
    assert main(words.split()) == 0
    with Image.open(tmp_path / "a.png") as image:
        assert (image.size, image.getpixel((0, 0))[3]) == ((400, 300), 0)


def test_the_csv_holds_the_curves_and_their_failures(tmp_path):
    export(BUSY, tmp_path / "curves.csv", FigureSettings(("psi",)))
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text(encoding="utf-8-sig").splitlines()))
    y, psi, flags = np.array(
        [[row["x"], row["y"], row["nonconvex"]] for row in rows if row["curve"] == "Bernoulli-Gaussian"],
        float,
    ).T
    estimator = BUSY.problem.estimator()
    excess = estimator.posterior_cov(y) - 1

    assert (np.diff(y) > 0).all()
    assert psi == pytest.approx(estimator.psi(y))
    assert (flags == (excess > 1e-6)).all()
    assert {row["curve"] for row in rows} == {"Bernoulli-Gaussian", "lasso", "ridge", "'" + NASTY}


def test_the_csv_of_a_map_marks_walls_and_failures(tmp_path):
    scene = bundled("constellation")
    export(scene, tmp_path / "map.csv", FigureSettings(("phi",)))
    rows = np.loadtxt(tmp_path / "map.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4, 5))[::37]
    exact = scene.problem.estimator().phi(rows[:, :2])
    assert (np.isinf(rows[:, 2]) == np.isinf(exact)).all()
    assert np.median(np.abs(np.diff(rows[:, 2][np.isfinite(exact)] - exact[np.isfinite(exact)]))) < 1e-3


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("scene", "panels"),
    [(BUSY, ("prior", "phi")), (bundled("constellation"), ("phi",)), (PRIVATE, ("coefficients",))],
)
def test_the_tex_compiles(tmp_path, scene, panels):
    if not subprocess.run(["kpsewhich", "pgfplots.sty"], capture_output=True).stdout:
        pytest.skip("needs pgfplots")
    export(scene, tmp_path / "figure.tex", FigureSettings(panels, title=NASTY + r"\input{x}"))
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "figure.tex"],
        cwd=tmp_path,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-600:]


def test_a_gif_sweeps_there_and_back_and_cancelling_keeps_the_old_file(tmp_path):
    path, options = tmp_path / "sweep.gif", FigureSettings(("phi",), dpi=40, sweep="prior.scale", frames=4)
    export(LAPLACE, path, options)
    before = path.read_bytes()
    with Image.open(path) as image:
        assert image.n_frames == 6

    def cancel_halfway(done):
        if done and done >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel_halfway):
        export(LAPLACE.with_problem(noise=2.0), path, options)
    assert path.read_bytes() == before


def test_the_dialog_previews_and_remembers(app, tmp_path):
    app.keys("Ctrl+E")
    dialog = app.dialog()
    dialog.fields.preset.setCurrentText("One column")
    dialog.fields.paper.unit.setCurrentText("inches")
    wait_until(lambda: dialog.message.text().startswith("85 ×"))
    assert not dialog.preview.pixmap().isNull()
    app.will_pick_file(tmp_path / "figure")
    app.accept()

    assert open_scene(tmp_path / "figure.pdf").view.ranges["phi"] == app.panel("phi").y.span
    app.keys("Ctrl+E")
    assert app.dialog().fields.paper.numbers["width_mm"].value() == 3.35


def test_one_key_copies_a_panel_and_one_saves_a_screenshot(app, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtCore.QStandardPaths.writableLocation", lambda _: str(tmp_path))
    app.keys("Ctrl+C")
    assert QGuiApplication.clipboard().image().size() == app.window.grid.current.size()
    app.keys("F12", "F12", "Ctrl+Shift+C")
    assert len(list(tmp_path.glob("priorscope-*.png"))) == 2
    assert "ps.BernoulliGaussian(share=0.1, std=3)" in QGuiApplication.clipboard().text()


@pytest.mark.parametrize(
    "entry",
    [*gallery("1-D")[:-1], *gallery("2-D")[:-1], *gallery("Regression")[:-1]],
    ids=lambda entry: entry.name,
)
def test_the_copied_script_rebuilds_the_estimator(entry):
    names, scene = {}, entry.scene
    exec(script(scene), names)
    expected = (
        scene.problem.fit().bayes.coefficients
        if scene.mode == "Regression"
        else scene.problem.estimator().psi(names["y"])
    )
    assert names["est"].psi(names["y"]) == pytest.approx(expected)


def test_a_notebook_gets_a_matplotlib_figure():
    estimator = ps.Estimator(ps.Laplace(scale=1), noise_std=0.5)
    [axes] = priorscope_app.figure(estimator, panels=["psi"]).axes
    y, psi = max(axes.lines, key=lambda line: len(line.get_xdata())).get_data()
    assert psi[1:-1] == pytest.approx(estimator.psi(y[1:-1]))
