"""What an author may decide about a figure."""

import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.text import Text

import priorscope as ps
from priorscope_app import figure
from priorscope_app.cli import main
from priorscope_app.export.choices import revised
from priorscope_app.export.page import Page
from priorscope_app.io.files import open_scene
from priorscope_app.io.gallery import bundled

SPARSE = ps.Estimator(ps.BernoulliGaussian(share=0.1, std=3), noise_std=1)
CHOICES = shlex.split(
    r"""--vary prior.share 0.05 0.2 --panel psi phi --preset two-columns --show verdict --hide letters
    --range z 0,01 6 --range y -1e-1 6 --log z --symbol z \\theta --colour "p = 0.2" red --line-width 2
    --curve-width "p = 0.05" 0.5 --legend lower-right --title 'On $\sigma$' --panel-title phi Penalty
    --xlabel psi data --ylabel phi cost --dpi 60 --tex picture"""
)
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def texts(drawn):
    drawn.draw_without_rendering()
    return [each.get_text() for each in drawn.findobj(Text) if each.get_visible() and each.get_text()]


def line(axes, label):
    [found] = [each for each in axes.lines if each.get_label() == label]
    return found


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png", "tex"])
def test_exporting_a_figure_again_gives_the_same_file(tmp_path, suffix):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    assert main(["export", "bernoulli-gaussian", "-o", str(first), *CHOICES]) == 0
    assert main(["export", str(first), "-o", str(second)]) == 0
    assert first.read_bytes() == second.read_bytes()


def test_each_choice_on_the_command_line_reaches_the_figure(tmp_path):
    assert main(["export", "bernoulli-gaussian", "-o", str(tmp_path / "a.png"), *CHOICES]) == 0
    drawn = figure(tmp_path / "a.png")
    psi, phi = drawn.axes

    assert (psi.get_yscale(), phi.get_xscale(), psi.get_xscale()) == ("log", "log", "linear")
    assert (*phi.get_xlim(), *psi.get_xlim()) == pytest.approx((0.01, 6, -0.1, 6))
    assert (psi.get_title(), phi.get_title()) == ("", "Penalty")
    assert (psi.get_xlabel(), phi.get_xlabel(), phi.get_ylabel()) == ("data", r"${\theta}$", "cost")
    assert line(phi, "p = 0.2").get_color() == "#ff0000"
    assert line(phi, "p = 0.05").get_linewidth() == pytest.approx(0.5 * 72 / 72.27)
    assert "#ff0000" in [each.get_color() for each in drawn.artists if hasattr(each, "get_color")]
    assert r"On $\sigma$" in texts(drawn)
    assert any("φ is not convex for" in each and r"\theta" in each for each in texts(drawn))


def test_a_new_choice_overrides_what_a_figure_remembers_and_keeps_the_rest(tmp_path):
    figure(SPARSE, "phi", ranges={"z": (0, 4)}, preset="one-column").savefig(tmp_path / "a.png", dpi=30)
    drawn = figure(tmp_path / "a.png", preset="two-columns", ranges={"phi": (0, 3)})
    assert drawn.get_figwidth() == pytest.approx(175 / 25.4)
    assert drawn.axes[0].axis() == (0, 4, 0, 3)


@pytest.mark.parametrize("scene", ["bernoulli-gaussian", "sparse-pair"])
def test_a_paper_preset_has_letters_a_key_one_type_family_and_no_furniture(scene):
    paper, window = (
        figure(scene, ["psi", "phi"], preset=name, surfaces=[]) for name in ("two-columns", "window")
    )

    assert [axes.get_title()[:3] for axes in paper.axes[:2]] == ["(a)", "(b)"]
    assert r"$\varphi$ not convex" in texts(paper)
    assert "penalty" in texts(window)
    assert "penalty" not in texts(paper)
    assert {each.get_fontfamily()[0] for each in paper.findobj(Text) if each.get_text()} == {"STIXGeneral"}
    assert [each for each in window.axes[1].lines if each.get_marker() == "o"]
    assert [each for each in paper.axes[1].lines if each.get_marker() == "o"] == []


def test_marks_come_and_go_one_by_one():
    def counts(**options):
        [axes] = figure(SPARSE, "psi", **options).axes
        return len(axes.lines), len(axes.patches)

    assert counts() == (5, 2)  # two tones, the diagonal, the probe and its drop line; two bands
    assert counts(hide="probe") == (3, 2)
    assert counts(hide=["guides"]) == (3, 2)
    assert counts(hide="hatching") == (5, 0)


def test_a_surface_can_do_without_its_chord():
    shown, hidden = (figure("blobs", "phi", surfaces="phi", hide=hide).axes[0] for hide in ([], "chord"))
    assert len(hidden.lines) < len(shown.lines)


