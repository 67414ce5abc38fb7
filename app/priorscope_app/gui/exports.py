"""Getting things out of the window: figures, pictures of it, and code."""

import dataclasses
import time
from pathlib import Path

from PySide6.QtCore import QBuffer, QStandardPaths
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from priorscope import InputError
from priorscope_app.export.python_script import script
from priorscope_app.gui.dialogs.export import ExportDialog, Exported
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.session import Session
from priorscope_app.io.atomic import reason, write_atomically


class Exports:
    def __init__(
        self, window: QWidget, session: Session, frames: Frames, grid: PanelGrid, documents: Documents
    ) -> None:
        self._window, self._frames, self._grid, self._documents = window, frames, grid, documents
        self._session, self._tell = session, session.noticed.emit

    def ask(self, panels: tuple[str, ...] = ()) -> None:
        scene, folder = self._frames.scene_as_shown(), self._documents.folder
        ExportDialog(self._window, scene, panels, folder, self._remember).open()

    def _remember(self, exported: Exported) -> None:
        """The user's data go out only when they ask anew."""
        settings = dataclasses.replace(exported.settings, with_data=False)
        self._session.edit("Figure settings", lambda scene: scene.with_view(figure=settings))
        self._tell("Exported", str(exported.path))

    def ask_for_panel(self) -> None:
        key = self._grid.key_of(self._grid.current)
        self.ask((key,) if key else ())

    def copy_panel(self) -> None:
        if view := self._grid.current:
            QGuiApplication.clipboard().setPixmap(view.viewport().grab())
            self._tell("Copied", "The panel is on the clipboard.")

    def copy_as_python(self) -> None:
        try:
            QGuiApplication.clipboard().setText(script(self._frames.scene_as_shown()))
        except InputError as error:
            self._tell("Nothing was copied", f"because {error}.")
        else:
            self._tell("Copied", "A script that rebuilds the estimator and this figure is on the clipboard.")

    def save_screenshot(self) -> None:
        """Without a dialog, so that a lecture goes on."""
        pictures = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation))
        folder, stem = (
            pictures if pictures.is_dir() else self._documents.folder,
            time.strftime("priorscope-%Y%m%d-%H%M%S"),
        )
        path = folder / f"{stem}-{len(list(folder.glob(f'{stem}*'))) + 1}.png"
        png = QBuffer()
        self._window.grab().save(png, "PNG")
        try:
            write_atomically(path, bytes(png.data().data()))
        except OSError as error:
            self._tell("No screenshot was saved", f"{folder}: {reason(error)}")
        else:
            self._tell("Screenshot saved", str(path))
