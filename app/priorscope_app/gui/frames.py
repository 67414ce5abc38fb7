"""Keeps the picture in step with the scene: a quick frame at once, and a full one at rest."""

import gc
from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from priorscope.arrays import Interval
from priorscope_app.gui.session import Session
from priorscope_app.gui.worker import Worker
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.registry import MODES
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.scene import Scene

_REST_MS = 110
_LATE_MS = 800
_COLLECT_AFTER = 20_000


class Frames(QObject):
    ready = Signal(object, bool)
    """A Picture, and whether it is the full one."""
    failed = Signal(str)
    late = Signal()
    """The picture has been behind the scene for a while."""

    def __init__(self, session: Session, plot_size: Callable[[], tuple[tuple[float, float], float]]) -> None:
        super().__init__(session)
        self.picture: Picture | None = None
        self.scene: Scene | None = None
        """The scene that the picture shows."""
        self.ranges: Mapping[str, Interval] = {}
        self.is_settled = False
        self.is_current = False
        """Whether the latest request has been answered, at any effort."""
        self.is_playing = False
        self._session, self._plot_size = session, plot_size
        self._latest: Request | None = None
        self._refitting = False
        self.worker = Worker(self)
        self.worker.finished.connect(self._receive)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(lambda: self._request(Effort.FULL))
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_MS)
        self._lateness.timeout.connect(self.late)
        session.changed.connect(self._follow)
        session.refit.connect(self._forget_ranges)

    def refresh(self) -> None:
        self._request(MODES[self._session.scene.mode].sweep_effort if self.is_playing else Effort.LIVE)

    def scene_as_shown(self) -> Scene:
        """With the fitted ranges written in, so that it looks the same elsewhere."""
        scene = self._session.scene
        fitted = self.ranges if self.scene and self.scene.mode == scene.mode else {}
        return scene.with_ranges({**fitted, **scene.view.ranges})

    def stop(self) -> None:
        self._rest.stop()
        self._lateness.stop()
        self.worker.stop()

    def _follow(self) -> None:
        """Turning a surface needs no new frame, and does not disturb one that is under way."""
        session, latest = self._session, self._latest
        if (
            latest
            and self.picture
            and any(panel.surface for panel in self.picture.panels)
            and self._is_present(latest.scene)
            and not self._refitting
            and (session.is_dragging or not latest.holding)
        ):
            self._show(self.is_current and latest.at_rest and not session.is_dragging)
        else:
            self.refresh()

    def _is_present(self, scene: Scene) -> bool:
        """Whether it is the session's scene, but for the viewpoint."""
        return scene.with_view(viewpoint=self._session.scene.view.viewpoint) == self._session.scene

    def _show(self, at_rest: bool) -> None:
        assert self.picture and self.scene
        if self._is_present(self.scene):
            self.scene = self._session.scene
            self.picture = self.picture.seen_from(self.scene.view.viewpoint)
        self.ready.emit(self.picture, at_rest)

    def _forget_ranges(self) -> None:
        self._refitting = True

    def _request(self, effort: Effort) -> None:
        self._rest.stop()
        session = self._session
        previous = (
            {} if self._refitting or (self.scene and self.scene.mode != session.scene.mode) else self.ranges
        )
        self.is_settled = self.is_current = False
        labels = self.picture.labels if self.picture and previous else {}
        self._latest = Request(
            session.scene,
            *self._plot_size(),
            effort,
            previous,
            session.is_dragging,
            session.ink,
            labels=labels,
            is_first=self.picture is None,
        )
        self.worker.submit(self._latest)
        self._mind_lateness()

    def _mind_lateness(self) -> None:
        if self.is_current or self.scene is None or self.scene is self._session.scene:
            self._lateness.stop()
        elif not self._lateness.isActive():
            self._lateness.start()

    def _receive(self, request: Request, result: Picture | Exception) -> None:
        is_latest = request is self._latest
        if isinstance(result, Picture):
            self.picture, self.scene, self.ranges = result, request.scene, result.ranges
            self._lateness.stop()
            self._refitting &= bool(request.previous) or not is_latest
            self._show(request.at_rest)
        elif is_latest:
            self.failed.emit(str(result))
        if is_latest:
            self.is_settled = not isinstance(result, Picture) or (request.at_rest and result.is_complete)
            self.is_current = True
            if request.at_rest and not (self.is_settled or self.is_playing):
                self._request(Effort.COMPLETE)
            elif not self.is_settled:
                self._rest.start()
        self._mind_lateness()
        if self.is_settled or gc.get_count()[0] > _COLLECT_AFTER:
            gc.collect(2 if gc.get_count()[2] > 20 else 1)
