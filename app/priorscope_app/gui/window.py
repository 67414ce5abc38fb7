"""The main window. It only puts the parts together."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSettings
from PySide6.QtGui import QCloseEvent, QWindowStateChangeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QVBoxLayout, QWidget

from priorscope_app.gui.actions import Actions
from priorscope_app.gui.autosave import Autosave
from priorscope_app.gui.banner import Banner
from priorscope_app.gui.caption import Caption
from priorscope_app.gui.commands import commands, fill_menus
from priorscope_app.gui.docks import Docks
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.drops import Drops
from priorscope_app.gui.editors.lesson_editor import LessonEditor
from priorscope_app.gui.editors.sidebar import Sidebar
from priorscope_app.gui.exports import Exports
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.help.desk import HelpDesk
from priorscope_app.gui.imports import Imports
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.look import Look
from priorscope_app.gui.panel_menus import PanelMenus
from priorscope_app.gui.player import Player
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.plots.panel_view import Workbench
from priorscope_app.gui.plots.scrolling import Scrolling
from priorscope_app.gui.presenter import Presenter
from priorscope_app.gui.session import Session
from priorscope_app.gui.strip import Strip
from priorscope_app.gui.tasks import Task
from priorscope_app.gui.toolbar import Toolbar
from priorscope_app.gui.widgets import fit_on_screen
from priorscope_app.io.gallery import bundled
from priorscope_app.marks.marks import Picture, Sentence
from priorscope_app.marks.theme import THEMES, load_theme
from priorscope_app.modes.registry import MODES
from priorscope_app.modes.wording import notice
from priorscope_app.scene.gesture import Toolbox

_LATE = Sentence("notice", "Still computing", "The panels show an earlier scene.")


@guarded
class Window(QMainWindow):
    def __init__(self, autosave_folder: Path) -> None:
        super().__init__()
        stored = str(QSettings().value("theme", "light"))
        theme = stored if stored in THEMES else "light"
        self.look, self.toolbox = Look(load_theme(theme)), Toolbox()
        self.session = session = Session(bundled(next(iter(MODES.values())).first_scene), self)
        self.frames = Frames(session, lambda: self.grid.plot_size())
        self.player = Player(session, self.frames)
        self.documents = Documents(session, self)
        self.lessons = Lessons(self, session, self.documents)
        self.autosave = Autosave(self, autosave_folder, session, self.documents, self.lessons)
        self.caption, self.banner = Caption(self.look), Banner(self.look)
        bench = Workbench(session, self.frames, lambda: self.toolbox, Scrolling(session, self.frames))
        self.grid = PanelGrid(bench, self.look)
        self.sidebar = Sidebar(session, self.player, self.look)
        self.strip = Strip(session, self.player, self.look)
        self.presenter = Presenter(self, session, self.lessons, self.grid, self.strip)
        self.editor = LessonEditor(self.documents, self.lessons, self.frames.scene_as_shown)
        self.docks = Docks(self, self.sidebar, self.editor)
        self.imports = Imports(self, session, self.documents, self.lessons)
        self.drops = Drops(self, session, self.imports)
        self.exports = Exports(self, session, self.frames, self.grid, self.documents)
        self.panel_menus = PanelMenus(session, self.grid)
        self.help = HelpDesk(self, session, self.documents, self.banner, self.grid, self.sidebar)
        self.commands = Actions(self, commands(self))
        self.toolbar = Toolbar(self.commands)
        self.presenter.adopt(self.commands)
        fill_menus(self)
        self._lay_out()
        self._connect()
        self.commands["pen"].setChecked(True)
        self.commands[f"theme_{theme}"].setChecked(True)
        self.banner.remedy.setToolTip(self.commands["log_concave"].toolTip())
        self._apply_theme()
        self._show_state()

    def set_toolbox(self, **changes: Any) -> None:
        self.toolbox = dataclasses.replace(self.toolbox, **changes)
        self.grid.refresh_cursor()

    def set_theme(self, name: str) -> None:
        QSettings().setValue("theme", name)
        self.look = dataclasses.replace(self.look, theme=load_theme(name))
        self._apply_theme()
        self.sidebar.set_look(self.look)
        self.frames.refresh()

    def toggle_presenting(self) -> None:
        if self.presenter.is_on:
            self.presenter.stop()
        else:
            self.presenter.start(
                [self.menuBar(), self.toolbar, self.docks.side, self.editor, self.statusBar()]
            )

    def _lay_out(self) -> None:
        self.addToolBar(self.toolbar)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.caption, self.banner, self.grid, self.strip):
            column.addWidget(widget, int(widget is self.grid))
        fit_on_screen(self, 1600, 940)
        self.grid.setFocus()

    def _connect(self) -> None:
        session, frames = self.session, self.frames
        session.changed.connect(self.banner.dismiss)
        session.changed.connect(self._show_state)
        session.noticed.connect(self.banner.show_message)
        for key, signal in (
            ("undo", session.history.canUndoChanged),
            ("redo", session.history.canRedoChanged),
        ):
            self.commands[key].setEnabled(False)
            signal.connect(self.commands[key].setEnabled)
        frames.ready.connect(self._present)
        frames.failed.connect(self._explain)
        frames.late.connect(partial(self.banner.show_verdict, _LATE))
        frames.worker.progressed.connect(self.banner.show_progress)
        self.grid.resized.connect(frames.refresh)
        self.grid.menu_requested.connect(partial(self.panel_menus.pop_up, self.commands))
        self.grid.explanation_requested.connect(self.help.explain_panel)
        for part in (self.sidebar, self.banner, self.editor):
            part.asked.connect(lambda key: self.commands[key].trigger())
        for key in ("present", "stop"):
            self.commands[key].triggered.connect(self.help.tour.end)
        self.documents.changed.connect(self._show_state)
        self.editor.visibilityChanged.connect(self._note_use)
        self.presenter.changed.connect(self._note_use)
        self.presenter.changed.connect(self._fit_type)
        self.presenter.changed.connect(frames.refresh)

    def _apply_theme(self) -> None:
        QApplication.setPalette(self.look.palette())
        self.setStyleSheet(self.look.style_sheet())
        for part in (self.commands, self.caption, self.banner, self.grid):
            part.set_look(self.look)

    def _fit_type(self) -> None:
        natural = min(max(min(self.width() / 118, self.height() / 66), 11), 20)
        em = round(natural * self.presenter.scale)
        if em != self.look.em:
            self.look = dataclasses.replace(self.look, em=em)
            for part in (self.caption, self.banner, self.grid):
                part.set_look(self.look)

    def _present(self, picture: Picture, at_rest: bool) -> None:
        self.grid.present(picture, at_rest)
        scene = self.session.scene
        self.banner.show_verdict(picture.verdict, MODES[scene.mode].remedy(scene))
        if self.presenter.is_on:
            self.strip.refresh(self.look)
            self.strip.present(picture)
        else:
            self.sidebar.refresh()
            self.sidebar.present(picture)
        if at_rest:
            self.help.tour.follow()

    def _explain(self, cause: str) -> None:
        self.banner.show_verdict(notice("The panels show the last good scene", cause))
        self.sidebar.refresh()

    def _show_state(self) -> None:
        self.toolbar.show_mode(self.session.scene.mode)
        # A control must never outlive the scene that it edits. In a drag it can wait for the frame.
        if not self.session.is_dragging:
            self.sidebar.refresh()
            if self.presenter.is_on:
                self.strip.refresh(self.look)
            self._show_step()
            self.editor.show_hint()
            document = self.documents.current
            kind = " (lesson)" * (document.kind == "lesson")
            self.setWindowTitle(f"{document.name}{kind}{' •' * document.is_unsaved} – Priorscope")

    def _show_step(self) -> None:
        lesson = self.documents.lesson
        if step := lesson.step:
            place = f"{lesson.index + 1} of {len(lesson.content.steps)}"
            detour = "On a detour: 0 resets  ·  " * lesson.is_on_detour
            self.caption.present(step.title, step.text, detour + place)
        else:
            self.caption.hide()

    def _note_use(self) -> None:
        if not self.editor.isHidden():
            self.lessons.set_use("editing")
        elif self.presenter.is_on and self.documents.lesson.use != "reading":
            self.lessons.set_use("rehearsing")
        else:
            self.lessons.set_use("reading")

    def resizeEvent(self, _: object) -> None:
        self._fit_type()
        self.docks.arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if isinstance(event, QWindowStateChangeEvent):
            self.presenter.follow_window(event.oldState())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        if not self.documents.may_discard(self.documents.all.values()):
            event.ignore()
            return
        for task in self.findChildren(Task):
            task.cancel()
        self.frames.stop()
        self.autosave.close()
