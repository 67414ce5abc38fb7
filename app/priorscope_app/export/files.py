"""A scene as a figure file, in the format that the suffix names."""

from pathlib import Path

from priorscope import InputError
from priorscope_app.document.atomic import write_atomically
from priorscope_app.document.scene import Scene
from priorscope_app.export.options import Options, Page

FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG"}


def export(scene: Scene, path: Path, options: Options) -> None:
    from priorscope_app.export.matplotlib_figure import render

    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"the name must end in one of {', '.join('.' + each for each in FORMATS)}")
    page = Page(scene, options)
    write_atomically(path, render(page, page.panels(), kind, {}))
