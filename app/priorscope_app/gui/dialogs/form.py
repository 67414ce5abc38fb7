"""A dialog that stays open, and says why, until what it holds can be used."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from priorscope import InputError
from priorscope.progress import Cancelled
from priorscope_app.gui.tasks import Task
from priorscope_app.gui.widgets import plain_label


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, done: Callable[[Any], object], verb: str = "OK") -> None:
        super().__init__(parent)
        self._done = done
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.column, self.form = QVBoxLayout(self), QFormLayout()
        self.message = plain_label("")
        self.message.setWordWrap(True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._start)
        self.buttons.rejected.connect(self.reject)
        self.column.addLayout(self.form)
        self.column.addWidget(self.message)
        self.column.addWidget(self.buttons)
        self.setMinimumWidth(480)

    def work(self) -> Callable[[], Any]:
        """Reads the widgets, and returns what to run on another thread."""
        raise NotImplementedError

    def done(self, result: int) -> None:
        for task in self.findChildren(Task):
            task.cancel()
        super().done(result)

    def _start(self) -> None:
        try:
            work = self.work()
        except InputError as error:
            self.explain(str(error))
            return
        except Cancelled:
            return
        self.go.setEnabled(False)
        Task(self, "Working…", work, self._finish, self.explain).destroyed.connect(self._enable)

    def _enable(self) -> None:
        self.go.setEnabled(True)

    def explain(self, cause: str) -> None:
        self.message.setText(cause[:1].upper() + cause[1:])

    def _finish(self, result: Any) -> None:
        self.accept()
        self._done(result)
