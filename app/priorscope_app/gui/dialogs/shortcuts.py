"""The list of keys and gestures."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from priorscope_app.gui.actions import Actions
from priorscope_app.gui.widgets import fit_on_screen

_POINTER = {
    "Zoom": "Wheel or pinch; on an axis, that axis alone",
    "Pan": "Two fingers, Shift-drag, middle-drag, or drag an axis",
    "Maximise a panel": "Double-click its title",
    "Move a panel": "Drag its title",
}
_TURNING = {"Reveal, or go on": "Space, Right, Down", "Go back": "Shift+Space, Left, Up"}
_MOST_KEYS = 2
_SOMETIMES_IDLE = ("undo", "redo", "slider_")


def show_shortcuts(parent: QWidget, commands: Actions, gestures: Iterable[tuple[str, str]]) -> None:
    """Of the gestures and commands, those that apply in the present mode."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    tree = QTreeWidget(columnCount=2)
    tree.setAccessibleName("Shortcuts")
    tree.setHeaderHidden(True)
    groups = {"Pointer": dict(gestures) | _POINTER}
    for path, listed in commands.table.items():
        rows = groups.setdefault(path.partition("/")[0].replace("&", ""), {})
        for command in (
            each
            for each in listed
            if each.shortcuts and (commands[each.key].isEnabled() or each.key.startswith(_SOMETIMES_IDLE))
        ):
            keys = (
                each.toString(QKeySequence.SequenceFormat.NativeText)
                for each in commands[command.key].shortcuts()[:_MOST_KEYS]
            )
            rows[command.text.replace("&", "")] = ", ".join(keys)
    groups["Present"] |= _TURNING
    for title, rows in groups.items():
        QTreeWidgetItem(tree, [title]).addChildren([QTreeWidgetItem(list(row)) for row in rows.items()])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    QVBoxLayout(dialog).addWidget(tree)
    fit_on_screen(dialog, 660, 640)
    dialog.show()
