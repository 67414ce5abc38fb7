"""An exception that leaves a method called by Qt can kill the process."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Widget = TypeVar("Widget", bound=type)


@contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        yield
    except Exception:
        sys.excepthook(*sys.exc_info())


def guarded(widget: Widget) -> Widget:
    """The class, with event handlers that report their errors instead of raising them."""
    handlers: dict[str, Callable[..., None]] = {
        name: method for name, method in vars(widget).items() if name.endswith("Event")
    }
    for name, method in handlers.items():
        setattr(widget, name, reporting_errors()(method))
    return widget
