"""A lesson: steps that are each a live scene with a title and a few sentences."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from priorscope import InputError
from priorscope.priors import refuse_unknown
from priorscope.scene_file import VERSION, check_scene, check_version, read_document
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.files import dumps, scene_from_json, scene_to_json
from priorscope_app.io.records import from_json
from priorscope_app.scene.scene import Scene

MOST_STEPS = 500
LONGEST_TEXT = 1200


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: str
    """Maths goes between dollar signs."""
    scene: Scene


@dataclass(frozen=True)
class Lesson:
    title: str = "Untitled lesson"
    steps: tuple[LessonStep, ...] = ()

    def spliced(self, start: int, stop: int, *steps: LessonStep) -> "Lesson":
        """With `steps` in place of those from `start` up to `stop`."""
        return dataclasses.replace(self, steps=(*self.steps[:start], *steps, *self.steps[stop:]))


def lesson_of(scene: Scene, name: str) -> Lesson:
    """With the scene as its one step, under the title of its figure if it has one."""
    return Lesson(scene.view.figure.title or name, (LessonStep("", "", scene),))


def open_lesson(path: Path) -> Lesson:
    return lesson_from_json(read_document(path))


def save_lesson(lesson: Lesson, path: Path) -> None:
    steps = [
        {"title": each.title, "text": each.text, "scene": scene_to_json(each.scene)} for each in lesson.steps
    ]
    write_atomically(path, dumps({"version": VERSION, "title": lesson.title, "steps": steps}))


def lesson_from_json(data: dict[str, Any]) -> Lesson:
    check_version(data, "lesson")
    refuse_unknown("key", data, ("version", "title", "steps"), "lesson")
    steps = data.get("steps")
    if not isinstance(steps, list) or len(steps) > MOST_STEPS:
        raise InputError(f'a lesson needs "steps", a list of at most {MOST_STEPS}')
    title = from_json(str, data.get("title", Lesson.title), "title")
    return Lesson(title, tuple(_step(each, f"step {number}") for number, each in enumerate(steps, 1)))


def _step(data: object, where: str) -> LessonStep:
    if not isinstance(data, dict) or not isinstance(data.get("scene"), dict):
        raise InputError(f'{where} must be an object with a "scene"')
    refuse_unknown("key", data, ("title", "text", "scene"), where)
    title, text = (from_json(str, data.get(key, ""), f"{where}: {key}") for key in ("title", "text"))
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{where}: the text may have at most {LONGEST_TEXT} characters")
    try:
        return LessonStep(title, text, scene_from_json(check_scene({"version": VERSION} | data["scene"])))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
