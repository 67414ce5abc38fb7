"""The guides in docs/architecture.md, followed step by step."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest

import priorscope as ps
from priorscope_app.cli import main
from priorscope_app.io import gallery as shelves
from priorscope_app.io.files import save_scene
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.marks.marks import Axis, Curve
from priorscope_app.modes.mode import by_name, drawing, panel
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request


@panel("shrinkage", "Shrinkage", switch="How far ψ shrinks")
def shrinkage_panel(frame):
    x, y = Axis("y", frame.ranges["y"], "y"), Axis("shrinkage", (-3, 3), "y − ψ(y)")
    at = frame.curves.values if frame.curves else None
    marks = [Curve(at["y"], at["y"] - at["z"], "estimate", name="gap")] if at else []
    return drawing("y − ψ", "shrinkage", x, y, marks)


def test_a_listed_panel_reaches_the_sidebar_the_file_and_the_command_line(app, monkeypatch, tmp_path):
    monkeypatch.setitem(MODES["1-D"].panels, shrinkage_panel.name, shrinkage_panel)
    app.choose("laplace")
    app.click(app.row("show.shrinkage").box)
    y, gap = app.curve("shrinkage", "gap")
    assert gap == pytest.approx(y - app.estimator.psi(y), abs=1e-9)

    save_scene(app.scene, saved := tmp_path / "scene.json")
    for suffix in ("csv", "tex", "svg"):
        assert main(["export", str(saved), "--panel", "shrinkage", "-o", f"out.{suffix}"]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert {(row["panel"], row["curve"]) for row in csv.DictReader(file)} == {("shrinkage", "gap")}


def test_two_panels_cannot_share_a_name():
    with pytest.raises(ValueError, match="same name"):
        by_name(shrinkage_panel, shrinkage_panel)


def test_a_new_last_line_in_the_gallery_leaves_new_blank(app, monkeypatch):
    listed = shelves.titles
    monkeypatch.setattr(shelves, "titles", lambda shelf: listed(shelf) | {"lasso": "Another"})
    monkeypatch.setattr(shelves, "bundled", lambda name: bundled({"lasso": "laplace"}.get(name, name)))
    gallery.cache_clear()
    try:
        assert gallery("1-D")[-1].title == "Another"
        app.keys("Ctrl+N")
        assert app.prior is None
    finally:
        gallery.cache_clear()


def test_a_slow_result_waits_for_rest_and_then_shows_in_live_frames():
    cache, scene = Cache(), bundled("binary")

    def critical(scene, effort):
        return picture(Request(scene, effort=effort), cache).slider_marks["noise"].get("σ*")

    assert critical(scene, Effort.LIVE) is None
    assert critical(scene, Effort.FULL) == pytest.approx(1, rel=1e-3)
    assert critical(scene.with_problem(noise=3.0), Effort.LIVE) == pytest.approx(1, rel=1e-3)
    assert critical(scene.with_problem(A=2.0), Effort.LIVE) is None


def test_a_rule_that_the_app_has_never_heard_of_is_offered_drawn_and_scored(tmp_path):
    """In a process of its own, since the app reads the list of rules as it is imported."""
    program = """
from priorscope.compare import RULES
RULES["twin"] = RULES["soft"]._replace(title="twin lasso")
from priorscope_app.cli import main
from priorscope_app.io.files import save_scene
from priorscope_app.io.gallery import bundled
from priorscope_app.modes.registry import sliders
from pathlib import Path
for name in ("laplace", "correlated-gaussian"):
    scene = bundled(name).with_view(overlays=("twin",), panels=("phi",))
    assert "weight.twin" in sliders(scene)
    save_scene(scene, Path("scene.json"))
    assert main(["export", "scene.json", "-o", f"{name}.tex"]) == 0
main(["report", "laplace", "--json"])
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    risks = json.loads(run.stdout)["risks"]
    assert risks["twin"] == risks["soft"]
    assert ["twin lasso" in path.read_text() for path in tmp_path.glob("*.tex")] == [True, True]


class Stranger(ps.Prior, listed=False):
    """A 2-D family that is none of those the app knows. It borrows its numerics from a Gaussian."""

    kind, title, dimension = "stranger", "Stranger", 2
    inner: ps.Prior

    def variates(self, count, rng):
        return self.inner.variates(count, rng)

    def log_pdf(self, z):
        return self.inner.log_pdf(z)

    def source(self):
        return self.inner.source()

    def outline(self):
        return self.inner.outline()

    def shifted(self, offset):
        return Stranger(inner=self.inner.shifted(offset))

    def mirrored(self):
        return Stranger(inner=self.inner.mirrored())


def test_a_new_family_in_the_plane_is_drawn():
    prior = Stranger(inner=ps.MultivariateGaussian(mean=np.array([1.0, -1]), cov=np.diag([1.0, 4])))
    scene = bundled("blobs").with_problem(prior=prior).with_view(panels=("prior",))
    [shown] = picture(Request(scene, effort=Effort.LIVE)).panels
    assert shown.shade.exact.max() == pytest.approx(1 / (4 * np.pi), rel=0.01)
    assert MODES["2-D"].thumbnail(scene).shade.values.any()
