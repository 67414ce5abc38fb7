"""A few vectors of the plane, as arrows whose tips can be dragged."""

import cmath

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen

from priorscope_app.gui.editors.rows import Row
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.session import Session
from priorscope_app.marks.numerals import number
from priorscope_app.scene.controls import Vectors

_HEIGHT = 128
_MARGIN = 17
_GRAB = 14
_LABEL_GAP = 16
_STEPS_A_UNIT = 10


def _point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


@guarded
class VectorsRow(Row[Vectors]):
    """Places on the widget are complex numbers, in pixels."""

    def __init__(self, control: Vectors, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self._drag: tuple[int, int] | None = None
        """Which arrow, and the session's gesture."""
        self._fit()
        self.setFixedHeight(_HEIGHT)
        self.setMouseTracking(True)
        self.setAccessibleName(control.label)
        self.setToolTip(control.hint)

    def refresh(self, control: Vectors) -> None:
        if control.vectors != self.control.vectors:
            self.update()
        super().refresh(control)
        if self._drag is None:
            self._fit()

    def place(self, x: float, y: float) -> complex:
        return complex(self.width() / 2 + x * self._scale, _HEIGHT / 2 - y * self._scale)

    def tips(self) -> list[complex]:
        return [self.place(*each) for each in self.control.vectors]

    def labels(self) -> list[complex]:
        """Each lies beyond its tip, or as near there as keeps it off the handles and the other labels."""
        tips, placed = self.tips(), list[complex]()
        inside = QRectF(self.rect()).adjusted(8, 6, -8, -6)
        for tip in tips:
            outward = cmath.phase(tip - self.place(0, 0))
            around = [
                tip + cmath.rect(_LABEL_GAP, outward + turn) for turn in (0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4)
            ]

            def clearance(place: complex) -> float:
                nearest = min(abs(place - each) for each in (*tips, *placed))
                return min(nearest, _LABEL_GAP - 1) * inside.contains(_point(place))

            placed.append(max(around, key=clearance))
        return placed

    def paintEvent(self, _: QPaintEvent) -> None:
        look, origin, unit = self.look, self.place(0, 0), self._unit * self._scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.colour("rule"))
            painter.setBrush(look.colour("paper"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            painter.setPen(look.colour("guide"))
            painter.drawEllipse(_point(origin), unit, unit)
            for half in (self.width() / 2, 1j * _HEIGHT / 2):
                painter.drawLine(_point(origin - half), _point(origin + half))
            painter.setPen(look.colour("muted"))
            corner = self.rect().adjusted(6, 3, -6, -3)
            painter.drawText(corner, Qt.AlignmentFlag.AlignTop, self.control.label)
            radius = f"circle: {number(self._unit, 1)}"
            painter.drawText(corner, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, radius)
            painter.setPen(QPen(look.colour("estimate"), 2))
            for tip in self.tips():
                painter.drawLine(_point(origin), _point(tip))
            for tip, label, name in zip(self.tips(), self.labels(), self.control.names, strict=False):
                painter.drawEllipse(_point(tip), 4, 4)
                box = QRectF(label.real - 12, label.imag - 10, 24, 20)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._grabbed(event)) is not None:
            self._drag = index, self.session.begin_gesture()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            is_on_tip = self._grabbed(event) is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_on_tip else Qt.CursorShape.ArrowCursor)
            return
        (index, gesture), at = self._drag, event.position()
        kept = np.clip([at.x(), at.y()], 5, [self.width() - 5, _HEIGHT - 5])
        # Tips snap to a lattice, so that exact zeros and ones are easy to hit.
        step = self._unit / _STEPS_A_UNIT
        counts = np.round((kept - [self.width() / 2, _HEIGHT / 2]) * [1, -1] / self._scale / step)
        to = [float(f"{count * step:.6g}") + 0.0 for count in counts]
        self.session.edit(
            f"Move {self.control.names[index]}",
            lambda scene: self.control.apply(scene, (index,), to),
            gesture=gesture,
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            (_, gesture), self._drag = self._drag, None
            self.session.end_gesture(gesture)

    def _grabbed(self, event: QMouseEvent) -> int | None:
        distances = np.abs(np.array(self.tips()) - complex(event.position().x(), event.position().y()))
        return int(distances.argmin()) if distances.min() <= _GRAB else None

    def _fit(self) -> None:
        """The scale holds still during a drag."""
        longest = float(np.abs(self.control.vectors).max()) or 1.0
        self._unit: float = 10.0 ** np.floor(np.log10(3 * longest))
        self._scale: float = (_HEIGHT / 2 - _MARGIN) / max(longest, 1.2 * self._unit)
        self.update()
