"""The table of commands."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit

from priorscope_app.gui import class_menus
from priorscope_app.gui.actions import SECTION, Actions, Command
from priorscope_app.gui.dialogs.about import show_about
from priorscope_app.gui.dialogs.shortcuts import show_shortcuts
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.editors.lesson_editor import LessonEditor
from priorscope_app.gui.exports import Exports
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.help.desk import HelpDesk
from priorscope_app.gui.imports import Imports
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.look import Look
from priorscope_app.gui.panel_menus import PanelMenus
from priorscope_app.gui.player import Player
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.plots.panel_view import PanelView
from priorscope_app.gui.presenter import Presenter
from priorscope_app.gui.session import Session
from priorscope_app.io.gallery import bundled, titles
from priorscope_app.marks.theme import THEMES, load_theme
from priorscope_app.modes.line import simulation, trial
from priorscope_app.modes.line.edits import made_log_concave
from priorscope_app.modes.line.family import pinned
from priorscope_app.modes.registry import MODES
from priorscope_app.modes.regression.edits import with_prior_of
from priorscope_app.scene import comparing, navigation, prior_edits
from priorscope_app.scene.gesture import Tool, Toolbox
from priorscope_app.scene.inking import without_ink
from priorscope_app.scene.problems import ScalarProblem
from priorscope_resources import named

_TOOLS: dict[Tool, tuple[str, str, str]] = {
    "pen": ("P", "pencil-simple", "Draw the prior"),
    "spike": ("K", "arrow-line-up", "Place a point mass. Drag it to move it; right-click it to delete it"),
    "smooth": ("S", "waves", "Smooth the prior under the brush"),
    "erase": ("E", "eraser", "Erase the prior under the brush"),
}
_ZOOM = 1.4
_SECONDS_A_SIMULATION = 20
_SECONDS_A_TRIAL = 6
_PANS = {"Left": (-0.1, 0), "Right": (0.1, 0), "Up": (0, 0.1), "Down": (0, -0.1)}


class Parts(Protocol):
    """What commands need of the window."""

    session: Session
    frames: Frames
    look: Look
    documents: Documents
    lessons: Lessons
    imports: Imports
    exports: Exports
    grid: PanelGrid
    editor: LessonEditor
    presenter: Presenter
    player: Player
    panel_menus: PanelMenus
    help: HelpDesk
    toolbox: Toolbox
    commands: Actions

    def set_toolbox(self, **changes: Any) -> None: ...
    def set_theme(self, name: str) -> None: ...
    def toggle_presenting(self) -> None: ...
    def close(self) -> bool: ...


def commands(window: Parts) -> dict[str, list[Command]]:
    """By menu. A slash leads into a submenu."""
    grid = window.grid
    return {
        "&File": _file(window),
        "&Edit": _edit(window),
        "&Tools": _tools(window),
        "&View": _view(window),
        "&View/Pane&ls": window.panel_menus.commands(),
        "&View/&Pan": [
            Command(
                f"pan_{name}",
                f"Pan {name.lower()}",
                partial(_on_panel, window, PanelView.nudge, *step),
                f"Alt+{name}",
            )
            for name, step in _PANS.items()
        ],
        "&View/&Theme": [
            Command(f"theme_{name}", load_theme(name).title, partial(window.set_theme, name), group="theme")
            for name in THEMES
        ],
        "&Present": [*_present(window), SECTION, *_in_class(window)],
        "&Present/Move a slider": _slider_keys(window),
        "&Present/Hide or reveal": [
            Command(f"cover_{k}", f"Hide or reveal panel {k}", partial(grid.toggle_cover, k - 1), str(k))
            for k in range(1, 10)
        ],
        "&Lessons": list(_lessons(window)),
        "&Help": _help(window),
    }


def _on_panel(window: Parts, act: Callable[..., None], *arguments: object) -> None:
    if window.grid.current:
        act(window.grid.current, *arguments)


def _file(window: Parts) -> list[Command]:
    documents, imports, exports = window.documents, window.imports, window.exports
    take_home = window.lessons.take_home
    return [
        Command("new", "&New", documents.new, "Ctrl+N"),
        Command("open", "&Open…", imports.choose_scene, "Ctrl+O"),
        Command("save", "&Save", documents.save, "Ctrl+S"),
        Command("save_as", "Save &as…", partial(documents.save, elsewhere=True), "Ctrl+Shift+S"),
        SECTION,
        Command("import", "&Import a table or an image…", imports.choose_data, "Ctrl+I"),
        Command("formula", "Prior from a &formula…", imports.ask_for_formula, "Ctrl+F"),
        Command("covariance", "Prior &covariance…", imports.ask_for_covariance),
        SECTION,
        Command("export", "&Export…", exports.ask, "Ctrl+E", "export"),
        Command("export_panel", "Export this &panel…", exports.ask_for_panel, "Ctrl+Shift+E"),
        Command(
            "scene_page",
            "Export as a &web page…",
            lambda: take_home.scene_page(window.frames.scene_as_shown()),
        ),
        Command("screenshot", "Save a screens&hot", exports.save_screenshot, "F12 Ctrl+Shift+K"),
        SECTION,
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]


def _edit(window: Parts) -> list[Command]:
    session = window.session

    def take_line_prior() -> None:
        line = session.scenes.get(ScalarProblem.mode) or bundled(MODES[ScalarProblem.mode].first_scene)
        session.edit("Take the 1-D prior", partial(with_prior_of, source=line))

    return [
        Command("undo", "&Undo", session.undo, "Ctrl+Z", "arrow-counter-clockwise"),
        Command("redo", "&Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y", "arrow-clockwise"),
        SECTION,
        *_clipboard(window),
        Command("copy_python", "Copy as &Python", window.exports.copy_as_python, "Ctrl+Shift+C"),
        SECTION,
        Command("flip", "&Flip the prior", partial(session.edit, "Flip", prior_edits.flipped)),
        Command(
            "symmetrise",
            "Make the prior &symmetric",
            partial(session.edit, "Symmetrise", prior_edits.symmetrised),
        ),
        Command(
            "log_concave",
            "Make the prior &log-concave",
            partial(session.edit, "Make log-concave", made_log_concave),
            "Ctrl+K",
            hint="Replace the prior by the log-concave density nearest to it in KL divergence",
        ),
        Command("line_prior", "&Take the prior of the 1-D window", take_line_prior),
    ]


def _clipboard(window: Parts) -> list[Command]:
    """On macOS the system's file dialogs get their editing keys only through entries with these words."""
    if sys.platform != "darwin":
        return [Command("copy", "&Copy this panel", window.exports.copy_panel, "Ctrl+C")]

    def field() -> QLineEdit | QPlainTextEdit | None:
        focused = window.grid.window().focusWidget()
        return focused if isinstance(focused, QLineEdit | QPlainTextEdit) else None

    def in_field(method: str) -> Callable[[], object]:
        return lambda: field() and getattr(field(), method)()

    def copy() -> None:
        text = field()
        selection = text.textCursor() if isinstance(text, QPlainTextEdit) else text
        text.copy() if text and selection and selection.selectedText() else window.exports.copy_panel()

    return [
        Command("cut", "Cut", in_field("cut"), "Ctrl+X"),
        Command("copy", "Copy", copy, "Ctrl+C"),
        Command("paste", "Paste", in_field("paste"), "Ctrl+V"),
        Command("select_all", "Select All", in_field("selectAll"), "Ctrl+A"),
    ]


