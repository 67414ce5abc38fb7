"""Keeps a copy of unsaved work, and offers it back after a crash.

Each window has a folder of its own, with a lock that dies with the process.
"""

import shutil
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from priorscope import InputError
from priorscope_app.gui.documents import REPLACED, Documents
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.questions import Reply, ask
from priorscope_app.gui.session import Session
from priorscope_app.io.atomic import reason
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.lesson import Lesson, open_lesson, save_lesson
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.scene import Scene

_LEAST_PAUSE_MS = 400


def _lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def _save(work: Scene | Lesson, path: Path) -> None:
    save_scene(work, path) if isinstance(work, Scene) else save_lesson(work, path)


def _instead(scene: Scene, _: Scene) -> Scene:
    return scene


def _is_same_work(one: object, other: object) -> bool:
    return one.work() == other.work() if isinstance(one, Scene) and isinstance(other, Scene) else one == other


class Autosave(QObject):
    def __init__(
        self, window: QWidget, root: Path, session: Session, documents: Documents, lessons: Lessons
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._documents, self._lessons = window, session, documents, lessons
        self._folder = root / uuid.uuid4().hex
        self._lock: QLockFile | None = None
        self._written: dict[str, Scene | Lesson] = {}
        self._seconds = 0.0
        self._has_warned = False
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)
        for signal in (session.changed, documents.changed):
            signal.connect(self._schedule)

    def _schedule(self) -> None:
        """The timer is not restarted, so a long stroke is saved while it is drawn."""
        if not self._timer.isActive():
            self._timer.start(round(_LEAST_PAUSE_MS + 20_000 * self._seconds))

    def flush(self) -> None:
        if self._writing and not self._writing.done():
            self._schedule()
            return
        work = {name: each.content for name, each in self._documents.at_risk.items()}
        if work != self._written:
            self._writing = self._writer.submit(self._write, work)

    def _write(self, work: dict[str, Scene | Lesson]) -> None:
        started = time.monotonic()
        try:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            self._lock = self._lock or _lock(self._folder)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            for name, content in work.items():
                if not _is_same_work(self._written.get(name), content):
                    _save(content, self._folder / f"{name}.json")
            for name in self._written.keys() - work.keys():
                (self._folder / f"{name}.json").unlink(missing_ok=True)
            self._written = work
            self._has_warned = False
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                self._session.noticed.emit("Autosave failed", f"{reason(error)}. Save your work yourself.")
        self._seconds = time.monotonic() - started

    def close(self) -> None:
        self._timer.stop()
        for signal in (self._session.changed, self._documents.changed):
            signal.disconnect(self._schedule)
        self._writer.shutdown()
        shutil.rmtree(self._folder, ignore_errors=True)
        if self._lock:
            self._lock.unlock()

    def offer_recovery(self) -> None:
        """The newest abandoned work. Any older waits for the next start."""
        for folder in sorted(self._folder.parent.glob("*/"), key=lambda each: -each.stat().st_mtime):
            if folder == self._folder or (lock := _lock(folder)) is None:
                continue
            files = sorted(folder.glob("*.json"), key=lambda each: each.stat().st_mtime)
            answer = self._ask(files) if files else "Discard"
            if answer == "Discard" or (answer == "Recover" and self._recover(files)):
                shutil.rmtree(folder, ignore_errors=True)
            lock.unlock()
            if files and answer != "Discard":
                return

    def _ask(self, files: list[Path]) -> str:
        when = time.strftime("%d %B at %H:%M", time.localtime(files[-1].stat().st_mtime))
        choices = {Reply.Yes: "Recover", Reply.Discard: "Discard", Reply.Cancel: "Later"}
        return choices[
            ask(self._window, f"Priorscope stopped with unsaved work on {when}. Bring it back?", choices)
        ]

    def _recover(self, files: list[Path]) -> bool:
        """True once the work is safe in this window's own folder."""
        documents, lesson, scenes = self._documents, None, []
        try:
            # What the gallery replaced goes beneath the scenes that were on screen.
            replaced = sorted(each for each in files if each.stem.startswith(REPLACED))
            for path in dict.fromkeys((*replaced, *files)):
                if path.stem == documents.lesson.kind:
                    lesson = open_lesson(path)
                else:
                    scenes.append(open_scene(path))
        except (InputError, OSError) as error:
            self._session.noticed.emit("The work was not recovered", f"{path}: {reason(error)}")
            return False
        # Recovered work belongs to no file, so that saving it cannot overwrite one.
        if lesson:
            if not self._lessons.start(lesson):
                return False
            documents.remember(documents.lesson, None, None)
        if not self._restore(scenes):
            return False
        self._wait()
        self.flush()
        self._wait()
        return not self._has_warned

    def _restore(self, scenes: list[Scene]) -> bool:
        """Each replaces the one before it in its mode, so that undo leads back through them."""
        documents, session = self._documents, self._session
        earliest: dict[str, Scene] = {}
        for scene in scenes:
            if earliest.setdefault(scene.mode, scene) is scene:
                if not documents.adopt(scene):
                    return False
                documents.remember(documents.scenes[scene.mode], None, None)
        later = [scene for scene in scenes if scene is not earliest[scene.mode]]
        for scene in later:
            documents.switch_to(scene.mode)
            session.edit("Recover", partial(_instead, scene), refit=True, replaces=True)
        if later:
            lost = counted(len(later), "prior")
            session.noticed.emit("Recovered", f"Undo brings back {lost} that the gallery had replaced.")
        return True

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()
