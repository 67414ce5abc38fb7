"""The table of commands."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from priorscope_app.document import comparing, prior_edits
from priorscope_app.document.gesture import Tool
from priorscope_app.figures.modes import MODES
from priorscope_app.figures.theme import THEMES, load_theme
from priorscope_app.gui.actions import Command

if TYPE_CHECKING:
    from priorscope_app.gui.window import Window

_TOOLS: dict[Tool, tuple[str, str, str]] = {
    "pen": ("P", "pencil-simple", "Draw the prior"),
    "spike": ("K", "arrow-line-up", "Place a point mass. Drag it to move it; right-click it to delete it"),
    "smooth": ("S", "waves", "Smooth the prior under the brush"),
    "erase": ("E", "eraser", "Erase the prior under the brush"),
}
_ZOOM = 1.4


def commands(window: "Window") -> Iterator[Command]:
    yield from _file(window)
    yield from _edit(window)
    yield from _tools(window)
    yield from _view(window)


def _file(window: "Window") -> Iterator[Command]:
    documents, command = window.documents, partial(Command, menu="&File")
    yield command("new", text="&New", run=documents.new, shortcuts=("Ctrl+N",))
    yield command("open", text="&Open…", run=documents.choose_and_open, shortcuts=("Ctrl+O",))
    yield command(
        "import", text="&Import a table or an image…", run=window.imports.choose, shortcuts=("Ctrl+I",)
    )
    yield command(
        "formula", text="Prior from a &formula…", run=window.imports.ask_for_formula, shortcuts=("Ctrl+F",)
    )
    yield command("covariance", text="Prior &covariance…", run=window.imports.ask_for_covariance)
    yield command("save", text="&Save", run=documents.save, shortcuts=("Ctrl+S",))
    yield command("save_as", text="Save &as…", run=documents.save_as, shortcuts=("Ctrl+Shift+S",))
    yield command(
        "export",
        text="&Export…",
        run=window.exports.ask,
        shortcuts=("Ctrl+E",),
        icon="export",
        starts_section=True,
    )
    yield command(
        "export_panel",
        text="Export this &panel…",
        run=window.exports.ask_for_panel,
        shortcuts=("Ctrl+Shift+E",),
    )
    yield command("quit", text="&Quit", run=window.close, shortcuts=("Ctrl+Q",), starts_section=True)


def _edit(window: "Window") -> Iterator[Command]:
    session, command = window.session, partial(Command, menu="&Edit")
    yield command(
        "undo", text="&Undo", run=session.undo, shortcuts=("Ctrl+Z",), icon="arrow-counter-clockwise"
    )
    yield command(
        "redo", text="&Redo", run=session.redo, shortcuts=("Ctrl+Shift+Z", "Ctrl+Y"), icon="arrow-clockwise"
    )
    yield command(
        "flip",
        text="&Flip the prior",
        run=partial(session.edit, "Flip", prior_edits.flipped),
        starts_section=True,
    )
    yield command(
        "symmetrise",
        text="Make the prior &symmetric",
        run=partial(session.edit, "Make symmetric", prior_edits.symmetrised),
    )


def _tools(window: "Window") -> Iterator[Command]:
    command = partial(Command, menu="&Tools")
    for tool, (key, icon, hint) in _TOOLS.items():
        run = partial(window.set_toolbox, tool=tool)
        yield command(tool, text=tool.title(), run=run, shortcuts=(key,), icon=icon, hint=hint, group="tool")
    yield command(
        "mirror",
        text="Mirror",
        run=lambda: window.set_toolbox(mirror=not window.toolbox.mirror),
        shortcuts=("M",),
        icon="columns",
        hint="Repeat each stroke on the other side of zero",
        group="",
        starts_section=True,
    )
    yield command(
        "larger_brush", text="Larger brush", run=partial(window.scale_brush, 1.25), shortcuts=("]",)
    )
    yield command(
        "smaller_brush", text="Smaller brush", run=partial(window.scale_brush, 0.8), shortcuts=("[",)
    )


def _view(window: "Window") -> Iterator[Command]:
    grid, command = window.grid, partial(Command, menu="&View")

    for number, mode in enumerate(MODES, 1):
        run = partial(window.documents.switch_to, mode)
        yield command(mode, text=mode, run=run, shortcuts=(f"Ctrl+{number}",), group="mode")

    def zoom(factor: float) -> None:
        if grid.current:
            grid.current.zoom((factor, factor))

    def pan(across: float, up: float) -> None:
        if grid.current:
            grid.current.nudge(across, up)

    yield command(
        "fit", text="&Fit all panels", run=partial(grid.fit, None), shortcuts=("F",), icon="frame-corners"
    )
    yield command(
        "fit_panel", text="Fit this panel", run=lambda: grid.fit(grid.current), shortcuts=("Shift+F",)
    )
    yield command(
        "maximise",
        text="&Maximise or restore this panel",
        run=lambda: grid.maximise(grid.current),
        shortcuts=("X",),
    )
    yield command("panel_menu", text="Show &another panel here…", run=grid.ask_for_menu, shortcuts=("W",))
    yield command(
        "pin",
        text="Pi&n",
        run=partial(window.session.edit, "Pin", comparing.pinned),
        shortcuts=("N",),
        icon="push-pin",
        hint="Keep the present curves as ghosts",
        starts_section=True,
    )
    yield command(
        "compare",
        text="&Compare",
        run=partial(window.session.edit, "Compare", comparing.compared),
        shortcuts=("C",),
        icon="scales",
        hint="Show or hide MAP, lasso and ridge",
    )
    yield command(
        "zoom_in", text="Zoom &in", run=partial(zoom, 1 / _ZOOM), shortcuts=("Z",), starts_section=True
    )
    yield command("zoom_out", text="Zoom &out", run=partial(zoom, _ZOOM), shortcuts=("Shift+Z",))
    for name, step in {"Left": (-0.1, 0), "Right": (0.1, 0), "Up": (0, 0.1), "Down": (0, -0.1)}.items():
        yield Command(
            f"pan_{name}", "&View/&Pan", f"Pan {name.lower()}", partial(pan, *step), (f"Alt+{name}",)
        )
    for name in THEMES:
        run = partial(window.set_theme, name)
        yield Command(f"theme_{name}", "&View/&Theme", load_theme(name).title, run, group="theme")
