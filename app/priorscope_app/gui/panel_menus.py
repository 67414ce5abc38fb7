"""Choosing and arranging the panels: the commands, and the menus that list a mode's panels."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from priorscope_app.gui.actions import SECTION, Actions, Command
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.session import Session
from priorscope_app.modes.registry import MODES
from priorscope_app.scene import navigation

_OF_ONE_PANEL = ("explain_panel", "surface", "fit_panel", "maximise", "copy", "export_panel")
_ARRANGING = ("panel_earlier", "panel_later", "remove_panel", "reset_panels")


class PanelMenus:
    def __init__(self, session: Session, grid: PanelGrid) -> None:
        self._session, self._grid = session, grid

    def commands(self) -> list[Command]:
        grid = self._grid
        return [
            Command("choose_panels", "&Add or remove…", self._pop_up_choice, "Shift+W"),
            Command("panel_menu", "&This panel's menu…", grid.ask_for_menu, "W"),
            SECTION,
            Command("panel_earlier", "Move this panel &earlier", partial(grid.shift, -1), "Ctrl+Left"),
            Command("panel_later", "Move this panel &later", partial(grid.shift, 1), "Ctrl+Right"),
            Command("remove_panel", "Re&move this panel", self._remove, "Ctrl+W"),
            Command("reset_panels", "&Reset the panels", self._reset, "Ctrl+0"),
        ]

    def pop_up(self, commands: Actions, at: QPoint) -> None:
        """The menu of the current panel."""
        menu = self._menu()
        menu.addActions([commands[key] for key in _OF_ONE_PANEL])
        menu.addSeparator()
        swap = menu.addMenu("Show here")
        for key, kind in MODES[self._session.scene.mode].panels.items():
            swap.addAction(kind.title, partial(self._grid.swap, self._grid.current, key))
        self._list_panels(menu.addMenu("Add or remove"))
        menu.addActions([commands[key] for key in _ARRANGING])
        menu.popup(at)

    def _menu(self) -> QMenu:
        menu = QMenu(self._grid.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _list_panels(self, menu: QMenu) -> None:
        scene = self._session.scene
        for key, kind in MODES[scene.mode].panels.items():
            is_shown = key in scene.view.panels
            action = menu.addAction(kind.title, partial(self._set_shown, key, not is_shown))
            action.setCheckable(True)
            action.setChecked(is_shown)

    def _pop_up_choice(self) -> None:
        self._list_panels(menu := self._menu())
        menu.popup(self._grid.mapToGlobal(QPoint(16, 8)))

    def _set_shown(self, key: str, shown: bool) -> None:
        label = "Add a panel" if shown else "Remove a panel"
        self._session.edit(label, partial(navigation.with_panel, shown=shown, panel=key))

    def _remove(self) -> None:
        if key := self._grid.key_of(self._grid.current):
            self._set_shown(key, False)

    def _reset(self) -> None:
        panels = MODES[self._session.scene.mode].usual_panels(self._session.scene)
        self._session.edit(
            "Reset the panels", lambda scene: scene.with_view(panels=panels, maximised=None, hidden=())
        )
