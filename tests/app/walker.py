"""A seeded random walk over all that a user can do. `long_walk.py` takes a long one."""

import dataclasses
import re
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT, PLAIN, RIGHT, wait_until
from ledger import Ledger, drawings, in_steps
from priorscope import InputError
from priorscope_app.export.files import export
from priorscope_app.gui.editors import rows
from priorscope_app.gui.editors.gallery import GalleryRow
from priorscope_app.gui.editors.slider import SliderRow
from priorscope_app.gui.editors.vectors import VectorsRow
from priorscope_app.gui.tasks import Task
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.figure import FigureSettings
from trackpad import pinch, swipe

# These open a dialog or a menu, end the walk, or write outside its folder.
_LEFT_OUT = {
    "open",
    "import",
    "formula",
    "covariance",
    "export",
    "export_panel",
    "screenshot",
    "quit",
    "panel_menu",
    "shortcuts",
    "about",
    "choose_panels",
    "manual",
    "handout",
    "web_lesson",
    "scene_page",
}
# These put other work in the window, or write it to a file.
_REPLACING = re.compile("new|save.*|lesson_.*|close_lesson|next_step|previous_step")
_TYPED = ["0.5", "1", "2", "0", "-1", "1e-6", "1e6", "1e-40", "1e40", "abc", ""]
# The only refusals that each kind of move may meet, besides that the scene has no estimator.
# Any other is a fault.
_REFUSALS = {
    "keep_ink": "keeps (this|no) ink",
    "copy": "^Copied",
    "copy_python": "^Copied",
    "pin": "the canvas is blank|at most",
    "vary": "at most|needs a 1-D prior|cannot be|the canvas is blank",
    "line_prior": "has no prior",
    "flip": "the canvas is blank",
    "symmetrise": "the canvas is blank",
    "log_concave": "the canvas is blank|must be wider",
    "simulate": "the canvas is blank|must not be zero|1 to 16 panels",
    "try_it": "the canvas is blank|must not be zero|1 to 16 panels|no variance|one atom",
    "remove_panel": "1 to 16 panels",
    "drag": "^The prior is now a painting|the canvas is blank|must be less than high",
    "control": r"1 to 16 panels|the canvas is blank|at most 1e\+50|must be less than high|noise.* must be"
    "|needs at least one feature|target does not vary|must not be all zero"
    "|times as wide|widths from the prior",
    "typing": "^Nothing was changed: .*(must|is not a number|floats cannot tell)",
    "bring_data": "^Imported",
}
_NO_PICTURE = "^$"


