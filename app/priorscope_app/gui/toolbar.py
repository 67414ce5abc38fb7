"""The row of commands under the menus."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from priorscope_app.gui.actions import Actions
from priorscope_app.gui.guard import guarded
from priorscope_app.modes.registry import MODES

_TOOLS = ("pen", "spike", "smooth", "erase", "mirror")
_GROUPS = (tuple(MODES), _TOOLS, ("undo", "redo", "fit"), ("pin", "compare"))
_ROOM_FOR_WORDS = 1480


@guarded
class Toolbar(QToolBar):
    def __init__(self, commands: Actions) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18))
        self._commands = commands
        self.toggleViewAction().setVisible(False)
        for group in _GROUPS:
            self.addActions([commands[key] for key in group])
            self.addSeparator()
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        self.lessons = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.lessons.setText("Lessons")
        self.lessons.setMenu(commands.menus["&Lessons"])
        self.addWidget(self.lessons)
        self.addActions([commands["present"], commands["export"]])
        commands["fit"].setIconText("Fit")

    def show_mode(self, mode: str) -> None:
        commands = self._commands
        if commands[mode].property("shown") and commands[mode].isChecked():
            return
        for each in MODES:
            commands[each].setProperty("shown", each == mode)
        commands[mode].setChecked(True)
        offered = MODES[mode].commands
        for key in {key for each in MODES.values() for key in each.commands}:
            commands[key].setEnabled(key in offered)
            commands[key].setText(offered.get(key) or commands[key].text())

    def resizeEvent(self, event: QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if self.width() > _ROOM_FOR_WORDS else styles.ToolButtonIconOnly
        )
        super().resizeEvent(event)
