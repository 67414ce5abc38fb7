"""A line of progress for commands that take long."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from priorscope.progress import watched_by

_PATIENCE = 1.0  # seconds
_PAUSE = 0.25
_FRESH = 5.0  # after which a share is no longer taken to describe the work


class _Line:
    def __init__(self) -> None:
        self.lock, self._width = threading.RLock(), 0

    def show(self, text: str) -> None:
        with self.lock:
            if text or self._width:
                print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._width = len(text)


_LINE = _Line()


def say(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Prints in place of the line of progress."""
    with _LINE.lock:
        _LINE.show("")
        print(text, end=end, file=stream, flush=True)


@contextmanager
def progress_line(doing: str) -> Iterator[None]:
    """On a terminal, and cleared afterwards. A thread keeps it going where the work has no checkpoint."""
    if not sys.stderr.isatty():
        yield
        return
    start, is_over = time.monotonic(), threading.Event()
    share, told_at = 0.0, start - _FRESH

    def watch(done: float | None) -> None:
        nonlocal share, told_at
        if done is not None:
            share, told_at = done, time.monotonic()

    def show() -> None:
        is_over.wait(_PATIENCE - _PAUSE)
        while not is_over.wait(_PAUSE):
            now = time.monotonic()
            _LINE.show(f"{doing}... {now - start:.0f} s" + f", {share:.0%}" * (now - told_at < _FRESH))
        _LINE.show("")

    shower = threading.Thread(target=show)
    shower.start()
    try:
        with watched_by(watch):
            yield
    finally:
        is_over.set()
        shower.join()
