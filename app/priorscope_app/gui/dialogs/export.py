"""The export dialog: a figure's settings beside a live preview."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from priorscope import InputError
from priorscope.progress import Cancelled
from priorscope_app.export.files import FORMATS, export
from priorscope_app.export.page import POINTS_PER_MM, TEX_POINT, Page
from priorscope_app.gui.dialogs.export_tabs.fields import ExportFields
from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.questions import ask_where
from priorscope_app.gui.tasks import Task
from priorscope_app.io.records import from_json, to_json
from priorscope_app.marks.marks import Panel
from priorscope_app.modes.registry import MODES
from priorscope_app.sampling.frame import Cache
from priorscope_app.scene.figure import FigureSettings, look_of
from priorscope_app.scene.scene import Scene

_PREVIEW_DELAY_MS = 120


class Exported(NamedTuple):
    path: Path
    settings: FigureSettings


class _Preview(NamedTuple):
    page: Page
    panels: Sequence[Panel]
    image: QImage


@guarded
class ExportDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        panels: tuple[str, ...],
        folder: Path,
        done: Callable[[Exported], object],
    ) -> None:
        super().__init__(parent, "Export", done, "Export…")
        self._scene, self._stored, self._cache = scene, QSettings(), Cache()
        self._folder = Path(str(self._stored.value("export/folder", folder)))
        kind, unit = (str(self._stored.value(f"export/{key}", "")) for key in ("format", "unit"))
        self.fields = ExportFields(scene, self._remembered(panels), kind, unit)
        self.fields.setFixedWidth(370)
        self.preview = QLabel("Drawing the preview…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        row = QHBoxLayout()
        row.addWidget(self.fields)
        row.addWidget(self.preview, 1)
        self.column.insertLayout(0, row, 1)
        self._rendering: Task | None = None
        self._delay = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._delay.timeout.connect(self._render)
        self.fields.changed.connect(self._delay.start)
        self.resize(min(1200, parent.width()), min(680, parent.height()))

    @property
    def is_previewed(self) -> bool:
        """Whether the preview, or the reason that there is none, is of the fields as they stand."""
        return not (self._delay.isActive() or self._rendering)

    def resizeEvent(self, _: object) -> None:
        self._delay.start()

    def done(self, result: int) -> None:
        self._delay.stop()
        super().done(result)

    def _remembered(self, panels: tuple[str, ...]) -> FigureSettings:
        """The scene's own settings. One that has none takes the look of the last export."""
        view, settings = self._scene.view, self._scene.view.figure
        if settings == FigureSettings():
            with suppress(ValueError):
                stored = json.loads(str(self._stored.value("export/look", "{}")))
                settings = from_json(FigureSettings, stored, "settings")
        kept = tuple(each for each in settings.panels if each in MODES[self._scene.mode].panels)
        return dataclasses.replace(settings, panels=panels or (not view.maximised and kept) or view.shown)

    def _render(self) -> None:
        if self._rendering:
            self._delay.start()
            return
        try:
            settings = self.fields.settings()
        except InputError as error:
            self._show_failure(str(error))
            return
        self.fields.name_preset(settings)
        room = self.preview.size() * self.devicePixelRatioF()
        work = partial(_preview, self._scene, settings, self._cache, room.width(), room.height())
        self._rendering = Task(self, "", work, self._show_preview, self._show_failure)

    def _show_preview(self, preview: _Preview) -> None:
        self._rendering, page = None, preview.page
        preview.image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(preview.image))
        self.preview.setEnabled(True)
        self.fields.show_figure(page, preview.panels)
        self.message.setText(
            f"{page.width / POINTS_PER_MM:.0f} × {page.height / POINTS_PER_MM:.0f} mm, "
            f"with {page.em / TEX_POINT:.1f} pt type"
        )

    def _show_failure(self, cause: str) -> None:
        """The last picture stays, greyed, so that it does not flash while a number is typed."""
        self._rendering = None
        self.preview.setEnabled(False)
        if self.preview.text():
            self.preview.clear()
        self.explain(cause)

    def work(self) -> Callable[[], Exported]:
        settings, kind, scene = self.fields.settings(), self.fields.kind.currentData(), self._scene
        name = settings.panels[0] if len(settings.panels) == 1 else "figure"
        path = ask_where(
            self, "Export", self._folder / f"{name}.{kind}", f"{FORMATS[kind]} (*.{kind})", "figure"
        )
        if path is None:
            raise Cancelled
        look = json.dumps(to_json(FigureSettings(**look_of(settings), tex=settings.tex)))
        unit = self.fields.paper.unit.currentData()
        for key, value in {"look": look, "format": kind, "unit": unit, "folder": str(path.parent)}.items():
            self._stored.setValue(f"export/{key}", value)

        def write() -> Exported:
            export(scene, path, settings)
            return Exported(path, settings)

        return write


def _preview(scene: Scene, settings: FigureSettings, cache: Cache, width: int, height: int) -> _Preview:
    from priorscope_app.export.matplotlib_figure import rasterised

    page = Page(scene, dataclasses.replace(settings, dpi=200), cache)
    panels = page.panels()
    pixels = rasterised(page, panels, max(72 * min(width / page.width, height / page.height), 20))
    return _Preview(
        page, panels, QImage(pixels.tobytes(), *pixels.size, QImage.Format.Format_RGBA8888).copy()
    )
