"""A long random walk through the window: python tests/app/long_walk.py STEPS SEED

It fails on an unexpected error, and on a frame over 5 s. It saves the scene of each error and slow frame.
"""

import os
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox

from driver import Driver
from priorscope_app.gui import worker
from priorscope_app.gui.application import create_application
from priorscope_app.gui.window import Window
from priorscope_app.io.files import save_scene
from walker import Walker

SLOW_SECONDS, MOST_SECONDS = 1.5, 5.0


class FrameClock:
    """Stands in for the worker's `picture`."""

    def __init__(self, picture, folder):
        self.picture, self.folder, self.longest, self.slow_frames = picture, folder, 0.0, 0

    def __call__(self, request, cache):
        start = time.monotonic()
        try:
            return self.picture(request, cache)
        finally:
            seconds = time.monotonic() - start
            self.longest = max(self.longest, seconds)
            if seconds > SLOW_SECONDS:
                self.slow_frames += 1
                save_scene(request.scene, path := self.folder / f"slow-{self.slow_frames}.json")
                print(f"{path} took {seconds:.1f} s at effort {request.effort.name}", flush=True)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def main(steps, seed):
    create_application()
    folder, seen = Path(tempfile.mkdtemp()), set()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    QMessageBox.exec = lambda _: QMessageBox.StandardButton.Discard
    warnings.simplefilter("error", RuntimeWarning)
    worker.picture = clock = FrameClock(worker.picture, folder)
    walker = Walker(Driver(Window(folder / "autosave")), seed, folder)

    def report(_, error, trace):
        if (place := (*traceback.extract_tb(trace)[-1][:2], str(error)[:60])) not in seen:
            seen.add(place)
            save_scene(walker.app.scene, path := folder / f"error-{len(seen)}.json")
            print(path, *traceback.format_exception(error, limit=-3)[1:], flush=True)

    sys.excepthook, started = report, time.monotonic()
    for step in range(1, steps + 1):
        try:
            walker.step()
        except Exception:
            report(*sys.exc_info())
        if step % 1000 == 0:
            print(
                f"{step} steps, {time.monotonic() - started:.0f} s, {resident_megabytes()} MB,",
                f"{len(seen)} errors, longest frame {clock.longest:.1f} s",
                flush=True,
            )
    walker.app.close()
    return bool(seen) or clock.longest > MOST_SECONDS


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
