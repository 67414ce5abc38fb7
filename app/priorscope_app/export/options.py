"""The choices that shape an exported figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from priorscope import InputError
from priorscope.priors import refuse_unknown
from priorscope_app.marks.layout import Box, grid_shape, plot_box
from priorscope_app.marks.marks import Panel, Picture
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.marks.theme import THEMES
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.scene import Scene

MM_PER_INCH = 25.4
POINTS_PER_MM = 72 / MM_PER_INCH
LIMITS = {
    "columns": (1, 16),
    "width_mm": (20, 2000),
    "height_mm": (15, 2000),
    "dpi": (20, 4800),
    "font_size": (3, 96),
    "frames": (2, 400),
}
_PANEL_WIDTH_MM = 75
_NARROWEST_PANEL_MM = 42
_PANEL_ASPECT = 0.88
_TITLE_HEIGHT = 2.2
_SMALLEST_PLOT = 4.0
_LEAST_SURFACE_DPI = 200


@dataclass(frozen=True)
class Options:
    """What is left at None is chosen to suit the rest."""

    panels: tuple[str, ...] = ()
    """None named means those that the scene shows."""
    columns: int | None = None
    width_mm: float | None = None
    height_mm: float | None = None
    dpi: float = 300
    font_size: float | None = None
    theme: str = "light"
    transparent: bool = False
    title: str = ""
    with_data: bool = False
    """Whether the scene inside the figure keeps the user's rows and samples."""
    sweep: str = "noise"
    """The key of the slider that a GIF sweeps."""
    sweep_between: tuple[float, float] | None = None
    frames: int = 36

    def __post_init__(self) -> None:
        refuse_unknown("theme", [self.theme], THEMES, "export")
        for name, (low, high) in LIMITS.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise InputError(f"{name} must lie between {low} and {high}, not {value:g}")


PRESETS = {
    "one-column": Options(width_mm=85, dpi=600),
    "two-columns": Options(width_mm=175, font_size=8, dpi=600),
    "slide": Options(width_mm=338.67, height_mm=190.5, font_size=14, dpi=144),
    "grey-print": Options(width_mm=175, font_size=8, dpi=600, theme="grey"),
}


class Page:
    """The options, worked out for one scene. Lengths are in points."""

    def __init__(self, scene: Scene, options: Options, cache: Cache | None = None) -> None:
        self.options, self.cache = options, cache or Cache()
        keys = tuple(dict.fromkeys(options.panels or scene.view.shown))
        self.scene = scene.with_view(panels=keys, maximised=None)
        fitting = max(int((options.width_mm or 1e6) // _NARROWEST_PANEL_MM), 1)
        self.columns = min(options.columns or min(grid_shape(len(keys))[1], fitting), len(keys))
        self.rows = -(-len(keys) // self.columns)
        self.width = POINTS_PER_MM * (options.width_mm or max(_PANEL_WIDTH_MM * self.columns, 100))
        across = self.width / self.columns
        up = POINTS_PER_MM * options.height_mm / self.rows if options.height_mm else _PANEL_ASPECT * across
        self.em = options.font_size or min(max(9, across / 36), across / 19, up / 15)
        header = _TITLE_HEIGHT * self.em if options.title else 0
        self.height = self.rows * up + (0 if options.height_mm else header)
        self.reserve(top=header)

    def reserve(self, top: float, bottom: float = 0, sides: float = 0) -> None:
        """Keep room around the panels."""
        self._corner = (sides, top)
        self.cell = ((self.width - 2 * sides) / self.columns, (self.height - top - bottom) / self.rows)
        self._box = plot_box(None, self.cell[0] / self.em, self.cell[1] / self.em)
        if min(self._box.width - 2, self._box.height) < _SMALLEST_PLOT:
            raise InputError(
                f"{self.em:g} pt type leaves no room for the plots; use smaller type, or fewer columns"
            )

    def box(self, index: int, panel: Panel) -> Box:
        """A panel's plotting area on the page, in units of the text's height."""
        row, column = divmod(index, self.columns)
        box = plot_box(panel, self.cell[0] / self.em, self.cell[1] / self.em)
        left, top = self._corner[0] + column * self.cell[0], self._corner[1] + row * self.cell[1]
        return box._replace(left=box.left + left / self.em, top=box.top + top / self.em)

    def flat(self, panel: Panel, box: Box) -> Panel:
        """What is drawn of a panel: itself, or the projection of its surface."""
        pixels = box.width * self.em * max(self.options.dpi, _LEAST_SURFACE_DPI) / 72
        return Projection(panel, box, pixels).flat if panel.surface else panel

    def picture(self) -> Picture:
        """Computed afresh, at the output's resolution."""
        em = self.em * min(max(self.options.dpi, 200), 600) / 72
        effort = MODES[self.scene.mode].export_effort
        return picture(
            Request(self.scene, (self._box.width * em, self._box.height * em), em, effort), self.cache
        )

    def panels(self) -> Sequence[Panel]:
        shown = self.picture()
        if any(panel.is_missing or not panel.marks for panel in shown.panels):
            raise InputError(f"{shown.verdict.headline}: {shown.verdict.detail}")
        return shown.panels