def _tools(window: Parts) -> list[Command]:
    def scale_brush(factor: float) -> None:
        window.set_toolbox(brush=min(max(window.toolbox.brush * factor, 5), 90))

    def take(tool: Tool) -> None:
        window.commands["ink"].setChecked(False)
        window.set_toolbox(tool=tool, inks=False)

    def toggle_mirror() -> None:
        window.set_toolbox(mirror=not window.toolbox.mirror)

    return [
        *(Command(tool, tool.title(), partial(take, tool), *rest, "tool") for tool, rest in _TOOLS.items()),
        SECTION,
        Command(
            "mirror",
            "Mirror",
            toggle_mirror,
            "M",
            "columns",
            "Repeat each stroke on the other side of zero",
            "",
        ),
        Command("larger_brush", "Larger brush", partial(scale_brush, 1.25), "]"),
        Command("smaller_brush", "Smaller brush", partial(scale_brush, 0.8), "["),
    ]


def _view(window: Parts) -> list[Command]:
    grid, edit = window.grid, window.session.edit

    def simulate() -> None:
        before = window.session.scene
        edit("Simulate", simulation.started)
        if window.session.scene != before:
            window.player.run_once(simulation.draws_slider(window.session.scene), _SECONDS_A_SIMULATION)

    def try_it() -> None:
        before = window.session.scene
        edit("Try it", trial.started)
        if window.session.scene != before:
            window.player.run_when_complete(trial.rounds_slider(window.session.scene), _SECONDS_A_TRIAL)

    return [
        *(
            Command(mode, mode, partial(window.documents.switch_to, mode), f"Ctrl+{k}", group="mode")
            for k, mode in enumerate(MODES, 1)
        ),
        SECTION,
        Command("fit", "&Fit all panels", partial(grid.fit, None), "F", "frame-corners"),
        Command("fit_panel", "Fit this panel", lambda: grid.fit(grid.current), "Shift+F"),
        Command("maximise", "&Maximise or restore this panel", lambda: grid.maximise(grid.current), "X"),
        Command("surface", "Map or &surface", lambda: grid.switch(grid.current), "D"),
        Command(
            "zoom_in", "Zoom &in", partial(_on_panel, window, PanelView.zoom, (1 / _ZOOM, 1 / _ZOOM)), "Z"
        ),
        Command(
            "zoom_out", "Zoom &out", partial(_on_panel, window, PanelView.zoom, (_ZOOM, _ZOOM)), "Shift+Z"
        ),
        SECTION,
        Command(
            "pin",
            "Pi&n",
            partial(edit, "Pin", pinned),
            "N",
            "push-pin",
            "Keep the present curves as ghosts",
        ),
        Command(
            "compare",
            "&Compare",
            partial(edit, "Compare", comparing.compared),
            "C",
            "scales",
            "Show or hide MAP, lasso and ridge",
        ),
        Command("simulate", "Sim&ulate", simulate, "U"),
        Command("try_it", "Tr&y it with many unknowns", try_it, "Shift+U"),
        SECTION,
    ]


