import gc
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QMessageBox

from driver import Driver
from priorscope_app.gui.window import Window


@pytest.fixture
def answers(monkeypatch):
    """What the user will click in message boxes, in order. With none left they discard."""
    queue = []
    monkeypatch.setattr(
        QMessageBox, "exec", lambda _: queue.pop(0) if queue else QMessageBox.StandardButton.Discard
    )
    return queue


@pytest.fixture
def app(qapp, tmp_path, monkeypatch, answers):
    qapp.setOrganizationName("Priorscope tests")
    QStandardPaths.setTestModeEnabled(True)
    qapp.setStyle("Fusion")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.chdir(tmp_path)
    driver = Driver(Window(tmp_path / "autosave"))
    yield driver
    answers.clear()
    driver.close()
    gc.collect()
