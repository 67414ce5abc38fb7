"""Thumbnails of the priors on offer."""

from functools import lru_cache, partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton

from priorscope_app.gui.editors.rows import Row
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.painter import MarkPainter
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import configured
from priorscope_app.io.gallery import Entry, chosen, gallery
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.controls import Gallery

_COLUMNS = 5
_SIZE = QSize(42, 32)


class GalleryRow(Row[Gallery]):
    def __init__(self, control: Gallery, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 4)
        grid.setSpacing(2)
        self.buttons: dict[str, QToolButton] = {}
        for index, entry in enumerate(gallery(control.label)):
            button = configured(
                QToolButton(), objectName="thumbnail", toolTip=entry.title, accessibleName=entry.title
            )
            button.setIcon(_thumbnail(control.label, index, Look(look.theme, 7)))
            button.setIconSize(_SIZE)
            button.setFixedSize(_SIZE + QSize(5, 6))
            button.clicked.connect(partial(self._choose, entry))
            grid.addWidget(button, *divmod(index, _COLUMNS))
            self.buttons[entry.name] = button

    def _choose(self, entry: Entry) -> None:
        self.session.edit(f"Choose {entry.title}", lambda scene: chosen(scene, entry), refit=True)


@lru_cache(maxsize=128)
def _thumbnail(mode: str, index: int, look: Look) -> QIcon:
    picture = QPixmap(_SIZE * 2)
    picture.setDevicePixelRatio(2)
    picture.fill(look.colour("paper"))
    if thumbnail := MODES[mode].thumbnail:
        with QPainter(picture) as painter:
            area = QRectF(1, 2, _SIZE.width() - 2, _SIZE.height() - 4)
            MarkPainter(painter, area, thumbnail(gallery(mode)[index].scene), look).paint()
    return QIcon(picture)
