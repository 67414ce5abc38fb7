"""Bringing the user's own tables, images and formulas into the window."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from priorscope_app.document import importing
from priorscope_app.document.gallery import bundled
from priorscope_app.document.regression_edits import with_design, with_study
from priorscope_app.document.scene import Matrix
from priorscope_app.document.tables.table import Table, read_table
from priorscope_app.gui.dialogs import table_import
from priorscope_app.gui.dialogs.typed import CovarianceDialog, FormulaDialog
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.session import Session
from priorscope_app.gui.tasks import Task

_IMAGES = " ".join(f"*{suffix}" for suffix in importing.IMAGE_SUFFIXES)
_FILTERS = f"Tables and images (*.csv *.tsv *.txt *.dat *.data *.xlsx {_IMAGES});;All files (*)"


class Imports:
    """An import is an edit, so undo brings back what it replaced."""

    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        self._window, self._session, self._documents = window, session, documents

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Import", str(self._documents.folder), _FILTERS)
        if name:
            self.bring(Path(name))

    def bring(self, path: Path) -> None:
        def failed(cause: str) -> None:
            self._session.noticed.emit("Nothing was imported", f"{path.name}: {cause}")

        if path.suffix.lower() in importing.IMAGE_SUFFIXES:
            Task(self._window, "Reading the image…", partial(importing.from_image, path), self._adopt, failed)
        else:
            Task(self._window, "Reading the table…", partial(read_table, path), self._ask_about, failed)

    def ask_for_formula(self) -> None:
        FormulaDialog(self._window, self._session.scene.problem.prior, self._adopt).open()

    def ask_for_covariance(self) -> None:
        def apply(matrix: Matrix | None) -> None:
            self._session.edit(
                "Set the covariance",
                lambda scene: with_study(with_design(scene, prior_cov=matrix), prior_std=None),
            )

        if study := self._session.scene.regression:
            CovarianceDialog(self._window, study.design, apply).open()
        else:
            self._session.noticed.emit(
                "Nothing was changed", "only a regression has a prior covariance to set."
            )

    def _ask_about(self, table: Table) -> None:
        use = (
            table_import.REGRESSION
            if self._session.scene.regression or len(table.numeric) > 2
            else table_import.CLEAN
        )
        line_scene = self._session.scenes.get("1-D") or bundled("gaussian")
        table_import.TableDialog(self._window, table, line_scene, use, self._adopt).open()

    def _adopt(self, imported: importing.Imported) -> None:
        self._documents.switch_to(imported.scene.mode)
        self._session.edit("Import", lambda _: imported.scene, refit=True)
        if imported.notes:
            self._session.noticed.emit("Imported", " ".join(imported.notes))
