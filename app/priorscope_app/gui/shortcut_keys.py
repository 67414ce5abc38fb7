"""Lets the window's shortcuts through a field that has the focus. Qt gives the field nearly all of them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from priorscope_app.gui.guard import guarded

_Key = QKeySequence.StandardKey
_EDITING = (_Key.Copy, _Key.Cut, _Key.Paste, _Key.SelectAll)
_IN_A_NUMBER = frozenset("0123456789.,+-−eE ")


@guarded
class ShortcutKeys(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)):
            return False
        assert isinstance(field, QLineEdit)
        keys = QKeySequence(event.keyCombination())
        if _edits(field, event) or not any(keys in each.shortcuts() for each in self._window.actions()):
            return False
        # What was typed counts, although Enter was not pressed.
        if field.isModified():
            field.editingFinished.emit()
        return True

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit) and focused.window() is self._window:
            focused.installEventFilter(self)


def _edits(field: QLineEdit, key: QKeyEvent) -> bool:
    """Whether the field needs this key. An entered number needs only those that spell another."""
    is_entered = field.objectName() == "number" and not field.isModified()
    if key.matches(_Key.Undo) or key.matches(_Key.Redo):
        return not is_entered
    if key.matches(_Key.Copy):
        return field.hasSelectedText()
    if key.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return any(map(key.matches, _EDITING)) or not Qt.Key.Key_A <= key.key() <= Qt.Key.Key_Z
    return not (is_entered and key.text().isprintable() and set(key.text()) - _IN_A_NUMBER)
