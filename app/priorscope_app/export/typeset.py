"""Text through matplotlib: maths as outlines, so that the screen matches the export."""

from threading import RLock
from typing import TYPE_CHECKING

from priorscope_app.figures.marks import Maths

if TYPE_CHECKING:
    from matplotlib.path import Path

MATHS_FONT = "stix"
SERIF_FONT = "STIXGeneral"

matplotlib_lock = RLock()
"""matplotlib's maths parser and settings are shared by all threads."""


def outline(text: Maths) -> "Path":
    """The glyphs at a size of 1, with the origin on the baseline."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath

    with matplotlib_lock:
        return TextPath((0, 0), text, size=1, prop=FontProperties(SERIF_FONT, math_fontfamily=MATHS_FONT))
