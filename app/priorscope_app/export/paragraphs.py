"""A caption set in lines, for the window and for paper. Lengths are in units of the text's height."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from priorscope_app.export.typeset import Word, flowed, formula, lacking_letters, outline, words
from priorscope_app.marks.captions import pieces
from priorscope_app.marks.lettering import Measure, Text
from priorscope_app.marks.marks import Maths, is_maths

# As shares of the type's size. The maths face is smaller than the text face.
_MATHS_SIZE = 1.19
_ASCENT, _DESCENT, _LEADING, _SPACE = 0.92, 0.33, 0.15, 0.34


class Paragraph(NamedTuple):
    texts: list[Text]
    height: float

    def at(self, left: float, top: float) -> list[Text]:
        return [each._replace(x=each.x + left, y=each.y + top) for each in self.texts]


def paragraph(
    caption: str, room: float, size: float, measure: Measure, role: str = "ink", tallest: float = math.inf
) -> Paragraph:
    """One that is too tall is set smaller, and at the last gives up its line breaks. Nothing is cut off."""
    broken = words(caption)
    run_on = [word._replace(starts_line=False, is_displayed=False) for word in broken]
    for text, scale in product((broken, run_on), (1, 0.9, 0.8, 0.7)):
        if (found := _lines(text, room, scale * size, measure, role)).height <= tallest:
            break
    return found


def _lines(text: list[Word], room: float, size: float, measure: Measure, role: str) -> Paragraph:
    """Each line is as tall as its tallest formula, and what is wider than the room is set smaller."""

    def sized(word: Word) -> Text:
        return Text(word.text, 0, 0, size * (_MATHS_SIZE if is_maths(word.text) else 1), role).fitted(
            room, measure
        )

    texts: list[Text] = []
    top = 0.0
    for line in flowed(text, lambda word: measure(word.text, sized(word).size), _SPACE * size, room):
        placed = [sized(word)._replace(x=left) for left, word in line]
        reaches = [[each.size * side for side in _reach(each.text)] for each in placed if is_maths(each.text)]
        above, below = map(max, zip((_ASCENT * size, _DESCENT * size), *reaches, strict=True))
        texts += [each._replace(y=top + above) for each in placed]
        top += above + below + _LEADING * size
    return Paragraph(texts, top)


@lru_cache(maxsize=512)
def _reach(text: str) -> tuple[float, float]:
    """Above and below the baseline, at a size of 1."""
    shape = outline(Maths(text))
    heights = [points[-1] for points, code in shape.iter_segments(simplify=False) if code != shape.CLOSEPOLY]
    return max(heights, default=0), -min(heights, default=0)


def complaints(caption: str) -> Iterator[str]:
    """A sentence on each thing that looks like TeX, and will be shown as it was typed."""
    for piece in pieces(caption):
        if piece.kind == "text":
            if stray := re.search(r"\\[A-Za-z]+|\\[(\[]|\$\$|(?<![\\\d])\$ *[A-Za-z]\S*", piece.typed):
                yield f"{stray[0][:30]} is not in a formula. Write $x$, with no space just inside a sign."
        elif piece.kind != "break" and not formula(piece.content):
            start = piece.typed.strip()
            yield f"{start[:30]}{'…' * (len(start) > 30)} cannot be set: {_cause(piece.content)}."


def _cause(tex: str) -> str:
    def is_known(command: str) -> bool:
        uses = (f"{command}{{x}}{{y}}", rf"{command}(x\right)", rf"\left(x{command})")
        return any(map(formula, uses))

    if lacking := lacking_letters(tex):
        return f"the maths font has no {lacking[0]}"
    if re.search(r"\\begin|\\\\", tex):
        return "matrices, cases and aligned lines are not supported"
    if unknown := [each for each in dict.fromkeys(re.findall(r"\\[A-Za-z]+", tex)) if not is_known(each)]:
        return f"{unknown[0][:30]} is not known"
    bare = re.sub(r"\\[{}]", "", tex)
    if bare.count("{") != bare.count("}"):
        return "its braces do not match"
    if len(re.findall(r"\\left\b", tex)) != len(re.findall(r"\\right\b", tex)):
        return r"\left and \right do not match"
    return "it is unfinished, too long or too deeply nested"
