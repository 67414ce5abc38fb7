"""Figures, scenes and the window, from Python."""

import gc
import io
import pickle

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication
from scipy import stats

import priorscope as ps
import priorscope_app
from priorscope_app import figure
from priorscope_app.cli import main
from priorscope_app.export.python_script import script
from priorscope_app.gui.window import Window
from priorscope_app.io.files import open_scene
from priorscope_app.io.gallery import bundled

LAPLACE = ps.Estimator(ps.Laplace(scale=1), noise_std=0.5)
SPARSE = ps.Estimator(ps.BernoulliGaussian(share=0.1, std=3), noise_std=1)
RESTYLED = {
    "font.family": "monospace",
    "font.weight": "bold",
    "mathtext.default": "regular",
    "axes.grid": True,
    "axes.xmargin": 0.4,
    "axes.titlelocation": "right",
    "lines.marker": "x",
    "lines.scale_dashes": False,
    "xtick.direction": "in",
    "xtick.minor.visible": True,
    "ytick.right": True,
    "path.sketch": (1, 100, 2),
    "savefig.bbox": "tight",
    "savefig.facecolor": "red",
    "pdf.use14corefonts": True,
    "text.usetex": True,
}


def numerals(axis):
    axis.figure.draw_without_rendering()
    return [each.get_text() for each in axis.get_ticklabels()]


def test_each_curve_of_a_family_is_one_line_under_its_name():
    [axes] = figure([LAPLACE, SPARSE], "psi", labels=["Laplace", r"$\ell_0$"], overlays="soft").axes
    lines = {each.get_label(): each for each in axes.lines}

    assert [each.get_text() for each in axes.legend().get_texts()][:2] == ["Laplace", r"$\ell_0$"]
    assert "lasso" in lines
    for estimator, name in ((LAPLACE, "Laplace"), (SPARSE, r"$\ell_0$")):
        y, psi = lines[name].get_xydata()[1:-1].T
        assert psi == pytest.approx(estimator.psi(y))


def test_labels_are_replaced_and_ticks_follow_the_limits():
    drawn = figure(SPARSE, "phi")
    [axes], before = drawn.axes, len(drawn.findobj(lambda each: getattr(each, "get_text", str)() == "$z$"))
    axes.set(xlabel=r"$\theta$", title="Mine", xlim=(0, 0.5), ylim=(0, 0.004))

    assert isinstance(drawn, Figure)
    assert (before, drawn.findobj(lambda each: getattr(each, "get_text", str)() == "$z$")) == (1, [])
    assert [axes.get_title(side) for side in ("left", "center")] == ["Mine", ""]
    assert numerals(axes.xaxis) == ["0.0", "0.1", "0.2", "0.3", "0.4", "0.5"]
    assert axes.yaxis.label.get_window_extent().x1 < axes.get_yticklabels()[0].get_window_extent().x0
    axes.set_xticks([0, 0.25])
    assert numerals(axes.xaxis) == ["0", "0.25"]


def test_the_factor_of_the_ticks_stays_with_the_label_for_as_long_as_it_is_true():
    [axes] = figure(SPARSE, "phi", ranges={"z": (0, 5e-5)}).axes
    axes.set_xlabel("mine")
    assert (numerals(axes.xaxis)[-1], axes.get_xlabel()) == ("5", "mine   ×10$^{-5}$")
    axes.set_xlim(0, 5)
    assert (numerals(axes.xaxis)[-1], axes.get_xlabel()) == ("5", "mine")


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png", "eps"])
def test_savefig_embeds_truetype_and_the_scene(tmp_path, suffix):
    path = tmp_path / f"figure.{suffix}"
    pickle.loads(pickle.dumps(figure(SPARSE, "phi", preset="one-column"))).savefig(path, dpi=40)

    assert b"/Type3" not in path.read_bytes()
    assert b"/FontType 3" not in path.read_bytes()
    if suffix != "eps":
        assert ps.load(path).prior == SPARSE.prior
        assert open_scene(path).view.figure.width_mm == 85


def test_figures_go_into_a_pdf_of_many_pages(tmp_path):
    with PdfPages(tmp_path / "pages.pdf") as pages:
        pages.savefig(figure(SPARSE, "phi"))
        assert pages.get_pagecount() == 1


