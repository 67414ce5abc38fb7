"""Thumbnails of the priors on offer."""

from functools import lru_cache, partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QToolButton, QVBoxLayout

from priorscope_app.gui.editors.rows import Row
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.painter import MarkPainter
from priorscope_app.gui.plots.text import text_width
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import configured, plain_label
from priorscope_app.io.gallery import Entry, chosen, gallery
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.controls import Gallery

_COLUMNS = 4
_SIZE = QSize(54, 26)
_NAME_PIXELS = 10


class GalleryRow(Row[Gallery]):
    def __init__(self, control: Gallery, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 4)
        grid.setHorizontalSpacing(0)
        grid.setVerticalSpacing(3)
        self.buttons: dict[str, QToolButton] = {}
        for index, entry in enumerate(gallery(control.label)):
            button = configured(
                QToolButton(), objectName="thumbnail", toolTip=entry.title, accessibleName=entry.title
            )
            button.setIcon(_thumbnail(control.label, index, Look(look.theme, 7)))
            button.setIconSize(_SIZE)
            button.setFixedSize(_SIZE + QSize(5, 6))
            button.clicked.connect(partial(self._choose, entry))
            cell = QVBoxLayout()
            cell.setSpacing(0)
            cell.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)
            cell.addWidget(_name(entry.title, look), 1)
            grid.addLayout(cell, *divmod(index, _COLUMNS))
            self.buttons[entry.name] = button

    def _choose(self, entry: Entry) -> None:
        self.session.edit(
            f"Choose {entry.title}", lambda scene: chosen(scene, entry), refit=True, replaces=True
        )


def _name(title: str, look: Look) -> QLabel:
    """In smaller type if one of its words is wider than the thumbnail."""
    look = Look(look.theme, _NAME_PIXELS)
    widest = max(text_width(word, look, 1) for word in title.replace("-", " ").split())
    name = configured(plain_label(title, "note"), wordWrap=True)
    name.setFont(look.font(1 if widest <= _SIZE.width() + 7 else 0.9))
    name.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
    return name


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