def _present(window: Parts) -> list[Command]:
    presenter, edit = window.presenter, window.session.edit

    def play_moves() -> None:
        for view in window.grid.views:
            view.playback.play()

    def toggle_highlight() -> None:
        window.set_toolbox(highlight=not window.toolbox.highlight)

    return [
        Command(
            "present",
            "&Present",
            window.toggle_presenting,
            "F5 Ctrl+Shift+P",
            "monitor-play",
            "Fill the display, with large type",
        ),
        Command("stop", "Stop presenting", presenter.stop, "Esc", "x"),
        Command("larger", "&Larger type", partial(presenter.rescale, 1.12), "+ ="),
        Command("smaller", "&Smaller type", partial(presenter.rescale, 1 / 1.12), "-"),
        Command("highlight", "Highlight the poin&ter", toggle_highlight, "L", group=""),
        Command("play", "Play the mo&ve of the samples", play_moves, "V"),
        SECTION,
        Command("cover", "&Hide all panels but the first", partial(edit, "Hide", navigation.covered), "H"),
        Command(
            "reveal", "&Reveal the next panel", partial(edit, "Reveal", navigation.with_next_revealed), "R"
        ),
    ]


def _in_class(window: Parts) -> list[Command]:
    session, lessons, grid = window.session, window.lessons, window.grid

    def toggle_ink() -> None:
        window.set_toolbox(inks=not window.toolbox.inks)

    def choose_prior() -> None:
        class_menus.pop_up(class_menus.prior_menu(grid, session, window.commands), grid, window.look)

    def choose_shown() -> None:
        class_menus.pop_up(class_menus.strip_menu(grid, session, window.frames, lessons), grid, window.look)

    clear_ink = partial(session.edit, "Clear the ink", without_ink)
    return [
        Command("ink", "&Ink", toggle_ink, "I", "scribble-loop", "Ink on any panel, hidden ones too", ""),
        Command("clear_ink", "&Clear the ink", clear_ink, "Backspace Del", "trash-simple"),
        Command("keep_ink", "&Keep the ink with this step", lessons.keep_ink, "Shift+I", "bookmark-simple"),
        SECTION,
        Command("choose_prior", "&Another prior…", choose_prior, "G", "squares-four"),
        Command("reset_step", "R&eset this step", window.presenter.reset, "0", "arrow-u-up-left"),
        Command("choose_shown", "Sliders and read&outs to show…", choose_shown, "O"),
    ]


