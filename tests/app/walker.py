"""A seeded random walk over all that a user can do. For a long one: python tests/app/walker.py 20000 SEED"""

import dataclasses
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from driver import LEFT, PLAIN, RIGHT, Driver, wait_until
from priorscope import InputError
from priorscope_app.document.files import open_scene, save_scene
from priorscope_app.export.files import export
from priorscope_app.export.options import Options
from priorscope_app.figures.modes import MODES
from priorscope_app.gui.editors import rows
from priorscope_app.gui.editors.gallery import GalleryRow
from priorscope_app.gui.editors.slider import SliderRow

# These open a dialog or a menu, end the walk, or write outside its folder.
_LEFT_OUT = {
    "open",
    "save",
    "save_as",
    "import",
    "formula",
    "covariance",
    "export",
    "export_panel",
    "screenshot",
    "quit",
    "panel_menu",
    "shortcuts",
    "handout",
}
_TYPED = ["0", "-1", "1e-6", "1e6", "0.5", "1", "2", "1e-40", "1e40", "abc", ""]


class Walker:
    def __init__(self, app, seed, folder, keeps_history=False):
        self.app, self.window, self.folder = app, app.window, folder
        self.rng = np.random.default_rng(seed)
        left_out = _LEFT_OUT | ({"new"} if keeps_history else set())
        self.commands = [key for key in self.window.commands if key not in left_out]
        self.moves = (
            [self.drag] * 6
            + [self.command] * 6
            + [self.control] * 8
            + [self.wheel, self.resize, self.swap, self.undo]
        )
        self.rare_moves = [self.export] if keeps_history else [self.export, self.reopen]

    def pick(self, items):
        items = list(items)
        return items[self.rng.integers(len(items))]

    def step(self):
        self.pick(self.rare_moves if self.rng.random() < 0.01 else self.moves)()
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
        assert self.window.frames.scene == self.app.scene or "last good scene" in self.app.verdict, (
            "stale frame"
        )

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
        QTest.mouseRelease(view.viewport(), button, PLAIN, points[-1])

    def wheel(self):
        factor = 1.2 ** self.pick([-90, -8, -1, 1, 8, 90])
        self.pick(self.window.grid.views).zoom((factor, self.pick([1, factor])))

    def command(self):
        self.window.commands[self.pick(self.commands)].trigger()

    def undo(self):
        self.window.commands[self.pick(["undo", "undo", "redo", "fit"])].trigger()

    def resize(self):
        self.window.resize(int(self.rng.integers(800, 1700)), int(self.rng.integers(500, 1000)))

    def swap(self):
        if self.window.frames.scene.mode == self.app.scene.mode:
            self.window.grid.swap(
                self.pick(self.window.grid.views), self.pick(MODES[self.app.scene.mode].panels)
            )

    def control(self):
        usable = self.window.sidebar.rows.values()
        row = self.pick(
            [*usable, *(each for each in usable if isinstance(each, GalleryRow) for _ in range(4))]
        )
        match row:
            case GalleryRow():
                self.pick(row.buttons.values()).click()
            case SliderRow() if self.rng.random() < 0.15:
                row.field.selectAll()
                QTest.keyClicks(row.field, self.pick(_TYPED) + "\r")
            case SliderRow():
                row.play.click() if self.rng.random() < 0.1 else row.track.setValue(
                    int(self.rng.integers(1001))
                )
            case rows.MenuRow():
                self.pick(row.menu.actions()).trigger()
            case rows.ChoiceRow():
                row.box.textActivated.emit(self.pick(row.control.entries))
            case rows.ToggleRow():
                row.box.click()
            case rows.ButtonRow() | rows.ComponentRow() | rows.TextRow() | rows.SectionRow():
                row.button.click()

    def reopen(self):
        scene, path = self.app.scene, self.folder / "walk.json"
        save_scene(scene, path)
        assert open_scene(path) == scene
        self.window.imports.open(str(path))

    def export(self):
        scene = self.window.frames.scene_as_shown()
        path = self.folder / f"walk.{self.pick(['png', 'svg', 'pdf', 'csv', 'tex'])}"
        try:
            export(scene, path, dataclasses.replace(Options(), panels=(self.pick(scene.view.shown),), dpi=50))
        except InputError as refusal:
            assert str(refusal)


def main(steps, seed):
    """Prints each unexpected error once, and the resident memory as it goes."""
    import traceback
    import warnings

    from priorscope_app.gui.application import create_application
    from priorscope_app.gui.window import Window

    create_application()
    folder, seen = Path(tempfile.mkdtemp()), set()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    QMessageBox.exec = lambda _: QMessageBox.StandardButton.Discard
    warnings.simplefilter("error", RuntimeWarning)
    walker = Walker(Driver(Window(folder / "autosave")), seed, folder)

    def report(_, error, trace):
        if (place := traceback.extract_tb(trace)[-1][:2]) not in seen:
            seen.add(place)
            save_scene(walker.app.scene, path := folder / f"error-{len(seen)}.json")
            print(path, *traceback.format_exception(error, limit=-3)[1:], flush=True)

    sys.excepthook, started = report, time.monotonic()
    for step in range(1, steps + 1):
        try:
            before = time.monotonic()
            walker.step()
            if (seconds := time.monotonic() - before) > 5:
                save_scene(walker.app.scene, path := folder / f"slow-{step}.json")
                print(f"{path} took {seconds:.0f} s", flush=True)
        except Exception:
            report(*sys.exc_info())
        if step % 1000 == 0:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20
            print(
                f"{step} steps, {time.monotonic() - started:.0f} s, {resident} MB, {len(seen)} errors",
                flush=True,
            )
    walker.app.close()
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
