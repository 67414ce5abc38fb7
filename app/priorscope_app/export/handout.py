"""A lesson as a PDF, with one step a page."""

import io
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from priorscope import InputError
from priorscope.progress import checkpoint, tracked, watched_without_progress
from priorscope_app.export.matplotlib_figure import build_figure, write
from priorscope_app.export.page import Page
from priorscope_app.export.paragraphs import paragraph
from priorscope_app.export.typeset import measure, own_style, with_maths
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.lesson import Lesson, LessonStep
from priorscope_app.marks.lettering import Text
from priorscope_app.scene.figure import FigureSettings

_A4_LANDSCAPE = FigureSettings(width_mm=297, height_mm=210, font_size=10, dpi=200)
# In units of the text's height.
_MARGIN = 3.6
_TOP = 2.6
_TITLE_SIZE, _TEXT_SIZE = 1.7, 1.1


def write_handout(lesson: Lesson, path: Path) -> None:
    if not lesson.steps or path.suffix.lower() != ".pdf":
        raise InputError("a handout needs a lesson with at least one step, and a name that ends in .pdf")
    content = io.BytesIO()
    with PdfPages(content, metadata={"Title": lesson.title, "CreationDate": None}) as pages:
        for index, step in enumerate(tracked(lesson.steps)):
            with watched_without_progress():
                figure = _page(step, f"{lesson.title}  ·  {index + 1} of {len(lesson.steps)}")
            with own_style():
                pages.savefig(figure, dpi=_A4_LANDSCAPE.dpi)
        with own_style():
            pages.close()
    checkpoint()
    write_atomically(path, content.getvalue())


def _page(step: LessonStep, footer: str) -> Figure:
    page = Page(step.scene.with_view(hidden=()), _A4_LANDSCAPE)
    em, room = page.em, page.width / page.em - 2 * _MARGIN

    title = paragraph(step.title, room, _TITLE_SIZE, measure, tallest=3 * _TITLE_SIZE)
    text = paragraph(step.text, room, _TEXT_SIZE, measure, tallest=page.height / em / 3)
    below_title = _TOP + title.height + 0.3
    page.reserve(top=(below_title + text.height + 1) * em, bottom=_MARGIN * em, sides=_MARGIN * em / 2)
    foot = Text(with_maths(footer), _MARGIN, page.height / em - _MARGIN / 2, 0.9, "muted")
    texts = [*title.at(_MARGIN, _TOP), *text.at(_MARGIN, below_title), foot.fitted(room, measure)]
    figure = build_figure(page, page.panels(may_be_blank=True))
    with own_style():
        for each in texts:
            write(figure, page, each)
    return figure
