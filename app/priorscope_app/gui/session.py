"""The present scene and its history: the one door for edits."""

import itertools
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from priorscope import InputError
from priorscope_app.scene.gesture import Step
from priorscope_app.scene.scene import Scene

_UNDO_STEPS = 1000


class _Change(QUndoCommand):
    def __init__(
        self, show: Callable[[Scene], None], before: Scene, after: Scene, label: str, gesture: int
    ) -> None:
        super().__init__(label)
        self._show, self._before, self._after, self._gesture = show, before, after, gesture

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        self._after = cast(_Change, other)._after
        return True

    def undo(self) -> None:
        self._show(self._before)

    def redo(self) -> None:
        self._show(self._after)


class _Replacement(_Change):
    """While it stands, the scene that it replaced is listed."""

    def __init__(
        self, show: Callable[[Scene], None], before: Scene, after: Scene, label: str, replaced: list[Scene]
    ) -> None:
        super().__init__(show, before, after, label, -1)
        self._replaced = replaced

    def undo(self) -> None:
        self._replaced[:] = [each for each in self._replaced if each is not self._before]
        super().undo()

    def redo(self) -> None:
        self._replaced.append(self._before)
        super().redo()


class Session(QObject):
    changed = Signal()
    refit = Signal()
    """The next scene is unrelated to the last, so the axes should be fitted afresh."""
    noticed = Signal(str, str)
    """Something to tell the user: a headline and a sentence."""

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = scene
        self.scenes = {scene.mode: scene}
        """The last scene of each mode."""
        self.make_way: Callable[[str], bool] = lambda _: True
        """Asked before an edit replaces the scene of another mode, which undo would not bring back."""
        self.replaced: list[Scene] = []
        """Scenes that an edit replaced whole, so that only undo brings them back."""
        self.ink = 1.0
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)
        self._gestures = itertools.count()
        self.gesture: int | None = None

    @property
    def is_dragging(self) -> bool:
        return self.gesture is not None

    def begin_gesture(self) -> int:
        """The edits that name this gesture make one undo step, and meanwhile the axes hold still."""
        self.end_gesture()
        self.gesture = next(self._gestures)
        return self.gesture

    def end_gesture(self, gesture: int | None = None) -> None:
        """The one named, or whichever is under way."""
        if self.is_dragging and gesture in (None, self.gesture):
            self.gesture, self.ink = None, 1.0
            self.changed.emit()

    def edit(
        self,
        label: str,
        change: Callable[[Scene], Scene | Step],
        refit: bool = False,
        gesture: int | None = None,
        replaces: bool = False,
    ) -> None:
        """Apply `change`, unless the engine refuses it.

        Any other edit ends a gesture, and what the gesture sends after that is dropped.
        """
        if gesture is None:
            self.end_gesture()
        elif gesture != self.gesture:
            return
        try:
            result = change(self.scene)
        except InputError as error:
            self.noticed.emit("Nothing was changed", str(error))
            return
        scene, ink = result if isinstance(result, Step) else Step(result)
        displaces = scene.mode != self.scene.mode and scene != self.scenes.get(scene.mode, scene)
        if displaces and not self.make_way(scene.mode):
            return
        if refit:
            self.refit.emit()
        if scene != self.scene:
            self.ink = ink
            self.history.push(
                _Replacement(self._show, self.scene, scene, label, self.replaced)
                if replaces
                else _Change(self._show, self.scene, scene, label, -1 if gesture is None else gesture)
            )
        elif refit:
            self.changed.emit()

    def undo(self) -> None:
        self.end_gesture()
        self.history.undo()

    def redo(self) -> None:
        self.end_gesture()
        self.history.redo()

    def start_over(self, scene: Scene) -> None:
        self.gesture, self.ink = None, 1.0
        self.history.clear()
        self.refit.emit()
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        self.scene = self.scenes[scene.mode] = scene
        self.changed.emit()
