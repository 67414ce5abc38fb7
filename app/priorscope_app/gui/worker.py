"""Computes frames off the window's thread: one job running, and at most one waiting."""

import gc
import sys
import threading
import time

from PySide6.QtCore import QObject, Signal

from priorscope import InputError
from priorscope.progress import Cancelled, watched_by
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request

# In seconds. Without any, a stream of edits would never be answered.
_PATIENCE = 0.1
_PATIENCE_IN_A_DRAG = 1.0


class Worker(QObject):
    """A live frame runs to its end and is shown, within reason. Work at rest gives way to any new request."""

    finished = Signal(object, object)
    """The request, and its Picture or the exception that it raised."""
    progressed = Signal(float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: Request | None = None
        self._running: Request | None = None
        self._stopping = False
        self._started = 0.0
        self._wake = threading.Condition()
        # A collection on this thread could free a Qt object, which crashes. The window collects instead.
        gc.disable()
        self._thread = threading.Thread(target=self._serve, name="frames", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        with self._wake:
            self._waiting = request
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        self._thread.join()

    def _serve(self) -> None:
        cache = Cache()
        while request := self._next():
            try:
                with watched_by(self._watch):
                    self.finished.emit(request, picture(request, cache))
            except Cancelled:
                continue
            except Exception as error:
                if not isinstance(error, InputError):
                    sys.excepthook(type(error), error, error.__traceback__)
                self.finished.emit(request, error)

    def _next(self) -> Request | None:
        with self._wake:
            self._wake.wait_for(lambda: self._waiting or self._stopping)
            self._running, self._waiting = self._waiting, None
            self._started = time.monotonic()
            return None if self._stopping else self._running

    def _watch(self, done: float | None) -> None:
        at_rest = self._running is not None and self._running.at_rest
        if self._stopping or ((waiting := self._waiting) and (at_rest or self._is_overdue(waiting))):
            raise Cancelled
        if at_rest and done is not None:
            self.progressed.emit(done)

    def _is_overdue(self, waiting: Request) -> bool:
        goes_on = waiting.holding or (self._running is not None and waiting.scene is self._running.scene)
        return time.monotonic() - self._started > (_PATIENCE_IN_A_DRAG if goes_on else _PATIENCE)
