"""Long work on its own thread, with progress and a way to cancel."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from priorscope import InputError
from priorscope.progress import Cancelled, watched_by
from priorscope_app.io.atomic import reason

_STEPS = 1000
_PATIENCE_MS = 700
_COLLECT_MS = 250
_COLLECT_AFTER = 5000
_MOST_YOUNG_COLLECTIONS = 24  # in a row, each of which may leave a figure behind


class Task(QObject):
    """Starts at once. Unless it is cancelled, `done` or `failed` is called on the window's thread."""

    _progressed = Signal(float)
    _ended = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        title: str,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__(parent)
        self._done, self._failed = done, failed
        self._cancelled = threading.Event()
        self._dialog = QProgressDialog(
            title, "Cancel", 0, 0, parent, minimumDuration=_PATIENCE_MS, autoReset=False
        )
        self._dialog.setWindowTitle("Priorscope")
        self._dialog.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._dialog.setValue(0)
        if title:
            self._progressed.connect(self._show_progress)
        else:
            self._dialog.reset()  # work without a title is never announced
        self._dialog.canceled.connect(self.cancel)
        self._ended.connect(self._end)
        self._is_long = False
        self._collector = QTimer(self, interval=_COLLECT_MS)
        self._collector.timeout.connect(self._collect)
        self._collector.start()
        self._thread = threading.Thread(target=self._run, args=(work,), name=title)
        self._thread.start()

    def cancel(self) -> None:
        """Returns at once. The work stops at its next checkpoint, by when the parent may be gone."""
        if not self._cancelled.is_set():
            self._cancelled.set()
            self._dismiss()
            self.setParent(QCoreApplication.instance())

    def _dismiss(self) -> None:
        self._dialog.reset()
        self._dialog.deleteLater()

    def _collect(self) -> None:
        """Only the window's thread may collect, and each figure that a task draws is one large cycle.

        A full collection stalls the window, so a task with no progress to report does without.
        """
        young, _, since_full = gc.get_count()
        if young > _COLLECT_AFTER:
            gc.collect(2 if self._is_long or since_full > _MOST_YOUNG_COLLECTIONS else 1)

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            with watched_by(self._watch):
                outcome = work()
        except Exception as error:
            if not isinstance(error, Cancelled | InputError | OSError):
                sys.excepthook(type(error), error, error.__traceback__)
            outcome = error
        self._ended.emit([outcome])

    def _watch(self, done: float | None) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        if done is not None:
            self._is_long = True
            self._progressed.emit(done)

    def _show_progress(self, done: float) -> None:
        if not self._cancelled.is_set():
            self._dialog.setMaximum(_STEPS)
            self._dialog.setValue(round(done * _STEPS))

    def _end(self, boxed: list[Any]) -> None:
        self._thread.join()  # it has only to return from sending this signal
        self.deleteLater()
        [outcome] = boxed
        if not self._cancelled.is_set():
            self._dismiss()
            self._failed(reason(outcome)) if isinstance(outcome, Exception) else self._done(outcome)
