"""The lesson in hand: its steps, and the changes to the present step.

Those changes count as part of the lesson at once, so saving, autosave and every question see them.
They settle into the step when it is left. Until then, Add can make a new step of them.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from priorscope import InputError
from priorscope_app.gui.session import Session
from priorscope_app.io.gallery import gallery
from priorscope_app.io.kinds import Kind
from priorscope_app.io.lesson import Lesson, LessonStep, save_lesson
from priorscope_app.modes.registry import sliders
from priorscope_app.scene.controls import Edit
from priorscope_app.scene.scene import Scene

Use = Literal["reading", "rehearsing", "editing"]
"""Rehearsing is presenting with the editor left open."""


class OpenLesson:
    kind: Kind = "lesson"
    write = staticmethod(save_lesson)

    def __init__(self, session: Session) -> None:
        self._session = session
        self.use: Use = "reading"
        self.saved: Lesson | None = Lesson()
        self.path: Path | None = None
        self.mode: str | None = None
        """The mode whose canvas holds the present step, if one does."""
        self._canvas = session.scene
        """That canvas when the step last settled."""
        self.load(Lesson())

    def load(self, lesson: Lesson) -> None:
        self._settled, self.index = lesson, 0
        self._prepared = [step.scene for step in lesson.steps]
        """Each step's scene as it was opened, edited or saved, before anything was done to it in class."""
        self._words: dict[str, str] = {}
        self._unworded: set[str] = set()
        self.removed: list[tuple[int, LessonStep]] = []
        """Steps that were deleted or given another prior, and where they stood."""

    @property
    def step(self) -> LessonStep | None:
        if not self._settled.steps:
            return None
        step = self._settled.steps[self.index]
        return replace(step, scene=self._changed(step.scene, self.use), **self._words)

    @property
    def content(self) -> Lesson:
        return self._with(step) if (step := self.step) else self._settled

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._settled.title

    @property
    def is_unsaved(self) -> bool:
        return self.content != self.saved

    @property
    def is_shown(self) -> bool:
        return self.mode == self._session.scene.mode

    @property
    def has_changes(self) -> bool:
        return self.content != self._settled

    @property
    def prepared(self) -> Scene:
        return self._prepared[self.index]

    @property
    def is_on_detour(self) -> bool:
        """Whether the caption may be about another prior than the one on screen."""
        if self.use == "editing":
            return False
        return not self.is_shown or differs_beyond_sliders(self.prepared, self._session.scene)

    def amend(self, change: Edit) -> None:
        """Makes a change to the canvas last, in class too. Amid other edits it goes where they go."""
        if self.use == "editing" and self._session.scene.work() != change(self._canvas).work():
            return
        step, self._canvas = self._settled.steps[self.index], change(self._canvas)
        self._settled = self._with(replace(step, scene=change(step.scene)))
        self._prepared[self.index] = change(self.prepared)

    def hold_canvas(self) -> None:
        self._canvas, self.mode = self._session.scene, self._session.scene.mode

    def settle_scene(self, use: Use | None = None) -> None:
        if self.mode:
            step = self._settled.steps[self.index]
            scene = self._changed(step.scene, use or self.use)
            if differs_beyond_sliders(step.scene, scene):
                self.removed.append((self.index, step))
            if scene != step.scene and (use or self.use == "editing"):
                self._prepared[self.index] = scene
            self._settled = self._with(replace(step, scene=scene))
            self._canvas = self._session.scenes[self.mode]

    def keep_canvas(self) -> None:
        """Who saves in class means the sliders as they stand, but not a detour through the gallery."""
        scene, canvas = self._settled.steps[self.index].scene, self._session.scene
        if _is_drawn_on(scene, canvas) or not differs_beyond_sliders(scene, canvas):
            self.settle_scene("rehearsing")

    def settle(self) -> None:
        self.settle_scene()
        self._settled, self._words, self._unworded = self.content, {}, set()

    def rename(self, title: str) -> None:
        self._settled = replace(self._settled, title=title)

    def reword(self, field: Literal["title", "text"], words: str) -> None:
        """What is typed straight after Add describes the step just added, so the next Add leaves it there."""
        if field in self._unworded and not self._words and self._session.scene.work() == self._canvas.work():
            step = self._settled.steps[self.index]
            self._settled = self._with(
                replace(step, title=words) if field == "title" else replace(step, text=words)
            )
        else:
            self._words[field] = words

    def add(self, scene: Scene) -> None:
        """A step after the present one, which gives up its changes to it. The canvas must be let go first."""
        steps = self._settled.steps
        words = {key: text for key, text in self._words.items() if text != getattr(steps[self.index], key)}
        self.index += bool(steps)
        step = LessonStep(words.get("title", f"Step {self.index + 1}"), words.get("text", ""), scene)
        self._settled = self._settled.spliced(self.index, self.index, step)
        self._prepared.insert(self.index, scene)
        self._words, self._unworded = {}, {"title", "text"} - words.keys()

    def splice(self, start: int, stop: int, *steps: LessonStep) -> None:
        """Afterwards the step at `start` is the present one."""
        self._settled = self._settled.spliced(start, stop, *steps)
        self._prepared[start:stop] = [step.scene for step in steps]
        self.index = max(min(start, len(self._settled.steps) - 1), 0)

    def _with(self, step: LessonStep) -> Lesson:
        return self._settled.spliced(self.index, self.index + 1, step)

    def _changed(self, scene: Scene, use: Use) -> Scene:
        """The step's scene, with those changes to the canvas that are meant to last."""
        canvas = self._session.scenes[self.mode] if self.mode else self._canvas
        if canvas == self._canvas:
            return scene
        if use == "editing":
            return canvas
        if use == "rehearsing":
            return canvas.with_view(hidden=scene.view.hidden) if canvas.work() != scene.work() else scene
        if _is_drawn_on(self.prepared, scene) and not differs_beyond_sliders(self.prepared, canvas):
            return self.prepared  # the step was reset
        is_drawn_on = _is_drawn_on(scene, canvas)
        return canvas.with_view(hidden=scene.view.hidden, ink=scene.view.ink) if is_drawn_on else scene


def _is_drawn_on(scene: Scene, canvas: Scene) -> bool:
    """Whether the canvas holds a prior or data that neither the scene's sliders nor the gallery give."""
    is_in_gallery = any(
        canvas.problem.subject == entry.scene.problem.subject for entry in gallery(canvas.mode)
    )
    return not is_in_gallery and differs_beyond_sliders(scene, canvas)


def differs_beyond_sliders(scene: Scene, other: Scene) -> bool:
    if scene.problem.subject == other.problem.subject:
        return False
    before = sliders(scene)
    with suppress(InputError):
        for key, slider in sliders(other).items():
            if key in before and slider.value != before[key].value:
                scene = before[key].apply(scene, slider.value)
    return scene.problem.subject != other.problem.subject
