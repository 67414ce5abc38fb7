"""Where the sidebar and the lesson editor stand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

_ROOM_FOR_BOTH_SIDES = 1360
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class Docks:
    """In a narrow window the two share one column, so that the panels keep their width."""

    def __init__(self, window: QMainWindow, sidebar: QWidget, editor: QDockWidget) -> None:
        self._window, self._editor = window, editor
        self.side = QDockWidget()
        self.side.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.side.setTitleBarWidget(QWidget())
        self.side.toggleViewAction().setVisible(False)
        self.side.setWidget(sidebar)
        window.addDockWidget(_LEFT, self.side)
        window.addDockWidget(_RIGHT, editor)
        editor.hide()

    def arrange(self) -> None:
        window, editor = self._window, self._editor
        area = _LEFT if window.width() < _ROOM_FOR_BOTH_SIDES else _RIGHT
        if window.dockWidgetArea(editor) != area:
            window.addDockWidget(area, editor)
            window.resizeDocks([self.side, editor], [window.height(), 1], Qt.Orientation.Vertical)
