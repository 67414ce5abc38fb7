"""An image that is drawn in strips, against the same one drawn whole."""

import numpy as np
import pytest
from PIL import Image

from priorscope_app.cli import main
from priorscope_app.export import matplotlib_figure, matplotlib_marks, png_strips
from priorscope_app.io.files import open_scene


@pytest.mark.parametrize("options", ["--map phi --transparent", "--surface phi --theme dark"])
def test_strips_join_without_a_seam(monkeypatch, tmp_path, options):
    whole, joined = tmp_path / "whole.png", tmp_path / "joined.png"
    words = f"export three-clusters --panel phi --width 81mm --height 70mm --dpi 110 {options} -o".split()
    assert main([*words, str(whole)]) == 0
    for module in (matplotlib_figure, png_strips):
        monkeypatch.setattr(module, "STRIP_PIXELS", 1000)
    monkeypatch.setattr(matplotlib_marks, "_BAND_PIXELS", 10_000)
    assert main([*words, str(joined)]) == 0

    with Image.open(whole) as first, Image.open(joined) as second:
        assert (second.size, second.info["dpi"]) == (first.size, first.info["dpi"])
        differences = np.abs(np.asarray(first, int) - np.asarray(second, int)).max(axis=-1)
    assert (differences > 24).mean(axis=1).max() < 0.03
    assert open_scene(joined) == open_scene(whole)
