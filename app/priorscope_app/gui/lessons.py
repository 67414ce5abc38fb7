"""What can be done with a lesson: opening it, stepping through it, and rearranging it."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from priorscope_app.gui.documents import Documents
from priorscope_app.gui.open_lesson import Use
from priorscope_app.gui.session import Session
from priorscope_app.gui.take_home import TakeHome
from priorscope_app.io.lesson import Lesson
from priorscope_app.scene import navigation
from priorscope_app.scene.controls import Edit
from priorscope_app.scene.scene import Scene


class Lessons(QObject):
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._open = documents.lesson
        self.take_home = TakeHome(window, session, documents)

    @property
    def lesson(self) -> Lesson:
        return self._open.content

    def start(self, lesson: Lesson, path: Path | None = None) -> bool:
        """Asks now about every canvas that the lesson needs, and not in mid-lecture."""
        documents, modes = self._documents, {step.scene.mode for step in lesson.steps}
        needed = [scene for mode, scene in documents.scenes.items() if mode in modes]
        if not documents.may_discard([self._open, *needed]):
            return False
        documents.free_canvas()
        for scene in needed:
            if scene.is_unsaved:
                documents.remember(scene, scene.content, None)
        self._open.load(lesson)
        documents.remember(self._open, lesson, path)
        self.go_to(0)
        return True

    def close(self) -> None:
        self.start(Lesson())

    def set_use(self, use: Use) -> None:
        lesson = self._open
        if use == lesson.use:
            return
        self._documents.finish_typing()
        if lesson.use == "editing":
            lesson.settle()
        elif use == "editing" and lesson.is_shown and (step := lesson.step):
            # To have revealed a panel is not to have edited the step.
            self._session.edit("Hide", lambda scene: scene.with_view(hidden=step.scene.view.hidden))
        lesson.use = use
        self._documents.changed.emit()

    def go_to(self, index: int) -> None:
        lesson, documents = self._open, self._documents
        documents.finish_typing()
        steps = lesson.content.steps
        is_there = index == lesson.index and lesson.is_shown
        if 0 <= index < len(steps) and not is_there and documents.make_way(steps[index].scene.mode):
            lesson.settle()
            documents.free_canvas()
            lesson.index = index
            # Undo starts afresh, or it would carry one step's scene into another.
            self._session.start_over(steps[index].scene)
            lesson.hold_canvas()
        documents.changed.emit()

    def turn(self, by: int) -> None:
        """Forward, a clicker first uncovers the hidden panels."""
        if by > 0 and self._session.scene.view.hidden and self._open.use != "editing":
            self._session.edit("Reveal", navigation.with_next_revealed)
        else:
            self.go_to(self._open.index + by)

    def reset(self) -> None:
        """Back from a detour, in one step that can be undone."""
        lesson = self._open
        self.go_to(lesson.index)
        if lesson.is_shown:
            self._session.edit("Reset this step", lambda _: lesson.prepared, refit=True)

    def keep(self, label: str, change: Edit) -> None:
        """An edit that stays with the step, although what is done in class usually does not."""
        self._session.edit(label, change)
        if self._open.is_shown:
            self._open.amend(change)
            self._documents.changed.emit()

    def keep_ink(self) -> None:
        ink = self._session.scene.view.ink
        self.keep("Keep the ink", lambda scene: scene.with_view(ink=ink))
        keeper = f"Step {self._open.index + 1}" if self._open.is_shown else "The scene"
        self._session.noticed.emit(
            f"{keeper} keeps {'this' if ink else 'no'} ink", "Save to write it to the file."
        )

    def add(self, scene: Scene) -> None:
        self._take_from_step()
        self._open.add(scene)
        self._open.hold_canvas()
        self._documents.changed.emit()

    def replace_scene(self, scene: Scene) -> None:
        lesson = self._open
        self._take_from_step()
        lesson.settle()
        if step := lesson.step:
            lesson.removed.append((lesson.index, step))
            lesson.splice(lesson.index, lesson.index + 1, dataclasses.replace(step, scene=scene))
            lesson.hold_canvas()
            self._documents.changed.emit()

    def _take_from_step(self) -> None:
        """The scene on screen is wanted elsewhere, so the step does not keep the changes to it."""
        if not self._open.is_shown:
            self._open.settle_scene()
        self._documents.free_canvas()

    def move(self, by: int) -> None:
        lesson, index = self._open, self._open.index
        lesson.settle()
        if step := lesson.step:
            lesson.splice(index, index + 1)
            lesson.splice(index + by, index + by, step)
            self._documents.changed.emit()

    def delete(self) -> None:
        lesson, mode = self._open, self._open.mode
        lesson.settle()
        if step := lesson.step:
            self._documents.free_canvas()
            lesson.removed.append((lesson.index, step))
            lesson.splice(lesson.index, lesson.index + 1)
            if mode and not lesson.step:
                self._documents.scenes[mode].saved = None  # the canvas has the only copy
            self.go_to(lesson.index)

    def bring_back(self) -> None:
        lesson = self._open
        index, step = lesson.removed.pop()
        lesson.settle()
        self._documents.free_canvas()
        lesson.splice(index, index, step)
        self.go_to(lesson.index)