def _slider_keys(window: Parts) -> list[Command]:
    strip = window.presenter.strip
    return [
        Command("slider_up", "Raise the slider", partial(strip.nudge, 1), "Shift+Right"),
        Command("slider_down", "Lower the slider", partial(strip.nudge, -1), "Shift+Left"),
        Command("slider_sweep", "Sweep the slider", strip.sweep, "A"),
        Command("slider_value", "Type its value", strip.start_typing, "Return Enter"),
        Command("slider_next", "Take the next slider", partial(strip.choose, 1), "Shift+Down"),
        Command("slider_previous", "Take the previous slider", partial(strip.choose, -1), "Shift+Up"),
    ]


def _lessons(window: Parts) -> Iterator[Command]:
    lessons = window.lessons
    for name, title in titles("Lessons").items():
        yield Command(f"lesson_{name}", title, partial(window.imports.open, str(named("lessons")[name])))
    yield SECTION
    yield Command("next_step", "&Next step", partial(lessons.turn, 1), "PgDown", "caret-right")
    yield Command("previous_step", "&Previous step", partial(lessons.turn, -1), "PgUp", "caret-left")
    yield Command("editor", "Lesson &editor", window.editor.toggleViewAction().trigger, "Ctrl+L")
    yield Command("save_scene", "&Save this scene alone…", window.documents.save_copy_of_scene)
    yield Command("web_lesson", "Export the lesson as a &web page…", lessons.take_home.lesson_page)
    yield Command("handout", "Export a works&heet and its answer key…", lessons.take_home.handout)
    yield Command("close_lesson", "&Close the lesson", lessons.close)


def _help(window: Parts) -> list[Command]:
    desk = window.help

    def list_shortcuts() -> None:
        show_shortcuts(window.grid.window(), window.commands, desk.primer.gestures)

    return [
        Command("introduction", "&Introduction", desk.introduce),
        Command("explain_panel", "Explain this &panel", desk.explain_panel, "Shift+F1 Q"),
        Command("explain_verdict", "Explain the &verdict", desk.explain_verdict, "Ctrl+F1 Shift+Q"),
        SECTION,
        Command("manual", "&Manual", desk.show_manual, "F1 Shift+M"),
        Command("shortcuts", "&Shortcuts", list_shortcuts, "?"),
        SECTION,
        Command("about", "&About Priorscope", partial(show_about, window.grid)),
    ]


def fill_menus(window: Parts) -> None:
    """Adds the menus whose entries change while the window is open."""
    parent = window.grid.window()
    recent, displays = QMenu("Open &recent", parent), QMenu("On &display", parent)
    window.commands.menus["&File"].insertMenu(window.commands["save"], recent)
    window.commands.menus["&Present"].insertMenu(window.commands["stop"], displays)

    def list_recent() -> None:
        recent.clear()
        for path in map(str, window.documents.recent):
            recent.addAction(path.replace("&", "&&"), partial(window.imports.open, path))
        if recent.isEmpty():
            recent.addAction("None yet").setEnabled(False)

    def list_displays() -> None:
        displays.clear()
        for screen in QGuiApplication.screens():
            text = f"{screen.name()}, {screen.size().width()} × {screen.size().height()}"
            action = displays.addAction(text, partial(setattr, window.presenter, "display", screen))
            action.setCheckable(True)
            action.setChecked(screen is (window.presenter.display or parent.screen()))

    recent.aboutToShow.connect(list_recent)
    displays.aboutToShow.connect(list_displays)
