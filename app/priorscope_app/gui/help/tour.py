"""The introduction: a card that points at one part of the window after another, all of which stay live."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QWidget

from priorscope_app.gui.help.card import Card
from priorscope_app.gui.look import Look
from priorscope_app.gui.widgets import outline
from priorscope_app.modes.primer import Stop


class Tour:
    def __init__(
        self, window: QWidget, find: Callable[[Stop], QWidget | None], look: Callable[[], Look]
    ) -> None:
        self._window, self._find, self._look = window, find, look
        self._stops: Sequence[Stop] = ()
        self._index = 0
        self.outline, self.card = outline(window), Card(window)
        self.skip = self.card.add_button("Skip", self.end)
        self.back = self.card.add_button("Back", partial(self._turn, -1))
        self.next = self.card.add_button("Next", partial(self._turn, 1))
        self.skip.setFlat(True)

    @property
    def stop(self) -> Stop | None:
        return self._stops[self._index] if self._stops else None

    def start(self, stops: Sequence[Stop]) -> None:
        self._stops, self._index = stops, 0
        self._turn(0)

    def end(self) -> None:
        self._stops = ()
        if self.card.isAncestorOf(self._window.focusWidget()):
            self._window.setFocus()  # or it would pass to the toolbar
        self.card.hide()
        self.outline.hide()

    def follow(self) -> None:
        """Keeps the card beside its part, wherever that has gone."""
        if not (stop := self.stop):
            return
        room, part = self._window.rect(), self._find(stop)
        target = (
            QRect(part.mapTo(self._window, QPoint()), part.size())
            if part
            else QRect(room.center(), room.center())
        )
        if stop.place == "control":
            target.adjust(-6, -4, 6, 4)
        self.outline.setGeometry(target)
        self.outline.setVisible(part is not None)
        self.outline.raise_()
        self.card.write(stop.title, stop.text, self._look())
        self.card.stand_beside(target, room)

    def _turn(self, by: int) -> None:
        self._index += by
        if self._index == len(self._stops):
            self.end()
            return
        is_last = self._index == len(self._stops) - 1
        self.card.footnote.setText(f"{self._index + 1} of {len(self._stops)}")
        self.next.setText("Done" if is_last else "Next")
        self.skip.setVisible(not is_last)
        self.back.setVisible(self._index > 0)
        self.follow()
        self.next.setFocus()
