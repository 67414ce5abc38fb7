"""The main window. It only puts the parts together."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QMenu, QSizePolicy, QVBoxLayout, QWidget

from priorscope_app.document.files import holds_scene
from priorscope_app.document.gallery import bundled
from priorscope_app.document.gesture import Toolbox
from priorscope_app.figures.marks import Picture
from priorscope_app.figures.modes import MODES, PANEL_TITLES
from priorscope_app.figures.theme import THEMES, load_theme
from priorscope_app.gui.actions import Actions
from priorscope_app.gui.banner import Banner
from priorscope_app.gui.commands import commands
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.editors.sidebar import Sidebar
from priorscope_app.gui.exports import Exports
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.imports import Imports
from priorscope_app.gui.look import Look
from priorscope_app.gui.player import Player
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.plots.panel_view import Workbench
from priorscope_app.gui.session import Session
from priorscope_app.gui.tasks import Task

_TOOLBAR = [
    tuple(MODES),
    ("pen", "spike", "smooth", "erase", "mirror"),
    ("undo", "redo", "fit"),
    ("pin", "compare"),
]
_TOOLBAR_END = ("export",)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        stored = str(QSettings().value("theme", "light"))
        theme = stored if stored in THEMES else "light"
        self.look = Look(load_theme(theme))
        self.toolbox = Toolbox()
        self.session = Session(bundled(MODES["1-D"].first_scene), self)
        self.frames = Frames(self.session, lambda: self.grid.plot_size())
        self.documents = Documents(self.session, self)
        self.imports = Imports(self, self.session, self.documents)
        self.exports = Exports(self)
        self.banner = Banner(self.look)
        self.grid = PanelGrid(Workbench(self.session, self.frames, lambda: self.toolbox), self.look)
        self.player = Player(self.session, self.frames)
        self.sidebar = Sidebar(self.session, self.player, self.look)
        self.commands = Actions(self, commands(self))
        self._lay_out()
        self._connect()
        self.commands["pen"].setChecked(True)
        self.commands[f"theme_{theme}"].setChecked(True)
        self._apply_theme()
        self._show_title()
        self.setAcceptDrops(True)
        self.resize(QSize(1600, 940).boundedTo(self.screen().availableSize()))
        self.grid.setFocus()

    def open(self, name: str) -> None:
        """Whatever kind of file it is."""
        path = Path(name)
        if path.is_file() and not holds_scene(path):
            self.imports.bring(path)
        else:
            self.documents.open_named(name)

    def set_toolbox(self, **changes: Any) -> None:
        self.toolbox = dataclasses.replace(self.toolbox, **changes)

    def scale_brush(self, factor: float) -> None:
        self.set_toolbox(brush=min(max(self.toolbox.brush * factor, 5), 90))

    def set_theme(self, name: str) -> None:
        QSettings().setValue("theme", name)
        self.look = dataclasses.replace(self.look, theme=load_theme(name))
        self._apply_theme()
        self.sidebar.set_look(self.look)
        self.frames.refresh()

    def _apply_theme(self) -> None:
        QApplication.setPalette(self.look.palette())
        self.setStyleSheet(self.look.style_sheet())
        for part in (self.commands, self.banner, self.grid):
            part.set_look(self.look)

    def _lay_out(self) -> None:
        self.toolbar = self.addToolBar("Tools")
        self.toolbar.setMovable(False)
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in _TOOLBAR:
            self.toolbar.addActions([self.commands[key] for key in group])
            self.toolbar.addSeparator()
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.toolbar.addWidget(spacer)
        self.toolbar.addActions([self.commands[key] for key in _TOOLBAR_END])
        self.commands["fit"].setIconText("Fit")
        self._recent = QMenu("Open &recent", self)
        self.commands.menus["&File"].insertMenu(self.commands["import"], self._recent)

        self.setCentralWidget(centre := QWidget())
        row, column = QHBoxLayout(centre), QVBoxLayout()
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.sidebar)
        row.addLayout(column)
        column.addWidget(self.banner)
        column.addWidget(self.grid, 1)

    def _connect(self) -> None:
        session, frames = self.session, self.frames
        session.changed.connect(self.banner.dismiss)
        session.changed.connect(self._show_title)
        session.noticed.connect(self.banner.show_message)
        for key, signal in (
            ("undo", session.history.canUndoChanged),
            ("redo", session.history.canRedoChanged),
        ):
            self.commands[key].setEnabled(False)
            signal.connect(self.commands[key].setEnabled)
        frames.ready.connect(self._present)
        frames.failed.connect(self._explain)
        frames.worker.progressed.connect(self.banner.show_progress)
        self.grid.resized.connect(frames.refresh)
        self.grid.menu_requested.connect(self.show_panel_menu)
        self.sidebar.asked.connect(lambda key: self.commands[key].trigger())
        self.documents.changed.connect(self._show_title)
        self._recent.aboutToShow.connect(self._list_recent)

    def _present(self, picture: Picture, at_rest: bool) -> None:
        self.grid.present(picture, at_rest)
        self.banner.show_verdict(picture.verdict)
        self.sidebar.refresh()
        self.sidebar.present(picture)

    def _explain(self, cause: str) -> None:
        self.banner.show_message("The panels show the last good scene", f"because {cause}.")
        self.sidebar.refresh()

    def _show_title(self) -> None:
        path, mode = self.documents.path, self.session.scene.mode
        if not self.commands[mode].isChecked():
            self.commands[mode].setChecked(True)
        if self.commands["pen"].text() != (pen := "Pen" if mode == "1-D" else "Brush"):
            self.commands["pen"].setText(pen)
        title = f"{path.name if path else 'Untitled'}{' •' * self.documents.is_modified} – Priorscope"
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self.documents.recent:
            self._recent.addAction(
                str(path).replace("&", "&&"), partial(self.documents.open_named, str(path))
            )
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def show_panel_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.commands[key] for key in ("fit_panel", "maximise", "export_panel")])
        swap = menu.addMenu("Show here")
        for key in MODES[self.session.scene.mode].panels:
            swap.addAction(PANEL_TITLES[key], partial(self.grid.swap, self.grid.current, key))
        menu.popup(at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        em = min(max(round(min(event.size().width() / 118, event.size().height() / 66)), 11), 20)
        if em != self.look.em:
            self.look = dataclasses.replace(self.look, em=em)
            self.banner.set_look(self.look)
            self.grid.set_look(self.look)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        for task in self.findChildren(Task):
            task.cancel()
        self.player.stop()
        self.frames.stop()
