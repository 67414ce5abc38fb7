"""What students take home: a web page of the scene or the lesson, and a worksheet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from priorscope_app.gui.documents import Document, Documents
from priorscope_app.gui.questions import ask_where
from priorscope_app.gui.session import Session
from priorscope_app.gui.tasks import Task
from priorscope_app.io.kinds import Kind
from priorscope_app.io.lesson import Lesson, lesson_of
from priorscope_app.scene.scene import Scene

_FORMATS: dict[Kind, tuple[str, str]] = {"handout": ("PDF", "pdf"), "web page": ("HTML", "html")}


class TakeHome:
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        self._window, self._tell, self._documents = window, session.noticed.emit, documents

    def scene_page(self, scene: Scene) -> None:
        source = self._documents.scenes[scene.mode]
        lesson = lesson_of(scene, source.path.stem if source.path else "Priorscope")
        self._export("web page", lesson, source, _web_page)

    def lesson_page(self) -> None:
        self._export("web page", self._documents.lesson.content, self._documents.lesson, _web_page)

    def handout(self) -> None:
        self._export("handout", self._documents.lesson.content, self._documents.lesson, _handout)

    def _export(
        self, kind: Kind, lesson: Lesson, source: Document, write: Callable[[Lesson, Path], str]
    ) -> None:
        name, suffix = _FORMATS[kind]
        suggestion = self._documents.folder / f"{source.path.stem if source.path else source.kind}.{suffix}"
        if not lesson.steps:
            self._tell("There is no lesson", "Open one, or build one with the lesson editor.")
        elif path := ask_where(self._window, f"Export a {kind}", suggestion, f"{name} (*.{suffix})", kind):
            done, failed = partial(self._tell, "Exported"), partial(self._tell, "Nothing was exported")
            Task(self._window, f"Making the {kind}…", partial(write, lesson, path), done, failed)


def _web_page(lesson: Lesson, path: Path) -> str:
    from priorscope_app.export.web.document import write_web_page

    write_web_page(lesson, path)
    return str(path)


def _handout(lesson: Lesson, path: Path) -> str:
    from priorscope_app.export.handout import answer_key_of, write_handout

    write_handout(lesson, path)
    return f"the worksheet {path}, and beside it {answer_key_of(path).name}."
