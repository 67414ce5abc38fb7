"""Works the window as a user does, through mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.gui.tasks import Task
from priorscope_app.marks.marks import Bands, Curve, Dots, Label
from trackpad import scroll

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)


class Driver:
    def __init__(self, window, size=(1500, 900)):
        self.window = window
        window.resize(*size)
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowExposed(window)
        self.settle()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        QApplication.processEvents()
        wait_until(lambda: self.window.frames.is_settled and not self.window.findChildren(Task))
        QApplication.processEvents()

    @property
    def scene(self):
        return self.window.session.scene

    @property
    def prior(self):
        return self.scene.problem.prior

    @property
    def estimator(self):
        return self.scene.problem.estimator()

    @property
    def verdict(self):
        return " ".join(self.window.banner.shown[1:])

    def panel(self, key):
        return self.window.grid.view(key).panel

    def marks(self, key, kind, role=None):
        return [m for m in self.panel(key).marks if isinstance(m, kind) and role in (None, m.role)]

    def curve(self, key, name=None):
        """The visible points of a panel's named curve."""
        parts = [m for m in self.marks(key, Curve) if m.name == (name or key)]
        x, y = np.concatenate([m.x for m in parts]), np.concatenate([m.y for m in parts])
        seen = self.panel(key).holds(x, y)
        return x[seen], y[seen]

    def failures(self, key):
        return np.concatenate([np.empty((0, 2)), *(m.intervals for m in self.marks(key, Bands, "failure"))])

    def probe(self, key):
        [dot] = [each for each in self.marks(key, Dots, "ink") if not each.is_handle]
        return dot.x.item(), dot.y.item()

    def labels(self, key):
        return [m.text for m in self.marks(key, Label)]

    def _at(self, key, point):
        view = self.window.grid.view(key)
        return view.viewport(), view.to_pixel(*point).toPoint()

    def press(self, key, point, button=LEFT, modifier=PLAIN):
        widget, at = self._at(key, point)
        QTest.mouseMove(widget, at)
        QTest.mousePress(widget, button, modifier, at)

    def move(self, key, *points):
        for widget, at in [self._at(key, point) for point in points]:
            QTest.mouseMove(widget, at)

    def release(self, key, button=LEFT):
        QTest.mouseRelease(self.window.grid.view(key).viewport(), button)
        self.settle()

    def drag(self, key, *points, button=LEFT, modifier=PLAIN):
        self.press(key, points[0], button, modifier)
        self.move(key, *points[1:])
        self.release(key, button)

    def wheel(self, key, point, notches):
        widget, at = self._at(key, point)
        scroll(widget, (0, 120 * notches), at=at)
        self.settle()

    def keys(self, *sequences):
        for sequence in sequences:
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)
            self.window.grid.setFocus()
            QTest.keySequence(self.window, QKeySequence(sequence))
            self.settle()

    def row(self, key):
        return self.window.sidebar.rows[key]

    def click(self, widget):
        QTest.mouseClick(widget, LEFT, PLAIN, QPoint(8, widget.height() // 2))
        self.settle()

    def choose(self, name):
        self.click(self.row("gallery").buttons[name])

    def type(self, key, text):
        field = self.row(key).field
        field.selectAll()
        QTest.keyClicks(field, f"{text}\r")
        self.settle()

    def select(self, key, text):
        """An entry of a menu button or of a drop-down list."""
        row = self.row(key)
        if hasattr(row, "menu"):
            next(action for action in row.menu.actions() if action.text() == text).trigger()
        else:
            assert text in row.control.entries
            row.box.textActivated.emit(text)
        self.settle()

    def slide(self, key, *values):
        row = self.row(key)
        track = row.track
        points = [QPoint(round(track.x_of(row.control.fraction(v))), track.height() // 2) for v in values]
        QTest.mousePress(track, LEFT, PLAIN, points[0])
        for point in points:
            QTest.mouseMove(track, point)
        QTest.mouseRelease(track, LEFT, PLAIN, points[-1])
        self.settle()

    def dialog(self):
        [dialog] = [each for each in self.window.findChildren(FormDialog) if each.isVisible()]
        return dialog

    def accept(self):
        self.click(self.dialog().go)
        self.settle()

    def will_pick_file(self, path):
        """Type a name into the next file dialog."""

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                timer.stop()
                dialog.findChild(QLineEdit).setText(str(path))
                dialog.accept()

        timer = QTimer(self.window, interval=10)
        timer.timeout.connect(answer)
        timer.start()


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(700, 400), *rest))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(700, 400), *rest))
    app.settle()
