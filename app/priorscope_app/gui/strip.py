"""Under the panels while presenting: the scene's chosen readouts and sliders, in large type."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QAction, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from priorscope_app.gui.editors.large_slider import LARGE_TYPE, LargeSliderRow
from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.player import Player
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import configured
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.showing import shown_readouts, shown_sliders
from priorscope_app.scene.controls import Slider

# In units of the text's height.
_LINE, _GAP = 1.9, 2.0
_NARROWEST_SLIDER = 28


@guarded
class Readings(QWidget):
    """Names and values in lines. A value's place only ever widens, so that its neighbours hold still."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.shown: Sequence[tuple[str, str]] = []
        self._widths: dict[str, float] = {}
        self._places: list[QPointF] = []
        self.setAccessibleName("Readouts")
        self.setFixedHeight(0)

    def present(self, shown: Sequence[tuple[str, str]], look: Look) -> None:
        if (shown, look) != (self.shown, self._look):
            if look != self._look or set(dict(shown)) != set(self._widths):
                self._widths = {}
            self.shown, self._look = shown, look
            self.setAccessibleDescription("; ".join(map(" ".join, shown)))
            self._flow()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        em, left, line = self._look.em, 0.0, 0
        self._places = []
        for name, value in self.shown:
            width = self._advance(f"{name}: ", bold=False) + self._advance(value, bold=True)
            width = self._widths[name] = max(width, self._widths.get(name, 0))
            if left and left + width > self.width():
                left, line = 0, line + 1
            self._places.append(QPointF(left, (line + 0.72) * _LINE * em))
            left += width + _GAP * em
        self.setFixedHeight(round((line + 1) * _LINE * em) if self.shown else 0)
        self.update()

    def _advance(self, text: str, bold: bool) -> float:
        return QFontMetricsF(self._look.font(LARGE_TYPE, bold)).horizontalAdvance(text)

    def paintEvent(self, _: QPaintEvent) -> None:
        look = self._look
        with QPainter(self) as painter:
            painter.setPen(look.colour("ink"))
            for (name, value), at in zip(self.shown, self._places, strict=True):
                painter.setFont(look.font(LARGE_TYPE))
                painter.drawText(at, f"{name}: ")
                painter.setFont(look.font(LARGE_TYPE, bold=True))
                painter.drawText(at + QPointF(self._advance(f"{name}: ", bold=False), 0), value)


class Strip(QWidget):
    typing_ended = Signal()

    def __init__(self, session: Session, player: Player, look: Look) -> None:
        super().__init__()
        self._session, self._player, self._look = session, player, look
        self.rows: dict[str, LargeSliderRow] = {}
        self.readings = Readings(look)
        self._current = ""
        self._built_for: object = None
        self._sliders, self._buttons = QGridLayout(), QGridLayout()
        self._sliders.setHorizontalSpacing(24)
        self._sliders.setVerticalSpacing(0)
        self._buttons.setSpacing(0)
        row, column = QHBoxLayout(self), QVBoxLayout()
        row.setContentsMargins(16, 3, 8, 3)
        row.setSpacing(16)
        row.addLayout(column, 1)
        row.addLayout(self._buttons)
        column.setSpacing(0)
        column.addWidget(self.readings)
        column.addLayout(self._sliders)
        player.changed.connect(self._show_states)

    @property
    def current(self) -> LargeSliderRow | None:
        """The slider that the keys move."""
        return self.rows.get(self._current) or next(iter(self.rows.values()), None)

    def offer(self, actions: Sequence[QAction]) -> None:
        """For the pointer, since the menus are out of sight. Their tips teach the keys."""
        for index, action in enumerate(actions):
            button = configured(QToolButton(), objectName="small", focusPolicy=Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(action)
            self._buttons.addWidget(button, *divmod(index, len(actions) // 2))

    def refresh(self, look: Look) -> None:
        sliders, self._look = shown_sliders(self._session.scene), look
        most_columns = max(int(self.window().width() / look.em / _NARROWEST_SLIDER), 1)
        wanted = ([(each.key, each.label) for each in sliders], look, most_columns)
        if wanted != self._built_for:
            self._built_for = wanted
            self._rebuild(sliders, min(len(sliders), most_columns))
        for slider in sliders:
            self.rows[slider.key].refresh(slider)

    def present(self, picture: Picture) -> None:
        self.readings.present(shown_readouts(self._session.scene.view, picture), self._look)
        for key, row in self.rows.items():
            if key in picture.slider_marks:
                row.show_marks(picture.slider_marks[key])

    def choose(self, by: int) -> None:
        if row := self.current:
            keys = list(self.rows)
            self._make_current(keys[(keys.index(row.control.key) + by) % len(keys)])

    def nudge(self, by: int) -> None:
        if row := self.current:
            row.nudge(by)

    def sweep(self) -> None:
        if row := self.current:
            row.play.click()

    def start_typing(self) -> None:
        if row := self.current:
            row.start_typing()

    def _rebuild(self, sliders: Sequence[Slider], columns: int) -> None:
        for row in self.rows.values():
            self._sliders.removeWidget(row)
            row.hide()
            row.deleteLater()
        self.rows = {each.key: LargeSliderRow(each, self._session, self._look) for each in sliders}
        self._current = ""
        for column in range(max(columns, self._sliders.columnCount())):
            self._sliders.setColumnStretch(column, int(column < columns))
        for index, (key, row) in enumerate(self.rows.items()):
            row.play_requested.connect(self._player.toggle)
            row.track.sliderPressed.connect(lambda key=key: self._make_current(key))
            row.typing_ended.connect(self.typing_ended)
            self._sliders.addWidget(row, *divmod(index, columns))
        self._show_states()

    def _make_current(self, key: str) -> None:
        self._current = key
        self._show_states()

    def _show_states(self) -> None:
        playing = self._player.slider
        for key, row in self.rows.items():
            row.show_playing(playing is not None and playing.key == key)
            row.show_current(row is self.current and len(self.rows) > 1)
