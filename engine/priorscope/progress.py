"""Lets a caller follow long work, and stop it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[float | None], None]
"""Called often during long work, at times with the share that is done. It stops the work by raising."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """What a watcher raises."""


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(done: float | None = None) -> None:
    if watcher := _watcher.get():
        watcher(done)


def tracked(items: Sequence[Item]) -> Iterator[Item]:
    for index, item in enumerate(items):
        checkpoint(index / len(items))
        yield item


def watched_without_progress() -> AbstractContextManager[None]:
    """For one step of a longer job: it can still be stopped, but its own progress is not reported."""
    outer = _watcher.get()
    return watched_by(lambda _: outer(None) if outer else None)


def in_parts(items: Sequence[Item]) -> Iterator[tuple[Item, AbstractContextManager[None]]]:
    """Each item with a context, within which progress counts as that item's share of the whole."""
    outer = _watcher.get()

    def watch(index: int, done: float | None) -> None:
        if outer:
            outer(None if done is None else (index + done) / len(items))

    for index, item in enumerate(tracked(items)):
        yield item, watched_by(partial(watch, index))
