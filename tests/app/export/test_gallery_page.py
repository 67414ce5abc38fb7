"""The manual's five figures: by their commands, and again through the window and its dialog."""

import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from driver import wait_until
from priorscope_app import figure
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene
from priorscope_app.modes.registry import MODES

ROOT = Path(__file__).parents[3]
COMMANDS = runpy.run_path(str(ROOT / "scripts" / "make_gallery.py"))["commands"]()
DPI = "100"


def vary(app, slider, values):
    app.click(app.row(slider).vary)
    app.type("vary.values", values)


def three_priors(app):
    for name in ("laplace", "student-t"):
        app.choose(name)
        app.keys("N")
    app.choose("horseshoe")


def map_of_a_pair(app):
    app.window.imports.open("sparse-pair")
    app.settle()
    app.move("phi", (0, 0))
    app.keys("D")


def regression(app):
    app.window.imports.open("eight-features")


# What is done in the window, and then in the dialog: the preset, the panels, the ranges and other fields.
BY_HAND = {
    "sparsity": (
        lambda app: vary(app, "prior.share", "0.01 0.05 0.2 0.5"),
        "Two columns",
        ["psi", "psi_inverse", "phi"],
        {"z": "0 6", "y": "0 6", "phi": "0 9"},
        {"Symbol for z": "x"},
    ),
    "noise": (
        lambda app: vary(app, "noise", "1 2 3.2 6"),
        "One column",
        ["phi"],
        {"z": "0 5", "phi": "0 5"},
        {},
    ),
    "priors": (
        three_priors,
        "Two columns",
        ["phi", "log_prior"],
        {"z": "-6 6", "phi": "0 6", "log_prior": "0 7"},
        {"Height": "65"},
    ),
    "plane": (map_of_a_pair, "One column", ["phi"], {"z1": "-5 5", "z2": "-5 5", "phi": "0 12"}, {}),
    "path": (regression, "One column", ["path"], {"weight": "0.1 10000", "path": "-0.3 0.85"}, {}),
}


def fill(dialog, name, text):
    [field] = [each for each in dialog.findChildren(QWidget) if each.accessibleName() == name]
    field.selectAll()
    QTest.keyClicks(field, text)


def tick_only(dialog, scene, keys):
    listed, titles = dialog.fields.paper.panels, [MODES[scene.mode].panels[key].title for key in keys]
    for item in map(listed.item, range(listed.count())):
        if (item.checkState() == Qt.CheckState.Checked) != (item.text() in titles):
            listed.setCurrentItem(item)
            QTest.keyClick(listed, Qt.Key.Key_Space)


def assert_same_figure(*paths):
    """Not pixel by pixel: the window's other axes move a curve's samples, and so its dashes."""
    one, other = map(figure, paths)
    assert open_scene(paths[0]).view.figure == open_scene(paths[1]).view.figure
    assert written(one) == written(other)
    for axes, twin in zip(one.axes, other.axes, strict=True):
        assert (*axes.axis(), *axes.bbox.bounds) == pytest.approx((*twin.axis(), *twin.bbox.bounds))
        for line, same in zip(axes.lines, twin.lines, strict=True):
            assert (line.get_label(), line.get_color()) == (same.get_label(), same.get_color())
            if not line.get_label().startswith("_"):
                x = np.linspace(*axes.get_xlim(), 20)[1:-1]
                heights = (np.interp(x, *each.get_data()) for each in (line, same))
                assert next(heights) == pytest.approx(
                    next(heights), abs=np.ptp(axes.get_ylim()) / 1000, nan_ok=True
                )


def written(drawn):
    drawn.set_dpi(600)
    drawn.draw_without_rendering()
    texts = [each for each in drawn.findobj(Text) if each.get_visible() and each.get_text()]
    return [(each.get_text(), each.get_window_extent().bounds) for each in texts]


@pytest.mark.parametrize("name", COMMANDS)
def test_the_dialog_makes_what_the_command_does(app, tmp_path, name):
    prepare, preset, panels, ranges, others = BY_HAND[name]
    prepare(app)
    app.settle()
    app.keys("Ctrl+E")
    dialog = app.dialog()
    dialog.fields.preset.setCurrentText(preset)
    dialog.fields.kind.setCurrentText("PNG")
    tick_only(dialog, app.scene, panels)
    wait_until(lambda: dialog.is_previewed)
    for axis, span in ranges.items():
        for end, text in zip(("from", "to"), span.split(), strict=True):
            fill(dialog, f"{axis} {end}", text)
    for field, text in {**others, "Dots an inch": DPI}.items():
        fill(dialog, field, text)
    app.will_pick_file(tmp_path / "dialog.png")
    app.accept()
    assert main([*COMMANDS[name], "--dpi", DPI, "-o", str(tmp_path / "command.png")]) == 0

    assert_same_figure(tmp_path / "dialog.png", tmp_path / "command.png")
    assert_nothing_overlaps(figure(tmp_path / "command.png"))
    assert (ROOT / "docs" / "gallery" / f"{name}.png").is_file()


def assert_nothing_overlaps(drawn):
    boxes = [(text, Bbox.from_bounds(*bounds).padded(-3)) for text, bounds in written(drawn)]
    assert [text for text, box in boxes if drawn.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []


def test_a_figure_opens_with_its_settings_in_the_dialog(app, tmp_path):
    words = ["--panel", "phi", "--preset", "one-column", "--width", "246pt", "--log", "z", "--dpi", "50"]
    words += ["--colour", "estimate", "navy", "--xlabel", "phi", "$w$", "--show", "verdict"]
    assert main(["export", "laplace", "-o", str(tmp_path / "first.png"), *words]) == 0
    app.window.imports.open(str(tmp_path / "first.png"))
    app.settle()
    app.keys("Ctrl+E")
    dialog = app.dialog()
    dialog.fields.kind.setCurrentText("PNG")
    wait_until(lambda: dialog.is_previewed)

    assert dialog.fields.words.texts["xlabels"].text() == "$w$"
    fill(dialog, "z from", "-1")
    wait_until(lambda: dialog.is_previewed)
    assert "cannot start at -1" in dialog.message.text()
    dialog.fields.axes.rows["z"].ends[0].clear()
    app.will_pick_file(tmp_path / "second.png")
    app.accept()
    assert_same_figure(tmp_path / "first.png", tmp_path / "second.png")
