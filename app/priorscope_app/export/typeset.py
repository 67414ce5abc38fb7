"""Setting text and maths through matplotlib, so that the screen matches the export."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import normalize

from priorscope_app.marks.captions import pieces
from priorscope_app.marks.formulas import respelled
from priorscope_app.marks.marks import Maths, is_maths
from priorscope_app.scene.figure import Typeface

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path

MATHS_FONT = "stix"
_SERIF_FONT = "STIXGeneral"
TEXT_FONT = "DejaVu Sans"
_MATHS_FONTS = {_SERIF_FONT: MATHS_FONT, TEXT_FONT: "dejavusans"}
_STYLE = {"pdf.fonttype": 42, "ps.fonttype": 42, "hatch.linewidth": 0.6, "svg.hashsalt": "priorscope"}
_SCRIPTS = {"^": "[⁻⁰¹²³⁴-⁹]+", "_": "[₀-₉]+"}
_DEEPEST_MATHS = 5
_LONGEST_MATHS = 300

matplotlib_lock = RLock()
"""matplotlib's maths parser and settings are shared by all threads."""


@contextmanager
def own_style(typeface: Typeface = "screen", overrides: Mapping[str, Any] | None = None) -> Iterator[None]:
    """matplotlib's own defaults, whatever the user's matplotlibrc says, and ours over them."""
    from matplotlib import style

    family = _family("", typeface)
    fonts = {"font.family": family, "mathtext.fontset": _MATHS_FONTS[family]}
    ours: Any = ["default", _STYLE | fonts | dict(overrides or {})]
    with matplotlib_lock, style.context(ours), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def font_of(text: str, points: float, typeface: Typeface = "screen") -> "FontProperties":
    from matplotlib.font_manager import FontProperties

    family = _family(text, typeface)
    plain: dict[str, Any] = dict.fromkeys(("style", "variant", "weight", "stretch"), "normal")
    return FontProperties(family=[family], size=points, math_fontfamily=_MATHS_FONTS[family], **plain)


def _family(text: str, typeface: Typeface) -> str:
    return _SERIF_FONT if typeface == "serif" or (typeface == "screen" and is_maths(text)) else TEXT_FONT


def mathtext(text: str, family: str = TEXT_FONT) -> str:
    """As matplotlib must be given it: a dollar that opens no maths is escaped."""
    written = printable(text if is_maths(text) else text.replace("$", r"\$"))
    if family == _SERIF_FONT:  # which has no raised or lowered digits
        for sign, digits in _SCRIPTS.items():
            written = re.sub(rf"(?<!\\){digits}", partial(_scripted, sign), written)
    return written


def _scripted(sign: str, digits: re.Match[str]) -> str:
    return f"${sign}{{{normalize('NFKC', digits[0]).replace('−', '-')}}}$"


def outline(text: Maths) -> "Path":
    """The glyphs at a size of 1, with the origin on the baseline."""
    from matplotlib.textpath import TextPath

    with matplotlib_lock:
        return TextPath((0, 0), text, prop=font_of(text, 1))


def measure(text: str, size: float, typeface: Typeface = "screen") -> float:
    """The text's width, in the units of `size`. A letter that the font lacks counts as a box."""
    return size * _width(text, typeface)


@lru_cache(maxsize=1024, typed=True)
def _width(text: str, typeface: Typeface) -> float:
    from matplotlib.textpath import text_to_path

    with own_style(typeface):
        font = font_of(text, 1, typeface)
        written = mathtext(text, _family(text, typeface))
        has_formula = "$" in written.replace(r"\$", "")
        shown = written if has_formula else printable(text)
        return text_to_path.get_text_width_height_descent(shown, font, has_formula)[0]


def printable(text: str) -> str:
    """Control characters would make an SVG invalid."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Word(NamedTuple):
    text: str
    is_spaced: bool
    """Whether a space comes before it."""
    starts_line: bool = False
    is_displayed: bool = False


def formula(tex: str, is_displayed: bool = False) -> Maths | None:
    """Ready to be set, or None if it cannot be."""
    if len(tex) > _LONGEST_MATHS or lacking_letters(tex):
        return None
    spelled = respelled(tex)
    if is_displayed:
        spelled = _with_large_fractions(spelled)
    return Maths(f"${spelled}$") if can_be_set(f"${spelled}$") else None


def lacking_letters(tex: str) -> list[str]:
    """Those that the maths font would draw as a box."""
    from matplotlib.font_manager import findfont, get_font

    with matplotlib_lock:
        font = get_font(findfont(font_of(Maths("$x$"), 1)))
        return [each for each in tex if not each.isascii() and not font.get_char_index(ord(each))]


def _with_large_fractions(tex: str) -> str:
    """Those at the outermost level, as in TeX's display style."""

    def sized(found: re.Match[str]) -> str:
        before = tex[: found.start()]
        return r"\dfrac" if before.count("{") == before.count("}") else found[0]

    return re.sub(r"\\frac\b", sized, tex)


def words(caption: str) -> list[Word]:
    """A formula is maths if it can be set, and otherwise stays as it was typed."""
    found: list[Word] = []
    is_spaced = starts_line = False
    for kind, content, typed in pieces(caption):
        is_displayed = kind == "display"
        maths = formula(content, is_displayed) if kind in ("maths", "display") else None
        starts_line |= is_displayed or kind == "break"
        for part in [maths] if maths else re.findall(r"\s+|\S+", content if kind == "text" else typed):
            if part.isspace() or kind == "break":
                is_spaced = True
            else:
                found.append(Word(part, is_spaced or starts_line, starts_line, is_displayed and bool(maths)))
                is_spaced = starts_line = False
        starts_line |= is_displayed
    return found


def with_maths(text: str) -> str:
    """A user's line, as maths if it holds a formula that can be set. Other dollar signs stay as typed."""
    if isinstance(text, Maths) or not any(is_maths(word.text) for word in words(text)):
        return text
    line = "".join(
        " " * word.is_spaced + (word.text if is_maths(word.text) else word.text.replace("$", r"\$"))
        for word in words(text)
    )
    return Maths(line) if can_be_set(line) else text


@lru_cache(maxsize=512)
def can_be_set(formula: str) -> bool:
    # The parser's time grows exponentially with nesting.
    depths = accumulate(
        (each in ("{", r"\left")) - (each in ("}", r"\right"))
        for each in re.findall(r"[{}]|\\left|\\right", formula)
    )
    if max(depths, default=0) > _DEEPEST_MATHS or re.search(r"space\s*\{|genfrac", formula):
        return False
    try:
        return len(outline(Maths(formula))) > 0
    except Exception:  # the parser raises many kinds
        return False


def flowed(
    text: list[Word], width_of: Callable[[Word], float], space: float, room: float
) -> list[list[tuple[float, Word]]]:
    """Lines of words, each with its distance from the left. Lines break only at spaces, and where asked."""
    groups: list[list[tuple[Word, float]]] = []
    for word in text:
        if word.is_spaced or not groups:
            groups.append([])
        groups[-1].append((word, width_of(word)))
    lines: list[list[tuple[float, Word]]] = []
    left = 0.0
    for group in groups:
        first, length = group[0][0], sum(width for _, width in group)
        if not lines or first.starts_line or left + length > room:
            lines.append([])
            left = (room - length) / 2 if first.is_displayed else 0.0
        for word, width in group:
            lines[-1].append((left, word))
            left += width + (space / 5 if isinstance(word.text, Maths) else 0)
        left += space
    return lines
