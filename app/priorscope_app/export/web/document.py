"""The page as one file, which needs no network and holds no scene: only what is drawn and written."""

from functools import partial
from itertools import chain
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from priorscope import InputError
from priorscope.progress import checkpoint, in_parts
from priorscope_app.export.files import WEB_SUFFIXES
from priorscope_app.export.web.mathml import caption, maths_font
from priorscope_app.export.web.step import WebStep
from priorscope_app.export.web.svg import EM, PANEL_SIZE, SWATCH, SvgDrawer
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.lesson import Lesson
from priorscope_app.marks.layout import grid_shape
from priorscope_app.marks.theme import load_theme
from priorscope_resources import resource

_BODY = "<!-- body -->"


def write_web_page(lesson: Lesson, path: Path, theme_name: str = "light") -> None:
    if not lesson.steps or path.suffix.lower() not in WEB_SUFFIXES:
        raise InputError("a web page needs at least one step, and a name that ends in .html")
    theme, templates = load_theme(theme_name), _templates()
    drawer, macros = SvgDrawer(theme), templates.get_template("macros.html").module
    title, steps = caption(lesson.title), []
    for step, part in in_parts(lesson.steps):
        with part:
            steps.append(WebStep(step, drawer, macros))
    # The body is never joined: one mathematical letter would make each of its characters take four bytes.
    body = partial(templates.get_template("body.html").generate, title=title, steps=steps, drawer=drawer)
    # Only a legend has formulas that the body may lack at first.
    font = maths_font(chain(body(), (step.maths for step in steps)))
    frame = templates.get_template("page.html").render(
        title=title.striptags(), theme=theme, font=font, body=_BODY
    )
    head, _, foot = frame.rpartition(_BODY)
    checkpoint()
    write_atomically(path, (each.encode() for each in chain([head], body(), [foot])))


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(resource("web")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "panel_view": f"0 0 {EM * PANEL_SIZE[0]:.0f} {EM * PANEL_SIZE[1]:.0f}",
        "swatch_view": f"0 0 {EM * SWATCH.width:.0f} {EM * SWATCH.height:.0f}",
        "grid_shape": grid_shape,
    }
    return templates
