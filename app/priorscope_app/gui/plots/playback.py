"""Plays the move of a panel's dots from where they came from. The scene has no part in it."""

import dataclasses

from PySide6.QtCore import QEasingCurve, QVariantAnimation, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from priorscope_app.gui.look import Look
from priorscope_app.gui.widgets import configured
from priorscope_app.marks.marks import Dots, Mark, Panel

_MILLISECONDS = 2600
_PAUSE = 0.2  # the share of that for which the dots wait, so that a class sees where they start


class Playback(QToolButton):
    advanced = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        name = "Play the move"
        configured(self, objectName="outlined", toolTip=f"{name} (V)", accessibleName=name)
        self.setStyleSheet("padding: 0")
        self._clock = QVariantAnimation(self)
        self._clock.setDuration(_MILLISECONDS)
        self._clock.setStartValue(0.0)
        self._clock.setEndValue(1.0)
        self._clock.valueChanged.connect(self.advanced)
        self._clock.stateChanged.connect(self.advanced)
        self.clicked.connect(self.play)
        self.hide()

    @property
    def is_playing(self) -> bool:
        return self._clock.state() == QVariantAnimation.State.Running

    def play(self) -> None:
        if self.isVisible():
            self._clock.stop()
            self._clock.start()

    def set_look(self, look: Look) -> None:
        self.setIcon(look.icon("play"))
        self.setFixedSize(round(1.6 * look.em), round(1.6 * look.em))
        self.setIconSize(self.size() * 0.65)

    def shown(self, panel: Panel) -> Panel:
        """As it looks at this moment. The button is there while the panel has a move to play."""
        self.setVisible(any(isinstance(mark, Dots) and mark.origin is not None for mark in panel.marks))
        if not self.is_playing:
            return panel
        time = max(self._clock.currentValue() - _PAUSE, 0) / (1 - _PAUSE)
        share = QEasingCurve(QEasingCurve.Type.InOutSine).valueForProgress(time)
        return dataclasses.replace(panel, marks=[_part_way(mark, share) for mark in panel.marks])


def _part_way(mark: Mark, share: float) -> Mark:
    if not isinstance(mark, Dots) or mark.origin is None:
        return mark
    x, y = mark.origin + share * ([mark.x, mark.y] - mark.origin)
    return dataclasses.replace(mark, x=x, y=y)
