"""A lesson on paper, with one step a page: a worksheet whose hidden panels are blank, and its answer key."""

import dataclasses
import io
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from priorscope import InputError
from priorscope.progress import checkpoint, tracked, watched_without_progress
from priorscope_app.export.matplotlib_figure import build_figure, sample_artist, write
from priorscope_app.export.page import Page
from priorscope_app.export.paragraphs import paragraph
from priorscope_app.export.parameters import halves, parameters
from priorscope_app.export.typeset import measure, own_style, with_maths
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.lesson import Lesson, LessonStep
from priorscope_app.marks.drawing import Patch, drawn
from priorscope_app.marks.lettering import Text
from priorscope_app.marks.marks import Label, Panel, Picture
from priorscope_app.modes.primer import Hatching, sample_of
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.modes.showing import shown_readouts
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import Scene, View

_A4_LANDSCAPE = FigureSettings(width_mm=297, height_mm=210, font_size=10, dpi=200)
# In units of the text's height.
_MARGIN = 3.6
_TOP = 2.6
_TITLE_SIZE, _TEXT_SIZE, _NOTE_SIZE = 1.7, 1.1, 0.9
_SWATCH_WIDTH, _SWATCH_HEIGHT = 2.4, 1.1
_KEY_MARK = "Priorscope answer key"
_TASK = "Sketch what belongs in each blank panel."


def answer_key_of(worksheet: Path) -> Path:
    """A file of its own, so that the worksheet can be sent out alone."""
    return worksheet.with_stem(f"{worksheet.stem}-answers")


def write_handout(lesson: Lesson, path: Path) -> None:
    """Writes the worksheet to `path`, and the answer key beside it."""
    if not lesson.steps:
        raise InputError("the lesson has no steps")
    if path.suffix.lower() != ".pdf":
        raise InputError("a lesson's worksheet needs a name that ends in .pdf, and its web page one in .html")
    _refuse_a_stranger(answer_key_of(path))
    worksheet, key = io.BytesIO(), io.BytesIO()
    with (
        PdfPages(worksheet, metadata={"Title": lesson.title, "CreationDate": None}) as questions,
        PdfPages(
            key, metadata={"Title": lesson.title, "Creator": _KEY_MARK, "CreationDate": None}
        ) as answers,
    ):
        for number, step in enumerate(tracked(lesson.steps), 1):
            cache, answered = Cache(), step.scene.with_view(hidden=())
            for pages, name, scene in (
                (questions, "Worksheet", step.scene),
                (answers, "Answer key", answered),
            ):
                footer = f"{lesson.title}  ·  {name}  ·  {number} of {len(lesson.steps)}"
                with watched_without_progress():
                    figure = _page(dataclasses.replace(step, scene=scene), footer, cache)
                with own_style():
                    pages.savefig(figure, dpi=_A4_LANDSCAPE.dpi)
        with own_style():
            questions.close()
            answers.close()
    checkpoint()
    write_atomically(answer_key_of(path), key.getvalue())
    write_atomically(path, worksheet.getvalue())


def _refuse_a_stranger(key: Path) -> None:
    """The user did not choose this name, so only an earlier key may be replaced."""
    if key.exists() and _KEY_MARK.encode() not in key.read_bytes():
        raise InputError(f"its answer key would overwrite {key.name}, which is not one; choose another name")


def _page(step: LessonStep, footer: str, cache: Cache) -> Figure:
    view = step.scene.view
    scene = step.scene.with_view(ink=tuple(each for each in view.ink if each.panel not in view.hidden))
    shown = picture(Request(scene), cache)
    page = Page(scene, _settings(shown), cache)
    em, height, room = page.em, page.height / page.em, page.width / page.em - 2 * _MARGIN

    title = paragraph(step.title, room, _TITLE_SIZE, measure, tallest=3 * _TITLE_SIZE)
    text = paragraph(step.text, room, _TEXT_SIZE, measure, tallest=height / 4)
    finding = paragraph(_literal(_finding(view, shown)), room, 1, measure, tallest=height / 12)
    given = paragraph(_literal(_given(scene, shown)), room, _NOTE_SIZE, measure, "muted", tallest=height / 12)
    below_title, foot = _TOP + title.height + 0.3, height - _MARGIN / 2
    above_given = foot - 1.6 - given.height
    above_finding = above_given - 0.4 - finding.height
    page.reserve((below_title + text.height) * em, (height - above_finding + 0.4) * em, _MARGIN * em / 2)

    panels = [_blank(each) if each.key in view.hidden else each for each in page.panels(may_be_blank=True)]
    figure = build_figure(page, panels)
    with own_style():
        right = _MARGIN + room
        for hatching in reversed(MODES[scene.mode].primer.hatchings):
            right = _add_key(figure, page, hatching, right, foot)
        for each in (
            *title.at(_MARGIN, _TOP),
            *text.at(_MARGIN, below_title),
            *finding.at(_MARGIN, above_finding),
            *given.at(_MARGIN, above_given),
            Text(with_maths(footer), _MARGIN, foot, _NOTE_SIZE, "muted").fitted(right - _MARGIN, measure),
        ):
            write(figure, page, each)
    return figure


def _settings(shown: Picture) -> FigureSettings:
    """A figure's own key appears only where φ fails, which would give the answer away. Halos need it."""
    has_halos = any(entry.role == "halo" for panel in shown.panels for entry in panel.legend)
    marks = tuple(each for each in _A4_LANDSCAPE.marks if each != "key" or has_halos)
    return dataclasses.replace(_A4_LANDSCAPE, marks=marks)


def _blank(covered: Panel) -> Panel:
    return dataclasses.replace(covered, marks=[each for each in covered.marks if not isinstance(each, Label)])


def _finding(view: View, shown: Picture) -> str:
    is_asked = any(panel.key in view.hidden for panel in shown.panels)
    sentence = _TASK if is_asked else " ".join(halves(shown.verdict))
    readouts = (f"{name}: {'_' * 10 if is_asked else value}" for name, value in shown_readouts(view, shown))
    return "  ·  ".join([sentence, *readouts])


def _given(scene: Scene, shown: Picture) -> str:
    return "  ·  ".join(" — ".join(filter(None, each)) for each in parameters(scene, shown))


def _literal(text: str) -> str:
    """It may hold the names of a user's columns, which are no formulas."""
    return text.replace("$", r"\$")


def _add_key(figure: Figure, page: Page, hatching: Hatching, right: float, baseline: float) -> float:
    """Returns how far the room to its left reaches."""
    words = Text(hatching.meaning, right, baseline, _NOTE_SIZE, anchor=1)
    left = right - measure(words.text, words.size) - 0.5 - _SWATCH_WIDTH
    write(figure, page, words)
    for patch in drawn(sample_of(hatching.marks)):
        if isinstance(patch, Patch):
            x, y = left + _SWATCH_WIDTH * patch.x, baseline + 0.2 - _SWATCH_HEIGHT * patch.y
            figure.add_artist(sample_artist(patch._replace(x=x, y=y), page))
    return left - 1.5
