"""All the help that the window offers, each kind fitted to the mode on screen."""

from PySide6.QtCore import QPoint, QRect, QSettings, Qt
from PySide6.QtWidgets import QMainWindow, QWidget

from priorscope_app.gui.banner import Banner
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.editors.sidebar import Sidebar
from priorscope_app.gui.help.card import Card
from priorscope_app.gui.help.manual import Manual
from priorscope_app.gui.help.tour import Tour
from priorscope_app.gui.plots.grid import PanelGrid
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import plain_label
from priorscope_app.modes.primer import Primer, Stop
from priorscope_app.modes.registry import MODES


class HelpDesk:
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        banner: Banner,
        grid: PanelGrid,
        sidebar: Sidebar,
    ) -> None:
        self._window, self._session, self._documents = window, session, documents
        self._banner, self._grid, self._sidebar = banner, grid, sidebar
        self._mode = ""
        self.manual: Manual | None = None
        self.tour = Tour(window, self._part_for, lambda: banner.look)
        self.explanation = Card(window, Qt.WindowType.Popup)
        self.explanation.add_button("Open the manual", self.show_manual).setFlat(True)
        self.explanation.add_button("Close", self.explanation.hide).setFocus()
        self.hint = plain_label("", "note")
        self.hint.setIndent(8)
        window.statusBar().addWidget(self.hint, 1)
        window.statusBar().setVisible(not QSettings().contains("greeted"))
        QSettings().setValue("greeted", True)
        session.changed.connect(self._follow_mode)
        documents.changed.connect(self.tour.end)
        self._follow_mode()

    @property
    def primer(self) -> Primer:
        return MODES[self._session.scene.mode].primer

    def greet(self) -> None:
        """The introduction, once, and only to someone who has brought no work."""
        is_busy = self._documents.lesson.step or self._documents.path or self._documents.is_modified
        if not (is_busy or QSettings().contains("introduced")):
            self.introduce()

    def introduce(self) -> None:
        QSettings().setValue("introduced", True)
        self.tour.start(self.primer.stops)

    def explain_panel(self) -> None:
        view = self._grid.current
        kinds = MODES[self._session.scene.mode].panels
        if view and view.panel and (kind := kinds.get(view.panel.key)):
            self._explain(view, kind.title, kind.about or view.panel.hint)

    def explain_verdict(self) -> None:
        self._explain(self._banner.explain, "The verdict", self.primer.verdict or self._banner.shown.detail)

    def show_manual(self) -> None:
        self.explanation.hide()
        self.manual = self.manual or Manual(self._window)
        self.manual.show()
        self.manual.raise_()
        self.manual.activateWindow()

    def _explain(self, part: QWidget, title: str, text: str) -> None:
        self.explanation.write(title, text, self._banner.look)
        self.explanation.stand_beside(QRect(part.mapToGlobal(QPoint()), part.size()), self._window.geometry())

    def _follow_mode(self) -> None:
        if self._mode != self._session.scene.mode:
            self._mode = self._session.scene.mode
            self.hint.setText(f"{self.primer.hint} Press ? for all keys.".strip())
            self.tour.end()

    def _part_for(self, stop: Stop) -> QWidget | None:
        if stop.place == "verdict":
            return self._banner
        if stop.place == "panel":
            return next(
                (each for each in self._grid.views if each.panel and each.panel.key == stop.key), None
            )
        row = self._sidebar.rows.get(stop.key)
        if row and row.isVisible():
            self._sidebar.ensureWidgetVisible(row)
            return row
        return None
