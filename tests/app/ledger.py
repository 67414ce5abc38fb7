"""Plays the user in dialogs, and keeps their own account of what they made and have not saved.

It never asks the window what is unsaved. It looks for each piece of work on the canvases, in the lesson
and on disk. A piece is a drawn or painted density, a typed caption, or a noise typed into a step.
"""

import json
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from PySide6.QtWidgets import QFileDialog, QMessageBox

from priorscope_app.io.files import open_scene
from priorscope_app.io.lesson import open_lesson

Button = QMessageBox.StandardButton


def drawings(prior):
    if prior is not None and prior.kind in ("drawn", "painted"):
        return {prior}
    return {each for part in getattr(prior, "components", ()) for each in drawings(part)}


def in_scenes(*scenes):
    return {
        each
        for scene in scenes
        for each in (*drawings(scene.problem.prior), getattr(scene.problem, "noise", None))
    }


def in_steps(*steps):
    return {each for step in steps for each in (step.title, step.text, *in_scenes(step.scene))}


def is_lesson(path):
    return "steps" in json.loads(path.read_bytes())


def in_files(paths):
    found = set()
    for path in paths:
        found |= in_steps(*open_lesson(path).steps) if is_lesson(path) else in_scenes(open_scene(path))
    return found


class Ledger:
    def __init__(self, window, folder, pick):
        self.window, self.folder, self.pick = window, folder, pick
        self.unsaved, self.kinds = set(), {}
        self.files = [folder / f"{name}.json" for name in "abc"]
        self.checked = 0

    def in_lesson(self):
        return in_steps(*self.window.lessons.lesson.steps)

    def in_window(self):
        return in_scenes(*self.window.session.scenes.values()) | self.in_lesson()

    def edited(self, *pieces):
        """An edit may change earlier work: that is what it is for."""
        self.unsaved = {*self.unsaved, *pieces} & self.in_window()

    @contextmanager
    def losing_nothing(self, *given_up):
        self.edited()
        self.unsaved -= {*given_up}
        self.checked += bool(self.unsaved)
        with ExitStack() as user:
            user.enter_context(patch.object(QMessageBox, "exec", lambda box: self._answer(box)))
            user.enter_context(patch.object(QFileDialog, "exec", lambda _: self.pick([1, 1, 1, 0])))
            chosen = lambda _: [str(self.pick(self.files))]  # noqa: E731
            user.enter_context(patch.object(QFileDialog, "selectedFiles", chosen))
            yield
        self._read_files()
        lost = self.unsaved - self.in_window()
        assert not lost, f"lost without a question: {[str(each)[:30] for each in lost]}"

    def check_autosave(self):
        autosave = self.window.autosave
        for _ in range(2):
            autosave.flush()
            autosave._writer.submit(int).result()
        missing = self.unsaved - in_files(self.folder.glob("autosave/*/*.json"))
        assert not missing, f"a crash would lose {[str(each)[:30] for each in missing]}"

    def _read_files(self):
        present = list(self.folder.glob("*.json"))
        for path in present:
            assert self.kinds.setdefault(path, is_lesson(path)) == is_lesson(path), "a file changed its kind"
        if self.unsaved:
            self.unsaved -= in_files(present)

    def _answer(self, box):
        self._read_files()
        answer = self.pick(box.standardButton(each) for each in box.buttons())
        if answer == Button.Discard:
            is_about_lesson = "lesson" in box.text().partition("“")[0]
            self.unsaved -= self.in_lesson() if is_about_lesson else in_scenes(self.window.session.scene)
        return answer
