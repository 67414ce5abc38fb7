"""What the user is editing, and whether it is saved. Whatever replaces work passes through `may_discard`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from priorscope import InputError
from priorscope_app.gui.open_lesson import OpenLesson, differs_beyond_sliders
from priorscope_app.gui.questions import Reply, ask, ask_where
from priorscope_app.gui.session import Session
from priorscope_app.io.atomic import reason
from priorscope_app.io.files import save_scene
from priorscope_app.io.gallery import bundled, gallery, is_bundled
from priorscope_app.io.kinds import Kind, refuse_other_kind
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.phrases import counted
from priorscope_app.scene.scene import Scene

REPLACED = "replaced"
_MOST_RECENT = 8
_CHOICES = {Reply.Save: "&Save", Reply.Discard: "&Discard", Reply.Cancel: "Cancel"}


class Document(Protocol):
    kind: Kind
    path: Path | None
    saved: Any
    """The content that can be had again without saving, if any."""

    @property
    def name(self) -> str: ...
    @property
    def content(self) -> Any: ...
    @property
    def is_unsaved(self) -> bool: ...
    def write(self, content: Any, path: Path, /) -> None: ...


class OpenScene:
    """What one mode's canvas holds, except while that is a lesson's step."""

    kind: Kind = "scene"
    write = staticmethod(save_scene)

    def __init__(self, mode: str, session: Session, lesson: OpenLesson) -> None:
        self.mode, self._session, self._lesson = mode, session, lesson
        self.saved: Scene | None = None
        self.path: Path | None = None

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def content(self) -> Scene | None:
        return self._session.scenes.get(self.mode)

    @property
    def is_unsaved(self) -> bool:
        scene = self.content
        if not scene or self._lesson.mode == self.mode or (self.saved and scene.work() == self.saved.work()):
            return False
        return bool(self.path) or not is_bundled(scene)


@dataclass
class _ReplacedScene:
    """Work that only undo could bring back."""

    content: Scene
    kind: Kind = "scene"
    path: Path | None = None
    saved: Scene | None = None
    name = "Untitled"
    is_unsaved = True
    write = staticmethod(save_scene)


def _is_handmade(scene: Scene) -> bool:
    """Whether the gallery and the sliders cannot give its prior again."""
    return all(differs_beyond_sliders(entry.scene, scene) for entry in gallery(scene.mode))


class Documents(QObject):
    """One scene for each mode, and one lesson."""

    changed = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.lesson = OpenLesson(session)
        self.scenes = {mode: OpenScene(mode, session, self.lesson) for mode in MODES}
        self.all: dict[str, Document] = {"lesson": self.lesson, **self.scenes}
        self._handmade: dict[object, bool] = {}
        """By subject. It is slow to tell, and autosave asks in the midst of a drag."""
        session.make_way = self.make_way

    @property
    def current(self) -> Document:
        """The one that the title names and that Save saves."""
        lesson = self.lesson
        if lesson.is_shown or (lesson.use != "reading" and (lesson.step or lesson.is_unsaved)):
            return lesson
        return self.scenes[self._session.scene.mode]

    @property
    def path(self) -> Path | None:
        return self.current.path

    @property
    def is_modified(self) -> bool:
        return self.current.is_unsaved

    @property
    def at_risk(self) -> dict[str, Document]:
        """All that a crash would lose, each under a name for its copy."""
        unsaved = {name: each for name, each in self.all.items() if each.is_unsaved}
        replaced = enumerate(self._unsaved_among(self._session.replaced))
        return unsaved | {f"{REPLACED}-{k:04}": _ReplacedScene(scene) for k, scene in replaced}

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path.cwd()

    @property
    def recent(self) -> list[Path]:
        stored = QSettings().value("recent", [], list)
        return [Path(each) for each in stored] if isinstance(stored, list) else []

    def switch_to(self, mode: str) -> None:
        scene = self._session.scenes.get(mode) or bundled(MODES[mode].first_scene)
        self._session.edit(f"Switch to {mode}", lambda _: scene)

    def new(self) -> None:
        self.adopt(bundled(MODES[self._session.scene.mode].blank_scene))

    def adopt(self, scene: Scene, path: Path | None = None) -> bool:
        """Start over with `scene`, unless the user keeps the work that it would replace."""
        if not self.make_way(scene.mode):
            return False
        self._session.start_over(scene)
        self.remember(self.scenes[scene.mode], scene, path)
        return True

    def make_way(self, mode: str) -> bool:
        """Part a mode's canvas from its file or its step, unless the user keeps the work on it."""
        if not self.may_discard([self.scenes[mode]]):
            return False
        if self.lesson.mode == mode:
            self.lesson.settle_scene()
            self.free_canvas()
        self.scenes[mode].path = None
        self.changed.emit()
        return True

    def free_canvas(self) -> None:
        """The step's canvas becomes an untitled scene, and what is done to it from now on is new work."""
        if self.lesson.mode:
            scene, self.lesson.mode = self.scenes[self.lesson.mode], None
            scene.saved, scene.path = scene.content, None

    def may_discard(self, documents: Iterable[Document]) -> bool:
        """Asks about each that is unsaved, and about the drawings that the gallery replaced on them.

        It drops nothing itself, so a late Cancel keeps them all.
        """
        self.finish_typing()
        documents = list(documents)
        # A step's canvas waits until the lesson closes, so that no question comes in mid-lecture.
        owners = {mode: self.lesson if mode == self.lesson.mode else self.scenes[mode] for mode in MODES}
        modes = {mode for mode, owner in owners.items() if owner in documents}
        replaced = [each for each in self._session.replaced if each.mode in modes]
        at_risk = self._unsaved_among(replaced)
        if not all(not each.is_unsaved or self._ask_to_save(each) for each in documents):
            return False
        if at_risk and not self._ask_to_save_replaced(at_risk):
            return False
        self._session.replaced[:] = [each for each in self._session.replaced if each.mode not in modes]
        return True

    def finish_typing(self) -> None:
        """A number counts although Enter was not pressed, and a sweep stops."""
        if isinstance(field := self._window.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()
        self._session.end_gesture()

    def save(self, elsewhere: bool = False) -> bool:
        self.finish_typing()
        if self.lesson.is_shown and self.lesson.use == "reading":
            self.lesson.keep_canvas()
        return self._save(self.current, elsewhere)

    def save_copy_of_scene(self) -> bool:
        self.finish_typing()
        return self._save(OpenScene(self._session.scene.mode, self._session, self.lesson))

    def remember(self, document: Document, saved: object, path: Path | None) -> None:
        document.saved, document.path = saved, path
        if path:
            others = [each for each in self.recent if each != path]
            QSettings().setValue("recent", [str(each) for each in (path, *others)][:_MOST_RECENT])
        self.changed.emit()

    def _ask_to_save(self, document: Document) -> bool:
        if isinstance(document, OpenScene):
            self.switch_to(document.mode)
        question = f"Save the changes to the {document.kind} “{document.name}” first?"
        answer = ask(self._window, question, _CHOICES)
        return self._save(document) if answer == Reply.Save else answer == Reply.Discard

    def _unsaved_among(self, replaced: list[Scene]) -> list[Scene]:
        """Those whose prior is handmade, and is on no canvas, in no step and in no file."""
        if not replaced:
            return []
        lessons = (self.lesson.content, self.lesson.saved)
        steps = [step.scene for lesson in lessons if lesson for step in lesson.steps]
        held = [scene for each in self.scenes.values() for scene in (each.content, each.saved) if scene]
        safe = {scene.problem.subject for scene in (*steps, *held)}
        latest = {scene.problem.subject: scene for scene in replaced}
        known = self._handmade
        self._handmade = {
            subject: known[subject] if subject in known else _is_handmade(scene)
            for subject, scene in latest.items()
        }
        return [scene for subject, scene in latest.items() if subject not in safe and self._handmade[subject]]

    def _ask_to_save_replaced(self, scenes: list[Scene]) -> bool:
        question = (
            f"The gallery replaced {counted(len(scenes), 'prior')} that you made and did not save. "
            f"Save {'it' if len(scenes) == 1 else 'them'} first?"
        )
        answer = ask(self._window, question, _CHOICES)
        if answer != Reply.Save:
            return answer == Reply.Discard
        return all(self._save(_ReplacedScene(scene)) for scene in scenes)

    def _save(self, document: Document, elsewhere: bool = False) -> bool:
        kind, path = document.kind, document.path
        if elsewhere or path is None:
            suggestion, filters = path or self.folder / f"{kind}.json", f"{kind.title()}s (*.json)"
            if not (path := ask_where(self._window, f"Save the {kind}", suggestion, filters, kind)):
                return False
        try:
            refuse_other_kind(path, kind)
            document.write(document.content, path)
        except (InputError, OSError) as error:
            if isinstance(error, InputError) and path == document.path:
                document.saved = document.path = None  # its file now holds something else
                self.changed.emit()
            cause = f"{path.name}: {reason(error)}. Nothing was lost."
            self._session.noticed.emit(f"The {kind} was not saved", cause)
            return False
        for other in self.all.values():
            if other.path and other.path.resolve() == path.resolve():
                other.saved = other.path = None  # its file now holds something else
        if document is self.lesson:
            self.lesson.settle()
        self.remember(document, document.content, path)
        return True
