import json
import re

import numpy as np
import pytest
from PIL import Image, ImageColor

from priorscope_app.cli import main
from priorscope_app.marks.theme import load_theme


def failure_pixels(path):
    pixels = np.asarray(Image.open(path).convert("RGB"))
    return (pixels == ImageColor.getrgb(load_theme("light")["failure"])).all(axis=-1).sum()


def test_an_export_shows_failure_only_where_there_is_one(tmp_path):
    for name in ("laplace", "binary"):
        assert main(["export", name, "-o", str(tmp_path / f"{name}.png"), "--panel", "phi", "psi"]) == 0
    assert failure_pixels(tmp_path / "laplace.png") == 0
    assert failure_pixels(tmp_path / "binary.png") > 1000


def test_the_report_gives_verdict_intervals_and_critical_noise(capsys):
    assert main(["report", "student-t", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)

    assert facts["convex"] is False
    assert facts["nonconvex_intervals"][1] == [pytest.approx(3.29098467), "inf"]
    assert facts["critical_noise"] == "inf"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("report missing.json", "missing.json: .*[Ff]ile"),
        ("report laplas", "no bundled scene"),
        ("report blank", "blank"),
        ("export laplace -o out.doc", "must end in"),
        ("export laplace -o out.png --panel fi", "unknown panel 'fi'"),
        ("export laplace -o nowhere/out.png", "No such file"),
    ],
)
def test_an_error_is_one_line(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert re.search(cause, line)
    assert not list(tmp_path.iterdir())


def test_a_report_in_the_plane_says_whether_its_critical_factor_is_proven(capsys):
    assert main(["report", "correlated-gaussian", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["critical_noise"], facts["critical_noise_is_proven"]) == (0, True)
