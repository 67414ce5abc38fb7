"""A slider with a typed field, and named marks along it."""

import dataclasses
import math
from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QToolButton

from priorscope_app.gui.editors.rows import Row
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import configured, plain_label
from priorscope_app.io.numerals import typed_number
from priorscope_app.modes.registry import varied
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.scene import Scene

_STEPS = 1000
_HANDLE = 14
_OUT_OF_REACH = {0: " = 0", math.inf: " = ∞"}


@guarded
class Track(QSlider):
    def __init__(self, look: Look) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, maximum=_STEPS, singleStep=10, pageStep=100)
        self._look = look
        self._marks: Mapping[str, float] = {}
        self.setFixedHeight(_HANDLE + 4)

    def set_marks(self, fractions: Mapping[str, float]) -> None:
        self.setFixedHeight(_HANDLE + 4 + 2 * self.fontMetrics().height() - 4)
        if fractions != self._marks:
            self._marks = fractions
            self.update()

    def x_of(self, fraction: float) -> float:
        return _HANDLE / 2 + fraction * (self.width() - _HANDLE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere takes the handle there, where Qt would step towards it."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self.x_of(self.value() / self.maximum())) > _HANDLE / 2:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(
                round(self.maximum() * (event.position().x() - _HANDLE / 2) / (self.width() - _HANDLE))
            )

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Shift takes fine steps."""
        by = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()), 0)
        if by and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.setValue(self.value() + 3 * by)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the sidebar must not change the scene."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            middle, lowest = self.height() / 2, self.height() - painter.fontMetrics().descent()
            for index, (name, fraction) in enumerate(self._marks.items()):
                x = self.x_of(min(max(fraction, 0), 1))
                colour = self._look.colour("failure" if name.startswith("σ*") else "ink")
                text = f"‹ {name}" if fraction < 0 else f"{name} ›" if fraction > 1 else name
                if 0 <= fraction <= 1:
                    painter.fillRect(QRectF(x - 1, middle - 8, 2, 16), colour)
                width = painter.fontMetrics().horizontalAdvance(text)
                left = min(max(x - width / 2, 0), self.width() - width)
                painter.setPen(colour)
                painter.drawText(QPointF(left, middle - 11 if index % 2 else lowest), text)
        super().paintEvent(event)


class SliderRow(Row[Slider]):
    play_requested = Signal(object)

    def __init__(self, control: Slider, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.track = Track(look)
        self.field = configured(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight), objectName="number")
        self.field.setFixedWidth(70)
        name = f"Sweep {control.label}"
        self.play = configured(
            QToolButton(), objectName="small", toolTip=name, accessibleName=name, iconSize=QSize(12, 12)
        )
        self.play.clicked.connect(lambda: self.play_requested.emit(self.control))
        self.show_playing(False)
        name = f"Vary {control.label}: draw a family of curves"
        self.vary = configured(
            QToolButton(), objectName="small", toolTip=name, accessibleName=name, iconSize=QSize(12, 12)
        )
        self.vary.setIcon(look.icon("stack"))
        self.vary.clicked.connect(self._vary)
        self.label = plain_label(control.label)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(1)
        self.grid.addWidget(self.label, 0, 0)
        for column, widget in enumerate((self.vary, self.play, self.field), 2):
            self.grid.addWidget(widget, 0, column)
        if not control.can_vary:
            self.vary.setEnabled(False)
            self.vary.hide()
        if control.is_compact:
            self.grid.setColumnMinimumWidth(0, 26)
            self.grid.setHorizontalSpacing(3)
            self.vary.hide()
            self.grid.addWidget(self.track, 0, 1)
        else:
            self.grid.addWidget(self.track, 1, 0, 1, 5)
        self.grid.setColumnStretch(int(control.is_compact), 1)
        if control.scale == "whole":
            self.track.setSingleStep(round(_STEPS / (control.span[1] - control.span[0])))
        for part in (self.track, self.field):
            part.setAccessibleName(control.label)
        self.setToolTip(control.hint)
        self._gesture: int | None = None
        self.track.sliderPressed.connect(self._grabbed)
        self.track.sliderReleased.connect(self._released)
        self.track.valueChanged.connect(self._slid)
        self.field.editingFinished.connect(self._typed)
        self.refresh(control)

    def show_playing(self, playing: bool) -> None:
        self.play.setIcon(self.look.icon("pause" if playing else "play"))

    def refresh(self, control: Slider) -> None:
        if control.follows:
            control = dataclasses.replace(control, value=self.control.value)
        # The span may follow the scene, but not while the handle is held.
        if not self.track.isSliderDown():
            self.control = control
            if (step := round(_STEPS * control.fraction(control.value))) != self.track.value():
                self.track.blockSignals(True)
                self.track.setValue(step)
                self.track.blockSignals(False)
        text = f"{control.value:.{control.digits}g}"
        if text != self.field.text() and not self.field.isModified():
            self.field.setText(text)
            self.field.setCursorPosition(0)

    def show_marks(self, marks: Mapping[str, float]) -> None:
        if self.control.follows in marks:
            self.control = dataclasses.replace(self.control, value=marks[self.control.follows or ""])
            self.refresh(self.control)
        self.track.set_marks(
            {
                name + _OUT_OF_REACH.get(value, ""): self.control.fraction(value)
                for name, value in marks.items()
            }
        )

    def _vary(self) -> None:
        """Starts a family about the present value, or ends this slider's."""
        slider, family = self.control, self.session.scene.view.family
        values = [] if family and family.slider == slider.key else slider.neighbourhood()
        self.session.edit(f"Vary {slider.label}", lambda scene: varied(scene, slider.key, values))

    def _grabbed(self) -> None:
        self._gesture = self.session.begin_gesture()

    def _released(self) -> None:
        gesture, self._gesture = self._gesture, None
        self.session.end_gesture(gesture)

    def _slid(self, step: int) -> None:
        control = self.control
        self.session.edit(
            control.label,
            lambda scene: control.apply(scene, control.at(step / _STEPS)),
            gesture=self._gesture,
        )

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        self.field.setModified(False)

        def change(scene: Scene) -> Scene:
            return self.control.apply(scene, typed_number(self.field.text()))

        self.session.edit(self.control.label, change)
        self.refresh(self.control)
