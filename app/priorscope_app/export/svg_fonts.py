"""Embeds in an SVG the glyphs that its text uses. The text stays text, and looks the same everywhere."""

import base64
import html
import io
import logging
import re
from collections import defaultdict
from functools import lru_cache

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontProperties, findfont

_TEXT = re.compile(r'<(?:text|tspan)[^>]* style="([^"]*font-family: \'([^\']+)\'[^"]*)"[^>]*>([^<]*)')
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


def with_fonts(svg: str) -> str:
    used: dict[tuple[str, str], set[str]] = defaultdict(set)
    for style, family, text in _TEXT.findall(svg):
        used[family, "italic" if "italic" in style or "oblique" in style else "normal"] |= set(
            html.unescape(text)
        )
    faces = [
        f"@font-face {{font-family: '{family}'; font-style: {slant}; "
        f"src: url(data:font/ttf;base64,{_subset(family, slant, frozenset(letters))})}}"
        for (family, slant), letters in sorted(used.items())
    ]
    return svg.replace("</style>", "\n".join(["", *faces, "</style>"]), 1)


@lru_cache(maxsize=32)
def _subset(family: str, slant: str, letters: frozenset[str]) -> str:
    properties = FontProperties(family=[family], style="italic" if slant == "italic" else "normal")
    font = TTFont(str(findfont(properties)), recalcTimestamp=False)
    options = subset.Options(
        hinting=False, layout_features=[], drop_tables=["GSUB", "GPOS", "GDEF", "MATH", "kern", "FFTM"]
    )
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(letters))
    subsetter.subset(font)
    content = io.BytesIO()
    font.save(content)
    return base64.b64encode(content.getvalue()).decode()
