"""The sentence above the panels."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from priorscope_app.gui.guard import guarded
from priorscope_app.gui.look import Look
from priorscope_app.gui.widgets import configured
from priorscope_app.marks.marks import Sentence
from priorscope_app.scene.controls import Ask

_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
_UNBROKEN_EQUALS = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"


@guarded
class Banner(QWidget):
    """Painted by hand: a label would lay the window out again for each new sentence, and would parse HTML."""

    asked = Signal(str)
    """The key of a command."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._verdict = Sentence("notice", "")
        self._message: Sentence | None = None
        self._progress: float | None = None
        self._remedy: Ask | None = None
        self.remedy = configured(QToolButton(), objectName="outlined", visible=False)
        self.remedy.clicked.connect(lambda: self._remedy and self.asked.emit(self._remedy.command))
        name = "Explain the verdict"
        self.explain = configured(QToolButton(), objectName="small", toolTip=name, accessibleName=name)
        self.explain.clicked.connect(lambda: self.asked.emit("explain_verdict"))
        self._row = QHBoxLayout(self)
        self._row.addStretch()
        self._row.addWidget(self.remedy)
        self._row.addWidget(self.explain)
        self.setAccessibleName("Verdict")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.set_look(look)

    @property
    def shown(self) -> Sentence:
        return self._message or self._verdict

    def set_look(self, look: Look) -> None:
        self.look = look
        self.explain.setIcon(look.icon("question"))
        self._row.setContentsMargins(0, round(0.4 * look.em), round(1.4 * look.em), 0)
        self.setFixedHeight(round(3.9 * look.em))
        self.update()

    def show_verdict(self, verdict: Sentence, remedy: Ask | None = None) -> None:
        """The remedy is offered while the verdict is one of failure."""
        if (verdict, remedy) != (self._verdict, self._remedy) or self._progress is not None:
            self._verdict, self._remedy, self._progress = verdict, remedy, None
            self._refresh()

    def show_message(self, headline: str, detail: str) -> None:
        """It covers the verdict until it is dismissed."""
        self._message = Sentence("notice", headline, detail)
        self.setToolTip("Click to see the verdict again")
        self._refresh()

    def show_progress(self, done: float) -> None:
        self._progress = done
        self.update()

    def dismiss(self) -> None:
        if self._message:
            self._message = None
            self.setToolTip("")
            self._refresh()

    def mousePressEvent(self, _: object) -> None:
        self.dismiss()

    def _refresh(self) -> None:
        self.setAccessibleDescription(f"{self.shown.headline} {self.shown.detail}")
        self.remedy.setText(self._remedy.label if self._remedy else "")
        self.remedy.setVisible(self._remedy is not None and self.shown.tone == "failure")
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        look, em = self.look, self.look.em
        tone, headline, detail = self.shown
        box = QRectF(self.rect()).adjusted(em, 0.6 * em, -em, -0.2 * em)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.colour("paper"))
            accent = look.colour("ink" if tone == "notice" else tone)
            painter.fillRect(box, look.colour(f"{tone}_field"))
            painter.fillRect(box.adjusted(0, 0, 0.25 * em - box.width(), 0), accent)
            if self._progress is not None:
                bar = QRectF(box.left(), box.bottom() - 3, box.width() * self._progress, 3)
                painter.fillRect(bar, look.colour("estimate"))
            painter.setPen(accent)
            painter.setFont(look.font(1.2, bold=True))
            box.adjust(1.1 * em, 0, 0, 0)
            box.setRight((self.explain if self.remedy.isHidden() else self.remedy).x() - 0.4 * em)
            painter.drawText(box, _WRAPPED, headline)
            box.adjust(painter.fontMetrics().horizontalAdvance(headline) + 0.7 * em, 0, 0, 0)
            detail = detail.replace(" = ", _UNBROKEN_EQUALS)
            for size in (1.05, 0.92, 0.82, 0.72):
                if (
                    QFontMetricsF(look.font(size)).boundingRect(box, _WRAPPED, detail).height()
                    <= box.height()
                ):
                    break
            painter.setPen(look.colour("ink"))
            painter.setFont(look.font(size))
            painter.drawText(box, _WRAPPED, detail)
