"""How a scene is drawn as a figure. The dialog, the command line and Python all describe it by this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from priorscope import InputError
from priorscope.arrays import Interval

Part = Literal[
    "probe", "guides", "corner_words", "headings", "hatching", "chord", "verdict", "letters", "key"
]
Typeface = Literal["screen", "serif", "sans"]
LegendPlace = Literal["auto", "below", "upper left", "upper right", "lower left", "lower right", "none"]
TexForm = Literal["document", "picture"]

PARTS: dict[Part, str] = {
    "probe": "Probe",
    "guides": "Guide lines",
    "corner_words": "Corner words",
    "headings": "Headings",
    "hatching": "Hatching",
    "chord": "Chord on the surface of φ",
    "verdict": "Verdict",
    "letters": "Panel letters",
    "key": "Key to failure",
}
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "in": 25.4, "pt": 25.4 / 72.27, "bp": 25.4 / 72}
"""As in TeX."""
LIMITS: dict[str, Interval] = {
    "columns": (1, 16),
    "width_mm": (20, 2000),
    "height_mm": (15, 2000),
    "dpi": (20, 4800),
    "font_size": (3, 96),
    "line_width": (0.05, 20),
    "frames": (2, 400),
}
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class FigureSettings:
    """What is left at None is chosen to suit the rest. Type and lines are measured in TeX's points."""

    panels: tuple[str, ...] = ()
    """None named means those that the scene shows."""
    columns: int | None = None
    width_mm: float | None = None
    height_mm: float | None = None
    dpi: float = 300
    font_size: float | None = None
    typeface: Typeface = "screen"
    theme: str = "light"
    transparent: bool = False
    marks: tuple[Part, ...] = ("probe", "guides", "corner_words", "headings", "hatching", "chord", "key")
    legend: LegendPlace = "auto"
    ranges: Mapping[str, Interval] = field(default_factory=dict)
    """By axis name, as the ticks read."""
    log: tuple[str, ...] = ()
    """The axes that are made logarithmic."""
    title: str = ""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By panel name, as the axis labels are."""
    xlabels: Mapping[str, str] = field(default_factory=dict)
    ylabels: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)
    """What to write for z and for y, in TeX."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """By a curve's name, or by a role in the theme, as `line_widths` are."""
    line_width: float | None = None
    """Of the main curves. Other lines keep their proportion to it."""
    line_widths: Mapping[str, float] = field(default_factory=dict)
    tex: TexForm = "document"
    with_data: bool = False
    """Whether the scene inside the figure keeps the user's rows and samples."""
    sweep: str = "noise"
    """The key of the slider that a GIF sweeps."""
    sweep_between: tuple[float, float] | None = None
    frames: int = 36

    def __post_init__(self) -> None:
        limited = [(name, getattr(self, name)) for name in LIMITS]
        for name, value in (*limited, *(("line_width", each) for each in self.line_widths.values())):
            low, high = LIMITS[name]
            if value is not None and not low <= value <= high:
                raise InputError(f"{name} must lie between {low} and {high}, not {value:g}")
        for axis, (low, high) in self.ranges.items():
            if not low < high:
                raise InputError(f"the range of {axis} must rise, and not run from {low:g} to {high:g}")
        worded = (self.titles, self.xlabels, self.ylabels, self.symbols)
        if max(map(len, (self.title, *(text for each in worded for text in each.values())))) > _LONGEST_TEXT:
            raise InputError(f"a title or a label may have at most {_LONGEST_TEXT} characters")


PRESET_KEYS = (
    "width_mm",
    "height_mm",
    "dpi",
    "font_size",
    "typeface",
    "theme",
    "marks",
    "legend",
    "line_width",
)
"""What a preset decides: the size and the look, and nothing that is about one scene."""
_PAPER: dict[str, Any] = {
    "dpi": 600,
    "typeface": "serif",
    "marks": ("hatching", "chord", "letters", "key"),
    "line_width": 1.25,
}
PRESETS = {
    "window": FigureSettings(),
    "one-column": FigureSettings(width_mm=85, **_PAPER),
    "two-columns": FigureSettings(width_mm=175, font_size=8, **_PAPER),
    "slide": FigureSettings(width_mm=338.67, height_mm=190.5, font_size=14, dpi=144),
    "grey-print": FigureSettings(width_mm=175, font_size=8, theme="grey", **_PAPER),
}


def look_of(settings: FigureSettings) -> dict[str, Any]:
    return {key: getattr(settings, key) for key in PRESET_KEYS}