class Walker:
    def __init__(self, app, seed, folder, keeps_history=False):
        self.app, self.window, self.folder = app, app.window, folder
        self.rng = np.random.default_rng(seed)
        self.ledger = Ledger(self.window, folder, self.pick)
        self.commands = [
            key
            for key in self.window.commands
            if key not in _LEFT_OUT and not (keeps_history and _REPLACING.fullmatch(key))
        ]
        self.moves = (
            [self.drag] * 6
            + [self.command] * 6
            + [self.control] * 8
            + [self.wheel, self.trackpad, self.resize, self.swap, self.undo]
        )
        self.rare_moves = [self.export] if keeps_history else [self.export, self.reopen]
        self.document_moves = [
            *[self.draw, self.replace, self.use_editor] * 4,
            *[self.write_caption, self.type_noise, self.click_step, self.open_file] * 2,
            *[self.caption_then_add, self.bring_data, self.quit, self.look_elsewhere, self.undo],
            self.ledger.check_autosave,
        ]
        if not keeps_history:
            self.moves += self.document_moves
        self.doing, self.refusals = "", []
        self.window.session.noticed.connect(self.note_refusal)

    def note_refusal(self, *words):
        try:
            self.app.scene.problem.estimator()
        except InputError as cause:
            if str(cause) in words[1]:
                return
        self.refusals.append((self.doing, ": ".join(words)))

    def pick(self, items):
        items = list(items)
        return items[self.rng.integers(len(items))]

    def step(self):
        move = self.pick(self.rare_moves if self.rng.random() < 0.01 else self.moves)
        self.doing = move.__name__
        move()
        self.ledger.edited()
        refusals, self.refusals = self.refusals, []
        for doing, words in refusals:
            assert re.search(_REFUSALS.get(doing, "^$"), words), f"{doing} was refused: {words}"
        QApplication.processEvents()
        if popup := QApplication.activePopupWidget():
            popup.close()
        # Most steps come before the last frame is complete, as they do from a lecturer in a hurry.
        if self.rng.random() < 0.6:
            wait_until(lambda: self.window.frames.is_current)
        if self.rng.random() < 0.04:
            self.check_frame()

    def check_frame(self):
        self.window.player.stop()
        self.app.settle()
        self.window.banner.dismiss()
        if self.window.frames.scene != self.app.scene:
            assert re.search(f"last good scene.*({_NO_PICTURE})", self.app.verdict), self.app.verdict

    def drag(self):
        view = self.window.grid.views[0] if self.rng.random() < 0.5 else self.pick(self.window.grid.views)
        points = [
            QPoint(*each)
            for each in (self.rng.uniform(0, 1, (4, 2)) * [view.width(), view.height()]).astype(int).tolist()
        ]
        button = self.pick([LEFT] * 6 + [RIGHT, Qt.MouseButton.MiddleButton])
        QTest.mousePress(view.viewport(), button, PLAIN, points[0])
        for point in points[1 : self.rng.integers(1, 5)]:
            QTest.mouseMove(view.viewport(), point)
            QApplication.processEvents()
            if self.rng.random() < 0.03:
                self.command()
                self.doing = "drag"
        QTest.mouseRelease(view.viewport(), button, PLAIN, points[-1])

    def wheel(self):
        factor = 1.2 ** self.pick([-90, -8, -1, 1, 8, 90])
        self.pick(self.window.grid.views).zoom((factor, self.pick([1, factor])))

    def trackpad(self):
        canvas = self.pick(self.window.grid.views).viewport()
        moves = self.rng.integers(-200, 200, (3, 2)).tolist()
        if self.rng.random() < 0.5:
            swipe(canvas, *moves[:2], inertia=moves[2:])
        else:
            pinch(canvas, QPointF(*np.abs(moves[0]).tolist()), *self.rng.normal(0, 0.5, 2).tolist())

    def command(self):
        self.trigger(self.pick(self.commands))

    def trigger(self, key):
        self.doing = key
        given_up = self.noise_moved_in_class() if key in ("save", "save_as") else ()
        with self.ledger.losing_nothing(*given_up) if _REPLACING.fullmatch(key) else nullcontext():
            self.window.commands[key].trigger()

    def noise_moved_in_class(self):
        """The step's own, if the user has since set another on screen. To save is to keep the new one."""
        lesson = self.window.documents.lesson
        if not (lesson.is_shown and lesson.mode == "1-D"):
            return set()
        return {lesson.step.scene.problem.noise} - {self.app.scene.problem.noise}

    def undo(self):
        self.window.commands[self.pick(["undo", "undo", "redo", "fit"])].trigger()

    def resize(self):
        self.window.resize(int(self.rng.integers(800, 1700)), int(self.rng.integers(500, 1000)))

    def swap(self):
        grid = self.window.grid
        grid.swap(self.pick(grid.views), self.pick(MODES[self.app.scene.mode].panels))

    def control(self):
        usable = self.window.sidebar.rows.values()
        row = self.pick(
            [*usable, *(each for each in usable if isinstance(each, GalleryRow) for _ in range(4))]
        )
        match row:
            case GalleryRow():
                self.pick(row.buttons.values()).click()
            case SliderRow() if self.rng.random() < 0.15:
                self.doing = "typing"
                row.field.selectAll()
                QTest.keyClicks(row.field, self.pick(_TYPED) + "\r")
            case SliderRow() if self.rng.random() < 0.12:
                self.doing = "vary"
                row.vary.click()
            case SliderRow():
                row.play.click() if self.rng.random() < 0.1 else row.track.setValue(
                    int(self.rng.integers(1001))
                )
            case VectorsRow():
                tip, to = self.pick(row.tips()), QPoint(*self.rng.integers(-20, 280, 2).tolist())
                QTest.mousePress(row, LEFT, PLAIN, QPoint(round(tip.real), round(tip.imag)))
                QTest.mouseMove(row, to)
                QTest.mouseRelease(row, LEFT, PLAIN, to)
            case rows.MenuRow():
                self.pick(row.menu.actions()).trigger()
            case rows.ChoiceRow():
                row.box.textActivated.emit(self.pick(row.control.entries))
            case rows.ToggleRow():
                row.box.click()
            case rows.ButtonRow() if row.control.key == "carry":
                with self.ledger.losing_nothing():
                    row.button.click()
            case rows.ButtonRow() | rows.ComponentRow() | rows.TextRow() | rows.SectionRow():
                row.button.click()

    def reopen(self):
        scene, path = self.app.scene, self.folder / "reopened.json"
        save_scene(scene, path)
        assert open_scene(path) == scene
        with self.ledger.losing_nothing():
            self.window.imports.open(str(path))

    def draw(self):
        self.trigger("pen")
        wait_until(lambda: self.window.frames.is_current)
        view, before = self.window.grid.views[0], self.ledger.in_window()
        start, end = (
            QPoint(int(x * view.width()), int(y * view.height()))
            for x, y in self.rng.uniform(0.3, 0.7, (2, 2))
        )
        self.doing = "drag"
        QTest.mousePress(view.viewport(), LEFT, PLAIN, start)
        QTest.mouseMove(view.viewport(), end)
        QTest.mouseRelease(view.viewport(), LEFT, PLAIN, end)
        self.ledger.edited(*drawings(self.app.prior) - before)

    def replace(self):
        lesson = self.pick(key for key in self.commands if key.startswith("lesson_"))
        self.trigger(self.pick([lesson, lesson, "close_lesson", "new", "save", "save_as", "next_step"]))

    def look_elsewhere(self):
        self.trigger(self.pick([*MODES, "1-D", "editor", "present"]))

    def open_file(self):
        if paths := [path for path in self.ledger.files if path.exists()]:
            with self.ledger.losing_nothing():
                self.window.imports.open(str(self.pick(paths)))

    def bring_data(self):
        path = self.folder / "walk.png"
        Image.fromarray(self.rng.integers(256, size=(8, 8), dtype=np.uint8)).save(path)
        with self.ledger.losing_nothing():
            self.window.imports.open(str(path))
            wait_until(lambda: not self.window.findChildren(Task))

    def quit(self):
        """As far as the last question: the walk goes on, but nothing may be left that closing would lose."""
        window, closed = self.window, []
        with (
            self.ledger.losing_nothing(),
            patch.object(window.frames, "stop"),
            patch.object(window.autosave, "close", lambda: closed.append(True)),
        ):
            window.closeEvent(QCloseEvent())
        assert not (closed and self.ledger.unsaved), "lost without a question, on quitting"

    def editor(self):
        self.window.presenter.stop()
        if not self.window.editor.isVisible():
            self.trigger("editor")
        return self.window.editor

    def present_step(self):
        row = self.editor().steps.currentRow()
        return self.window.lessons.lesson.steps[row : row + 1]

    def use_editor(self, name=None):
        buttons = self.editor().buttons
        name = name or self.pick(["Add this scene", *(each for each in buttons if not each.endswith("…"))])
        given_up = in_steps(*self.present_step()) if name in ("Delete", "Replace the scene") else ()
        with self.ledger.losing_nothing(*given_up):
            QTest.mouseClick(buttons[name], LEFT)

    def click_step(self):
        steps = self.editor().steps
        if steps.count():
            at = steps.visualItemRect(steps.item(self.pick(range(steps.count())))).center()
            with self.ledger.losing_nothing():
                QTest.mouseClick(steps.viewport(), LEFT, PLAIN, at)

    def write_caption(self):
        field, words = self.pick([self.editor().title, self.editor().text]), f"w{self.rng.integers(10**9)}"
        if field.isEnabled():
            field.selectAll()
            QTest.keyClicks(field, words)
            assert words in in_steps(*self.present_step()), "a caption missed its step"
            self.ledger.edited(words)

    def type_noise(self):
        step, noise = self.present_step(), round(self.rng.uniform(0.3, 3), 9)
        if step and step[0].scene.problem == self.app.scene.problem and self.app.scene.mode == "1-D":
            field = self.app.row("noise").field
            field.selectAll()
            QTest.keyClicks(field, f"{noise}\r")
            self.ledger.edited(noise)

    def caption_then_add(self):
        for _ in range(2):  # the first takes any words that were typed for it
            self.use_editor("Add this scene")
        self.write_caption()
        [before], row = self.present_step(), self.editor().steps.currentRow()
        self.type_noise()
        if self.app.scene.problem != before.scene.problem:
            self.write_caption()
            self.use_editor("Add this scene")
            assert self.window.lessons.lesson.steps[row] == before, "Add overwrote the step before"

    def export(self):
        scene = self.window.frames.scene_as_shown()
        path = self.folder / f"walk.{self.pick(['png', 'svg', 'pdf', 'csv', 'tex'])}"
        key = self.pick(scene.view.shown)
        try:
            export(scene, path, dataclasses.replace(FigureSettings(), panels=(key,), dpi=50))
        except InputError as refusal:
            self.check_frame()
            if self.window.frames.scene == self.app.scene:
                panel = self.app.panel(key)
                assert panel.is_missing or not panel.marks, f"a panel on screen was refused: {refusal}"
