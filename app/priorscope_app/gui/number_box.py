"""A spin box that reads numbers as the rest of the app does."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox

from priorscope import InputError
from priorscope_app.io.numerals import typed_number


class NumberBox(QDoubleSpinBox):
    """Qt's own drops the decimal mark that is foreign to the locale, so that 8,5 becomes 85."""

    def __init__(self, decimals: int) -> None:
        super().__init__(decimals=decimals)
        self.setLocale(QLocale.c())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a form must not change its numbers."""
        event.ignore()

    def validate(self, text: str, cursor: int) -> tuple[QValidator.State, str, int]:
        try:
            is_valid = self.minimum() <= self.valueFromText(text) <= self.maximum()
        except InputError:
            is_valid = False
        return QValidator.State.Acceptable if is_valid else QValidator.State.Intermediate, text, cursor

    def valueFromText(self, text: str) -> float:
        return self.minimum() if text and text == self.specialValueText() else typed_number(text)
