"""Commands as Qt actions. The menus, the toolbar and the list of shortcuts all come from one table."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from priorscope_app.gui.conventions import follow_conventions
from priorscope_app.gui.look import Look
from priorscope_app.gui.shortcut_keys import ShortcutKeys


class Command(NamedTuple):
    key: str
    text: str
    run: Callable[[], object]
    shortcuts: str = ""
    """Separated by spaces."""
    icon: str = ""
    hint: str = ""
    group: str | None = None
    """Makes the command checkable. Those that share a named group exclude each other."""


SECTION = Command("", "", lambda: None)


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, table: Mapping[str, Sequence[Command]]) -> None:
        super().__init__()
        self.table, self._window = table, window
        ShortcutKeys(window)
        self.menus: dict[str, QMenu] = {}
        self._groups: dict[str, QActionGroup] = {}
        for path, commands in table.items():
            parent, _, title = path.rpartition("/")
            menu = self.menus[path] = QMenu(title, window)
            (self.menus[parent] if parent else window.menuBar()).addMenu(menu)
            for command in commands:
                menu.addSeparator() if command is SECTION else menu.addAction(self._action(command))

    def _action(self, command: Command) -> QAction:
        action = self[command.key] = QAction(command.text, self._window, checkable=command.group is not None)
        action.setShortcuts([QKeySequence(each) for each in command.shortcuts.split()])
        follow_conventions(command.key, action)
        keys = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        action.setToolTip((command.hint or action.iconText()) + (keys if command.shortcuts else ""))
        action.triggered.connect(lambda: command.run())
        if command.group:
            if command.group not in self._groups:
                self._groups[command.group] = QActionGroup(self._window)
            self._groups[command.group].addAction(action)
        # Held by the window too, so that shortcuts work while the menu bar is hidden.
        self._window.addAction(action)
        return action

    def set_look(self, look: Look) -> None:
        for command in (each for commands in self.table.values() for each in commands if each.icon):
            self[command.key].setIcon(look.icon(command.icon))
