"""Starting and ending the process that shows the window."""

import gc
import signal
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from priorscope_app.gui.error_log import catch_errors
from priorscope_app.gui.window import Window
from priorscope_app.scene.scene import Scene
from priorscope_resources import resource

_RETRY_MS = 200


class Application(QApplication):
    file_requested = Signal(str)
    """The desktop asks for a file to be opened, as macOS does in place of naming it on the command line."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._request(event.file())
            return True
        return super().event(event)

    def _request(self, name: str) -> None:
        """It waits its turn behind an open dialog, whose answer is about the work on screen."""
        if self.activeModalWidget():
            QTimer.singleShot(_RETRY_MS, partial(self._request, name))
        elif name:
            self.file_requested.emit(name)


def create_application() -> QApplication:
    # Told the arguments, Qt does not take them for requests from the desktop too.
    application = _named_application(sys.argv)
    # A second BLAS thread only fights the window for a core.
    threadpool_limits(1)
    # The window waits this long for the interpreter each time that the worker has it.
    sys.setswitchinterval(0.001)
    # Freeing one large block teaches glibc to reuse memory, and not to map it afresh for each frame.
    np.empty(3_000_000)
    return application


def run(scene: str | None) -> int:
    gc.disable()  # nothing made at start-up is garbage
    application = create_application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(_home() / "autosave")
    catch_errors(window.session, _home() / "errors.log")
    if isinstance(application, Application):
        application.file_requested.connect(window.imports.open)
    window.show()
    if scene:
        window.imports.open(scene)

    def welcome() -> None:
        window.autosave.offer_recovery()
        if not scene:
            window.help.greet()

    QTimer.singleShot(0, welcome)
    gc.freeze()
    return application.exec()


def visit(scene: Scene) -> None:
    """The window inside someone else's program, which gets its settings back when the window closes."""
    application = _named_application(sys.argv[:1])
    with ExitStack() as afterwards, threadpool_limits(1):
        afterwards.callback(gc.enable if gc.isenabled() else gc.disable)
        gc.disable()  # the window collects, so that no worker frees a Qt object
        window, loop = Window(_home() / "autosave"), QEventLoop()
        window.documents.adopt(scene)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(loop.quit)
        afterwards.callback(application.setQuitOnLastWindowClosed, application.quitOnLastWindowClosed())
        application.setQuitOnLastWindowClosed(False)
        window.show()
        loop.exec()


def _named_application(arguments: list[str]) -> QApplication:
    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else Application(arguments)
    if not running:
        application.setStyle("Fusion")
        application.setApplicationName("Priorscope")
        application.setOrganizationName("Priorscope")
        application.setWindowIcon(QIcon(str(resource("icons", "priorscope.svg"))))
    return application


def _home() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
