"""A lesson as a PDF, with one step a page."""

import io
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from priorscope import InputError
from priorscope.progress import checkpoint, tracked, watched_without_progress
from priorscope_app.export.matplotlib_figure import build_figure, settings, shrink_to, width_of, write
from priorscope_app.export.options import Options, Page
from priorscope_app.export.typeset import Word, flowed, words
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.lesson import Lesson, LessonStep
from priorscope_app.marks.marks import is_maths

_A4_LANDSCAPE = Options(width_mm=297, height_mm=210, font_size=10, dpi=200)
_MARGIN = 36.0
_LINE = 16.5
_TEXT = 1.1
_MATHS = 1.3


def write_handout(lesson: Lesson, path: Path) -> None:
    if not lesson.steps or path.suffix.lower() != ".pdf":
        raise InputError("a handout needs a lesson with at least one step, and a name that ends in .pdf")
    content = io.BytesIO()
    with PdfPages(content, metadata={"Title": lesson.title, "CreationDate": None}) as pages:
        for index, step in enumerate(tracked(lesson.steps)):
            with watched_without_progress():
                figure = _page(step, f"{lesson.title}  ·  {index + 1} of {len(lesson.steps)}")
            with settings():
                pages.savefig(figure, dpi=_A4_LANDSCAPE.dpi)
        with settings():
            pages.close()
    checkpoint()
    write_atomically(path, content.getvalue())


def _page(step: LessonStep, footer: str) -> Figure:
    page = Page(step.scene.with_view(hidden=()), _A4_LANDSCAPE)
    scratch, room = Figure(), page.width - 2 * _MARGIN

    def size(word: Word) -> float:
        return _MATHS if is_maths(word.text) else _TEXT

    with settings():
        lines = flowed(
            words(step.text),
            lambda word: width_of(write(scratch, page, word.text, 0, 0, size(word), "k")),
            space=3.6,
            room=room,
        )
    page.reserve(top=_MARGIN + 24 + _LINE * len(lines), bottom=_MARGIN, sides=_MARGIN / 2)
    figure = build_figure(page, page.picture().panels)
    with settings():
        shrink_to(write(figure, page, step.title, _MARGIN, _MARGIN + 6, 1.7, "k"), room)
        for row, line in enumerate(lines):
            for left, word in line:
                write(figure, page, word.text, _MARGIN + left, _MARGIN + 28 + row * _LINE, size(word), "k")
        shrink_to(write(figure, page, footer, _MARGIN, page.height - _MARGIN / 2, 0.9, "0.4"), room)
    return figure
