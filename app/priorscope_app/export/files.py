"""A scene as a file, in the format that the suffix names. A failure leaves any old file as it was."""

from pathlib import Path

from priorscope import InputError
from priorscope.progress import checkpoint
from priorscope_app.export.page import Page
from priorscope_app.export.sharing import stamp_of
from priorscope_app.io.atomic import write_atomically
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import Scene

FORMATS = {
    "pdf": "PDF",
    "svg": "SVG",
    "png": "PNG",
    "tex": "pgfplots",
    "csv": "CSV of the curves",
    "gif": "Animated GIF",
}
WEB_SUFFIXES = (".html", ".htm")


def export(scene: Scene, path: Path, settings: FigureSettings | None = None) -> None:
    """With the scene's own settings, unless others are given."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"the name must end in one of {', '.join('.' + each for each in FORMATS)}")
    content = _content(Page(scene, settings), kind)
    checkpoint()
    write_atomically(path, content)


def _content(page: Page, kind: str) -> bytes:
    # These load matplotlib's figures, which the window need not wait for.
    from priorscope_app.export import animation, curves_csv, matplotlib_figure, pgfplots

    match kind:
        case "gif":
            return animation.sweep(page)
        case "csv":
            return curves_csv.table(page.checked_picture().panels).encode("utf-8-sig")
        case "tex":
            return pgfplots.document(page, page.panels(), stamp_of(page.scene)).encode()
    return matplotlib_figure.render(page, page.panels(), kind, stamp_of(page.scene))
