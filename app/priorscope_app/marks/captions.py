"""How a user's sentences divide into text, formulas and line breaks, for the window and every export."""

import re
from typing import Literal, NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<break>\s*(?:\n|\\\\(?=\s|$)|\\newline\b)\s*)
    | \s*\$\$(?P<display>[^$]+)\$\$(?P<stop>[.,;]?)\s*
    | \s*\\\[(?P<bracketed>.+?)\\\](?P<bracketed_stop>[.,;]?)\s*
    | \\\((?P<parenthesised>.+?)\\\)
    # So that prices stay prices, a formula has no space just inside its dollar signs, as in pandoc,
    # and one that starts with a digit does not run on into a word.
    | \$(?P<maths>(?![\s\d])(?:\\.|[^$\\])+(?<!\s)(?=\$(?!\d)) | \d(?:\\.|[^$\\])*(?<!\s)(?=\$(?![\w\\])))\$
    # No price starts with a command.
    | \$[ ]*(?P<spaced>\\[A-Za-z](?:\\.|[^$\\])*)\$
    | (?P<text>\\\$|.)
    """,
    re.VERBOSE | re.DOTALL,
)


class Piece(NamedTuple):
    kind: Literal["text", "maths", "display", "break"]
    """A displayed formula stands in the middle of a line of its own."""
    content: str
    """Plain text, or TeX without its delimiters."""
    typed: str
    """As it stands in the caption."""


def pieces(caption: str) -> list[Piece]:
    found: list[Piece] = []
    for token in _TOKEN.finditer(caption):
        typed = token[0]
        if token["break"]:
            found.append(Piece("break", "", typed))
        elif tex := token["display"] or token["bracketed"]:
            stop = token["stop"] or token["bracketed_stop"] or ""
            found.append(Piece("display", " ".join(tex.split()) + stop, typed))
        elif tex := token["maths"] or token["parenthesised"] or token["spaced"]:
            found.append(Piece("maths", " ".join(tex.split()), typed))
        else:
            before = found.pop() if found and found[-1].kind == "text" else Piece("text", "", "")
            found.append(Piece("text", before.content + typed[-1], before.typed + typed))
    return found
