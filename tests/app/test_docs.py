"""The examples in the manual run as they are written."""

import json
import re
import shlex
from pathlib import Path

import pytest

from priorscope.priors.catalogue import FAMILIES
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene
from priorscope_app.io.lesson import open_lesson
from priorscope_app.modes.registry import MODES

ROOT = Path(__file__).parents[2]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/figures.md"])
def test_the_python_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert "est" in names


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/figures.md"])
def test_the_commands_succeed(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "console")).splitlines():
        assert main(shlex.split(line)[1:]) == 0, line


def test_the_sample_files_open(tmp_path):
    path = tmp_path / "sample.json"
    for sample in blocks("docs/formats.md", "json"):
        path.write_text(sample, encoding="utf-8")
        assert open_lesson(path).steps if "steps" in json.loads(sample) else open_scene(path).view.panels


def test_every_kind_and_panel_is_documented():
    assert [kind for kind in FAMILIES if f"`{kind}`" not in text("docs/formats.md")] == []
    assert [
        panel
        for panel in {name for mode in MODES.values() for name in mode.panels}
        if f"`{panel}`" not in text("docs/guide.md")
    ] == []
