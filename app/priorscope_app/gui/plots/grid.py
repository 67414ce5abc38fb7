"""The panels, side by side."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, QTimer, Signal
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.plots.legend import LegendStrip
from priorscope_app.gui.plots.painter import box_of
from priorscope_app.gui.plots.panel_view import PanelView, Workbench
from priorscope_app.gui.plots.text import text_width
from priorscope_app.gui.widgets import configured, outline
from priorscope_app.marks.layout import grid_shape, heading_box, plot_box
from priorscope_app.marks.marks import Panel, Picture
from priorscope_app.scene import navigation, surfaces
from priorscope_app.scene.scene import SURFACES


def _has_surface(panel: Panel) -> bool:
    return panel.key in SURFACES and panel.bar is not None


@guarded
class PanelGrid(QWidget):
    resized = Signal()
    menu_requested = Signal(QPoint)
    explanation_requested = Signal()

    def __init__(self, bench: Workbench, look: Look) -> None:
        super().__init__()
        self._bench, self._look = bench, look
        self._pool: list[PanelView] = []
        self._current: PanelView | None = None
        self.views: list[PanelView] = []
        self.setMinimumSize(420, 300)
        self.setAutoFillBackground(True)
        self.legend = LegendStrip(self, look)
        self._corner = self._corner_buttons()
        self._landing = outline(self)
        self.set_look(look)

    @property
    def current(self) -> PanelView | None:
        """The panel that commands act on: the last that the pointer or the keyboard went to."""
        return self._current if self._current in self.views else next(iter(self.views), None)

    def view(self, key: str) -> PanelView:
        return next(view for view in self.views if view.panel and view.panel.key == key)

    def key_of(self, view: PanelView | None) -> str | None:
        """None for a panel that stays on screen only until the next picture comes."""
        key = view.panel.key if view and view.panel else None
        return key if key in self._bench.session.scene.view.shown else None

    def plot_size(self) -> tuple[tuple[float, float], float]:
        rows, columns = grid_shape(len(self._bench.session.scene.view.shown))
        em = self._look.em
        box = plot_box(None, self.width() / columns / em, self.legend.y() / rows / em)
        return (max(box.width * em, 100), max(box.height * em, 100)), em

    def set_look(self, look: Look) -> None:
        self._look = look
        palette = look.palette()
        palette.setColor(self.backgroundRole(), look.colour("paper"))
        self.setPalette(palette)
        # A palette would be lost each time that the corner moves to another panel.
        self._corner.setStyleSheet(f"#corner {{ background: {look.theme['paper']}; }}")
        for button in self._corner.findChildren(QToolButton):
            button.setIcon(look.icon(button.property("glyph")))
        for view in self._pool:
            view.set_look(look)
        self.legend.look = look
        self.legend.update()
        self._arrange()

    def present(self, picture: Picture, at_rest: bool) -> None:
        has_new_legend = self.legend.present(picture.panels)
        if len(picture.panels) != len(self.views):
            self._show(len(picture.panels))
            QTimer.singleShot(0, self, self.resized.emit)
        elif has_new_legend or at_rest:
            self._make_room_for_legend()
        for view, panel in zip(self.views, picture.panels, strict=True):
            if view.panel is None or view.panel.key != panel.key:
                view.setAccessibleName(f"Panel: {panel.key.replace('_', ' ')}")
                view.setAccessibleDescription(panel.hint)
            view.present(panel, quick=not at_rest and self._bench.session.is_dragging)
        self._place_corner()

    def fit(self, view: PanelView | None) -> None:
        """One panel, or with None all."""
        session = self._bench.session
        panel = view.panel if view else None
        axes = (panel.x.name, panel.y.name, "mass") if panel else tuple(session.scene.view.ranges)
        if panel and panel.surface:
            axes += tuple(name for name in session.scene.view.ranges if name.startswith(f"{panel.key}_"))
        session.edit("Fit", lambda scene: navigation.fitted(scene, axes), refit=True)

    def maximise(self, view: PanelView | None) -> None:
        if panel := self.key_of(view):
            self._bench.session.edit("Maximise", partial(navigation.maximised, panel=panel))

    def switch(self, view: PanelView | None) -> None:
        """Between map and surface. From a panel that has no surface, it is φ's."""
        key = view.panel.key if view and view.panel and _has_surface(view.panel) else "phi"
        self._bench.session.edit("Map or surface", partial(surfaces.switched, panel=key))

    def swap(self, view: PanelView | None, key: str) -> None:
        if panel := self.key_of(view):
            self._bench.session.edit("Swap a panel", partial(navigation.swapped, old=panel, new=key))

    def shift(self, by: int) -> None:
        """The current panel, by so many places."""
        if view := self.current:
            self._move(view, self.views.index(view) + by)

    def toggle_cover(self, index: int) -> None:
        for key in self._bench.session.scene.view.shown[index : index + 1]:
            self._bench.session.edit("Hide or reveal", partial(navigation.with_cover_toggled, panel=key))

    def refresh_cursor(self) -> None:
        for view in self.views:
            view.show_cursor(view.mapFromGlobal(QCursor.pos()).toPointF())

    def ask_for_menu(self) -> None:
        if view := self.current:
            self.menu_requested.emit(view.mapToGlobal(view.area.topLeft().toPoint()))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()
        self.resized.emit()

    def _carry(self, view: PanelView, to: QPoint, is_dropped: bool) -> None:
        at = self.mapFromGlobal(to)
        target = next(
            (each for each in self.views if each is not view and each.geometry().contains(at)), None
        )
        self._landing.setVisible(target is not None and not is_dropped)
        if target and is_dropped:
            self._move(view, self.views.index(target))
        elif target:
            self._landing.setGeometry(target.geometry())
            self._landing.raise_()

    def _move(self, view: PanelView, place: int) -> None:
        """It stays the current panel, so that a key can move it again."""
        shown = self._bench.session.scene.view.shown
        # The panel may have gone while it was carried.
        if view in self.views and 0 <= place < len(shown) == len(self.views):
            move = partial(navigation.moved, panel=shown[self.views.index(view)], place=place)
            self._bench.session.edit("Move a panel", move)
            self._hover(self.views[place], True)

    def _show(self, count: int) -> None:
        while len(self._pool) < count:
            view = PanelView(self._bench, self._look)
            view.setParent(self)
            view.hovered.connect(partial(self._hover, view))
            view.menu_requested.connect(self.menu_requested)
            view.maximise_requested.connect(partial(self.maximise, view))
            view.carried.connect(partial(self._carry, view))
            self._pool.append(view)
        self.views = self._pool[:count]
        self._corner.hide()
        self._arrange()
        for index, view in enumerate(self._pool):
            view.setVisible(index < count)

    def _make_room_for_legend(self) -> None:
        """Not in mid-drag, when the axes must hold still."""
        is_right = self.legend.heightForWidth(self.width()) == self.legend.height()
        if not (is_right or self._bench.session.is_dragging):
            self._arrange()
            # The frame that is being shown must be through before the next is asked for.
            QTimer.singleShot(0, self, self.resized.emit)

    def _arrange(self) -> None:
        strip = self.legend.heightForWidth(self.width())
        self.legend.setGeometry(0, self.height() - strip, self.width(), strip)
        rows, columns = grid_shape(max(len(self.views), 1))
        width, height = self.width() // columns, self.legend.y() // rows
        for index, view in enumerate(self.views):
            view.setGeometry(index % columns * width, index // columns * height, width, height)
        self._place_corner()

    def _corner_buttons(self) -> QWidget:
        corner = configured(QWidget(self), objectName="corner")
        row = QHBoxLayout(corner)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addStretch()
        for name, glyph, act in (
            ("Show a map or a surface (D)", "cube", lambda: self.switch(self._current)),
            ("Explain this panel", "question", lambda: self.explanation_requested.emit()),
            ("Fit this panel", "frame-corners", lambda: self.fit(self._current)),
            ("Swap, add, move or remove panels", "squares-four", self.ask_for_menu),
            ("Maximise or restore this panel", "arrows-out-simple", lambda: self.maximise(self._current)),
        ):
            button = configured(QToolButton(), toolTip=name, accessibleName=name, objectName="small")
            button.setProperty("glyph", glyph)
            button.clicked.connect(act)
            row.addWidget(button)
        corner.hide()
        return corner

    def _hover(self, view: PanelView, inside: bool) -> None:
        if inside and not (view is self._current and self._corner.isVisible()):
            self._current = view
            self._corner.setParent(view)
        if self._corner.parent() is view:
            self._corner.setVisible(inside)
            self._place_corner()

    def _place_corner(self) -> None:
        """Over the whole of the caption, so that no half of a word is left showing."""
        view, corner = self._current, self._corner
        if view and view.panel and view.lettering and not corner.isHidden():
            corner.findChildren(QToolButton)[0].setVisible(_has_surface(view.panel))
            right = heading_box(view.panel, box_of(view.area, self._look)).right * self._look.em
            caption = view.lettering.caption
            covered = round(text_width(caption.text, self._look, caption.size)) + 6 if caption else 0
            corner.resize(corner.sizeHint().expandedTo(QSize(covered, 0)))
            title = view.lettering.title
            past_title = title.x * self._look.em + text_width(title.text, self._look, title.size) + 4
            left = min(max(right - corner.width() + 4, past_title), view.width() - corner.width())
            corner.move(round(left), round(view.area.top()) - corner.height() - 2)
