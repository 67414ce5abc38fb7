"""Bringing things into the window: scenes, lessons, figures, tables, images and formulas."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from priorscope import Formula, InputError
from priorscope.scene_file import check_scene, read_document
from priorscope_app.gui.dialogs import table_import
from priorscope_app.gui.dialogs.typed import CovarianceDialog, FormulaDialog
from priorscope_app.gui.documents import Documents
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.session import Session
from priorscope_app.gui.tasks import Task
from priorscope_app.io import images, importing
from priorscope_app.io.atomic import reason
from priorscope_app.io.files import is_document, is_figure, locate, missing_parts, scene_from_json
from priorscope_app.io.gallery import bundled
from priorscope_app.io.lesson import lesson_from_json
from priorscope_app.modes.registry import MODES, check_showable
from priorscope_app.modes.regression.edits import study_of, with_covariance
from priorscope_app.scene.problems import Matrix, ScalarProblem
from priorscope_app.scene.scene import Scene
from priorscope_resources import resource

_IMAGES = " ".join(f"*{suffix}" for suffix in images.IMAGE_SUFFIXES)
_FILTERS = (
    f"Tables and images (*.csv *.tsv *.txt *.dat *.data *.xlsx *.npy *.npz *.mat {_IMAGES});;All files (*)"
)


def _revises(present: Scene, imported: Scene) -> bool:
    """Whether the import keeps the prior, as a rule's table does, or only retypes its formula."""
    old, new = present.problem.prior, imported.problem.prior
    return (old is not None and old == new) or (isinstance(old, Formula) and isinstance(new, Formula))


class Imports:
    """Data come in as an edit, which undo takes back."""

    def __init__(self, window: QWidget, session: Session, documents: Documents, lessons: Lessons) -> None:
        self._window, self._session, self._documents, self._lessons = window, session, documents, lessons

    def choose_scene(self) -> None:
        self._choose("Open", "Scenes, lessons and figures (*.json *.png *.svg *.pdf *.tex);;All files (*)")

    def choose_data(self) -> None:
        self._choose("Import", _FILTERS)

    def _choose(self, title: str, filters: str) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(self._documents.folder), filters)
        if name:
            self.open(name)

    def open(self, name: str) -> None:
        """A file of any kind, or a bundled scene or lesson by its name."""
        try:
            path = locate(name).absolute()
            if is_document(path):
                self._open_document(path)
            else:
                self._bring(path)
        except (InputError, OSError) as error:
            self._session.noticed.emit("The file was not opened", f"{Path(name).name}: {reason(error)}")

    def _open_document(self, path: Path) -> None:
        document = read_document(path)
        # Saving must overwrite neither a figure nor a bundled file.
        home = None if is_figure(path) or path.is_relative_to(resource()) else path
        if "steps" in document:
            lesson = lesson_from_json(document)
            for step in lesson.steps:
                check_showable(step.scene)
            self._lessons.start(lesson, home)
            return
        scene = scene_from_json(check_scene(document))
        check_showable(scene)
        if self._documents.adopt(scene, home) and scene.view.withheld:
            self._session.noticed.emit("Opened in part", missing_parts(scene))

    def _bring(self, path: Path) -> None:
        def failed(cause: str) -> None:
            self._session.noticed.emit("Nothing was imported", f"{path.name}: {cause}")

        if path.suffix.lower() in images.IMAGE_SUFFIXES:
            Task(self._window, "Reading the image…", partial(images.from_image, path), self._adopt, failed)
        else:
            Task(
                self._window, "Reading the table…", partial(table_import.read, path), self._ask_about, failed
            )

    def ask_for_formula(self) -> None:
        FormulaDialog(self._window, self._session.scene.problem.prior, self._adopt).open()

    def ask_for_covariance(self) -> None:
        def apply(matrix: Matrix | None) -> None:
            self._session.edit("Set the covariance", partial(with_covariance, matrix=matrix))

        CovarianceDialog(self._window, study_of(self._session.scene).design, apply).open()

    def _ask_about(self, reading: table_import.Reading) -> None:
        is_regression = MODES[self._session.scene.mode].table_use == "regression"
        line_scene = self._session.scenes.get(ScalarProblem.mode) or bundled("gaussian")
        table_import.TableDialog(self._window, reading, line_scene, is_regression, self._adopt).open()

    def _adopt(self, imported: importing.Imported) -> None:
        scene = imported.scene
        present = self._session.scenes.get(scene.mode, scene)
        if not _revises(present, scene) and not self._documents.make_way(scene.mode):
            return
        self._documents.switch_to(scene.mode)
        self._session.edit("Import", lambda _: scene, refit=True)
        if imported.notes:
            self._session.noticed.emit("Imported", " ".join(imported.notes))
