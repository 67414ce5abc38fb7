"""The export dialog: options beside a live preview. It remembers the last choice."""

import dataclasses
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from priorscope import InputError
from priorscope.progress import Cancelled
from priorscope_app.export.files import FORMATS, export
from priorscope_app.export.options import POINTS_PER_MM, Options, Page
from priorscope_app.gui.dialogs.export_options import OptionsForm
from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.questions import ask_where
from priorscope_app.gui.tasks import Task
from priorscope_app.io.records import from_json, to_json
from priorscope_app.modes.registry import MODES
from priorscope_app.sampling.frame import Cache
from priorscope_app.scene.scene import Scene

_PREVIEW_DELAY_MS = 120


@guarded
class ExportDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        panels: tuple[str, ...],
        folder: Path,
        done: Callable[[Path], object],
    ) -> None:
        super().__init__(parent, "Export", done, "Export…")
        self._scene, self._settings, self._cache = scene, QSettings(), Cache()
        self._folder = Path(str(self._settings.value("export/folder", folder)))
        kind, unit = (str(self._settings.value(f"export/{key}", "")) for key in ("format", "unit"))
        self.fields = OptionsForm(scene, self._remembered(panels), kind, unit)
        self.fields.setFixedWidth(320)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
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
        self.resize(min(1150, parent.width()), min(680, parent.height()))

    def resizeEvent(self, _: object) -> None:
        self._delay.start()

    def done(self, result: int) -> None:
        self._delay.stop()
        super().done(result)

    def _remembered(self, panels: tuple[str, ...]) -> Options:
        options = Options()
        with suppress(ValueError):
            options = from_json(
                Options, json.loads(str(self._settings.value("export/options", "{}"))), "settings"
            )
        # The last choice of panels holds for as long as the window shows the same ones.
        is_same = self._settings.value("export/shown") == " ".join(self._scene.view.shown)
        kept = (
            options.panels if is_same and set(options.panels) <= set(MODES[self._scene.mode].panels) else ()
        )
        return dataclasses.replace(options, panels=panels or kept or self._scene.view.shown)

    def _options(self) -> Options:
        options = self.fields.options()
        if not options.panels:
            raise InputError("choose at least one panel")
        return options

    def _render(self) -> None:
        if self._rendering:
            self._delay.start()
            return
        try:
            page = Page(self._scene, self._options(), self._cache)
        except InputError as error:
            self._show_failure(str(error))
            return
        ratio = self.devicePixelRatioF()
        dpi = 72 * ratio * min(self.preview.width() / page.width, self.preview.height() / page.height)
        self._rendering = Task(
            self,
            "",
            partial(_preview, page, dpi),
            partial(self._show_preview, page, ratio),
            self._show_failure,
        )

    def _show_preview(self, page: Page, ratio: float, png: bytes) -> None:
        self._rendering = None
        picture = QPixmap()
        picture.loadFromData(png)
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        self.message.setText(
            f"{page.width / POINTS_PER_MM:.0f} × {page.height / POINTS_PER_MM:.0f} mm, "
            f"with {page.em:.1f} pt type"
        )

    def _show_failure(self, cause: str) -> None:
        self._rendering = None
        self.preview.clear()
        self.explain(cause)

    def work(self) -> Callable[[], Path]:
        options, kind, scene = self._options(), self.fields.kind.currentData(), self._scene
        name = options.panels[0] if len(options.panels) == 1 else "figure"
        path = ask_where(
            self, "Export", self._folder / f"{name}.{kind}", f"{FORMATS[kind]} (*.{kind})", "figure"
        )
        if path is None:
            raise Cancelled
        remembered = json.dumps(to_json(dataclasses.replace(options, with_data=False)))
        choices = {"options": remembered, "format": kind, "unit": self.fields.unit.currentData()}
        for key, value in (
            choices | {"folder": str(path.parent), "shown": " ".join(scene.view.shown)}
        ).items():
            self._settings.setValue(f"export/{key}", value)

        def write() -> Path:
            export(scene, path, options)
            return path

        return write


def _preview(page: Page, dpi: float) -> bytes:
    from priorscope_app.export.matplotlib_figure import render

    page.options = dataclasses.replace(page.options, dpi=min(max(dpi, 20), 1200))
    return render(page, page.panels(), "png")
