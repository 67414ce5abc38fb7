"""Building a lesson from the scenes that the window shows."""

import dataclasses
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QDockWidget,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from priorscope_app.document.lesson import LONGEST_TEXT, MOST_STEPS, LessonStep
from priorscope_app.document.scene import Scene
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.widgets import configured


class LessonEditor(QDockWidget):
    def __init__(self, lessons: Lessons, present_scene: Callable[[], Scene]) -> None:
        super().__init__("Lesson")
        self._lessons, self._present_scene = lessons, present_scene
        self._removed: list[tuple[int, LessonStep]] = []
        self.name, self.title = (
            configured(QLineEdit(placeholderText=each, maxLength=200), accessibleName=each)
            for each in ("Title of the lesson", "Title of the step")
        )
        self.steps = configured(QListWidget(), accessibleName="Steps")
        self.text = configured(QPlainTextEdit(tabChangesFocus=True), accessibleName="Text of the step")
        self.text.setPlaceholderText("A few sentences. Put maths between dollar signs, as in $\\psi(y)$.")
        self.buttons: dict[str, QPushButton] = {}
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        for widget in (self.name, self.steps, self.title, self.text):
            column.addWidget(widget)
        column.addLayout(self._make_buttons())
        self.name.textEdited.connect(
            lambda name: lessons.revise(dataclasses.replace(lessons.lesson, title=name), lessons.index)
        )
        self.title.textEdited.connect(self._reword)
        self.text.textChanged.connect(self._reword)
        self.steps.currentRowChanged.connect(lessons.go_to)
        lessons.changed.connect(self._refresh)
        self._refresh()

    def _make_buttons(self) -> QGridLayout:
        grid, lessons = QGridLayout(), self._lessons
        actions: dict[str, Callable[[], object]] = {
            "Add this scene": self._add,
            "Replace the scene": self._replace,
            "Move up": lambda: self._move(-1),
            "Move down": lambda: self._move(1),
            "Delete": self._delete,
            "Bring back": self._bring_back,
            "Save": lessons.save,
            "Handout…": lessons.export_handout,
        }
        for index, (text, act) in enumerate(actions.items()):
            self.buttons[text] = QPushButton(text)
            self.buttons[text].clicked.connect(lambda _=False, act=act: act())
            grid.addWidget(self.buttons[text], *divmod(index, 2))
        return grid

    def _refresh(self) -> None:
        lessons, step = self._lessons, self._lessons.step
        count = len(lessons.lesson.steps)
        with QSignalBlocker(self.steps), QSignalBlocker(self.text):
            while self.steps.count() != count:
                self.steps.addItem("") if self.steps.count() < count else self.steps.takeItem(count)
            for row, each in enumerate(lessons.lesson.steps):
                self.steps.item(row).setText(f"{row + 1}. {each.title}")
            self.steps.setCurrentRow(lessons.index)
            if self.text.toPlainText() != (step.text if step else ""):
                self.text.setPlainText(step.text if step else "")
        for field, text in ((self.name, lessons.lesson.title), (self.title, step.title if step else "")):
            if field.text() != text:
                field.setText(text)
        enabled = {
            "Add this scene": count < MOST_STEPS,
            "Move up": lessons.index > 0,
            "Move down": lessons.index < count - 1,
            "Bring back": bool(self._removed) and count < MOST_STEPS,
        }
        for name, widget in {**self.buttons, "title": self.title, "text": self.text}.items():
            widget.setEnabled(enabled.get(name, step is not None))

    def _put(self, start: int, stop: int, *steps: LessonStep) -> None:
        self._lessons.revise(self._lessons.lesson.spliced(start, stop, *steps), start)

    def _add(self) -> None:
        after = self._lessons.index + 1 if self._lessons.step else 0
        self._put(after, after, LessonStep(f"Step {after + 1}", "", self._present_scene()))
        self.title.setFocus()
        self.title.selectAll()

    def _reword(self) -> None:
        if step := self._lessons.step:
            index = self._lessons.index
            self._put(
                index,
                index + 1,
                LessonStep(self.title.text(), self.text.toPlainText()[:LONGEST_TEXT], step.scene),
            )

    def _replace(self) -> None:
        if step := self._lessons.step:
            index = self._lessons.index
            self._removed.append((index, step))
            self._put(index, index + 1, dataclasses.replace(step, scene=self._present_scene()))

    def _move(self, by: int) -> None:
        lessons, index = self._lessons, self._lessons.index
        if step := lessons.step:
            lessons.revise(
                lessons.lesson.spliced(index, index + 1).spliced(index + by, index + by, step), index + by
            )

    def _delete(self) -> None:
        if step := self._lessons.step:
            self._removed.append((self._lessons.index, step))
            self._put(self._lessons.index, self._lessons.index + 1)
            self._lessons.go_to(self._lessons.index)

    def _bring_back(self) -> None:
        index, step = self._removed.pop()
        self._put(index, index, step)
        self._lessons.go_to(self._lessons.index)
