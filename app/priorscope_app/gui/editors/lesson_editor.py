"""Building a lesson from the scenes that the window shows."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from priorscope_app.export.paragraphs import complaints
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.widgets import configured, plain_label
from priorscope_app.io.lesson import LONGEST_TEXT, MOST_STEPS
from priorscope_app.scene.scene import Scene


class LessonEditor(QDockWidget):
    asked = Signal(str)
    """The key of a command."""

    def __init__(self, documents: Documents, lessons: Lessons, present_scene: Callable[[], Scene]) -> None:
        super().__init__("Lesson")
        self._documents, self._lessons, self._present_scene = documents, lessons, present_scene
        self._open = documents.lesson
        self.name, self.title = (
            configured(QLineEdit(placeholderText=each, maxLength=200), accessibleName=each)
            for each in ("Title of the lesson", "Title of the step")
        )
        self.steps = configured(QListWidget(), accessibleName="Steps")
        self.text = configured(QPlainTextEdit(tabChangesFocus=True), accessibleName="Text of the step")
        self.text.setPlaceholderText("A few sentences. Put maths between dollar signs, as in $\\psi(y)$.")
        self.hint = plain_label("")
        self.hint.setWordWrap(True)
        self.buttons: dict[str, QPushButton] = {}
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setContentsMargins(8, 4, 8, 6)
        column.setSpacing(3)
        self.steps.setMinimumHeight(4 * self.fontMetrics().height())
        for widget in (self.name, self.steps, self.title, self.text, self.hint):
            column.addWidget(widget)
        self._add_buttons(column)
        self.name.textEdited.connect(self._rename)
        self.title.textEdited.connect(partial(self._reword, "title"))
        self.text.textChanged.connect(self._retype)
        self.steps.currentRowChanged.connect(lessons.go_to)
        self.steps.clicked.connect(lambda _: lessons.go_to(self._open.index))
        documents.changed.connect(self._refresh)
        self._refresh()

    def show_hint(self) -> None:
        lesson, number = self._open, self._open.index + 1
        if not lesson.step:
            hint = "Add this scene, then give it a title and a text."
        elif complaint := self._complaint():
            hint = complaint
        elif not lesson.is_shown:
            hint = f"The scene on screen is not step {number}’s. Add it, or replace the step’s scene with it."
        elif lesson.has_changes:
            hint = f"Your changes stay with step {number}, unless you add them as a new step."
        else:
            hint = f"What you change now changes step {number}."
        self.hint.setText(hint)

    def _complaint(self) -> str:
        """The first, and how many more there are."""
        fields = (self.title.text(), self.text.toPlainText(), self.name.text())
        found = [each for text in fields for each in complaints(text)]
        return f"⚠ {found[0]}" + f" And {len(found) - 1} more." * (len(found) > 1) if found else ""

    def _add_buttons(self, column: QVBoxLayout) -> None:
        lessons = self._lessons
        rows: list[dict[str, Callable[[], object]]] = [
            {"Sliders and readouts to show…": partial(self.asked.emit, "choose_shown")},
            {
                "Add this scene": self._add,
                "Replace the scene": lambda: lessons.replace_scene(self._present_scene()),
            },
            {
                "Move up": partial(lessons.move, -1),
                "Move down": partial(lessons.move, 1),
                "Delete": lessons.delete,
            },
            {"Bring back": lessons.bring_back, "Save": self._documents.save},
            {"Handout…": lessons.take_home.handout, "Web page…": lessons.take_home.lesson_page},
        ]
        for actions in rows:
            column.addLayout(row := QHBoxLayout())
            for text, act in actions.items():
                self.buttons[text] = QPushButton(text)
                self.buttons[text].pressed.connect(self._documents.finish_typing)
                self.buttons[text].clicked.connect(lambda _=False, act=act: act())
                row.addWidget(self.buttons[text])

    def _refresh(self) -> None:
        lesson, step, index = self._open.content, self._open.step, self._open.index
        count = len(lesson.steps)
        with QSignalBlocker(self.steps), QSignalBlocker(self.text):
            while self.steps.count() != count:
                self.steps.addItem("") if self.steps.count() < count else self.steps.takeItem(count)
            for row, each in enumerate(lesson.steps):
                self.steps.item(row).setText(f"{row + 1}. {each.title}")
            self.steps.setCurrentRow(index)
            if self.text.toPlainText() != (step.text if step else ""):
                self.text.setPlainText(step.text if step else "")
        for field, text in ((self.name, lesson.title), (self.title, step.title if step else "")):
            if field.text() != text:
                field.setText(text)
        enabled = {
            "Add this scene": count < MOST_STEPS,
            "Move up": index > 0,
            "Move down": index < count - 1,
            "Bring back": bool(self._open.removed) and count < MOST_STEPS,
        }
        for name, widget in {**self.buttons, "title": self.title, "text": self.text}.items():
            widget.setEnabled(enabled.get(name, step is not None))
        self.show_hint()

    def _add(self) -> None:
        typed = self.title.text()
        self._lessons.add(self._present_scene())
        self.title.setFocus()
        if self.title.text() != typed:
            self.title.selectAll()

    def _rename(self, name: str) -> None:
        self._open.rename(name)
        self._documents.changed.emit()

    def _reword(self, field: Literal["title", "text"], words: str) -> None:
        self._open.reword(field, words)
        self._documents.changed.emit()

    def _retype(self) -> None:
        if len(text := self.text.toPlainText()) <= LONGEST_TEXT:
            self._reword("text", text)
        else:
            self._refresh()
            self.hint.setText(f"That does not fit: a step holds at most {LONGEST_TEXT:,} characters.")