def test_a_convex_penalty_has_no_key_to_failure():
    assert not [each for each in texts(figure("laplace", "phi", preset="one-column")) if "convex" in each]


@pytest.mark.parametrize("log", [["z"], ["phi"], ["z", "phi"]])
def test_curves_on_logarithmic_axes_are_true_between_their_points(log):
    estimators = [SPARSE, ps.Estimator(ps.Laplace(scale=1), noise_std=0.3)]
    ranges = {"z": (1e-4, 10), "phi": (1e-7, 20)}
    [axes] = figure(estimators, "phi", labels=["a", "b"], log=log, ranges=ranges, preset="one-column").axes
    for estimator, name in zip(estimators, "ab", strict=True):
        ends = axes.transData.transform(line(axes, name).get_xydata())
        middles = (ends[1:] + ends[:-1]) / 2
        middles = middles[[axes.bbox.contains(*each) for each in middles]]
        z = axes.transData.inverted().transform(middles)[:, 0]
        exact = axes.transData.transform(np.column_stack([z, estimator.phi(z) - estimator.phi(0)]))
        steep = np.abs(np.gradient(exact[:, 1], exact[:, 0]))
        assert len(z) > 20
        assert (np.abs(exact - middles)[:, 1] / np.hypot(1, steep)).max() < 0.1


def test_ranges_are_as_the_ticks_read():
    assert figure("eight-features", "path", ranges={"weight": (0.1, 50)}).axes[0].get_xlim() == pytest.approx(
        (0.1, 50)
    )
    assert figure("binary", "prior", ranges={"density": (0.2, 0.9)}).axes[0].get_ylim() == pytest.approx(
        (0.2, 0.9)
    )
    assert figure("blobs", "phi", surfaces=[], ranges={"z": (-1, 2)}).axes[0].axis() == (-1, 2, -1, 2)
    raised = Page(
        revised(bundled("blobs"), panels="phi", surfaces="phi", ranges={"z": (-9, 9), "phi_height": (0, 7)})
    )
    [panel] = raised.panels()
    assert (*panel.surface.floor, panel.surface.height.span) == ((-9, 9), (-9, 9), (0, 7))


def test_symbols_replace_variables_and_leave_words_alone():
    psi, evidence = figure(SPARSE, ["psi", "log_evidence"], symbols={"z": "w", "y": r"$\xi$"}).axes
    assert psi.get_title() == r"$\psi({\xi}) = \mathrm{E}[{W}\,|\,{\xi}]$"
    assert evidence.get_ylabel() == r"$\log\,p_{\xi}({\xi})$"


def test_symbols_and_maths_reach_the_legend_and_the_verdict():
    varied = figure(SPARSE, "objective", vary={"probe.y": [1, 2]}, symbols={"y": "u"})
    named = figure(SPARSE, "phi", labels=r"$\ell_0$ at $5", show="verdict", ranges={"y": (0, 1)})
    assert "${u}$ = 2" in texts(varied)
    assert any(each.startswith(r"$\ell_0$ at \$5: φ is not convex") for each in texts(named))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--range q 0 1", "unknown axis 'q'"),
        ("--range z 2 1", "must rise"),
        ("--range z -1 1 --log z", "cannot start at -1"),
        ("--log log_evidence --range log_evidence -9 -1", "logarithmic"),
        ("--colour estimate bleu", "'bleu' is no colour"),
        ("--colour lassoo red", "unknown curve"),
        ("--hide prob", 'did you mean "probe"'),
        (r"--symbol z '\input{x}'", "must be TeX"),
        ("--symbol w x", "unknown variable"),
        ("--xlabel fi text", "unknown panel"),
        ("--line-width 0", "must lie between"),
    ],
)
def test_a_bad_choice_is_named_and_writes_nothing(tmp_path, capsys, words, cause):
    assert main(["export", "laplace", "-o", str(tmp_path / "a.pdf"), *shlex.split(words)]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@needs_tex
def test_a_picture_fills_a_column_to_the_point_and_takes_the_fonts_of_the_paper(tmp_path):
    words = ["export", "bernoulli-gaussian", "-o", str(tmp_path / "figure.tex"), *CHOICES, "--width", "345pt"]
    assert main(words) == 0
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{pgfplots}\usetikzlibrary{patterns}"
        r"\renewcommand{\familydefault}{\ttdefault}\begin{document}"
        r"\setbox0\hbox{\input{figure}\unskip}\typeout{wide \the\wd0}\noindent\box0\end{document}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, text=True, input=""
    )

    assert float(re.search(r"wide ([\d.]+)pt", done.stdout)[1]) == pytest.approx(345, abs=0.01)
    assert "cmtt" in done.stdout
    assert Page(open_scene(tmp_path / "figure.tex")).width == pytest.approx(345 * 72 / 72.27)
