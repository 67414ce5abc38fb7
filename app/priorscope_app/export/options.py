"""The choices that shape an exported figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from priorscope import InputError
from priorscope_app.analysis.request import Effort, Request
from priorscope_app.document.scene import Scene
from priorscope_app.figures.layout import grid_shape, plot_box
from priorscope_app.figures.marks import Panel
from priorscope_app.figures.modes import picture

POINTS_PER_MM = 72 / 25.4
_PANEL_WIDTH_MM = 75
_PANEL_ASPECT = 0.85
_TITLE_HEIGHT = 2.2


@dataclass(frozen=True)
class Options:
    panels: tuple[str, ...] = ()
    """None named means those that the scene shows."""
    columns: int | None = None
    width_mm: float | None = None
    height_mm: float | None = None
    dpi: float = 300
    font_size: float = 9
    theme: str = "light"
    transparent: bool = False
    title: str = ""


class Page:
    """The options, worked out for one scene. Lengths are in points."""

    def __init__(self, scene: Scene, options: Options) -> None:
        self.options = options
        keys = options.panels or scene.view.shown
        self.scene = scene.with_view(panels=keys, maximised=None)
        self.columns = min(options.columns or grid_shape(len(keys))[1], len(keys))
        self.rows = -(-len(keys) // self.columns)
        self.em = options.font_size
        self.header = _TITLE_HEIGHT * self.em if options.title else 0
        self.width = POINTS_PER_MM * (options.width_mm or max(_PANEL_WIDTH_MM * self.columns, 100))
        natural = self.rows * _PANEL_ASPECT * self.width / self.columns + self.header
        self.height = POINTS_PER_MM * options.height_mm if options.height_mm else natural
        self.cell = (self.width / self.columns, (self.height - self.header) / self.rows)

    def panels(self) -> Sequence[Panel]:
        """Computed afresh, at the output's resolution."""
        box = plot_box(None, self.cell[0] / self.em, self.cell[1] / self.em)
        em = self.em * max(self.options.dpi, 200) / 72
        needs_extras = self.scene.mode != "2-D"
        shown = picture(
            Request(
                self.scene,
                (box.width * em, box.height * em),
                em,
                Effort.COMPLETE if needs_extras else Effort.FULL,
            )
        )
        if any(panel.is_missing or not panel.marks for panel in shown.panels):
            raise InputError(f"{shown.verdict.headline}: {shown.verdict.detail}")
        return shown.panels
