"""Which file each scene belongs to: saving, recent files, and asking before work is discarded."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from priorscope_app.document.atomic import reason
from priorscope_app.document.files import save_scene
from priorscope_app.document.gallery import bundled, gallery, is_bundled
from priorscope_app.document.scene import Scene
from priorscope_app.figures.modes import MODES
from priorscope_app.gui.session import Session

_MOST_RECENT = 8


class _Stored(NamedTuple):
    scene: Scene
    path: Path | None = None
    is_borrowed: bool = False


class Documents(QObject):
    """Each mode has a document of its own."""

    changed = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._stored = {session.scene.mode: _Stored(session.scene)}

    @property
    def path(self) -> Path | None:
        stored = self._stored.get(self._session.scene.mode)
        return stored.path if stored else None

    @property
    def is_modified(self) -> bool:
        return self.is_unsaved(self._session.scene)

    def is_unsaved(self, scene: Scene) -> bool:
        stored = self._stored.get(scene.mode)
        if stored and scene.work() == stored.scene.work():
            return False
        return bool(stored and stored.path) or not is_bundled(scene)

    def switch_to(self, mode: str) -> None:
        scene = self._session.scenes.get(mode) or bundled(MODES[mode].first_scene)
        self._stored.setdefault(mode, _Stored(scene))
        self._session.edit(f"Switch to {mode}", lambda _: scene)

    @property
    def recent(self) -> list[Path]:
        stored = QSettings().value("recent", [], list)
        return [Path(each) for each in stored] if isinstance(stored, list) else []

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path.cwd()

    def new(self) -> None:
        self.adopt(gallery(self._session.scene.mode)[-1].scene)

    def adopt(self, scene: Scene, path: Path | None = None) -> bool:
        """Start over with `scene`, unless the user keeps the work that it would replace."""
        if not self._may_discard(scene.mode):
            return False
        self._session.start_over(scene)
        self._remember(scene, path)
        return True

    def borrow(self, scene: Scene) -> bool:
        """Show a lesson's step. What is done to one step does not stand in the way of the next."""
        stored = self._stored.get(scene.mode)
        if not (stored and stored.is_borrowed) and not self._may_discard(scene.mode):
            return False
        self._stored[scene.mode] = _Stored(scene, is_borrowed=True)
        self._session.edit("Go to a step", lambda _: scene, refit=True)
        self.changed.emit()
        return True

    def restore(self, scene: Scene) -> None:
        """Recovered work belongs to no file, so that saving it cannot overwrite one."""
        self._stored.pop(scene.mode, None)
        self._session.edit("Recover", lambda _: scene, refit=True)

    def note_recent(self, path: Path) -> None:
        others = [each for each in self.recent if each != path]
        QSettings().setValue("recent", [str(each) for each in (path, *others)][:_MOST_RECENT])

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = ask_where(
            self._window, "Save the scene", self.path or self.folder / "scene.json", "Scenes (*.json)"
        )
        return path is not None and self._save_to(path)

    def may_close(self) -> bool:
        return all(self._may_discard(mode) for mode in list(self._session.scenes))

    def _may_discard(self, mode: str) -> bool:
        scene = self._session.scenes.get(mode)
        if scene is None or not self.is_unsaved(scene):
            return True
        self.switch_to(mode)
        return ask_to_save(self._window, "scene", self.save)

    def _save_to(self, path: Path) -> bool:
        try:
            save_scene(self._session.scene, path)
        except OSError as error:
            self._session.noticed.emit(
                "The scene was not saved", f"{path.name}: {reason(error)}. Nothing was lost."
            )
            return False
        self._remember(self._session.scene, path)
        return True

    def _remember(self, scene: Scene, path: Path | None) -> None:
        self._stored[scene.mode] = _Stored(scene, path)
        if path:
            self.note_recent(path)
        self.changed.emit()


def ask(
    parent: QWidget, question: str, choices: Mapping[QMessageBox.StandardButton, str]
) -> QMessageBox.StandardButton:
    """The first choice is the default. Closing the box gives Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Priorscope", question, parent=parent)
    for button, text in choices.items():
        box.addButton(button).setText(text)
    box.setDefaultButton(next(iter(choices)))
    answer = box.exec()
    box.deleteLater()
    return next((button for button in choices if button == answer), QMessageBox.StandardButton.Cancel)


def ask_to_save(parent: QWidget, what: str, save: Callable[[], bool]) -> bool:
    """Whether the work may now be replaced."""
    buttons = QMessageBox.StandardButton
    choices = {buttons.Save: "&Save", buttons.Discard: "&Discard", buttons.Cancel: "Cancel"}
    answer = ask(parent, f"Save the changes to this {what} first?", choices)
    return save() if answer == buttons.Save else answer == buttons.Discard


def ask_where(parent: QWidget, title: str, suggestion: Path, filters: str) -> Path | None:
    """The dialog adds the suffix itself, so that its question about overwriting covers the real name."""
    dialog = QFileDialog(parent, title, str(suggestion), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.filterSelected.connect(
        lambda chosen: dialog.setDefaultSuffix(chosen.rpartition(".")[2].rstrip(")"))
    )
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
