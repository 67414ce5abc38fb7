"""Files that are dropped on the window."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from priorscope_app.gui.imports import Imports
from priorscope_app.gui.session import Session


class Drops(QObject):
    def __init__(self, window: QWidget, session: Session, imports: Imports) -> None:
        super().__init__(window)
        self._window, self._session, self._imports = window, session, imports
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._window:
            # The native window hears first. A text field under the pointer would take the file's name.
            self._window.windowHandle().installEventFilter(self)
        if not isinstance(event, QDropEvent):
            return False
        names = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if not names:
            return False
        # Never the action proposed: after a move, the file manager deletes its file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(event.possibleActions() & Qt.DropAction.CopyAction))
        if event.type() == QEvent.Type.Drop and event.isAccepted():
            # The file manager is frozen until this returns, and opening may ask a question.
            QTimer.singleShot(0, self, partial(self._open, names))
        return True

    def _open(self, names: list[str]) -> None:
        self._window.activateWindow()
        if len(names) == 1:
            self._imports.open(names[0])
        else:
            self._session.noticed.emit("Nothing was opened", f"Drop one file at a time, not {len(names)}.")
