"""What the user is asked before work, or a file, is replaced."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from priorscope import InputError
from priorscope_app.io.atomic import reason
from priorscope_app.io.kinds import Kind, refuse_other_kind

Reply = QMessageBox.StandardButton


def ask(parent: QWidget, question: str, choices: Mapping[Reply, str]) -> Reply:
    """The first choice is the default. Closing the box gives Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Priorscope", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for button, text in choices.items():
        box.addButton(button).setText(text)
    box.setDefaultButton(next(iter(choices)))
    answer = box.exec()
    box.deleteLater()
    return next((button for button in choices if button == answer), Reply.Cancel)


def ask_where(parent: QWidget, title: str, suggestion: Path, filters: str, kind: Kind) -> Path | None:
    """A path that is free, or that holds the same kind of file and may be replaced."""
    while path := _choose(parent, title, suggestion, filters):
        choices = {Reply.Retry: "Choose &another name", Reply.Cancel: "Cancel"}
        try:
            refuse_other_kind(path, kind)
            if not path.exists():
                return path
            question = f"{path.name} exists already. Replace it?"
            choices[Reply.Yes] = "&Replace"
        except (InputError, OSError) as error:
            question = f"{path.name}: {reason(error)}."
        answer = ask(parent, question, choices)
        if answer != Reply.Retry:
            return path if answer == Reply.Yes else None
        suggestion = path.parent / suggestion.name
    return None


def _choose(parent: QWidget, title: str, suggestion: Path, filters: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(suggestion), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    # Some platforms would ask before the suffix is added, and so about another file.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
