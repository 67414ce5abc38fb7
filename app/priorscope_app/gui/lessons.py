"""The open lesson: stepping through it, changing it, and keeping it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from priorscope_app.document import navigation
from priorscope_app.document.atomic import reason
from priorscope_app.document.lesson import Lesson, LessonStep, save_lesson
from priorscope_app.gui.documents import Documents, ask_to_save, ask_where
from priorscope_app.gui.session import Session
from priorscope_app.gui.tasks import Task


class Lessons(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self.lesson = self._saved = Lesson()
        self.index = 0
        self.path: Path | None = None

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.index] if self.lesson.steps else None

    @property
    def is_modified(self) -> bool:
        return self.lesson != self._saved

    def start(self, lesson: Lesson, path: Path | None = None) -> None:
        if self.may_discard() and (not lesson.steps or self._documents.borrow(lesson.steps[0].scene)):
            self._saved, self.path = lesson, path
            self.revise(lesson, 0)

    def close(self) -> None:
        self.start(Lesson())

    def go_to(self, index: int) -> None:
        if 0 <= index < len(self.lesson.steps) and self._documents.borrow(self.lesson.steps[index].scene):
            self.index = index
        self.changed.emit()

    def turn(self, by: int) -> None:
        """Forward, a clicker first uncovers the hidden panels."""
        if by > 0 and self._session.scene.view.hidden:
            self._session.edit("Reveal", navigation.with_next_revealed)
        else:
            self.go_to(self.index + by)

    def revise(self, lesson: Lesson, index: int) -> None:
        self.lesson, self.index = lesson, max(min(index, len(lesson.steps) - 1), 0)
        self.changed.emit()

    def may_discard(self) -> bool:
        return not self.is_modified or ask_to_save(self._window, "lesson", self.save)

    def save(self) -> bool:
        path = self.path or ask_where(
            self._window, "Save the lesson", self._documents.folder / "lesson.json", "Lessons (*.json)"
        )
        if path is None:
            return False
        try:
            save_lesson(self.lesson, path)
        except OSError as error:
            self.path = None  # so that the next try asks where
            self._session.noticed.emit(
                "The lesson was not saved", f"{path.name}: {reason(error)}. Nothing was lost."
            )
            return False
        self._saved, self.path = self.lesson, path
        self._documents.note_recent(path)
        self.changed.emit()
        return True

    def export_handout(self) -> None:
        from priorscope_app.export.handout import write_handout

        tell = self._session.noticed.emit
        if not self.lesson.steps:
            tell("There is no lesson", "Open one, or build one with the lesson editor.")
        elif path := ask_where(
            self._window, "Export a handout", self._documents.folder / "handout.pdf", "PDF (*.pdf)"
        ):
            work = partial(write_handout, self.lesson, path)
            Task(
                self._window,
                "Making the handout…",
                work,
                lambda _: tell("Exported", str(path)),
                partial(tell, "Nothing was exported"),
            )
