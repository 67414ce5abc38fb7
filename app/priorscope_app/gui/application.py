"""Starting and ending the process that shows the window."""

import gc
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from priorscope_app.gui.error_log import catch_errors
from priorscope_app.gui.window import Window
from priorscope_app.scene.scene import Scene
from priorscope_resources import resource


def create_application() -> QApplication:
    application = _named_application()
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
    application = _named_application()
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


def _named_application() -> QApplication:
    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(sys.argv[:1])
    if not running:
        application.setStyle("Fusion")
        application.setApplicationName("Priorscope")
        application.setOrganizationName("Priorscope")
        application.setWindowIcon(QIcon(str(resource("icons", "priorscope.svg"))))
    return application


def _home() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
