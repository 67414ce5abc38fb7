"""What each platform expects of keys and menus."""

import re
import sys

from PySide6.QtGui import QAction, QKeySequence

_Key, _Role = QKeySequence.StandardKey, QAction.MenuRole
_STANDARD_KEYS = {
    "new": _Key.New,
    "open": _Key.Open,
    "save": _Key.Save,
    "save_as": _Key.SaveAs,
    "quit": _Key.Quit,
    "undo": _Key.Undo,
    "redo": _Key.Redo,
    "copy": _Key.Copy,
    "zoom_in": _Key.ZoomIn,
    "zoom_out": _Key.ZoomOut,
    "present": _Key.FullScreen,
    "stop": _Key.Cancel,
    "manual": _Key.HelpContents,
}
# Qt tells the roles of the four editing commands by their exact words. It must guess no others.
_ROLES = {
    "quit": _Role.QuitRole,
    "about": _Role.AboutRole,
    **dict.fromkeys(("cut", "copy", "paste", "select_all"), _Role.TextHeuristicRole),
}


def follow_conventions(key: str, action: QAction) -> None:
    """Gives a command's action the platform's own keys beside ours, its role and its words."""
    standard = QKeySequence.keyBindings(_STANDARD_KEYS[key]) if key in _STANDARD_KEYS else []
    keys = [*action.shortcuts(), *(each for each in standard if each not in action.shortcuts())]
    if sys.platform == "darwin":
        keys.sort(key=_needs_fn)  # menus show the first
    action.setShortcuts(keys)
    action.setMenuRole(_ROLES.get(key, _Role.NoRole))
    if (sys.platform, key) == ("win32", "quit"):
        action.setText("E&xit")


def _needs_fn(keys: QKeySequence) -> bool:
    return re.search(r"F\d", keys.toString()) is not None
