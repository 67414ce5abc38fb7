"""Captions as text and MathML, and the font that sets the maths alike on every device."""

import base64
import html
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files

from fontTools import subset
from fontTools.ttLib import TTFont
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from priorscope_app.export.typeset import formula, printable
from priorscope_app.marks.captions import Piece, pieces
from priorscope_app.marks.formulas import respelled

# Or it would refuse wide accents.
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True)
# A browser swaps each letter that stands alone for its italic form.
_ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ")]
# A browser would break the line between a formula and its full stop.
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:!?)]+")
_ROOT_SIGN = "√"
_FONT = "STIXTwoMath-Regular.ttf"


def caption(text: str) -> Markup:
    """What the window cannot set stays as it was typed, here too."""
    written = "".join(map(_piece, pieces(text)))
    return Markup(_PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', written))


def _piece(piece: Piece) -> Markup:
    if piece.kind == "break":
        return Markup("<br>")
    if piece.kind != "text" and formula(piece.content):
        with suppress(LatexError):
            tex, is_displayed = respelled(piece.content), piece.kind == "display"
            return Markup(_CONVERTER.convert_with_local_state(tex, displaystyle=is_displayed))
    return escape(printable(piece.content if piece.kind == "text" else piece.typed))


def maths_font(page: Iterable[str]) -> str:
    """STIX Two Math as WOFF in base64, cut down to the formulas in the page. Empty if there are none."""
    formulas = html.unescape(
        "".join({each for piece in page for each in re.findall("<math.*?</math>", piece)})
    )
    if not formulas:
        return ""
    font = TTFont(io.BytesIO(files("ziamath.fonts").joinpath(_FONT).read_bytes()), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=["ssty", "dtls", "flac"]))
    subsetter.populate(text=formulas + _ROOT_SIGN, unicodes=_ITALICS)
    subsetter.subset(font)
    font.flavor, content = "woff", io.BytesIO()
    font.save(content)
    return base64.b64encode(content.getvalue()).decode()
