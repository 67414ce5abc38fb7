"""Sweeps one slider back and forth, as fast as frames can follow."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from priorscope_app.gui.frames import Frames
from priorscope_app.gui.session import Session
from priorscope_app.marks.marks import Picture
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.scene import Scene

_SECONDS_A_PASS = 6.0
_FRAME_MS = 16


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, frames: Frames) -> None:
        super().__init__(session)
        self._session, self._frames = session, frames
        self.slider: Slider | None = None
        self._started = 0.0
        self._once_in: float | None = None
        self._gesture: int | None = None
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._advance)
        self._awaited: tuple[Scene, Slider, float] | None = None
        frames.ready.connect(self._run_if_complete)

    def toggle(self, slider: Slider) -> None:
        was_playing = self.slider is not None and self.slider.key == slider.key
        self.stop()
        if not was_playing:
            self.slider, self._once_in = slider, None
            self._started = time.monotonic() - _SECONDS_A_PASS * slider.fraction(slider.value)
            self._gesture = self._session.begin_gesture()
            self._frames.is_playing = True
            self._timer.start()
            self.changed.emit()

    def run_once(self, slider: Slider, seconds: float) -> None:
        """From the slider's start to its end, where it stays."""
        self.stop()
        self.toggle(slider)
        self._started, self._once_in = time.monotonic(), seconds

    def run_when_complete(self, slider: Slider, seconds: float) -> None:
        """Once, when the present scene's slow results have come, unless it has been edited by then."""
        self._awaited = self._session.scene, slider, seconds

    def _run_if_complete(self, picture: Picture) -> None:
        if self._awaited and picture.is_complete and self._frames.scene is self._session.scene:
            (scene, slider, seconds), self._awaited = self._awaited, None
            if scene is self._session.scene and not self._session.is_dragging:
                self.run_once(slider, seconds)

    def stop(self) -> None:
        if self.slider:
            self._timer.stop()
            self.slider, self._frames.is_playing = None, False
            self._session.end_gesture(self._gesture)
            self.changed.emit()

    def _advance(self) -> None:
        session, slider = self._session, self.slider
        # Anything else that the user does takes over.
        if slider is None or session.gesture != self._gesture:
            self.stop()
        elif self._frames.is_current:
            passes = (time.monotonic() - self._started) / (self._once_in or _SECONDS_A_PASS)
            is_over = self._once_in is not None and passes >= 1
            value = slider.at(1 if is_over else 1 - abs(passes % 2 - 1))
            session.edit(
                f"Sweep {slider.label}", lambda scene: slider.apply(scene, value), gesture=self._gesture
            )
            if is_over:
                self.stop()