def test_a_users_subclass_is_drawn_but_never_saved_as_its_parent(tmp_path):
    class Mine(ps.Laplace):
        pass

    estimator = ps.Estimator(Mine(scale=1), noise_std=1)
    figure(estimator, "psi").savefig(tmp_path / "a.png", dpi=30)
    with pytest.raises(ps.InputError, match="carries no scene"):
        ps.load(tmp_path / "a.png")
    with pytest.raises(ps.InputError, match="cannot hold"):
        ps.save(tmp_path / "a.json", estimator)


def test_a_notebook_gets_a_picture_even_of_a_prior_that_is_code():
    picture = figure(ps.Estimator(stats.gamma(3), noise_std=1), "psi")._repr_png_()
    assert np.asarray(Image.open(io.BytesIO(picture)).convert("L")).min() < 100


def test_a_users_matplotlibrc_does_not_leak(tmp_path):
    def written():
        main(["export", "binary", "--panel", "psi", "--overlay", "soft", "-o", str(tmp_path / "a.pdf")])
        figure("binary", "psi").savefig(tmp_path / "b.png", dpi=50)
        return [(tmp_path / name).read_bytes() for name in ("a.pdf", "b.png")]

    with matplotlib.rc_context(RESTYLED):
        restyled = written()
        assert matplotlib.rcParams["axes.grid"]
    assert restyled == written()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ([ps.Laplace(scale=1)], {}, "expected an Estimator"),
        ([[]], {}, "an empty list"),
        ([LAPLACE], {"widht_mm": 80}, 'did you mean "width_mm"'),
        ([LAPLACE], {"preset": "paper"}, "unknown preset"),
        ([LAPLACE], {"overlays": ["sofft"]}, "unknown rule"),
        ([LAPLACE], {"ranges": {"z": 4}}, "ranges.z must be a list"),
        ([[LAPLACE, SPARSE]], {"labels": ["one"]}, "cannot name"),
    ],
)
def test_a_bad_argument_is_named(arguments, options, cause):
    with pytest.raises(ps.InputError, match=cause):
        figure(*arguments, **options)


def test_the_copied_script_draws_the_figure_on_screen(app):
    app.window.commands["pin"].trigger()
    app.type("noise", "2")
    app.wheel("phi", (1, 1), 2)
    app.keys("Ctrl+Shift+C")
    exec(QGuiApplication.clipboard().text(), names := {})

    assert [axes.get_label() for axes in names["figure"].axes] == list(app.scene.view.panels)
    for axes in names["figure"].axes:
        shown = app.panel(axes.get_label())
        assert axes.axis() == pytest.approx((*shown.x.span, *shown.y.span))
    assert {"σ = 1", "σ = 2"} <= {each.get_label() for each in names["figure"].axes[4].lines}


def test_the_copied_script_reads_logarithmic_ranges_as_their_ticks_do():
    scene = bundled("eight-features").with_view(panels=("path",), ranges={"weight": (-1, 2)})
    exec(script(scene), names := {})
    assert names["figure"].axes[0].get_xlim() == pytest.approx((0.1, 100))


@pytest.mark.parametrize("estimator", [LAPLACE, bundled("sparse-pair").problem.estimator()])
def test_a_saved_estimator_opens_as_it_was(tmp_path, estimator):
    ps.save(tmp_path / "scene.json", SPARSE)
    ps.save(str(tmp_path / "scene.json"), estimator)
    assert repr(ps.load(tmp_path / "scene.json")) == repr(estimator)
    assert open_scene(tmp_path / "scene.json").problem.prior == estimator.prior


def test_saving_spares_other_files_and_refuses_code(tmp_path):
    (path := tmp_path / "data.csv").write_text("1,2")
    with pytest.raises(ps.InputError, match="something other than a scene"):
        ps.save(path, LAPLACE)
    with pytest.raises(ps.InputError, match="is code"):
        ps.save(tmp_path / "scene.json", ps.Estimator(stats.gamma(3), noise_std=1))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("data.csv", "1,2")]


def test_show_opens_the_window_and_returns_when_it_closes(app):
    seen = []

    def look_and_close():
        [window] = [
            w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w is not app.window
        ]
        seen.append(window.session.scene.problem.prior)
        window.close()

    collects = gc.isenabled()
    for estimator in (LAPLACE, SPARSE):
        QTimer.singleShot(0, look_and_close)
        priorscope_app.show(estimator)
    assert (seen, gc.isenabled()) == ([LAPLACE.prior, SPARSE.prior], collects)
