"""Exporting from the window."""

from functools import partial
from typing import TYPE_CHECKING

from priorscope_app.document.scene import Scene
from priorscope_app.export.files import FORMATS, export
from priorscope_app.export.options import Options
from priorscope_app.gui.documents import ask_where
from priorscope_app.gui.tasks import Task

if TYPE_CHECKING:
    from priorscope_app.gui.window import Window


class Exports:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def ask_for_panel(self) -> None:
        view = self._window.grid.current
        self.ask((view.panel.key,) if view and view.panel else ())

    def ask(self, panels: tuple[str, ...] = ()) -> None:
        window = self._window
        filters = ";;".join(f"{title} (*.{suffix})" for suffix, title in FORMATS.items())
        suggestion = window.documents.folder / f"{panels[0] if panels else 'figure'}.pdf"
        if path := ask_where(window, "Export", suggestion, filters):
            Task(
                window,
                "Exporting…",
                partial(export, self._as_shown(), path, Options(panels)),
                lambda _: window.banner.show_message("Exported", str(path)),
                partial(window.banner.show_message, "Nothing was exported"),
            )

    def _as_shown(self) -> Scene:
        scene = self._window.session.scene
        return scene.with_view(ranges={**self._window.frames.ranges, **scene.view.ranges})
