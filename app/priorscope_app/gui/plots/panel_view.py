"""A plot that answers the pointer: tools, the probe, handles, zoom and pan."""

import dataclasses
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from priorscope import InputError
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.guard import guarded, reporting_errors
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.cursors import cursor
from priorscope_app.gui.plots.plot import Plot
from priorscope_app.gui.plots.scrolling import Scrolling, Slide, Zoom
from priorscope_app.gui.session import Session
from priorscope_app.modes.registry import MODES
from priorscope_app.scene import navigation, surfaces
from priorscope_app.scene.gesture import GRAB_PIXELS, Gesture, Handle, Pointer, Stage, Toolbox, nearest
from priorscope_app.scene.inking import inking

_CLICK_PIXELS = 4


class Workbench(NamedTuple):
    session: Session
    frames: Frames
    toolbox: Callable[[], Toolbox]
    scrolling: Scrolling


class _Drag(NamedTuple):
    gesture: Gesture
    pointer_at: Callable[[QPointF], Pointer]
    button: Qt.MouseButton
    number: int
    click: QPointF | None = None
    """Where a turn began, until the pointer has clearly left that place."""


def _shares(area: QRectF, at: QPointF) -> Pointer:
    return Pointer((at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height())


@guarded
class PanelView(Plot):
    menu_requested = Signal(QPoint)
    maximise_requested = Signal()
    hovered = Signal(bool)
    carried = Signal(QPoint, bool)
    """Its title is dragged: where to on the screen, and whether it is let go there."""

    def __init__(self, bench: Workbench, look: Look) -> None:
        super().__init__(look)
        self._bench = bench
        self._drag: _Drag | None = None
        self._is_carried = False
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def stage(self) -> Stage | None:
        """None while the picture is of a scene that the pointer can no longer edit."""
        panel, frames, scene = self.panel, self._bench.frames, self._bench.session.scene
        if panel is None or panel.is_missing or frames.scene is None or frames.scene.mode != scene.mode:
            return None
        pixel = (panel.x.size / self.area.width(), panel.y.size / self.area.height())
        # A stroke rescales some ranges, and the next stroke can start before that frame arrives.
        ranges = {
            panel.x.name: panel.x.span,
            panel.y.name: panel.y.span,
            **frames.ranges,
            **scene.view.ranges,
        }
        return Stage(scene, panel.key, (panel.x.name, panel.y.name), ranges, pixel, self._bench.toolbox())

    def zoom(
        self, factors: tuple[float, float], about: QPointF | None = None, gesture: int | None = None
    ) -> None:
        if self.panel and (surface := self.panel.surface):
            axis, factor = surface.height, factors[0] if factors[1] == 1 else factors[1]
            scaled = partial(surfaces.with_height_scaled, axis=axis.name, shown=axis.span, factor=factor)
            self._bench.session.edit("Zoom", scaled, gesture=gesture)
        elif stage := self.stage():
            at = self._mapping(stage)(about or self.area.center())
            self._bench.session.edit("Zoom", lambda _: navigation.zoomed(stage, at, factors), gesture=gesture)

    def nudge(self, across: float, up: float) -> None:
        """Pan, or turn a surface, by shares of the plot."""
        pixels = QPointF(across * self.area.width(), -up * self.area.height())
        self._slide(pixels / 2 if self.projection else -pixels)

    def _slide(self, pixels: QPointF, gesture: int | None = None) -> None:
        """As a drag by so many pixels would pan or turn."""
        edit = partial(self._bench.session.edit, gesture=gesture)
        if self.projection:
            across, up = pixels.x() / self.area.width(), -pixels.y() / self.area.height()
            edit("Turn", partial(surfaces.turned, across=across, up=up))
        elif stage := self.stage():
            pointer_at, centre = self._mapping(stage), self.area.center()
            edit("Pan", lambda _: navigation.pan(stage, pointer_at(centre)).move(pointer_at(centre + pixels)))

    def _mapping(self, stage: Stage) -> Callable[[QPointF], Pointer]:
        """Fixed for the whole of a drag, whatever happens to the ranges meanwhile."""
        assert self.panel
        area = QRectF(self.area)
        if projection := self.projection:
            return lambda at: Pointer(*projection.point_at(*_shares(area, at)))
        x, y = (axis._replace(span=stage.ranges[axis.name]) for axis in (self.panel.x, self.panel.y))
        return lambda at: Pointer(x.at(_shares(area, at).x), y.at(_shares(area, at).y))

    def _handle_at(self, stage: Stage, position: QPointF) -> Handle | None:
        if stage.toolbox.inks or (stage.panel == "prior" and stage.toolbox.tool in ("erase", "smooth")):
            return None
        handles = MODES[stage.scene.mode].handles(stage.scene, stage.panel, stage.ranges)
        if not self.projection:
            return nearest(handles, stage, self._mapping(stage)(position))
        # On a surface the nearest is found on the screen, since the ground there is foreshortened.
        shown = {
            each._replace(at=Pointer(*self.to_pixel(*each.at).toTuple())): each
            for each in (*self._probe_handles(stage), *handles)
        }
        found = nearest(list(shown), dataclasses.replace(stage, pixel=(1, 1)), Pointer(*position.toTuple()))
        return found and shown[found]

    def _probe_handles(self, stage: Stage) -> Iterator[Handle]:
        """A drag on a map moves the probe. On a surface it turns, so there the probe is a handle."""
        assert self.panel
        if stage.panel != "prior" and (probe := self.panel.probe):
            at = Pointer(*probe)
            if gesture := MODES[stage.scene.mode].begin(stage, at):
                yield Handle(at, lambda _: gesture)

    def _is_on_plot(self, at: QPointF) -> bool:
        reach = self.look.em * 0.7
        return self.area.adjusted(-reach, -reach / 2, reach, reach).contains(at)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(True)
        stage, session = self.stage(), self._bench.session
        if stage is None or (self._drag and self._drag.button != event.button()):
            return
        pointer_at, button = self._mapping(stage), event.button()
        handle = self._handle_at(stage, event.position())
        if button == Qt.MouseButton.RightButton:
            if handle and (removed := handle.removed):
                session.edit("Delete", lambda _: removed(stage))
            else:
                self.menu_requested.emit(event.globalPosition().toPoint())
            return
        if self.projection and not (handle or stage.toolbox.inks):
            pointer_at = partial(_shares, QRectF(self.area))
            turning = surfaces.turning(stage.scene, pointer_at(event.position()))
            self._drag = _Drag(turning, pointer_at, button, session.begin_gesture(), event.position())
            return
        try:
            gesture = self._gesture_for(event, stage, pointer_at(event.position()), handle)
        except InputError as error:
            session.noticed.emit("Nothing was changed", str(error))
            return
        if gesture:
            self._drag = _Drag(gesture, pointer_at, button, session.begin_gesture())
            if not handle and gesture.label != "Pan":
                self._follow(event.position())
        self._is_carried = gesture is None

    def _gesture_for(
        self, event: QMouseEvent, stage: Stage, at: Pointer, handle: Handle | None
    ) -> Gesture | None:
        if (
            event.button() == Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            return navigation.pan(stage, at)
        if not self._is_on_plot(event.position()):
            return navigation.pan(stage, at) if event.position().y() > self.area.top() else None
        if stage.toolbox.inks:
            return inking(stage)
        return (
            handle.grab(stage)
            if handle
            else MODES[stage.scene.mode].begin(stage, at) or navigation.pan(stage, at)
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._follow(event.position())
        elif self._is_carried and event.buttons():
            self.carried.emit(event.globalPosition().toPoint(), False)
        elif self.panel:
            self.show_cursor(event.position())
            self.setToolTip("" if self._is_on_plot(event.position()) else self.panel.hint)

    def show_cursor(self, at: QPointF) -> None:
        if stage := self.stage():
            on_plot = self._is_on_plot(at)
            on_handle = on_plot and self._handle_at(stage, at) is not None
            self.viewport().setCursor(cursor(stage, self.look, on_plot, on_handle, bool(self.projection)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_carried:
            self._is_carried = False
            self.carried.emit(event.globalPosition().toPoint(), True)
        if self._drag and event.button() == self._drag.button:
            drag, self._drag = self._drag, None
            self._bench.session.end_gesture(drag.number)
            if drag.gesture.notice:
                self._bench.session.noticed.emit(*drag.gesture.notice)
            if drag.click is not None:
                self._place_probe(drag.click)

    def _place_probe(self, position: QPointF) -> None:
        """Where a click has hit the surface."""
        if (stage := self.stage()) and (probe := next(self._probe_handles(stage), None)):
            at, gesture = self._mapping(stage)(position), probe.grab(stage)
            if (self.to_pixel(*at) - position).manhattanLength() <= GRAB_PIXELS:
                self._bench.session.edit(gesture.label, lambda _: gesture.move(at))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < self.area.top():
            self.maximise_requested.emit()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        scrolling = self._bench.scrolling
        match None if scrolling.must_wait else scrolling.read(event):
            case Slide(pixels):
                self._slide(pixels, scrolling.gesture())
            case Zoom(factor):
                self._zoom_at(event.position(), factor, event.modifiers())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().event(event))
        is_pinch = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture and event.value() != 0
        with reporting_errors():
            if is_pinch and not self._bench.scrolling.must_wait:
                # Qt leaves a gesture's own position in the coordinates of the window.
                at = self.mapFromGlobal(event.globalPosition())
                self._zoom_at(at, math.exp(-event.value()), event.modifiers())
        event.accept()
        return True

    def _zoom_at(self, at: QPointF, factor: float, keys: Qt.KeyboardModifier) -> None:
        """Over an axis, that axis alone."""
        only_across = at.y() > self.area.bottom() or keys & Qt.KeyboardModifier.ShiftModifier
        only_up = at.x() < self.area.left() or keys & Qt.KeyboardModifier.AltModifier
        self.zoom(
            (1 if only_up else factor, 1 if only_across else factor), at, self._bench.scrolling.gesture()
        )

    def enterEvent(self, _: QEvent) -> None:
        self.hovered.emit(True)

    def leaveEvent(self, _: QEvent) -> None:
        self.hovered.emit(False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.hovered.emit(True)

    def keyPressEvent(self, event: QEvent) -> None:
        event.ignore()

    def _follow(self, position: QPointF) -> None:
        if drag := self._drag:
            if drag.click is not None and (position - drag.click).manhattanLength() < _CLICK_PIXELS:
                return
            self._drag = drag._replace(click=None)
            to = drag.pointer_at(position)
            self._bench.session.edit(drag.gesture.label, lambda _: drag.gesture.move(to), gesture=drag.number)
