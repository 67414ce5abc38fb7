"""The simple rows of the sidebar, one for each kind of control."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.session import Session
from priorscope_app.gui.widgets import DropDown, configured, plain_label
from priorscope_app.scene.controls import (
    Ask,
    Button,
    Choice,
    Component,
    Control,
    Edit,
    Heading,
    Menu,
    Note,
    Readout,
    TextField,
    Toggle,
)

Shown = TypeVar("Shown", bound=Control)


class Row(QWidget, Generic[Shown]):
    def __init__(self, control: Shown, session: Session, look: Look) -> None:
        super().__init__()
        self.control, self.session, self.look = control, session, look

    def refresh(self, control: Shown) -> None:
        """The control has the same key and label, but may hold another value."""
        self.control = control

    def _hold(self, *widgets: QWidget, above: int = 0) -> None:
        row = QHBoxLayout(self)
        row.setContentsMargins(0, above, 0, 0)
        for widget in widgets:
            row.addWidget(widget, int(not isinstance(widget, QToolButton)))


def _wide_button(text: str) -> QToolButton:
    button = configured(QToolButton(), objectName="outlined", text=text)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def _remove_button(row: Row[Any], edit: Callable[[], Edit]) -> QToolButton:
    name = f"Remove: {row.control.label}"
    button = configured(
        QToolButton(), objectName="small", icon=row.look.icon("x"), toolTip="Remove", accessibleName=name
    )
    button.clicked.connect(lambda: row.session.edit("Remove", edit()))
    return button


class ComponentRow(Row[Component]):
    def __init__(self, control: Component, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.button = _remove_button(self, lambda: self.control.remove)
        self._hold(plain_label(control.label, "minor"), self.button, above=3)


class SectionRow(Row[Heading]):
    """A heading that folds the rows under it."""

    def __init__(self, control: Heading, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.button = configured(
            QPushButton(), objectName="section", checkable=True, accessibleName=control.label
        )
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.toggled.connect(self._show_state)
        self._show_state(False)
        self._hold(self.button, above=8)

    def _show_state(self, folded: bool) -> None:
        self.button.setText(f"{'▸' if folded else '▾'} {self.control.label}".replace("&", "&&"))


class NoteRow(Row[Note]):
    def __init__(self, control: Note, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.label = plain_label(control.label, "note" if control.label else "")
        self.label.setWordWrap(True)
        self._hold(self.label)

    def show_rows(self, rows: Sequence[tuple[str, ...]]) -> None:
        if not self.control.label:
            self.label.setText(" ".join(text for row in rows for text in row))


class ButtonRow(Row[Button]):
    def __init__(self, control: Button, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.button = _wide_button(control.label)
        self.button.clicked.connect(lambda: session.edit(control.label, self.control.edit))
        self._hold(self.button, above=3)


class AskRow(Row[Ask]):
    asked = Signal(str)

    def __init__(self, control: Ask, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.button = _wide_button(control.label)
        self.button.clicked.connect(lambda: self.asked.emit(control.command))
        self._hold(self.button)


class TextRow(Row[TextField]):
    def __init__(self, control: TextField, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.field = configured(
            QLineEdit(), objectName="number", accessibleName=control.label, toolTip=control.label
        )
        self.field.editingFinished.connect(self._typed)
        self.button = _remove_button(self, lambda: self.control.remove)
        self._hold(self.field, self.button)

    def refresh(self, control: TextField) -> None:
        self.control = control
        if not self.field.isModified() and self.field.text() != control.value:
            self.field.setText(control.value)

    def show_rows(self, rows: Sequence[tuple[str, ...]]) -> None:
        """What stands for the text while the field is empty."""
        self.field.setPlaceholderText(rows[0][0] if rows else self.control.label)

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self.session.edit(self.control.label, lambda scene: self.control.apply(scene, self.field.text()))


class MenuRow(Row[Menu]):
    def __init__(self, control: Menu, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.menu = QMenu(self)
        self.refresh(control)
        button = _wide_button(f"{control.label}  ▾")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(self.menu)
        self._hold(button, above=3)

    def refresh(self, control: Menu) -> None:
        if self.menu.isEmpty() or control.entries.keys() != self.control.entries.keys():
            self.menu.clear()
            for name in control.entries:
                self.menu.addAction(name, partial(self._choose, name))
        self.control = control

    def _choose(self, name: str) -> None:
        self.session.edit(self.control.label, self.control.entries[name])


class ChoiceRow(Row[Choice]):
    def __init__(self, control: Choice, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.box = configured(DropDown(), accessibleName=control.label)
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.textActivated.connect(self._choose)
        self._hold(plain_label(control.label), self.box)
        self.refresh(control)

    def refresh(self, control: Choice) -> None:
        self.control = control
        if [self.box.itemText(k) for k in range(self.box.count())] != list(control.entries):
            self.box.clear()
            self.box.addItems(list(control.entries))
        self.box.setPlaceholderText(control.selected)
        self.box.setCurrentIndex(self.box.findText(control.selected, Qt.MatchFlag.MatchCaseSensitive))

    def _choose(self, name: str) -> None:
        self.session.edit(self.control.label, self.control.entries[name])
        self.refresh(self.control)


class ToggleRow(Row[Toggle]):
    def __init__(self, control: Toggle, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.box = configured(
            QCheckBox(control.label.replace("&", "&&")), toolTip=control.hint, checked=control.checked
        )
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.clicked.connect(self._toggle)
        self._hold(self.box)

    def refresh(self, control: Toggle) -> None:
        self.control = control
        self.box.setChecked(control.checked)

    def _toggle(self, checked: bool) -> None:
        self.session.edit(self.control.label, lambda scene: self.control.apply(scene, checked))
        self.refresh(self.control)


@guarded
class ReadoutRow(Row[Readout]):
    """A small table that is painted by hand, so that new numbers cause no new layout."""

    _COLUMN = 54

    def __init__(self, control: Readout, session: Session, look: Look) -> None:
        super().__init__(control, session, look)
        self.rows: Sequence[tuple[str, ...]] = []
        self.setAccessibleName(control.label)
        self.setFixedHeight(0)

    def show_rows(self, rows: Sequence[tuple[str, ...]]) -> None:
        if rows != self.rows:
            self.rows = rows
            self.setFixedHeight(max(self.height(), len(rows) * self._line_height()))
            self.setAccessibleDescription("; ".join(" ".join(row) for row in rows))
            self.update()

    def _line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, _: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            for index, (name, *values) in enumerate(self.rows):
                baseline = index * self._line_height() + metrics.ascent() + 2
                left = float(self.width())
                painter.setPen(self.look.colour("ink" if name else "muted"))
                for column, value in enumerate(reversed(values)):
                    right = min(self.width() - column * self._COLUMN, left - 6 * bool(column))
                    left = right - metrics.horizontalAdvance(value)
                    painter.drawText(QPointF(left, baseline), value)
                painter.setPen(self.look.colour("muted"))
                painter.drawText(
                    QPointF(0, baseline), metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(left) - 4)
                )
