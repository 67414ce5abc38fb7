"""An unexpected error is logged and shown, and the window lives on."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from priorscope_app.gui.session import Session


def catch_errors(session: Session, path: Path) -> None:
    log = logging.getLogger("priorscope")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error", exc_info=(kind, error, trace))
        session.noticed.emit(
            "Something went wrong", f"{kind.__name__}: {error}. Your work is intact. The log is {path}"
        )

    sys.excepthook = report
