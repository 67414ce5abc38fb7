"""Every command, as a table. The menus, the toolbar and the list of shortcuts are built from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from priorscope_app.gui.look import Look


@dataclass(frozen=True)
class Command:
    key: str
    menu: str
    text: str
    run: Callable[[], object]
    shortcuts: tuple[str, ...] = ()
    icon: str = ""
    hint: str = ""
    group: str | None = None
    """Makes the command checkable. Those that share a group exclude each other."""
    starts_section: bool = False


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, commands: Iterable[Command]) -> None:
        super().__init__()
        self.commands = list(commands)
        self.menus: dict[str, QMenu] = {}
        groups: dict[str, QActionGroup] = {}
        for command in self.commands:
            action = self[command.key] = QAction(command.text, window, checkable=command.group is not None)
            action.setShortcuts([QKeySequence(each) for each in command.shortcuts])
            keys = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            action.setToolTip((command.hint or action.iconText()) + (keys if command.shortcuts else ""))
            action.triggered.connect(lambda _=False, run=command.run: run())
            if command.group:
                if command.group not in groups:
                    groups[command.group] = QActionGroup(window)
                groups[command.group].addAction(action)
            # Held by the window too, so that shortcuts work while the menu bar is hidden.
            window.addAction(action)
            menu = self._menu(window, command.menu)
            if command.starts_section:
                menu.addSeparator()
            menu.addAction(action)

    def _menu(self, window: QMainWindow, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            self.menus[path] = QMenu(title, window)
            (self._menu(window, parent) if parent else window.menuBar()).addMenu(self.menus[path])
        return self.menus[path]

    def set_look(self, look: Look) -> None:
        for command in self.commands:
            if command.icon:
                self[command.key].setIcon(look.icon(command.icon))
