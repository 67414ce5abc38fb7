"""Dialogs in which a prior is typed: as a formula, or as a covariance matrix."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from priorscope import Formula, InputError, Prior
from priorscope_app.gui.dialogs.form import FormDialog
from priorscope_app.gui.dialogs.typeset_line import TypesetLine
from priorscope_app.io import importing
from priorscope_app.io.atomic import reason
from priorscope_app.io.numerals import typed_number
from priorscope_app.io.tables.table import read_table, typed_table
from priorscope_app.modes.regression.importing import covariance_from
from priorscope_app.scene.dataset import Design
from priorscope_app.scene.phrases import listed
from priorscope_app.scene.problems import Matrix

_MOST_PREFILLED = 30
_FORMULA_HINT = "Type it, or paste it from NumPy, MATLAB, R or LaTeX. A condition may follow a comma."


class FormulaDialog(FormDialog):
    def __init__(
        self, parent: QWidget, present: Prior | None, done: Callable[[importing.Imported], object]
    ) -> None:
        super().__init__(parent, "A prior from a formula", done)
        start = (
            (present.expression, present.low, present.high)
            if isinstance(present, Formula)
            else ("exp(-abs(z)^1.5)", None, None)
        )
        self.expression, self.low, self.high = (
            QLineEdit("" if each is None else str(each)) for each in start
        )
        self.low.setPlaceholderText("−∞")
        self.high.setPlaceholderText("∞")
        for label, field in {"p(z) ∝": self.expression, "From": self.low, "To": self.high}.items():
            self.form.addRow(label, field)
        self.understood = TypesetLine()
        self.column.insertWidget(1, self.understood)
        self.expression.textChanged.connect(self._read)
        self._read()

    def _read(self) -> None:
        try:
            self.understood.show_maths(rf"p \propto {Formula.typeset(self.expression.text())}")
            self.message.setText(_FORMULA_HINT)
        except InputError as error:
            self.understood.show_maths("")
            self.explain(str(error))

    def work(self) -> Callable[[], importing.Imported]:
        low, high = (
            typed_number(each.text()) if each.text().strip() else None for each in (self.low, self.high)
        )
        return partial(importing.from_formula, self.expression.text(), low, high)


class CovarianceDialog(FormDialog):
    def __init__(self, parent: QWidget, design: Design, done: Callable[[Matrix | None], object]) -> None:
        super().__init__(parent, "Prior covariance", done)
        self._features = design.terms
        self.text = QPlainTextEdit(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, tabChangesFocus=True)
        self.text.setAccessibleName("Matrix")
        if design.prior_cov or len(design.terms) <= _MOST_PREFILLED:
            self._show(design.prior_cov or np.eye(len(design.terms)).tolist())
        self.column.insertWidget(0, self.text, 1)
        self.message.setText(
            f"One row a line, in the order {listed(design.terms)}. The prior is s² times this. "
            "Clear it for s² I."
        )
        self.buttons.addButton("From a file…", QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(
            self._load
        )

    def _show(self, matrix: Sequence[Sequence[float]]) -> None:
        self.text.setPlainText("\n".join("\t".join(f"{value:.15g}" for value in row) for row in matrix))

    def _load(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open a covariance matrix")
        try:
            if name:
                self._show(covariance_from(read_table(Path(name)), self._features))
        except (InputError, OSError) as error:
            self.explain(reason(error))

    def work(self) -> Callable[[], Matrix | None]:
        text, features = self.text.toPlainText(), self._features
        return lambda: covariance_from(typed_table(text), features) if text.strip() else None
