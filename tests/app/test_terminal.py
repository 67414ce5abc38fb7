"""The command line's progress."""

import io
import sys
import threading

import pytest

from priorscope.progress import checkpoint
from priorscope_app import terminal
from priorscope_app.cli import main
from priorscope_app.export import files


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.has_share = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "%" in text:
            self.has_share.set()
        return super().write(text)

    def lines(self):
        """As they are left on the screen."""
        shown = []
        for line in self.getvalue().split("\n"):
            left = ""
            for text in line.split("\r"):
                left = text + left[len(text) :]
            shown.append(left.rstrip())
        return shown


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(terminal, "_PATIENCE", 0.001)
    monkeypatch.setattr(terminal, "_PAUSE", 0.001)


def test_long_work_shows_its_share_and_leaves_only_what_it_said(monkeypatch, impatient):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with terminal.progress_line("Exporting"):
        checkpoint(0.4)
        assert screen.has_share.wait(30)
        terminal.say("A note", screen)
    assert " s, 40%\r" in screen.getvalue()
    assert screen.lines() == ["A note", ""]


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(terminal, "_PATIENCE", 600)
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with terminal.progress_line("Exporting"):
        checkpoint(0.4)
    assert not screen.getvalue()


def test_an_export_shows_progress_on_a_terminal_and_not_in_a_log(monkeypatch, impatient, capsys, tmp_path):
    words = ["export", "laplace", "--panel", "psi", "-o", str(tmp_path / "curves.csv")]
    assert main(words) == 0
    assert not capsys.readouterr().err
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    export = files.export

    def slow_export(*arguments):
        export(*arguments)
        checkpoint(0.9)
        assert screen.has_share.wait(30)

    monkeypatch.setattr(files, "export", slow_export)
    assert main(words) == 0
    assert "Exporting... " in screen.getvalue()
    assert screen.lines() == [""]
